"""Groups occupations and statuses into the dozen standings that the books speak of.

A wife or a child who is described by the head of the household goes with the head.
"""

import re

from records.domain.occupations.vocabulary import Meaning, load
from records.domain.reasons import gettext_noop as _

OTHER = "other"
# A page passes a name to `gettext`.
STANDINGS = {
    "maid": _("Maid"),
    "farmhand": _("Farmhand"),
    "servant": _("Other servant"),
    "lodger": _("Lodger or cottager"),
    "labourer": _("Labourer"),
    "tenant": _("Crofter or tenant"),
    "farmer": _("Farmer"),
    "artisan": _("Artisan or apprentice"),
    "trade": _("Merchant or shop assistant"),
    "soldier": _("Soldier or sailor"),
    "conscript": _("Liable to conscription"),
    "gentry": _("Gentry, clergy or official"),
    "wife": _("Only “wife” or “widow”"),
    "child": _("Only “child”"),
    OTHER: _("Any other title"),
}
# The first that the beginning of a HISCO code matches.
_BY_CODE = {
    "maid": "62120|54020",
    "farmhand": "62110",
    "servant": "540",
    "tenant": "61115",
    "farmer": "61",
    "labourer": "62|63|97|99",
    "soldier": "583[34]|584|981",
    "trade": "4|331",
    "gentry": "[0-2]|3[0-3]|393|582|583",
    "artisan": "[789]",
}
_BY_STATUS = {
    **dict.fromkeys(("lodger", "unattached"), "lodger"),
    **dict.fromkeys(("apprentice", "journeyman", "master", "artisan"), "artisan"),
    **dict.fromkeys(("honorific", "student"), "gentry"),
    **dict.fromkeys(("wife", "widow", "widower"), "wife"),
    "burgher": "trade",
    "conscript": "conscript",
    "child": "child",
}


def standing_of(occupation: Meaning, status: str) -> str:
    if not occupation.hisco:
        return _BY_STATUS.get(status, OTHER)
    by_code = (name for name, codes in _BY_CODE.items() if re.match(codes, occupation.hisco))
    return load().standings.get(occupation.title) or next(by_code, OTHER)
