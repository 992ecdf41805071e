"""Made-up text for each kind of cell in a migration book."""

from enum import StrEnum
from random import Random

from extraction.training.handwriting.name_list import NameList
from extraction.training.handwriting.words import (
    harmonised,
    inflected,
    invented_word,
    old_spelling,
    place_names,
    word_lists,
)
from records.domain.cells import DITTO

ROMAN_MONTHS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
OLD_SPELLING_SHARE = 0.25
LISTED_SURNAMES, LISTED_GIVEN_NAMES = 0.7, 0.15  # today's given names are seldom those of the books


class Language(StrEnum):
    FINNISH = "fi"
    SWEDISH = "sv"


class TextKind(StrEnum):
    NAME = "name"
    PLACE = "place"
    VILLAGE = "village"
    DATE = "date"
    MONTH = "month"
    YEAR = "year"
    NUMBER = "number"
    REFERENCE = "reference"
    COUNT = "count"
    DITTO = "ditto"
    REMARK = "remark"
    HEADING = "heading"
    TITLE = "title"


class CellTexts:
    def __init__(
        self, rng: Random, language: Language = Language.FINNISH, names: NameList | None = None
    ) -> None:
        self.rng = rng
        self.names = names
        self.language = language
        self.finnish = language is Language.FINNISH

    def of_kind(self, kind: TextKind) -> str:
        text: str = getattr(self, kind.value)()
        return text

    def name(self, female: bool | None = None, surname: str = "", surname_leads: bool | None = None) -> str:
        """A title, given names, a patronymic or a surname, and sometimes who came along."""
        female = self._chance(0.5) if female is None else female
        words = [self._word("women's titles" if female else "men's titles")] if self._chance(0.75) else []
        words += [self._given_name(female) for _ in range(self.rng.choice((1, 1, 2)))]
        has_patronymic = self._chance(0.35)
        if has_patronymic:
            words.append(self._patronymic(female))
        if not has_patronymic or self._chance(0.5):
            words.append(surname or self.surname())
            if self._chance(0.12) if surname_leads is None else surname_leads:
                words = [words[-1] + ",", *words[:-1]]
        if not female and self._chance(0.12):
            words.append(self._word("company"))
        return self._spelt(" ".join(words))

    def surname(self) -> str:
        if self.names and self._chance(LISTED_SURNAMES):
            return self.names.surnames.draw(self.rng)
        chance = self.rng.random()
        if chance < 0.2:
            return self.rng.choice(word_lists()["surnames fi"])
        if chance < 0.5:
            return harmonised(invented_word(self.rng), self.rng.choice(("nen", "nen", "inen", "la", "", "")))
        return self._compound("fi" if self._chance(0.6 if self.finnish else 0.25) else "sv")

    def place(self) -> str:
        role = "alias" if self._chance(0.15) else f"name_{self.language}"
        name = self.rng.choice(place_names(role))
        if self.finnish and name.isalpha() and self._chance(0.4):
            name = inflected(name, self.rng)
        elif not self.finnish and self._chance(0.15):
            name = self.rng.choice(("från {}", "till {}", "{} stad", "{} socken", "{} förs.")).format(name)
        elif self._chance(0.04):
            name = self.rng.choice(("H:fors", "H:ki", "T:fors", "St. P:burg", "B:borg", "H:linna", "T:hus"))
        return self._spelt(name)

    def village(self) -> str:
        name = self.surname() if self._chance(0.5) else self._compound(self.language)
        form = self.rng.choice(
            ("{0}", "{0}", "{0} {1}", "{0} N:o {1}", "{0} n:o {1}", "{1}. {0}", "{0}, {2}")
        )
        return self._spelt(form.format(name, self.rng.randint(1, 30), self.surname()))

    def date(self) -> str:
        day, month, year = self.rng.randint(1, 31), self.rng.randint(1, 12), self.year()
        if self._chance(0.75):
            forms = ["{d}/{m}"] * 10 + ["{d}/{m} {yy}"] * 4 + ["{d}/{m} {y}"] * 3 + ["{c} {d}/{m} {yy}"]
            forms += ["{y} {d}/{m}", "{d}/{m} -{yy}", '{d}/{m} "']
        else:
            forms = ["{d} {name}", "{name} {d}", "{name} {d}", "{d} {name} {y}", "{d}.{m}.{yy}", "{d}. {m}."]
            forms += ["{d}/{roman}", '" {d}', "{d} p. {name}" if self.finnish else "d. {d} {name}"]
        return self.rng.choice(forms).format(
            d=day, m=month, y=year, c=year[:2], yy=year[2:], name=self.month(), roman=ROMAN_MONTHS[month - 1]
        )

    def month(self) -> str:
        name = self._word("months")
        if self.finnish:
            name = self.rng.choice((name, name[:-2] + ".", name[:-2], name[:-3], name + "n", name + "ta"))
        elif len(name) > 4 and self._chance(0.55):
            name = name[: self.rng.choice((3, 3, 4))] + self.rng.choice((".", ".", ""))
        return name.lower() if self._chance(0.25) else name

    def year(self) -> str:
        return str(self.rng.randint(1760, 1949))

    def number(self) -> str:
        return str(self.rng.randint(1, self.rng.choice((9, 31, 31, 99, 300, 999, 2500))))

    def reference(self) -> str:
        """To a page of the communion book, or a year of birth."""
        form = self.rng.choice(
            ("{v}-{n}", "{r} {n}", "{r}. {n}", "{p} {n}", "{n}, {m}", "{b} {y}", "{b} {d}")
        )
        page, born = (
            (("s.", "siv."), ("s.", "synt.")) if self.finnish else (("p.", "pag.", "fol."), ("f.", "f:"))
        )
        volume = self.rng.randint(1, 9)
        return form.format(
            v=volume,
            r=ROMAN_MONTHS[volume - 1],
            n=self.rng.randint(1, 999),
            m=self.number(),
            p=self.rng.choice(page),
            b=self.rng.choice(born),
            y=self.year(),
            d=self.date(),
        )

    def count(self) -> str:
        return self.rng.choice("1111111111122233456-")

    def ditto(self) -> str:
        return DITTO

    def remark(self) -> str:
        words = [self._word("remarks") for _ in range(self.rng.choice((1, 1, 1, 2, 3)))]
        if self._chance(0.25):
            words.append(self.rng.choice((self.number, self.date, self.place, self.year))())
        text = " ".join(words)
        return self._spelt(text[0].upper() + text[1:] if self._chance(0.3) else text)

    def heading(self) -> str:
        return self._word("headings")

    def title(self) -> str:
        of_year = self.rng.choice(("vuonna", "v.", "Vuonna") if self.finnish else ("år", "År", "under år"))
        form = self.rng.choice(("{0}", "{0} {1} {2}", "{0} {1} {2}", "{1} {2}", "{0} {2}", "{3} {1} {2}"))
        parish = f"{self.place()} {'seurakunnassa' if self.finnish else 'församling'}"
        return form.format(self._word("titles"), of_year, self.year(), parish)

    def _given_name(self, female: bool) -> str:
        if self.names and self._chance(LISTED_GIVEN_NAMES):
            return (self.names.women if female else self.names.men).draw(self.rng)
        language = self.language if self._chance(0.8) else self.rng.choice(list(Language))
        return self.rng.choice(word_lists()[f"{'women' if female else 'men'} {language}"])

    def _patronymic(self, female: bool) -> str:
        father = self._word("men").rstrip(".")
        endings: tuple[str, ...]
        if self.finnish:
            father = father.replace("kk", "k").replace("tt", "t") + (
                "n" if father[-1] in "aeiouyäö" else "in"
            )
            endings = ("tytär", "tytär", "t.", "tr", "t:r") if female else ("poika", "poika", "p.", "p:ka")
        else:
            father = father.removesuffix("s") + "s"
            endings = (
                ("dotter", "dotter", "dr", "d:r", "dr.", "d.") if female else ("son", "son", "s.", "s:n")
            )
        return father + self.rng.choice(endings)

    def _compound(self, language: str) -> str:
        stem, ending = (self.rng.choice(word_lists()[f"{part} {language}"]) for part in ("stems", "endings"))
        return harmonised(stem, ending) if ending == "la" else stem + ending

    def _word(self, kind: str) -> str:
        return self.rng.choice(word_lists()[f"{kind} {self.language}"])

    def _spelt(self, text: str) -> str:
        return old_spelling(text, self.rng) if self._chance(OLD_SPELLING_SHARE) else text

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability
