"""What a made-up clerk writes in each column for a move. The chances describe the books roughly."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from random import Random

from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.training.handwriting.texts import CellTexts, Language
from extraction.training.handwriting.words import inflected, old_spelling
from extraction.training.interpreter.examples import misread
from extraction.training.interpreter.generated import Clerk
from extraction.training.openings.moves import MONTHS, NEAR_KM
from records.domain import gazetteer
from records.domain.roles import Role

_DAY_AND_MONTH = ("{d}/{m}",) * 12 + ("{d}.{m}", "{d}. {m}", "{month} {d}", "{month} {d}", "{d} {month}")
_WITH_YEAR: tuple[str, ...] = ("{d}/{m} {yy}",) * 5 + ("{d}/{m} {y}",) * 4
_WITH_YEAR += ("{c} {d}/{m} {yy}", "{d}.{m} {y}", "{y} {d}/{m}", "{d}.{m}.{yy}")
_PAGES: tuple[str, ...] = ("{n}",) * 12 + ("{v}-{n}", "{v}-{n}", "{v}/{n}", "{n}/{v}", "{n}.{v}", "{v}. {n}")
_PAGES += ("p. {n}", "fol. {n}", "pag. {n}", "s. {n}")
_MARITAL = {
    Language.FINNISH: ("Naimaton", "Naimaton", "Nainut", "Naitu", "naimatoin", "nmton", "Leski", "Lapsi"),
    Language.SWEDISH: ("ledig", "ledig", "Ogift", "ogift", "Gift", "gifta", "Enka", "barn"),
}
_TICKS = ("x", "v", "X", "+", "1", "vacc.", "rok.", "a", "abs.", "Vapaa", "on", "ja")


@dataclass(frozen=True, slots=True)
class Mover:
    """What one row of the book is about."""

    day: date
    sex: str
    age: int
    place: str
    village: str
    page: int


@cache
def parishes() -> list[gazetteer.Place]:
    return [place for place in gazetteer.load() if not place.symbolic]


@cache
def _nearness(home: str) -> list[float]:
    distances = ((place, gazetteer.load().distance_km(home, place.id) or 0) for place in parishes())
    return list(
        accumulate(
            (place.id != home) * (6 if place.kind == "town" else 1) / (NEAR_KM + distance) ** 2
            for place, distance in distances
        )
    )


class Wording:
    """One clerk's habits."""

    def __init__(self, rng: Random, home: gazetteer.Place) -> None:
        self.rng, self.home, self.language = rng, home, rng.choice(list(Language))
        self.clerk, self.texts = Clerk(rng, self.language), CellTexts(rng, self.language)
        self.surname_first, self.inflects = rng.random() < 0.2, rng.choice((0, 0, 0, 0.2, 0.9))
        self.wordy = rng.choice((0, 0, 0, 0.05, 0.15, 0.7))
        self.months = rng.choice(
            ([*MONTHS[self.language].split()],) * 4 + (self._short_months(),) * 3 + ([],)
        )
        self.villages = [self._village() for _ in range(rng.randint(4, 25))]
        self.last_page = rng.choice((150, 400, 800, 800, 1500, 2600))

    def mover(self, day: date) -> Mover:
        rng = self.rng
        place = rng.choice(self.villages) if rng.random() < 0.03 else self._parish()
        village, page = rng.choice(self.villages), rng.randint(1, self.last_page)
        return Mover(day, rng.choice((MALE, FEMALE)), 15 + int(rng.expovariate(1 / 13)), place, village, page)

    def name(self, sex: str, *, member: bool = False, company: bool = False) -> str:
        clerk = self.clerk
        if member and self.rng.random() < 0.85:
            pieces = clerk.own_row(sex)
        else:
            pieces = clerk.surname_first(sex) if self.surname_first else clerk.head(sex)
        pieces += (clerk.household() if company else []) + clerk.maybe(self.wordy, clerk.remarks)
        return " ".join(piece.text for piece in pieces)

    def phrase(self, kind: str) -> str:
        return " ".join(piece.text for piece in self.clerk.phrase(kind))

    def column(self, role: Role) -> Callable[[Mover], str]:
        """How a column of this role is written, but for names, running numbers and counts."""
        rng, pick = self.rng, self.rng.choice
        match role:
            case Role.YEAR:
                return lambda mover: str(mover.day.year)
            case Role.MONTH:
                return lambda mover: self.month(mover.day)
            case Role.DAY:
                return lambda mover: str(mover.day.day)
            case Role.DATE:
                return self._dates(
                    pick((_DAY_AND_MONTH,) * 3 + (_WITH_YEAR,)),
                    lambda _: rng.choice((0,) * 12 + (rng.randint(0, 20),)),
                )
            case Role.CERTIFICATE_DATE:
                wait = pick((4, 15, 40, 120))
                forms = pick((_DAY_AND_MONTH, _WITH_YEAR))
                return self._dates(forms, lambda _: rng.expovariate(1 / wait), day_alone=pick((0, 0, 1)))
            case Role.BIRTH_DATE:
                forms = pick((_WITH_YEAR,) * 4 + (("{y}",),))
                return self._dates(forms, lambda mover: 365 * (mover.age + rng.random()))
            case Role.PLACE | Role.PLACE_IN | Role.PLACE_OUT:
                return lambda mover: mover.place
            case Role.BIRTH_PLACE:
                home, same = pick((0.1, 0.3, 0.6, 0.8)), pick((0, 0.6))
                return lambda mover: (
                    self.own_parish()
                    if rng.random() < home
                    else mover.place
                    if rng.random() < same
                    else self._parish(0)
                )
            case Role.VILLAGE:
                form = pick(("{0}",) * 8 + ("{0} {1}", "{0} N:o {1}", "{0} {2}", "{2}"))
                return lambda mover: form.format(mover.village, rng.randint(1, 25), self.texts.surname())
            case Role.HOUSE_NUMBER:
                return lambda _: str(1 + int(rng.expovariate(1 / 7)))
            case Role.COMMUNION_PAGE:
                form = pick(_PAGES)
                return lambda mover: form.format(n=mover.page, v=1 + mover.page % 5)
            case Role.CERTIFICATE_NUMBER:
                return lambda _: str(1 + int(rng.expovariate(1 / 70)))
            case Role.MARITAL_STATUS:
                return lambda _: pick(_MARITAL[self.language])
            case Role.TITLE:
                return lambda mover: " ".join(piece.text for piece in self.clerk.titles(mover.sex))
            case Role.NOTES:
                return self._notes()
        return self._other()

    def month(self, day: date) -> str:
        return self.months[day.month - 1] if self.months else str(day.month)

    def own_parish(self) -> str:
        here = "Täällä" if self.language is Language.FINNISH else "Här"
        return here if self.last_page == 400 else self._named(self.home)

    def _dates(
        self, forms: tuple[str, ...], days_before: Callable[[Mover], float], day_alone: int = 0
    ) -> Callable[[Mover], str]:
        form = self.rng.choice(forms)

        def written(mover: Mover) -> str:
            day = mover.day - timedelta(days=int(days_before(mover)))
            own = "{d}" if day_alone and day.month == mover.day.month else form
            century, year = divmod(day.year, 100)
            return own.format(
                d=day.day, m=day.month, month=self.month(day), y=day.year, c=century, yy=f"{year:02}"
            )

        return written

    def _notes(self) -> Callable[[Mover], str]:
        rng = self.rng
        writers: list[Callable[[], str]] = [
            self.texts.remark,
            lambda: self.phrase("note"),
            lambda: self.phrase("mention"),
        ]
        writers += [lambda: self.phrase("reference"), self.texts.date, self.texts.reference]
        writers += [lambda: f"{self.texts.remark()} {rng.choice(_MARITAL[self.language])}"]
        own = rng.choices(writers, (4, 4, 1, 1, 1, 1, 1), k=rng.randint(1, 3))
        length = rng.choice((1, 1, 1, 2, 4, 7))
        return lambda _: " ".join(rng.choice(own)() for _ in range(rng.randint(1, length)))

    def _other(self) -> Callable[[Mover], str]:
        rng = self.rng
        ticks = rng.sample(_TICKS, rng.randint(1, 3))
        return rng.choice((lambda _: rng.choice(ticks),) * 3 + (lambda _: str(rng.randint(1, 60)),))

    def _short_months(self) -> list[str]:
        length = self.rng.choice((3, 4, 5))
        return [
            name.rstrip("k.")[: length + (self.language is Language.FINNISH)]
            for name in MONTHS[self.language].split()
        ]

    def _named(self, place: gazetteer.Place) -> str:
        return place.name_sv if self.language is Language.SWEDISH and place.name_sv else place.name_fi

    def _parish(self, inflects: float | None = None) -> str:
        rng = self.rng
        name = self._named(rng.choices(parishes(), cum_weights=_nearness(self.home.id))[0])
        if rng.random() < (self.inflects if inflects is None else inflects):
            finnish = self.language is Language.FINNISH
            name = (
                inflected(name, rng)
                if finnish
                else rng.choice(("från {}", "till {}", "{} socken")).format(name)
            )
        elif rng.random() < 0.1:
            name = rng.choice((f"{name[:7]}.", f"{name[0]}:{name[-4:]}", misread(name, 0.2, rng)))
        return old_spelling(name, rng) if rng.random() < 0.3 else name

    def _village(self) -> str:
        """A few are named like their own parish, or nearly like another."""
        chance = self.rng.random()
        if chance < 0.05:
            return self._named(self.home)
        if chance < 0.15:
            return misread(self._named(self.rng.choice(parishes())), 0.2, self.rng)
        return max(self.texts.village().split(), key=len).strip(",")
