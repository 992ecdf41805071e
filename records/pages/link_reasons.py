"""Why two entries are taken to be of one person, in words."""

from dataclasses import dataclass
from math import floor, log

from django.utils.translation import gettext_lazy as _

from records.linking.scoring import Match

RARE, COMMON = log(1000), log(100)  # a surname of one household in so many
SUREST = 99  # per cent: no fitted model is sure

_ALIKE = ("misread", "near", "like", "inside")
_UNLIKE = ("other_name", "faint", "unlike")
_FOR = (
    ("route", ("same_move",), _("Each book names the other’s parish, at the same time.")),
    ("route", ("same_move_one_named",), _("One book names the other’s parish, at the same time.")),
    ("route", ("stay", "onward"), _("The later move starts where the earlier one ended.")),
    ("route", ("return", "return_otherwise"), _("It is a return to the parish that they had left.")),
    ("given", ("same", "crossed"), _("The given name is the same.")),
    ("given", _ALIKE, _("The given names are alike, as if one were misread.")),
    ("second", ("same", *_ALIKE), _("The second name agrees.")),
    ("patronymic", ("same", *_ALIKE), _("The father’s name agrees.")),
    ("surname", ("same",), _("The surname is the same.")),
    ("surname", ("rare",), _("The surname is the same, and rare there.")),
    ("surname", ("common",), _("The surname is the same, but common there.")),
    ("surname", _ALIKE, _("The surnames are alike, as if one were misread.")),
    ("birth", ("date",), _("The date of birth is the same.")),
    ("birth", ("year",), _("The year of birth is the same.")),
    ("birth", ("day",), _("The birthday is the same.")),
    ("birth_place", ("same", "on_route"), _("The place of birth is the same.")),
    ("village", ("same",), _("The village is the same.")),
    ("household", ("several", "one"), _("Others of the household are in both entries.")),
    ("household", ("counted",), _("The household is of the same size.")),
)
_AGAINST = (
    ("route", ("return_otherwise", "same_parish", "elsewhere"), _("A move between the two is missing.")),
    ("given", _UNLIKE, _("The given names differ.")),
    ("second", _UNLIKE, _("The second names differ.")),
    ("patronymic", _UNLIKE, _("The fathers’ names differ.")),
    ("surname", _UNLIKE, _("The surnames differ.")),
    ("surname", ("married",), _("The surnames differ, perhaps through marriage.")),
    ("birth", ("missing",), _("No dates of birth can be compared.")),
    ("birth_place", ("other",), _("The places of birth differ.")),
    ("marital", ("unmarried",), _("The earlier is married, and the later is not.")),
    ("household", ("none", "unlike_now"), _("The households differ.")),
)


@dataclass(frozen=True, slots=True)
class Reasons:
    per_cent: int
    in_favour: list[str]
    against: list[str]


def reasons_for(match: Match, probability: float, surname_rarity: float) -> Reasons:
    levels = match.agreement
    if levels["surname"] == "same":
        levels["surname"] = (
            "rare" if surname_rarity > RARE else "common" if surname_rarity < COMMON else "same"
        )
    said = ([str(words) for name, at, words in table if levels[name] in at] for table in (_FOR, _AGAINST))
    return Reasons(min(floor(100 * probability), SUREST), *said)
