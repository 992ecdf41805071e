"""Conditions on records that count a move once, by the ranks of the books at its two ends."""

from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from records.models import Precedence


def _ranks(end: str) -> QuerySet[Precedence]:
    return Precedence.objects.filter(parish=OuterRef(end), year=OuterRef("year"))


def _outranked() -> Q:
    own = Precedence.objects.filter(
        **{name: OuterRef(OuterRef(name)) for name in ("parish", "year", "direction")}
    )
    higher = Case(
        When(parish=OuterRef("parish"), then=F("rank_within") - _or_zero(own, "rank_within")),
        default=F("rank") - _or_zero(own, "rank"),
        output_field=IntegerField(),
    )
    rivals = _ranks("place").exclude(direction=OuterRef("direction")).alias(higher=higher)
    return Q(Exists(rivals.filter(higher__gt=0)), ~Q(direction=""), parish__isnull=False)


def _or_zero(ranks: QuerySet[Precedence], name: str) -> Coalesce:
    return Coalesce(Subquery(ranks.values(name)), 0, output_field=IntegerField())


OUTRANKED = _outranked()  # its route and year are counted from the book at the other end
BOTH_READ = Q(
    Exists(_ranks("parish").filter(direction=OuterRef("direction"), whole=True)),
    Exists(_ranks("place").exclude(direction=OuterRef("direction")).filter(whole=True)),
    ~Q(place=F("parish")),
)
