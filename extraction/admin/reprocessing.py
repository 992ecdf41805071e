"""The action that reprocesses books or openings, with its page of choices."""

from typing import Any

from django.contrib import messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from extraction.admin.base import OperatorAdmin, operator
from extraction.admin.forms import ReprocessForm
from extraction.jobs.runs import RunError, reprocess
from extraction.jobs.turns import fair_turns
from extraction.pipeline.inputs.listing import count
from records.models import Book, Opening

SHOWN = 10


def reprocess_view(
    model_admin: OperatorAdmin[Any],
    request: HttpRequest,
    books: QuerySet[Book],
    openings: QuerySet[Opening] | None = None,
) -> HttpResponse | None:
    """The page of choices, or None once the runs are queued."""
    form = ReprocessForm(request.POST if "start" in request.POST else None)
    if form.is_valid():
        reader = form.settled_reader() if form.cleaned_data["start"] == "reading" else None
        if not form.errors:
            turns, refusals, queued = fair_turns(), [], 0
            for book in books:
                try:
                    reprocess(
                        book,
                        reader=reader,
                        openings=openings,
                        replace_imported=form.cleaned_data["replace_imported"],
                        author=operator(request),
                        turns=turns,
                    )
                    queued += 1
                except RunError as error:
                    refusals.append(str(error))
            _tell(request, queued, refusals, reader.notice if reader else None)
            return None
    chosen = books if openings is None else openings
    return model_admin.page(
        request,
        "reprocess",
        f"Reprocess {count(chosen.count(), 'book' if openings is None else 'opening')}",
        form=form,
        shown=chosen[:SHOWN],
        more=max(0, chosen.count() - SHOWN),
        selection=[
            (name, value)
            for name in (ACTION_CHECKBOX_NAME, "select_across", "action")
            for value in request.POST.getlist(name)
        ],
    )


def _tell(request: HttpRequest, queued: int, refusals: list[str], notice: str | None) -> None:
    if queued:
        messages.success(
            request,
            f"Queued {count(queued, 'book')}. The old records stay public until the new are complete.",
        )
    if queued and notice:
        messages.warning(request, notice)
    warn_of(request, refusals)


def warn_of(request: HttpRequest, lines: list[str], level: int = messages.WARNING, most: int = SHOWN) -> None:
    for line in lines[:most]:
        messages.add_message(request, level, line)
    if len(lines) > most:
        messages.add_message(request, level, f"And {len(lines) - most:,} more of the kind.")
