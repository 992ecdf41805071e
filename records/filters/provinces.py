"""The provinces of the Grand Duchy, and the other areas that a move can start or end in."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

FINLAND = "finland"
ABROAD = "abroad"

PROVINCES = {
    "uusimaa": _("Uusimaa province"),
    "turku-pori": _("Turku and Pori province"),
    "hame": _("Häme province"),
    "viipuri": _("Viipuri province"),
    "mikkeli": _("Mikkeli province"),
    "kuopio": _("Kuopio province"),
    "vaasa": _("Vaasa province"),
    "oulu": _("Oulu province"),
}
AREAS = {FINLAND: _("Finland"), **PROVINCES, ABROAD: _("Abroad")}

# By the gazetteer's region. Petsamo was a province for one year, 1921, and then joined Oulu.
PROVINCE_OF_REGION = {
    "Uudenmaan lääni": "uusimaa",
    "Turun ja Porin lääni": "turku-pori",
    "Hämeen lääni": "hame",
    "Viipurin lääni": "viipuri",
    "Mikkelin lääni": "mikkeli",
    "Kuopion lääni": "kuopio",
    "Vaasan lääni": "vaasa",
    "Oulun lääni": "oulu",
    "Petsamon lääni": "oulu",
}


def in_area(area: str) -> Q:
    """A condition on places."""
    abroad = Q(kind=ABROAD)
    if area in (FINLAND, ABROAD):
        return abroad if area == ABROAD else ~abroad
    return ~abroad & Q(region__in=[region for region, slug in PROVINCE_OF_REGION.items() if slug == area])
