"""The list of books: its columns, its filters and its download."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.html import format_html

from extraction.admin.base import link
from extraction.admin.troubles import NO_TROUBLE, TROUBLES, trouble_in_words
from records.api.downloads import send_table
from records.domain.tables import Column
from records.pages.wording import percent, years
from records.quality.table import BOOK_COLUMNS

NOTHING_USABLE = Q(n_usable=0, published_run__isnull=False) & (Q(n_records__gt=0) | Q(n_copies=0))
DOWNLOADED = (*BOOK_COLUMNS, Column("trouble", "string", "What is most wrong with it.", "trouble_in_words"))


class _ByCondition(admin.SimpleListFilter):
    conditions: dict[str, tuple[str, Q]]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, words) for name, (words, _) in self.conditions.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = self.conditions.get(self.value() or "")
        return queryset.filter(chosen[1]) if chosen else queryset


class StateFilter(_ByCondition):
    title = parameter_name = "state"
    conditions = {
        "working": ("being processed", Q(working=True)),
        "troubled": ("with failures", Q(troubled=True)),
        "unpublished": ("not published", Q(published_run=None)),
        "closed": ("with closed records", Q(closed__gt=0)),
        "incomplete": ("with images missing", Q(opening_count__lt=F("image_count"))),
    }


class UsableFilter(_ByCondition):
    title, parameter_name = "usable records", "usable"
    conditions = {
        "none": ("none", NOTHING_USABLE),
        "few": ("under 50%", NOTHING_USABLE | Q(usable_share__lt=0.5)),
        "some": ("50 to 80%", Q(usable_share__gte=0.5, usable_share__lt=0.8)),
        "most": ("80% or more", Q(usable_share__gte=0.8)),
    }


class TroubleFilter(_ByCondition):
    title, parameter_name = "main trouble", "trouble"
    conditions = {
        **{trouble.name: (trouble.words, Q(trouble=place)) for place, trouble in enumerate(TROUBLES)},
        "none": ("None", Q(trouble=NO_TROUBLE)),
    }


@admin.display(description="book", ordering="title")
def heading(book: Any) -> str:
    state = "being processed" if book.working else "" if book.published_run_id else "not published"
    span = years(book.first_year, book.last_year)
    facts = (
        *(fact for fact in (str(book.parish or ""), span) if fact not in book.title),
        "public scans" if book.scans_public else "",
        state,
    )
    return format_html("{}<small>{}</small>", book.title, " · ".join(filter(None, facts)))


@admin.display(description="main trouble", ordering="trouble")
def main_trouble(book: Any) -> str:
    if book.trouble == NO_TROUBLE:
        return ""
    trouble = TROUBLES[book.trouble]
    return format_html("{}. {}", trouble.words, link(trouble.address(book), trouble.cure))


@admin.display(description="usable", ordering=Coalesce("usable_share", 0.0))
def usable(book: Any) -> str:
    if book.published_run_id and not book.n_usable and (book.n_records or not book.n_copies):
        return format_html('<strong class="none-usable">{}</strong>', "None")
    return percent(book.usable_share)


@admin.display(description="images", ordering="opening_count")
def images(book: Any) -> str:
    return f"{book.opening_count:,}" + (f" of {book.image_count:,}" if book.image_count else "")


def _figure(name: str, label: str, wording: Callable[[Any], str] = percent) -> Callable[[Any], str]:
    def column(book: Any) -> str:
        return wording(getattr(book, name))

    column.__name__ = name
    return admin.display(
        column, description=label, ordering=Coalesce(name, 0.0) if wording is percent else name
    )


FIGURES = (
    _figure("n_records", "records", "{:,}".format),
    images,
    _figure("year_share", "year"),
    _figure("direction_share", "direction"),
    _figure("place_share", "place"),
    _figure("doubtful_name_share", "names in doubt"),
    _figure("disagreeing_share", "pages off totals"),
    _figure("closed", "closed", "{:,}".format),
)


def download(request: HttpRequest, books: QuerySet[Any]) -> StreamingHttpResponse:
    return send_table(
        request, books.annotate(trouble_in_words=trouble_in_words()), DOWNLOADED, "muutto-books", "csv"
    )
