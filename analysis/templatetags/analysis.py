from functools import lru_cache
from html import escape
from typing import Any

import msgspec
from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from analysis.coverage.states import State
from analysis.overview import overview
from analysis.route_map import route_map
from analysis.study.charts import Chart, Mark
from analysis.study.wording import figure
from records.pages.life_course import Step

register = template.Library()
register.filter(figure)


@register.simple_tag
def study_data(data: dict[str, Any]) -> SafeString:
    """As `json_script`, which is slow on so much data. Only a "<" can end or alter a script element."""
    text = msgspec.json.encode(data).decode().replace("<", "\\u003C")
    return mark_safe(f'<script id="study-data" type="application/json">{text}</script>')


@register.simple_tag(takes_context=True)
def table_rows(context: template.Context, chart: Chart) -> SafeString:
    """A long study has thousands of cells, which the template language would take too long over."""
    linked, language = context["study"].linked, get_language()
    rows = (
        f'<tr><th scope="row">{escape(str(category))}</th>'
        + "".join(_cell(series.marks[at], linked, language) for series in chart.series)
        + "</tr>"
        for at, category in enumerate(chart.categories)
    )
    return mark_safe("".join(rows))


def _cell(mark: Mark, linked: bool, language: str | None) -> str:
    text = _number(mark.value, language)
    if mark.url and linked:
        text = f'<a href="{escape(mark.url)}">{text}</a>'
    if mark.note and mark.state != State.READ:
        text = f"<small>{escape(str(mark.note))}</small> {text}"
    return f"<td>{text}</td>"


@lru_cache(4096, typed=True)
def _number(value: float | None, language: str | None) -> str:
    return "–" if value is None else figure(value, 2 if isinstance(value, float) else 0, language=language)


@register.simple_tag(takes_context=True)
def overview_map(context: template.Context) -> dict[str, Any]:
    request = context.get("request")
    return overview(request.user if request else None)


@register.simple_tag
def map_of_moves(steps: list[Step]) -> dict[str, Any] | None:
    return route_map([(step.origin, step.destination) for step in steps])
