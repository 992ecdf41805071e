"""Every correction with its author, those that no longer fit among them."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from extraction.admin.base import ReadOnlyAdmin, link, operator
from extraction.admin.reprocessing import warn_of
from extraction.pipeline.inputs.listing import count
from extraction.review.correcting import CorrectionError, undo
from records.models import Correction


@admin.register(Correction)
class CorrectionAdmin(ReadOnlyAdmin[Correction]):
    list_display = ["__str__", "page_of_book", "state", "fits", "author", "created"]
    list_filter = ["state", "fits", ("author", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["opening", "author"]
    search_fields = ["text", "read_text", "opening__image"]
    actions = ["undo"]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        return lookup == "opening__book" or super().lookup_allowed(lookup, value, request)

    @admin.display(description="opening")
    def page_of_book(self, correction: Correction) -> str:
        return link(reverse("opening", args=[correction.opening_id]), correction.opening)

    @admin.action(description="Undo", permissions=["operate"])
    def undo(self, request: HttpRequest, queryset: QuerySet[Correction]) -> None:
        undone, refusals = 0, []
        for correction in queryset.order_by("-pk"):  # the newest first, since that lets the one before stand
            try:
                undo(correction, author=operator(request))
                undone += 1
            except CorrectionError as error:
                refusals.append(f"{correction}: {error}")
        messages.success(request, f"Undid {count(undone, 'correction')}.")
        warn_of(request, refusals)
