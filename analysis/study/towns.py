"""Movement to towns over time."""

from collections import Counter, defaultdict

from django.utils.translation import gettext as _

from analysis.coverage.states import GAPS, State
from analysis.study.breakdowns import years_read
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import AreaStudy, Study
from analysis.summaries.topics import Topic


def to_towns(study: Study) -> Chart:
    """The share is a range, from the moves that surely end in a town to all that may."""
    of_area = isinstance(study, AreaStudy)
    leaving = ["within", "out"] if of_area else ["out"]
    kinds: dict[int, Counter[str]] = defaultdict(Counter)
    for (series, kind, year), count in study.counts.yearly(Topic.KIND).items():
        if series in leaving:
            kinds[year][kind] += study.value(count)

    def mark(year: int, *counted: str) -> Mark:
        covered, moves = study.year("out", year), kinds[year]
        # Seen from other parishes' books alone, the share would only tell which of those were read.
        if not moves.total() or covered.state in (*GAPS, State.INDIRECT):
            return Mark(None, state=covered.state, note=covered.label)
        filters = {
            "destination_kind" if of_area else "place_kind": counted[-1],
            "year_min": year,
            "year_max": year,
        }
        url = study.link(study.moves(*leaving) | filters) if moves[counted[-1]] else ""
        share = 100 * sum(moves[kind] for kind in counted) / moves.total()
        return Mark(
            round(share, 2) if share or covered.state == State.READ else None,
            url,
            covered.state,
            covered.label,
        )

    shares = [
        Series(_("Surely to a town"), "out", [mark(year, "town") for year in study.years]),
        Series(_("With the undecided"), "within", [mark(year, "town", "undecided") for year in study.years]),
    ]
    return Chart(
        "to-towns",
        "range",
        _("Movement to towns"),
        _("Year"),
        _("%(unit)s, per cent") % {"unit": study.unit},
        [str(year) for year in study.years],
        shares if any(mark.value is not None for mark in shares[1].marks) else [],
        summary=" ".join(
            [
                _("The share that ends in a Finnish town, of the moves from here with a known end."),
                _("A bare name such as Kuopio may mean the town or its rural parish."),
            ]
        ),
        coverage=years_read(study, leaving),
    )
