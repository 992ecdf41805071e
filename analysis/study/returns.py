"""Return and repeat migration, from the life courses.

Any book can change the life courses of any other, so these are counted from the records, when asked for.
"""

from collections import Counter

from django.db.models import Count
from django.http import QueryDict
from django.utils.translation import gettext as _

from analysis.coverage.states import WORST_FIRST
from analysis.study.breakdowns import years_read
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import Study, query
from analysis.study.wording import figure, percent
from records.filters.lives import HISTORIES, history
from records.filters.parameters import BadParameters
from records.filters.selection import Selection

MOST_FOLLOWED = 100_000  # records


def returns(study: Study) -> Chart:
    study = study.counting("records")
    moves = study.moves(*study.series)
    if (total := sum(count[0] for count in study.by_year.values())) > MOST_FOLLOWED:
        said = _("More than %(most)s records match. Narrow the selection further.")
        raise BadParameters({"lives": [said % {"most": figure(MOST_FOLLOWED)}]})
    records = Selection(QueryDict(query(study.filters(**moves))), study.visitor).records()
    rows = records.order_by().values_list(history(), "year").annotate(Count("pk"))
    counts = Counter({(kind, year): number for kind, year, number in rows})

    def mark(kind: str, year: int) -> Mark:
        covered = min(
            (study.year(one, year) for one in study.series), key=lambda y: WORST_FIRST.index(y.state)
        )
        # Finding none is no zero even in a year read in full, since the earlier move may be in any book.
        url = study.link(moves, history=kind, year_min=year, year_max=year) if counts[kind, year] else ""
        return Mark(counts[kind, year] or None, url, covered.state, covered.label)

    series = [
        Series(str(HISTORIES[kind]), str(number), [mark(kind, year) for year in study.years])
        for number, kind in enumerate(("return", "repeat"))
    ]
    sentences = (
        (_("At least %(share)s%% of the records are returns."), _("No return has been found.")),
        (_("At least %(share)s%% are other repeated moves."), _("No other repeated move has been found.")),
    )
    found = (sum(mark.value or 0 for mark in one.marks) for one in series)
    summary = " ".join(
        some % {"share": percent(count, total)} if count else none
        for count, (some, none) in zip(found, sentences, strict=True)
    )
    caution = _(
        "Life courses are suggestions. An earlier move is found only in a book that has been read, "
        "so the first years have the fewest."
    )
    return Chart(
        "returns",
        "lines",
        _("Return and repeat migration"),
        _("Year"),
        study.unit,
        [str(year) for year in study.years],
        series if any(mark.value for one in series for mark in one.marks) else [],
        summary=summary,
        coverage=f"{caution} {years_read(study, list(study.series))}",
    )
