"""Made-up moves, in the order in which a clerk would enter them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from random import Random

from extraction.training.handwriting import CellTexts, Language
from extraction.training.openings.forms import Role
from records.domain import gazetteer

MONTHS = {
    Language.FINNISH: "Tammik. Helmik. Maalisk. Huhtik. Toukok. Kesäk. "
    "Heinäk. Elok. Syysk. Lokak. Marrask. Jouluk.",
    Language.SWEDISH: "Jan. Febr. Mars April Maj Juni Juli Aug. Sept. Okt. Nov. Dec.",
}
NEAR_KM = 15  # within which one parish is as likely as another
FAMILY_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Move:
    number: int
    day: date
    males: int
    females: int
    place_id: str
    texts: dict[Role, str]


def moves(rng: Random, language: Language, parish: str, start: date, days_between: float) -> Iterator[Move]:
    """Make up moves without end. Numbers restart at New Year, and near places are the likelier."""
    places = gazetteer.load()
    others = [place for place in places if place.id != parish and not place.symbolic]
    weights = [
        (4 if place.kind == "town" else 1) / (NEAR_KM + (places.distance_km(parish, place.id) or 0)) ** 3
        for place in others
    ]
    texts = CellTexts(rng, language)
    day, numbers = start, count(1 + round(start.timetuple().tm_yday / days_between))
    while True:
        later = day + timedelta(days=round(rng.expovariate(1 / days_between)))
        day, numbers = later, numbers if later.year == day.year else count(1)
        number, place = next(numbers), rng.choices(others, weights)[0]
        female = rng.random() < 0.45
        males, females = int(not female), int(female)
        if not female and rng.random() < 2 * FAMILY_SHARE:
            males, females = rng.randint(1, 4), rng.randint(1, 4)
        written = {
            Role.NUMBER: str(number),
            Role.MONTH: MONTHS[language].split()[day.month - 1],
            Role.DAY: str(day.day),
            Role.DATE: f"{day.day}/{day.month}",
            Role.NAME: texts.name(female),
            Role.PLACE: place.name_sv if language is Language.SWEDISH and place.name_sv else place.name_fi,
            Role.MALES: str(males or ""),
            Role.FEMALES: str(females or ""),
            Role.PAGE: str(rng.randint(1, 700)),
            Role.BORN: f"{rng.randint(1, 28)}/{rng.randint(1, 12)} {day.year - rng.randint(16, 60)}",
            Role.VILLAGE: texts.village(),
            Role.REMARK: texts.remark() if rng.random() < 0.25 else "",
            Role.MARK: rng.choice(("1", "v", "x", "-", "", "")),
        }
        yield Move(number, day, males, females, place.id, written)
