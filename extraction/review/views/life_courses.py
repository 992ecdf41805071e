"""Confirming, joining and parting life courses."""

import re
from itertools import islice

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from extraction.review.access import ReviewerRequest, for_reviewers
from extraction.review.verdicts import shown_verdicts
from extraction.review.views.cells import way_back
from records.linking import verdicts
from records.models import Verdict
from records.pages.life_course import shown_persons

LATEST = 100
ID = re.compile(r"[0-9]{1,18}")
# A number, or the address of a record or of a life course.
OTHER = re.compile(rf"(?:.*/(records|life-courses)/)?({ID.pattern})(?:/.*)?")


@for_reviewers
@require_POST
def judge(request: ReviewerRequest, pk: int) -> HttpResponse:
    """The form names the entries that the reviewer saw, so that nothing linked since is confirmed unseen."""
    persons = _ids(request, "persons")
    if shown_persons(request.user).filter(pk__in=persons).count() < len(persons):
        messages.error(request, _("These entries have changed. Look at them again."))
        return redirect("life-course", pk)
    try:
        if "part" in request.POST:
            ticked = _ids(request, "ticked") & persons
            verdicts.part(ticked, persons - ticked, request.user)
            messages.success(request, _("Parted."))
        else:
            verdicts.confirm(persons, request.user)
    except verdicts.VerdictError as error:
        messages.error(request, str(error))
    return redirect("life-course", pk)


def _ids(request: ReviewerRequest, name: str) -> set[int]:
    if not all(map(ID.fullmatch, given := request.POST.getlist(name))):
        raise BadRequest(f"{name} are ids of persons")
    return set(map(int, given))


@for_reviewers
@require_safe
def join(request: ReviewerRequest, pk: int) -> HttpResponse:
    """Sets this course beside that of each person in another record."""
    shown = shown_persons(request.user).order_by("record__year", "record__month", "-record__direction", "pk")
    if not (own := list(shown.filter(life_course=pk))):
        raise Http404
    courses: list[int] = []
    if other := OTHER.fullmatch(request.GET.get("record", "").strip()):
        number = int(other[2])
        named = shown.filter(pk=number) if other[1] == "life-courses" else shown.filter(record=number)
        courses = list(named.exclude(life_course=pk).values_list("life_course", flat=True))
    members = list(shown.filter(life_course__in=courses))
    choices = [[one for one in members if one.life_course == course] for course in courses]
    return render(request, "review/join.html", {"course": pk, "own": own, "choices": choices})


@for_reviewers
@require_safe
def history(request: ReviewerRequest) -> HttpResponse:
    shown = list(islice(shown_verdicts(Verdict.objects.all(), request.user), LATEST))
    return render(request, "review/verdicts.html", {"verdicts": shown})


@for_reviewers
@require_POST
def undo(request: ReviewerRequest, pk: int) -> HttpResponse:
    if not (shown := list(shown_verdicts(Verdict.objects.filter(pk=pk), request.user))):
        raise Http404
    verdicts.undo(shown[0].verdict, request.user)
    messages.success(request, _("Undone."))
    return HttpResponseRedirect(way_back(request, reverse("review:verdicts")))
