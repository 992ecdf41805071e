"""What the record and opening pages need to offer corrections."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.translation import gettext

from extraction.review.models import CheckedOpening
from records.domain.roles import LABELS, Role
from records.models import Opening, Record
from records.store.corrections import HEADINGS, corrected_cells
from records.store.visibility import can_see_cells

register = template.Library()


@register.simple_tag
def correctable_cells(request: HttpRequest, record: Record) -> list[tuple[str, list[int]]]:
    """The record's cells with their columns' names, from left to right."""
    if not can_see_cells(request.user, record.opening):
        return []
    found = sorted(
        (at[0], at[2], at[1], role) for role, addresses in record.cells.items() for at in addresses
    )
    return [(gettext(LABELS[Role(role)]), [table, row, column]) for table, column, row, role in found]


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
        "checked": checked.select_related("reviewer").first(),
        "first_cell": (0, 0, 0),
    }
