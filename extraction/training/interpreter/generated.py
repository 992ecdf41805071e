"""Synthetic entries in the manner of clerks from 1780 to 1920, with every word tagged."""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random

from extraction.pipeline.interpretation.decoding.word_list import listed_words
from extraction.pipeline.interpretation.people.tags import SEXED, Style, Tag
from extraction.pipeline.interpretation.places.spellings import declined
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE, WORDS
from extraction.training.interpreter import word_lists as lists
from extraction.training.interpreter.examples import Example, Piece, misread

FINNISH, SWEDISH = "fi", "sv"
PROSE, SURNAME_FIRST, HABIT_UNKNOWN, AGAINST_HABIT = 0.14, 0.22, 0.55, 0.03
ODD = 0.2  # of the letters of an unheard-of word
VOWELS = "aeiouyäöå"
DITTOS = ('"',) * 12 + ("do", "Do", "d:o", "D:o", "Dito", "S:n", "Sama", "samoin", "D")
OLD_SPELLINGS = (("V", "W"), ("v", "w"), ("K", "C"), ("ks", "x"), ("t", "th"), ("aa", "a"), ("ii", "i"))
_SLOT = re.compile(r"<(\w+)>")

Pieces = list[Piece]


@cache
def _phrases(language: str) -> dict[str, list[str]]:
    tables = tomllib.loads((Path(__file__).parent / "data" / "phrases.toml").read_text(encoding="utf-8"))
    return {name: text.replace("\n", "").split("|") for name, text in tables[language].items()}


@cache
def _weighted(name: str) -> tuple[list[str], list[float]]:
    """Flattened, since the tagger has most to learn from rare words."""
    counts = lists.word_lists()[name]
    return list(counts), list(accumulate(count**0.5 for count in counts.values()))


@cache
def _period_names(sex: str) -> tuple[list[str], list[float]]:
    counts = {word.text: word.times for word in listed_words()}
    names = WORDS["given"][sex].split()
    return names, list(accumulate(counts.get(name, 1) ** 0.5 for name in names))


_places = cache(lists.place_names)


def generate(count: int, rng: Random) -> list[Example]:
    return [Clerk(rng, rng.choice((FINNISH, SWEDISH))).example() for _ in range(count)]


class Clerk:
    """Writes in one language. The chances below describe the books roughly; no decoder uses them."""

    def __init__(self, rng: Random, language: str) -> None:
        self.rng, self.finnish, self.phrases = rng, language == FINNISH, _phrases(language)
        self.slots: dict[str, Callable[[], Pieces]] = {
            "count": lambda: _tagged(self.pick("count"), Tag.COUNT),
            "page": lambda: _tagged(f"{rng.randint(1, 999)}{rng.choice(('', '.'))}", Tag.REFERENCE),
            "issued": lambda: _retagged(self.phrase("date"), Tag.REFERENCE),
            "year": lambda: _tagged(str(rng.randint(1750, 1920)), Tag.DATE),
            "day": lambda: _tagged(f"{rng.randint(1, 31)}{rng.choice(('', '', '.'))}", Tag.DATE),
            "fraction": lambda: _tagged(f"{rng.randint(1, 31)}/{rng.randint(1, 12)}", Tag.DATE),
            "short_year": lambda: _tagged(f"{rng.randint(0, 99):02}", Tag.DATE),
            "month": lambda: _tagged(self.month(), Tag.DATE),
            "place": lambda: _tagged(self.place(), Tag.PLACE),
            "whose_place": lambda: _tagged(self.genitive(rng.choice(_places())), Tag.PLACE),
            "mentioned": self.mentioned,
        }

    def example(self) -> Example:
        if self.chance(PROSE):
            return Example(tuple(self.paragraph()), Style.PROSE)
        first = self.chance(SURNAME_FIRST)
        habit = Style.SURNAME_FIRST if first != self.chance(AGAINST_HABIT) else Style.SURNAME_LAST
        return Example(tuple(self.cell(first)), Style.UNKNOWN if self.chance(HABIT_UNKNOWN) else habit)

    def cell(self, surname_first: bool) -> Pieces:
        sex = self.sex()
        if self.chance(0.05):
            return self.fragment(sex)
        if self.chance(0.13):
            return self.own_row(sex) + self.maybe(0.05, self.remarks)
        pieces = self.maybe(0.015, lambda: self.slots[self.rng.choice(("fraction", "day"))]())
        if surname_first:
            pieces += self.surname_first(sex)
        else:
            pieces += self.maybe(0.06, self.farm) + self.head(sex)
        pieces += self.maybe(0.015, lambda: [Piece('"', Tag.DITTO)])  # strayed from the next column
        pieces += self.maybe(0.04, self.birth) + self.maybe(0.3 if sex == MALE else 0.1, self.household)
        return pieces + self.maybe(0.12, self.remarks)

    def fragment(self, sex: str) -> Pieces:
        """A row that is no whole entry: a heading, a total, or a part of a long entry."""
        kind = self.rng.choice(("heading", "note", "route", "date", "title", "surname", "surname", "company"))
        if kind == "title":
            return self.titles(sex)
        if kind == "surname":
            names = self.maybe(0.3, lambda: self.patronymic(sex)) + self.surname()
            return names + self.maybe(0.3, self.household)
        return self.phrase(kind)

    def paragraph(self) -> Pieces:
        """An entry of a book that has no columns."""
        pieces = self.maybe(0.4, self.number) + self.sentence(self.rng.randrange(1000), 0.85, 1)
        return pieces + self.maybe(0.5, self.remarks) + self.maybe(0.2, self.remarks)

    def sentence(self, order: int, dated: float, placed: float) -> Pieces:
        """With these chances of a date and a place. Any number chooses an order for its parts."""
        sex = self.sex()
        who = self.surname_first(sex, ditto=0) if self.chance(0.15) else self.head(sex, ditto=0)
        who += self.maybe(0.3, self.home) + self.maybe(0.25, self.birth)
        who += self.maybe(0.4 if sex == MALE else 0.15, self.household)
        when, route = self.maybe(dated, lambda: self.phrase("date")), self.maybe(placed, self.route)
        moved = self.maybe(0.3, lambda: self.phrase("before_verb")) + self.phrase("moved") if route else []
        orders = (
            (when, moved, who, route),
            (when, who, moved, route),
            (when, who, route),
            (when, moved, route, who),
            (when, route, who),
            (who, moved, route, when),
            (who, moved, when, route),
            (who, route, when),
        )
        pieces = [piece for part in orders[order % len(orders)] for piece in self.comma(part, 0.15)]
        return [pieces[0]._replace(text=pieces[0].text[0].upper() + pieces[0].text[1:]), *pieces[1:]]

    # People

    def head(self, sex: str, ditto: float = 0.1) -> Pieces:
        if self.chance(ditto):
            before = self.dittos() + self.maybe(0.15, lambda: self.titles(sex)[-1:])
        else:
            before = self.maybe(0.86, lambda: self.titles(sex))
            if before and sex == MALE and self.chance(0.015):  # a soldier's number
                before += _tagged(f"{self.pick('house')} {self.rng.randint(1, 150)}", Tag.OTHER)
        early = not self.finnish and self.chance(0.5)
        names = self.given(sex) + self.maybe(0.7 if early else 0.3, lambda: self.patronymic(sex))
        plain = names[-1].tag == Tag.GIVEN
        if self.chance(ditto / 5):
            names += self.dittos()[:1]
        elif self.chance(0.993 if plain else 0.45 if early else 0.85):
            names = self.comma(names, 0.01) + self.surname(in_son=0 if plain else 0.02)
            names += self.maybe(0.02, self.alias)
        if not before and self.chance(0.08):  # Anders Sjöblom. Dreng
            names[-1] = names[-1]._replace(text=names[-1].text.rstrip(".") + ".")
            names += self.titles(sex) + self.maybe(0.4, lambda: self.phrase("reference"))
        elif self.chance(0.03 if before else 0.25):
            names = self.comma(names, 0.7) + _lowered(self.titles(sex))
        return self.comma(before, 0.02) + names

    def surname_first(self, sex: str, ditto: float = 0.1) -> Pieces:
        if self.chance(ditto):
            lead = self.dittos()[:1] + self.maybe(
                0.4 * (sex == FEMALE), lambda: self.comma(self.alias(), 0.8)
            )
        elif sex == FEMALE and self.chance(0.07):
            lead = _tagged(self.given_name(MALE).rstrip("s") + "sdotter", Tag.PATRONYMIC, sex)
        else:
            lead = self.surname(in_son=0.1) + self.maybe(0.12 * (sex == FEMALE), self.alias)
        names = self.given(sex) + self.maybe(0.25, lambda: self.patronymic(sex))
        if self.chance(0.04):
            names = _lowered(self.titles(sex)) + names
        elif self.chance(0.25):
            names = self.comma(names, 0.4) + _lowered(self.titles(sex))
        return self.comma(lead, 0.6 * (lead[0].tag != Tag.DITTO)) + names

    def own_row(self, sex: str) -> Pieces:
        """A member of the household above."""
        if self.chance(0.3):
            return self.maybe(0.7, self.dittos)[:1] + self.given(sex) + self.maybe(0.1, self.dittos)[:1]
        pieces = self.maybe(0.1, self.joiner) + self.relative(sex, self.chance(0.5) and sex == FEMALE)
        if self.chance(0.65):
            pieces[0] = pieces[0]._replace(text=pieces[0].text.capitalize())
        return pieces

    def household(self) -> Pieces:
        if self.chance(0.5):
            return self.phrase("company")
        pieces: Pieces = []
        if self.chance(0.7):
            wife = self.relative(FEMALE, wife=True)
            pieces += self.maybe(0.65, self.joiner) + wife[self.chance(0.06) :] + self.maybe(0.12, self.birth)
            if self.chance(0.12):
                return pieces + self.joiner() + self.slots["count"]() + self.phrase("counted")
        for child in range(self.rng.choice((0, 0, 1, 1, 2, 3, 4)) or not pieces):
            sex = self.sex()
            if child and self.chance(0.65):
                pieces = self.comma(pieces, 1) if self.chance(0.6) else pieces + self.joiner()
                pieces += self.given(sex)
            else:
                pieces = self.comma(pieces, 0.3) + self.maybe(0.55, self.joiner)
                pieces += self.maybe(0.05, self.slots["count"]) + self.relative(sex, wife=False)
            pieces += self.maybe(0.12, self.birth)
        return pieces

    def relative(self, sex: str, wife: bool) -> Pieces:
        tag = Tag.WIFE if wife else Tag.KIN if self.chance(0.1) else Tag.CHILD
        words = {Tag.WIFE: ("", "wife"), Tag.KIN: ("kinsman", "kinswoman"), Tag.CHILD: ("son", "daughter")}
        word = self.pick(words[tag][sex == FEMALE])
        word = self.respelled(word.capitalize() if self.chance(0.25) else word)
        grown = tag != Tag.CHILD
        return (
            self.maybe(0.1, lambda: _tagged(self.pick("whose"), Tag.OTHER))
            + _tagged(word, tag, sex)
            + self.given(sex)
            + self.maybe(0.4 if grown else 0.08, lambda: self.patronymic(sex))
            + self.maybe(0.5 if grown else 0.08, self.surname)
        )

    def mentioned(self) -> Pieces:
        pieces = self.maybe(0.7, lambda: self.titles(MALE)) + self.given(MALE) + self.surname()
        last = pieces[-1].text
        pieces[-1] = pieces[-1]._replace(text=self.genitive(last) if self.finnish else last.rstrip("s") + "s")
        return _retagged(pieces, Tag.MENTIONED)

    # Their words

    def given(self, sex: str) -> Pieces:
        names = []
        initials = sex == MALE and self.chance(0.025)
        for _ in range(self.rng.choices((1, 2, 3), (48, 48, 4))[0]):
            name = self.respelled(self.given_name(sex))
            if initials or self.chance(0.006):
                name = name[0] + "."
            elif self.chance(0.04):
                name = self.shortened(name)
            elif self.chance(0.03):  # a form that no list has
                name = name[:-1] + self.rng.choice(
                    ("a", "iina", "ia") if sex == FEMALE else ("i", "us", "er")
                )
            names.append(self.written(name))
        return _tagged(" ".join(names), Tag.GIVEN, sex)

    def given_name(self, sex: str) -> str:
        if self.chance(0.07):
            return self.listed(sex)
        names, weights = _period_names(sex)
        return self.rng.choices(names, cum_weights=weights)[0]

    def patronymic(self, sex: str) -> Pieces:
        parent = self.given_name(FEMALE if self.chance(0.07) else MALE)
        ending = self.pick("son_of" if sex == MALE else "daughter_of")
        if self.finnish:
            parent = parent if self.chance(0.06) else self.genitive(parent)
        elif self.chance(0.12) or len(ending) < 3:
            parent = parent[: self.rng.randint(3, 7)]
        if not self.finnish and ending[0] == "s":
            parent = parent.rstrip("s")
        if self.chance(0.05):
            whole = {MALE: ("son", "poika"), FEMALE: ("dotter" if self.chance(0.5) else "dr", "tytär")}
            parent, ending = parent + "s" * (not self.finnish), " " + whole[sex][self.finnish]
        return _tagged(self.written(self.respelled(parent) + ending), Tag.PATRONYMIC, sex)

    def surname(self, in_son: float = 0.0) -> Pieces:
        """Right after given names a name in -son is the patronymic, so it is a surname only elsewhere."""
        name = self.family_name()
        if self.chance(in_son):
            name = self.given_name(MALE).rstrip("s") + "sson"
        elif self.chance(0.012):
            name = f"{self.rng.choice(('von', 'von', 'af', 'de', 'v.'))} {name}"
        elif self.chance(0.025):
            name = (
                self.rng.choice(("Ala", "Yli", "Iso", "Vähä", self.family_name()))
                + self.rng.choice("-- ")
                + name
            )
        elif self.chance(0.03):  # Malin, Martin
            name = misread(self.given_name(self.sex()), self.rng.choice((0, ODD)), self.rng)
        return _tagged(
            self.written(self.respelled(name.strip() or "?")) + "." * self.chance(0.08), Tag.SURNAME
        )

    def family_name(self) -> str:
        source = self.rng.random()
        if source < 0.25:
            return self.pick("surname_starts") + self.pick("surname_ends") * self.chance(0.85)
        name = self.listed(lists.SURNAME if source < 0.7 else lists.OLD_SURNAME)
        if name.endswith(("son", "ss")):
            return self.family_name()
        if name.endswith("inen") and self.chance(0.06):
            return name[:-2]
        if self.chance(0.25):  # one that no list has
            ending = self.listed(self.rng.choice((lists.SURNAME, lists.OLD_SURNAME)))[
                -self.rng.randint(2, 4) :
            ]
            return name[: self.rng.randint(2, 4)] + ending.lower()
        return name

    def alias(self) -> Pieces:
        return _tagged(f"{self.pick('alias')} {self.family_name()}", Tag.OTHER)

    def titles(self, sex: str) -> Pieces:
        source = self.rng.random()
        if source < 0.36:
            title = self.pick(f"{sex}_title")
        elif source < 0.62:
            trade, dependant = self.pick("parents_trade"), self.pick(f"{sex}_dependant")
            if self.chance(0.2):
                trade = self.genitive(self.trade()) if self.finnish else self.trade()
            title = trade + self.rng.choice(("", " ")) + dependant
        elif sex == FEMALE and self.chance(0.6):
            title = self.pick("female_title")
        else:
            title = self.pick("trade") if source < 0.8 else self.trade()
        if " " not in title and self.chance(0.15):
            title = self.shortened(title)
        if self.chance(0.1):  # every clerk had short forms of his own
            title = self.odd_title()
        elif self.chance(0.05):
            title = f"{self.rng.choice((title, self.odd_title()))} {self.odd_title().lower()}"
        if self.chance(0.09):
            title = f"{self.pick('qualifier')} {title.lower() if self.chance(0.6) else title}"
        elif self.chance(0.04):
            title += " " + self.pick(f"{sex}_title").lower()
        return _tagged(self.written(title.lower() if self.chance(0.13) else title), Tag.TITLE, sex)

    def odd_title(self) -> str:
        title = self.trade() if self.chance(0.5) else self.listed(lists.OLD_TITLE)
        title = self.shortened(title) if self.chance(0.6) else title
        if self.chance(0.08):
            return "".join(f"{letter}." for letter in title.rstrip(".:")[:2])
        return misread(title, ODD, self.rng).strip() or title

    def trade(self) -> str:
        title = self.listed(lists.FINNISH_TITLE if self.finnish else lists.SWEDISH_TITLE).capitalize()
        return title + "n" if title.endswith("are") and self.chance(0.6) else title

    # The rest of an entry

    def farm(self) -> Pieces:
        names = [self.family_name() for _ in range(self.rng.choice((1, 1, 2)))]
        if self.finnish and self.chance(0.5):
            names = list(map(self.genitive, names))
        if self.chance(0.15):
            names.append(self.pick("of_farm"))
        if self.chance(0.15):
            names += self.pick("house"), str(self.rng.randint(1, 30))
        return _tagged(" ".join(names), Tag.FARM)

    def home(self) -> Pieces:
        name = self.family_name()
        if self.finnish:
            return _tagged(f"{self.genitive(name)} {self.pick('of_farm')}", Tag.FARM)
        where = _tagged(self.rng.choice(("från", "ifrån", "på", "i", "å")), Tag.OTHER)
        return where + _tagged(f"{name} {self.pick('of_farm')}", Tag.FARM)

    def birth(self) -> Pieces:
        year = self.rng.randint(1730, 1915)
        fraction = f"{self.rng.randint(1, 31)}/{self.rng.randint(1, 12)}"
        date = self.rng.choice((year, year, f"{fraction} {year}", f"{fraction} {year % 100:02}"))
        return _tagged(f"{self.pick('born') if self.chance(0.75) else ''} {date}", Tag.BIRTH)

    def remarks(self) -> Pieces:
        kind = self.rng.choices(
            ("note", "reference", "mention", "home", "route", "tally"), (8, 5, 3, 3, 1, 2)
        )[0]
        if kind == "tally":
            return _tagged(self.rng.choice("11123?"), Tag.OTHER)
        if kind == "home":
            return self.home()
        pieces = self.phrase(kind)
        if kind == "note":
            return _retagged(pieces, Tag.OTHER)
        return pieces + self.maybe(0.3, lambda: self.phrase("reference"))

    def route(self) -> Pieces:
        return self.phrase("route")

    def number(self) -> Pieces:
        return _tagged(f"{self.rng.choice(('', '', 'N:o'))} {self.rng.randint(1, 150)}.", Tag.NUMBER)

    def month(self) -> str:
        endings = ("kuun", "kuuta", "kuu", "k.", "kuussa") if self.finnish else ("",)
        month = self.pick("months") + self.rng.choice(endings)
        return month.lower() if self.chance(0.35) else month

    def place(self) -> str:
        name = self.rng.choice(_places()) if self.chance(0.9) else self.family_name()
        stems, illative = declined(name)
        if not (self.finnish and stems):
            return self.respelled(name)
        vowel = "a" if set(name.lower()) & set("aou") else "ä"
        stem = stems[0].replace("§", "i")
        return self.rng.choice(
            (illative, illative, f"{stem}st{vowel}", f"{stem}lt{vowel}", f"{stem}lle")
        ).title()

    def dittos(self) -> Pieces:
        return [Piece(self.rng.choice(DITTOS), Tag.DITTO)] * self.rng.choice((1, 1, 1, 1, 2))

    def joiner(self) -> Pieces:
        return _tagged(self.pick("and"), Tag.OTHER)

    # Spelling

    def genitive(self, name: str) -> str:
        stems, _ = declined(name)
        return (stems[0].replace("§", "e").capitalize() if stems else name) + "n"

    def respelled(self, word: str) -> str:
        return word.replace(*self.rng.choice(OLD_SPELLINGS), 1) if self.chance(0.3) else word

    def shortened(self, word: str) -> str:
        """Cut off after a consonant, or drawn together."""
        if self.chance(0.2):
            return word[0] + "".join(letter for letter in word[1:] if letter not in VOWELS)[:4]
        cut = word[: self.rng.randint(3, max(3, len(word) - 2))].rstrip(VOWELS + ".:") or word
        return cut + self.rng.choice((".", ".", ".", ":", ""))

    def written(self, word: str) -> str:
        """Now and then illegible, or without its capital."""
        return "?" if self.chance(0.012) else word.lower() if self.chance(0.008) else word

    def comma(self, pieces: Pieces, chance: float) -> Pieces:
        if pieces and self.chance(chance):
            return [*pieces[:-1], pieces[-1]._replace(text=pieces[-1].text + ",")]
        return pieces

    # Choosing

    def phrase(self, name: str) -> Pieces:
        pieces: Pieces = []
        for word in self.pick(name).split():
            if slot := _SLOT.fullmatch(word):
                pieces += self.slots[slot[1]]() if slot[1] in self.slots else self.phrase(slot[1])
            else:
                text, _, letter = word.partition("/")
                pieces.append(Piece.lettered(text, letter or Tag.OTHER))
        return pieces

    def pick(self, name: str) -> str:
        return self.rng.choice(self.phrases[name])

    def listed(self, name: str) -> str:
        words, weights = _weighted(name)
        return self.rng.choices(words, cum_weights=weights)[0]

    def sex(self) -> str:
        return self.rng.choice((MALE, FEMALE))

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def maybe(self, share: float, write: Callable[[], Pieces]) -> Pieces:
        return write() if self.chance(share) else []


def _tagged(text: str, tag: Tag, sex: str = "") -> Pieces:
    return [Piece(word, tag, sex if tag in SEXED else "") for word in text.split()]


def _retagged(pieces: Iterable[Piece], tag: Tag) -> Pieces:
    return [Piece(piece.text, tag) for piece in pieces]


def _lowered(pieces: Sequence[Piece]) -> Pieces:
    return [piece._replace(text=piece.text.lower()) for piece in pieces]
