"""Groups the titles of the books, in either language and however shortened, by social standing.

A wife or a child who is described by the head of the household goes with the head.
"""

import re
from functools import lru_cache

from django.db.models import Q
from django.db.models.functions import Lower
from django.db.models.lookups import Regex
from django.utils.translation import gettext_lazy as _

OTHER = "other"
_LETTERS = "a-zåäöé"

# A title is in the first group that one of its words begins like. A full stop ends the word,
# and a star lets anything come first.
_GROUPS = {
    "maid": (_("Maid"), "*piik *piga pig. pign. palvelijat palvelust tjänarin tjenarin"),
    "farmhand": (_("Farmhand"), "*renk reng. *dräng *dreng drg drng"),
    "lodger": (_("Lodger or cottager"), "inh itsel its. lois loin löys lös mäkit backst kesti irtol huonem"),
    "labourer": (_("Labourer"), "työm työlä arb *arbetar muonam statar päivälä dagsv tehtaal"),
    "tenant": (_("Crofter or tenant"), "*torp trp lamp lmp landb lb. vuokra arrend"),
    "farmer": (_("Farmer"), "talo tal. ttr. bond bd. bde. bn. b. maanvil rusth hemman isän emän tilall"),
    "artisan": (
        _("Artisan or apprentice"),
        "*sepp *smed suutar skom räätäl kraatar skrädd nikkar snick kirvesm timmerm myllär mjöln muurar "
        "murar maalar målar nahkur karvar garf garv leipur bagar värjär färgar ompel sömm kisäl sälli gesäll "
        "oppi lärl käsity handtv *makar *mestari *mästare",
    ),
    "trade": (_("Merchant or shop assistant"), "kaupp *handl handel porvar borgar bokhåll puoti"),
    "soldier": (
        _("Soldier or sailor"),
        "*sotil sotam *soldat asevelv reserv *skytt *gardist merim sjöm matr",
    ),
    "gentry": (
        _("Gentry, clergy or official"),
        "neiti fröken mams madem demois rouva fru. herr. herra. pastor kirkkoh kyrkoh kappal kapell lukkar "
        "klockar *opettaj *lärar nimism länsm ylioppil student apteek apotek",
    ),
    "wife": (_("Only “wife” or “widow”"), "vaim waim hustr hu. lesk enk änk"),
    "child": (_("Only “child”"), "*poik *tytär tyttö tr. son. sonen dott dr. *laps *barn"),
}
STANDINGS = {name: label for name, (label, _stems) in _GROUPS.items()} | {OTHER: _("Any other title")}


def _pattern(stems: str) -> str:
    """In the syntax that Python and PostgreSQL share."""
    ended = [stem.replace(".", f"($|[^{_LETTERS}])") for stem in stems.split()]
    first = "|".join(stem for stem in ended if stem[0] != "*")
    return "|".join([f"(^|[^{_LETTERS}])({first})", *(stem[1:] for stem in ended if stem[0] == "*")])


_PATTERNS = {name: _pattern(stems) for name, (_label, stems) in _GROUPS.items()} | {OTHER: "."}


@lru_cache(maxsize=100_000)
def standing_of(title: str) -> str:
    """Empty where there is no title."""
    return next(
        (name for name, pattern in _PATTERNS.items() if re.search(pattern, title.lower(), re.DOTALL)), ""
    )


def with_standing(standing: str) -> Q:
    earlier = list(_PATTERNS.values())[: list(_PATTERNS).index(standing)]
    matches = Q(Regex(Lower("title"), _PATTERNS[standing]))
    return matches & ~Q(Regex(Lower("title"), "|".join(earlier))) if earlier else matches
