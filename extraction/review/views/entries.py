"""A whole entry: its picture, and the form on which a reviewer corrects it and a visitor suggests."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from extraction.review import correcting
from extraction.review.access import is_reviewer
from extraction.review.entries import Written, WrittenPage
from extraction.review.entry_form import EntryForm
from extraction.review.views.cells import SAVED, SENT, allow_suggestion, picture_of, status_of, way_back
from extraction.review.views.repairs import is_pending, page_in_sight
from records.models import Correction
from records.store.visibility import can_see_scan, visible_records


@never_cache
def of_record(request: HttpRequest, pk: int) -> HttpResponse:
    record = get_object_or_404(visible_records(request.user, duplicates=True), pk=pk)
    page = page_in_sight(request, record.opening_id)
    back = reverse("record", args=[pk])
    if item := next((item for item in page.items if item.record == record), None):
        return HttpResponseRedirect(
            reverse("review:entry", args=[record.opening_id, item.key], query={"next": back})
        )
    messages.info(request, _("This entry has just been repaired. Its record follows in a moment."))
    return HttpResponseRedirect(back)


@never_cache
def entry(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    page = page_in_sight(request, pk)
    back = way_back(request, reverse("opening", args=[pk]))
    # If the entry has been remade meanwhile, what was typed is shown again over the one now in its place.
    item = page.find(key) or (page.nearest(key) if request.method == "POST" else None)
    if item is None:
        raise Http404
    form, problem, status = EntryForm(page, item, request.POST if request.method == "POST" else None), "", 200
    if form.is_valid():
        try:
            stands = _save(request, page, item, form).state == Correction.State.STANDING
        except correcting.CorrectionError as error:
            problem, status = str(error), status_of(error)
            form.data = request.POST.copy()
            form.data["version"] = str(item.version)  # saving again goes ahead
        else:
            messages.success(request, SAVED if stands else SENT)
            return HttpResponseRedirect(back)
    elif form.is_bound:
        problem, status = _("Nothing was saved. See the marked fields."), 400
    context = {
        "opening": page.opening,
        "item": item,
        "form": form,
        "problem": problem,
        "next": back,
        "reviewing": is_reviewer(request),
        "pictures": range(len(item.parts))
        if item.bands[0].top and can_see_scan(request.user, page.opening)
        else (),
        "pending": is_reviewer(request) and not form.is_bound and is_pending(page.opening),
    }
    return render(request, "review/entry.html", context, status=status)


def picture(request: HttpRequest, pk: int, key: str, part: int) -> HttpResponse:
    page = page_in_sight(request, pk)
    item = page.find(key)
    if not (item and part < len(item.parts) and item.bands[part].top):
        raise Http404
    return picture_of(request, page.opening, item.bands[part].box)


def _save(request: HttpRequest, page: WrittenPage, item: Written, form: EntryForm) -> Correction:
    def drafts() -> list[Correction]:
        now = page_in_sight(request, page.opening.pk).find(item.key)
        if now is None or now.version != form.cleaned_data["version"]:
            raise correcting.ConflictError(
                _("Somebody has meanwhile changed this entry. It now says: %s. Your text is kept below.")
                % item.text
            )
        return [form.draft()]

    if is_reviewer(request):
        assert isinstance(request.user, User)
        return correcting.repair(drafts, page.opening, author=request.user)[0]
    (suggestion,) = drafts()
    allow_suggestion(request, page.opening)
    visitor = form.cleaned_data["visitor"] or request.user.get_username()
    return correcting.keep_suggestion(suggestion, visitor, form.cleaned_data["comment"])
