"""Visitors' suggestions, the history of changes, and what is made of them."""

import tempfile
import zipfile

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from extraction.review import correcting
from extraction.review.access import ReviewerRequest, for_reviewers, within_sight
from extraction.review.entries import WrittenPage
from extraction.review.models import CheckedOpening
from extraction.review.training_set import TrainingSet
from extraction.review.views.cells import way_back
from records.domain.repairs.repair import Kind
from records.models import Correction, Opening
from records.store.corrections import addressed, place_of
from records.store.visibility import can_see_scan, sees_everything

State = Correction.State

CHANGES_A_PAGE = 50


class Verdict(forms.Form):
    suggestion = forms.IntegerField(min_value=1, max_value=2**62)
    version = forms.IntegerField(min_value=0)


def corrections_for(reviewer: User) -> QuerySet[Correction]:
    return within_sight(Correction.objects.all(), reviewer, sight="cells_visible")


def waiting_suggestions(reviewer: User) -> QuerySet[Correction]:
    return corrections_for(reviewer).filter(state=State.SUGGESTED).order_by("id")


@for_reviewers
def suggestions(request: ReviewerRequest) -> HttpResponse:
    if request.method == "POST":
        _judge(request)
        return HttpResponseRedirect(request.get_full_path())
    waiting = waiting_suggestions(request.user).select_related("opening__book")
    page = Paginator(waiting, 1).get_page(request.GET.get("page"))
    context: dict[str, object] = {"page": page}
    for suggestion in page:
        context["suggestion"] = suggestion
        opening = suggestion.opening
        if document := opening.published_document():
            context |= _subject(suggestion, WrittenPage(document), can_see_scan(request.user, opening))
    return render(request, "review/suggestions.html", context)


def _subject(suggestion: Correction, page: WrittenPage, has_scan: bool) -> dict[str, object]:
    """What the suggestion would change as it is now, with its pictures. Nothing, if that is gone."""
    if suggestion.kind != Kind.TEXT:
        if (item := page.item_of(suggestion)) is None:
            return {}
        parts = range(len(item.parts)) if has_scan and item.bands[0].top else ()
        pictures = [reverse("review:entry-picture", args=[page.opening.pk, item.key, part]) for part in parts]
        return {"found": True, "now": item.text, "version": item.version, "pictures": pictures}
    if (address := place_of(suggestion, page.document, page.corrected)) is None:
        return {}
    now = dict(addressed(page.cells))[address]
    return {
        "found": True,
        "now": now.text,
        "standing": page.corrected.standing.get(address),
        "version": page.corrected.version(address),
        "pictures": [reverse("review:crop", args=[page.document.pk, address])]
        * bool(has_scan and now.outline),
    }


def _judge(request: ReviewerRequest) -> None:
    verdict = Verdict(request.POST)
    if not verdict.is_valid():
        raise BadRequest(verdict.errors.as_text())
    suggestion = get_object_or_404(corrections_for(request.user), pk=verdict.cleaned_data["suggestion"])
    try:
        if "accept" in request.POST:
            correcting.accept(suggestion, author=request.user, version=verdict.cleaned_data["version"])
            messages.success(request, _("Accepted. The records follow in a moment."))
        elif "reject" in request.POST:
            correcting.reject(suggestion, author=request.user)
            messages.success(request, _("The suggestion was rejected."))
    except correcting.CorrectionError as error:
        messages.error(request, str(error))


@for_reviewers
def history(request: ReviewerRequest) -> HttpResponse:
    changes = corrections_for(request.user).exclude(state=State.SUGGESTED)
    if "mine" in request.GET:
        changes = changes.filter(author=request.user)
    if "misfits" in request.GET:
        changes = changes.filter(state=State.STANDING, fits=False)
    changes = changes.select_related("opening", "author", "closed_by").order_by("-id")
    page = Paginator(changes, CHANGES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "review/history.html", {"page": page})


@for_reviewers
@require_POST
def undo(request: ReviewerRequest, pk: int) -> HttpResponse:
    try:
        correcting.undo(get_object_or_404(corrections_for(request.user), pk=pk), author=request.user)
    except correcting.CorrectionError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("Undone."))
    return HttpResponseRedirect(way_back(request, reverse("review:changes")))


@for_reviewers
@require_POST
def mark_checked(request: ReviewerRequest, pk: int) -> HttpResponse:
    opening = get_object_or_404(within_sight(Opening.objects.all(), request.user, "pk"), pk=pk)
    if not (document := opening.published_document()):
        raise Http404
    if "undo" in request.POST:
        CheckedOpening.objects.filter(document=document).delete()
        return redirect("opening", opening.pk)
    CheckedOpening.objects.get_or_create(document=document, defaults={"reviewer": request.user})
    return HttpResponseRedirect(reverse("review:home", fragment="pages"))


@for_reviewers
def training_set(request: ReviewerRequest) -> HttpResponseBase:
    if not sees_everything(request.user):
        raise PermissionDenied
    lines = TrainingSet(Opening.objects.all())
    file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in lines:
            archive.writestr(name, content)
        if lines.unreadable:
            archive.writestr("unreadable-scans.txt", "\n".join(lines.unreadable))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="muutto-training-set.zip")
