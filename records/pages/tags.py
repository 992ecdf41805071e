"""The `records` template library."""

from typing import Any

from django import template
from django.db.models import F
from django.utils.html import format_html
from django.utils.translation import gettext

from records.models import Book, Duplicate, Opening, Parish, Record
from records.pages import wording
from records.pages.browse import listed_books
from records.store.visibility import last_public_year

register = template.Library()
register.filter(wording.place_name)
register.filter(wording.other_name)
register.filter(wording.whole_name)
register.filter(wording.person_name)
register.filter(wording.number)
register.filter(wording.percent)
register.filter(wording.reader_name)
register.simple_tag(wording.date, name="partial_date")
register.simple_tag(wording.years)


@register.filter
def direction_name(direction: str) -> str:
    return str(wording.DIRECTIONS.get(direction, ""))


@register.filter
def side_name(side: str) -> str:
    return str(wording.SIDES.get(side, ""))


@register.filter
def other_end(record: Record) -> str:
    """The linked place, or else the place as written."""
    if not record.place:
        return record.place_text and format_html('<q class="as-written">{}</q>', record.place_text)
    name = wording.place_name(record.place)
    if "place_id" in record.doubtful or record.place_undecided:
        return format_html(
            '<span>{}<abbr class="unsure" title="{}">?</abbr></span>', name, gettext("doubtful")
        )
    return format_html("<span>{}</span>", name)


@register.inclusion_tag("records/parts/parish_books.html")
def parish_books(parish: Parish) -> dict[str, Any]:
    return {
        "books": listed_books().filter(parish=parish).order_by(F("first_year").asc(nulls_last=True), "title")
    }


@register.inclusion_tag("records/parts/made_up_notice.html")
def made_up_notice(parish: Parish | None = None) -> dict[str, Any]:
    """Says so if made-up books are counted. Any of them may name the parish as the other end of a move."""
    books = Book.objects.filter(made_up=True)
    if parish and books.exists():
        mentions = parish.mentions.filter(book__in=books)
        return {"counted": books.filter(parish=parish).exists() or mentions.exists()}
    return {"counted": books.exists()}


@register.simple_tag
def counted_copy(opening: Opening) -> int | None:
    pairs = opening.copy_of.exclude(verdict=Duplicate.Verdict.DISTINCT)
    return pairs.values_list("original", flat=True).first()


@register.simple_tag
def embargo_sentence() -> str:
    return gettext("To protect the living, entries made after %(year)s are not public.") % {
        "year": last_public_year()
    }
