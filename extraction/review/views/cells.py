"""One cell: its crop, and the form on which a reviewer corrects it and a visitor suggests."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from rest_framework.throttling import SimpleRateThrottle

from extraction.review import correcting
from extraction.review.access import is_reviewer
from records.domain.cells import Box
from records.domain.orientation import Orientation
from records.domain.repairs.geometry import box_of
from records.domain.repairs.repair import Kind
from records.domain.scans import ScanError
from records.models import Correction, Document, Opening
from records.models.corrections import MAX_TEXT_LENGTH
from records.pages import crops
from records.store.corrections import CellAddress, Corrections, addressed, locate
from records.store.visibility import can_see_cells, can_see_scan

State = Correction.State

SUGGESTION_RATE = "60/hour"  # from one address
WAITING_FOR_AN_OPENING = 200  # suggestions; more is not a reader of the book
SAVED = gettext_lazy("Saved. The records follow in a moment.")
SENT = gettext_lazy("Thank you. A reviewer will compare your suggestion with the page.")


class SuggestionThrottle(SimpleRateThrottle):
    rate = SUGGESTION_RATE

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"suggestions:{self.get_ident(request)}"


class CellForm(forms.Form):
    text = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)
    # What the person saw: a change is refused if the cell has changed since.
    document = forms.IntegerField(min_value=1, max_value=2**62)
    version = forms.IntegerField(min_value=0)
    visitor = forms.CharField(required=False, max_length=100)
    comment = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)


@never_cache
def cell(request: HttpRequest, pk: int, address: CellAddress) -> HttpResponse:
    """Show or save a cell's form: as a page or, for the opening view's script, a fragment and JSON."""
    opening = get_object_or_404(Opening.objects.select_related("book"), pk=pk)
    if not can_see_cells(request.user, opening):
        raise Http404
    problem, status = "", 200
    if request.method == "POST":
        try:
            return _saved(request, opening, _save(request, opening, address))
        except correcting.CorrectionError as error:
            problem = str(error)
            status = status_of(error)
    context = _describe(request, opening, address) | {"problem": problem, "next": _next(request, opening)}
    if problem:  # what was typed is not lost
        context |= {name: request.POST.get(name, "") for name in ("text", "visitor", "comment")}
    return render(
        request,
        "review/cell_form.html" if _by_script(request) else "review/cell.html",
        context,
        status=status,
    )


def crop(request: HttpRequest, pk: int, address: CellAddress) -> HttpResponse:
    return crop_of(request, get_object_or_404(Document.objects.select_related("opening"), pk=pk), [address])


def crop_of(request: HttpRequest, document: Document, addresses: Sequence[CellAddress]) -> HttpResponse:
    """The picture of these cells, with all of their writing, which may run over a rule."""
    cells = Corrections([document.opening_id]).over(document).cells
    found = [cell for address, cell in addressed(cells) if address in addresses and cell.outline]
    if not found:
        raise Http404
    left, top, right, bottom = box_of(found)
    xs = [left, right, *(x for cell in found for line in cell.lines for x, _y in line.outline)]
    opening = document.opening  # shown as its published document has it, which may be another one
    size, shown = (opening.width, opening.height), Orientation(opening.orientation)
    return picture_of(request, opening, cells.orientation.carry((min(xs), top, max(xs), bottom), size, shown))


def picture_of(request: HttpRequest, opening: Opening, box: Box) -> HttpResponse:
    if not can_see_scan(request.user, opening):
        raise Http404
    try:
        picture = crops.cut(request, opening, box)
    except (OSError, ScanError, ValueError) as error:
        raise Http404 from error
    response = HttpResponse(picture, content_type="image/jpeg")
    patch_cache_control(response, private=True, no_cache=True)
    return response


class TooManyError(correcting.CorrectionError):
    pass


def status_of(error: correcting.CorrectionError) -> int:
    return {correcting.ConflictError: 409, TooManyError: 429}.get(type(error), 400)


def allow_suggestion(request: HttpRequest, opening: Opening) -> None:
    """Count a suggestion, or refuse it."""
    if "suggest" not in request.POST:
        raise correcting.CorrectionError(
            _("You are no longer signed in. Sign in again, or send this as a suggestion.")
        )
    crowded = opening.corrections.filter(state=State.SUGGESTED).count() >= WAITING_FOR_AN_OPENING
    if crowded or not SuggestionThrottle().allow_request(request, None):  # type: ignore[arg-type]
        raise TooManyError(_("Too many suggestions are waiting. Please try again later."))


def _save(request: HttpRequest, opening: Opening, address: CellAddress) -> Correction:
    form = CellForm(request.POST)
    if not form.is_valid():
        raise correcting.CorrectionError(
            " ".join(str(said) for errors in form.errors.values() for said in errors)
        )
    given = form.cleaned_data
    document = opening.documents.filter(pk=given["document"]).first()
    if document is None:
        raise correcting.ConflictError(_("The opening has been read again. Check the cell once more."))
    if is_reviewer(request):
        assert isinstance(request.user, User)
        return correcting.correct(
            document, address, given["text"], author=request.user, version=given["version"]
        )
    corrected = Corrections([opening.pk]).over(document)
    now = dict(addressed(corrected.cells))
    if not given["text"]:
        raise correcting.CorrectionError(_("Nothing was typed, so nothing was saved."))
    if address in now and now[address].text.split() == given["text"].split():
        raise correcting.CorrectionError(_("The cell already says that."))
    if not corrected.is_same_cell(address, given["version"]):
        raise correcting.ConflictError(_("The opening has been read again. Check the cell once more."))
    allow_suggestion(request, opening)
    visitor = given["visitor"] or request.user.get_username()
    return correcting.suggest(document, address, given["text"], visitor=visitor, comment=given["comment"])


def _saved(request: HttpRequest, opening: Opening, correction: Correction) -> HttpResponse:
    stands = correction.state == State.STANDING
    message = SAVED if stands else SENT
    if _by_script(request):
        return JsonResponse({"message": message, "text": correction.text if stands else None})
    messages.success(request, message)
    return HttpResponseRedirect(_next(request, opening))


def _describe(request: HttpRequest, opening: Opening, address: CellAddress) -> dict[str, Any]:
    document = opening.published_document()
    if document is None:
        raise Http404
    corrected = Corrections([opening.pk]).over(document)
    if (as_read := corrected.as_read(address)) is None:
        raise Http404
    made = opening.corrections.filter(kind=Kind.TEXT).select_related("author", "closed_by")
    standing = corrected.in_force.get(address)
    return {
        "opening": opening,
        "document": document,
        "address": address,
        "as_read": as_read.text,
        "text": standing.text if standing else "\n".join(line.text for line in as_read.lines if line.text),
        "version": corrected.version(address),
        "has_crop": bool(as_read.outline) and can_see_scan(request.user, opening),
        "reviewing": is_reviewer(request),
        "changes": [each for each in made if locate(each, corrected.cells) == address]
        if is_reviewer(request)
        else [],
        "longest": MAX_TEXT_LENGTH,
    }


def _next(request: HttpRequest, opening: Opening) -> str:
    return way_back(request, reverse("opening", args=[opening.pk]))


def way_back(request: HttpRequest, default: str) -> str:
    asked = request.POST.get("next") or request.GET.get("next", "")
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else default


def _by_script(request: HttpRequest) -> bool:
    return request.headers.get("X-Requested-With") == "fetch"
