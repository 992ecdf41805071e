"""The books with their quality, as far as a visitor may see it."""

from typing import Any

from django.db.models import (
    Count,
    DecimalField,
    F,
    FilteredRelation,
    FloatField,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
)
from django.db.models.functions import Cast, Coalesce, NullIf, Round

from records.domain.tables import Column
from records.models import Book, Opening
from records.models.quality import EVERY_YEAR
from records.quality.counting import COUNTS
from records.store.visibility import Visitor, last_public_year, sees_everything

OPENING_COUNT = Coalesce(
    Subquery(
        Opening.objects.filter(book=OuterRef("pk"))
        .order_by()
        .values("book")
        .annotate(n=Count("*"))
        .values("n")
    ),
    0,
)
SHARES = {
    "year_share": ("with_year", "records"),
    "direction_share": ("with_direction", "records"),
    "place_share": ("with_place", "records"),
    "usable_share": ("usable", "records"),
    "doubtful_name_share": ("names_in_doubt", "records"),
    "disagreeing_share": ("pages_disagreeing", "pages_checked"),
}
BOOK_COLUMNS = (
    Column("id", "integer", "The book's id."),
    Column("slug", "string", "The end of its address on the site."),
    Column("title", "string", "Its title."),
    Column("parish", "string", "Gazetteer id of the parish that kept it.", refers="places"),
    Column("first_year", "integer", "The first year that it covers."),
    Column("last_year", "integer", "The last."),
    Column("direction", "string", "in or out, if all its entries go one way."),
    Column("archive_reference", "string", "In the parish's archive."),
    Column("made_up", "boolean", "The book is synthetic."),
    Column("scans_public", "boolean", "Its scans are shown, where they are past the embargo."),
    Column("opening_count", "integer", "Images here."),
    Column("image_count", "integer", "Images in the whole book, where the catalogue says."),
    Column("openings_with_records", "integer", "Images that gave records.", "n_openings_with_records"),
    Column("records", "integer", "Without those of pages that were filmed twice.", "n_records"),
    Column("duplicates", "integer", "Records of pages whose other filming is counted.", "n_copies"),
    Column("usable", "integer", "Records with a year, a direction and both ends known.", "n_usable"),
    Column("year_share", "number", "Of the records, those with a year."),
    Column("direction_share", "number", "Those with a direction."),
    Column("place_share", "number", "Those whose place is linked to the gazetteer."),
    Column("usable_share", "number", "Those that are usable."),
    Column("names_in_doubt", "integer", "Records with a doubtful name.", "n_names_in_doubt"),
    Column("doubtful_name_share", "number", "Their share."),
    Column("pages_checked", "integer", "Pages with totals or running numbers.", "n_pages_checked"),
    Column("pages_disagreeing", "integer", "Those whose entries do not match them.", "n_pages_disagreeing"),
    Column("disagreeing_share", "number", "Their share."),
    Column("closed", "integer", "Records under embargo. Only staff are told."),
)


def with_quality(books: QuerySet[Book], visitor: Visitor = None) -> QuerySet[Any]:
    """Annotates `n_` and each of the `COUNTS`, the `SHARES`, `opening_count` and `closed`.

    A share of nothing is null.
    """
    staff = sees_everything(visitor)
    books = books.annotate(seen=_until(EVERY_YEAR if staff else last_public_year()))
    books = books.annotate(**{f"n_{name}": Coalesce(f"seen__{name}", 0) for name in COUNTS})
    books = books.annotate(opening_count=OPENING_COUNT, **{name: _share(*of) for name, of in SHARES.items()})
    if not staff:
        return books.annotate(closed=Value(None, IntegerField()))
    books = books.annotate(public=_until(last_public_year()))
    return books.annotate(closed=F("n_records") - Coalesce("public__records", 0))


def _until(year: int) -> FilteredRelation:
    return FilteredRelation("qualities", condition=Q(qualities__since__lte=year, qualities__until__gt=year))


def _share(part: str, whole: str) -> Cast:
    exact = Cast(f"seen__{part}", DecimalField(max_digits=12, decimal_places=0)) / NullIf(f"seen__{whole}", 0)
    return Cast(Round(exact, 4), FloatField())
