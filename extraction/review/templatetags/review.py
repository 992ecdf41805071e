"""What the record and opening pages need to offer corrections."""

from typing import Any

from django import template
from django.http import HttpRequest

from extraction.review.access import ReviewerRequest
from extraction.review.describing import KINDS, understood_changes
from extraction.review.models import CheckedOpening
from extraction.review.verdicts import ShownVerdict, shown_verdicts
from records.domain.repairs.repair import Kind
from records.linking.links import verdicts_on
from records.models import Correction, Opening, Person, Record
from records.store.corrections import HEADINGS, corrected_cells
from records.store.visibility import can_see_cells

register = template.Library()
register.filter(understood_changes)


@register.filter
def kind_in_words(correction: Correction) -> str:
    return str(KINDS[Kind(correction.kind)])


@register.simple_tag
def is_correctable(request: HttpRequest, record: Record) -> bool:
    return can_see_cells(request.user, record.opening)


@register.simple_tag
def opening_review(request: HttpRequest, opening: Opening) -> dict[str, Any] | None:
    corrected = corrected_cells(opening) if can_see_cells(request.user, opening) else None
    if corrected is None:
        return None
    checked = CheckedOpening.objects.filter(document=opening.published_document())
    return {
        "headings": [
            ((HEADINGS, index, 0), heading.line.text)
            for index, heading in enumerate(corrected.cells.headings)
        ],
        "disagrees": opening.checks.filter(disagreement__gt=0).exists(),
        "checked": checked.select_related("reviewer").first,  # called for reviewers alone
        "first_cell": (0, 0, 0),
    }


@register.simple_tag
def verdicts_of(request: ReviewerRequest, persons: list[Person]) -> list[ShownVerdict]:
    return list(shown_verdicts(verdicts_on([person.pk for person in persons]), request.user))
