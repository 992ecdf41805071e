"""The paper's funnel: what became of the rows that were read."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import AreaStudy, Study
from analysis.study.wording import percent
from analysis.summaries.moves import OUTRANKED
from analysis.summaries.topics import Topic
from records.filters.moves import STAGES


def funnel(study: Study) -> Chart:
    rows: Counter[str] = Counter()
    for (_direction, stage), count in study.total(Topic.STAGE).items():
        rows[stage] += count[0]
    read = rows.total()
    outranked = rows.pop(OUTRANKED, 0)
    rows["usable"] += outranked
    # The axis's years would leave out the rows that have none.
    asked = {name: study.selection.values.get(name) for name in ("year_min", "year_max")}
    own = study.own_books | asked | {"movers": None}

    def step(name: Any, value: int, state: str, **filters: str) -> tuple[str, Mark]:
        url = study.link(own, **filters) if value else ""
        return str(name), Mark(value, url, state, f"{percent(value, read)}%")

    steps = [step(_("Rows read"), read, "whole", duplicates="include")]
    steps += [
        step(label, rows[stage], "kept" if stage == "usable" else "lost", stage=stage)
        for stage, (label, _condition) in STAGES.items()
        if stage != "no_parish" or rows[stage]
    ]
    if isinstance(study, AreaStudy):
        label = _("Of those, counted from the other book")
        steps.append(step(label, outranked, "lost", stage="usable", counted="false"))
    return Chart(
        "funnel",
        "funnel",
        _("From rows to usable records"),
        _("Step"),
        _("Records"),
        [name for name, _mark in steps],
        [Series(_("Records"), "funnel", [mark for _name, mark in steps])] if read else [],
        summary=_("A row is counted at the first step that it fails. Maps show the usable ones."),
        coverage=_("Rows of unknown year belong to no span of years, so they are not counted here.")
        if any(value is not None for value in asked.values())
        else _("Every row of the books that have been read, in all years."),
    )
