"""The queue, and its screens: marking the odd crops among those of one word, typing them, and names."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Count, Max, Sum
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from extraction.review.access import ReviewerRequest, for_reviewers
from extraction.review.desk import Desk, Outcome
from extraction.review.models import QueuedCell
from extraction.review.names import with_word
from extraction.review.queueing import SCREEN
from extraction.review.views.cells import crop_of
from extraction.review.views.changes import waiting_suggestions
from records.models import Book
from records.models.corrections import MAX_TEXT_LENGTH

State = QueuedCell.State

LISTED = 15
KEYS = "QWERASDFZXCV"  # lie on the keyboard as the crops do on the screen
WORD_KINDS = [(kind, label) for kind, label in QueuedCell.Kind.choices if kind != QueuedCell.Kind.NAME]


class Narrowing(forms.Form):
    book = forms.SlugField(required=False)
    kind = forms.ChoiceField(choices=WORD_KINDS, required=False)
    word = forms.CharField(required=False)


@for_reviewers
def home(request: ReviewerRequest) -> HttpResponse:
    desk = _desk(request)
    desk.forget_skips()
    first_cells = desk.waiting(State.OPEN).values("pk")[: LISTED * SCREEN]
    words = (
        QueuedCell.objects.filter(pk__in=first_cells)
        .values("book__slug", "book__title", "kind", "word")
        .annotate(cells=Count("pk"), rest_on=Sum("records"), best=Max("screen_gain"), text=Max("text"))
        .order_by("-best", "word")
    )
    context = {
        "desk": desk,
        "words": [row | {"label": QueuedCell.Kind(row["kind"]).label} for row in words[:LISTED]],
        "to_type": desk.waiting(State.ODD).count(),
        "suggestions": waiting_suggestions(request.user).count(),
        "pages": desk.disagreeing_pages()[:LISTED],
        "books": Book.objects.exclude(published_run=None).values("slug", "title"),
        "kinds": WORD_KINDS,
    }
    return render(request, "review/home.html", context)


@for_reviewers
def words(request: ReviewerRequest) -> HttpResponse:
    desk = _desk(request)
    if request.method == "POST":
        shown = _ids(request.POST, "cell")
        if "skip" in request.POST:
            desk.skip(shown)
        elif not (word := request.POST.get("word", "").strip()):
            messages.error(request, _("The word is empty. Nothing was saved."))
        else:
            odd = set(_ids(request.POST, "odd")) & set(shown)
            retyped = word != request.POST.get("shown_word", "").strip()
            texts = {
                pk: word if retyped else request.POST.get(f"text-{pk}", word) for pk in shown if pk not in odd
            }
            _report(request, desk.decide(texts, dict.fromkeys(odd, State.ODD)))
        return _go(desk, "words")
    cells = desk.next_screen(_narrowing(request)["word"])
    context = {
        "desk": desk,
        "cells": list(zip(KEYS, cells, strict=False)),
        "first": cells[0] if cells else None,
        "word": " ".join(cells[0].text.split()) if cells else "",
        "to_type": desk.waiting(State.ODD).count(),
    }
    return render(request, "review/words.html", context)


@for_reviewers
def typing(request: ReviewerRequest) -> HttpResponse:
    desk = _desk(request)
    if request.method == "POST":
        shown = _ids(request.POST, "cell")[:1]
        if "skip" in request.POST:
            desk.skip(shown)
        elif "illegible" in request.POST:
            _report(request, desk.decide({}, dict.fromkeys(shown, State.ILLEGIBLE)))
        elif "empty" in request.POST:
            _report(request, desk.decide(dict.fromkeys(shown, ""), {}))
        elif text := request.POST.get("text", "").strip():
            seen = dict(zip(shown, _ids(request.POST, "version", digits=21), strict=False))
            outcome = desk.decide(dict.fromkeys(shown, text), {}, seen)
            _report(request, outcome)
            if outcome.refusals and (cell := desk.cell(shown[0])):  # what was typed is not lost
                version = getattr(outcome.conflicts.get(cell.pk), "version", None)
                context = {"desk": desk, "cell": cell, "text": text, "version": version}
                context["to_type"] = desk.waiting(State.ODD).count()
                return render(request, "review/typing.html", context, status=409)
        else:  # an Enter too many must not wipe a cell
            messages.error(request, _("Nothing was typed, so nothing was saved."))
        return _go(desk, "typing")
    context = {"desk": desk, "cell": desk.next_to_type(), "to_type": desk.waiting(State.ODD).count()}
    return render(request, "review/typing.html", context)


@for_reviewers
def names(request: ReviewerRequest) -> HttpResponse:
    desk = _desk(request)
    if request.method == "POST":
        shown = _ids(request.POST, "cell")[:1]
        if "skip" in request.POST:
            desk.skip(shown)
        elif "illegible" in request.POST:
            _report(request, desk.decide({}, dict.fromkeys(shown, State.ILLEGIBLE)))
        elif text := (request.POST.get("choice") or request.POST.get("text", "")).strip():
            outcome = desk.decide(dict.fromkeys(shown, text), {})
            _report(request, outcome)
            if outcome.refusals:
                messages.info(request, _("You had typed “%s”.") % text[:MAX_TEXT_LENGTH])
        else:
            messages.error(request, _("Nothing was typed, so nothing was saved."))
        return _go(desk, "names")
    context: dict[str, object] = {"desk": desk}
    if (cell := desk.next_name()) is None:
        context["hidden"] = desk.out_of_sight(names=True)
    else:
        choices = [(word, with_word(cell.text, cell.word, word)) for word in cell.choices]
        context |= {"cell": cell, "choices": choices}
    return render(request, "review/names.html", context)


@for_reviewers
def name_crop(request: ReviewerRequest, pk: int) -> HttpResponse:
    if (cell := _desk(request).cell(pk)) is None:
        raise Http404
    return crop_of(request, cell.document, [piece.address for piece in cell.written_in])


@for_reviewers
@require_POST
def step_back(request: ReviewerRequest) -> HttpResponse:
    desk = _desk(request)
    cell, refusals = desk.step_back()
    for refusal in refusals:
        messages.error(request, refusal)
    if cell is None:
        return _go(desk, "words")
    if not refusals:
        messages.success(request, _("Undone."))
    if cell.kind == QueuedCell.Kind.NAME:
        return _go(desk, "names")
    return _go(desk, "typing") if cell.state == State.ODD else _go(desk, "words", word=cell.word)


def _narrowing(request: ReviewerRequest) -> dict[str, str]:
    form = Narrowing(request.GET)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return form.cleaned_data


def _desk(request: ReviewerRequest) -> Desk:
    narrowing = _narrowing(request)
    return Desk(request.user, request.session, book=narrowing["book"], kind=narrowing["kind"])


def _go(desk: Desk, screen: str, word: str = "") -> HttpResponseRedirect:
    query = {
        name: value for name, value in (("book", desk.book), ("kind", desk.kind), ("word", word)) if value
    }
    return HttpResponseRedirect(reverse(f"review:{screen}", query=query))


def _ids(posted: QueryDict, name: str, digits: int = 18) -> list[int]:
    values = posted.getlist(name)
    if len(values) > SCREEN or not all(value.isdecimal() and len(value) <= digits for value in values):
        raise BadRequest(f"{name} must be up to {SCREEN} ids")
    return [int(value) for value in values]


def _report(request: ReviewerRequest, outcome: Outcome) -> None:
    for refusal in outcome.refusals:
        messages.error(request, refusal)
