"""How far people moved, and how fast moves thin out with distance."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise
from math import log, sqrt
from statistics import linear_regression

from django.utils.translation import gettext as _

from analysis.study.breakdowns import Category, chart
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import Study
from analysis.study.wording import figure
from analysis.summaries.topics import Topic

EDGES_KM = (0, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000)
FEWEST_BANDS_FITTED = 4


def median_km(study: Study, *series: str) -> int | None:
    """Of the movers, rounded down to two figures."""
    movers: Counter[int] = Counter()
    for (name, km), count in study.total(Topic.DISTANCE).items():
        if name in series:
            movers[int(km)] += study.value(count)
    distances = sorted(+movers)
    so_far = accumulate(movers[km] for km in distances)
    return next(
        (km for km, count in zip(distances, so_far, strict=True) if 2 * count >= movers.total()), None
    )


def distances(study: Study) -> Chart:
    keys: list[list[str]] = [[] for _edge in EDGES_KM]
    for km in {km for _series, km in study.total(Topic.DISTANCE)}:
        keys[bisect_right(EDGES_KM, int(km)) - 1].append(km)
    categories = [
        Category(f"{low}–{high}" if high else f"{low}+", band, {"distance_min": low, "distance_max": high})
        for (low, high), band in zip(pairwise([*EDGES_KM, None]), keys, strict=True)
    ]
    made = chart(study, Topic.DISTANCE, "columns", _("Distance moved"), _("Kilometres"), categories)
    medians = [
        _("%(moves)s: median %(km)s km.") % {"moves": one.name, "km": median_km(study, one.role)}
        for one in made.series
    ]
    made.summary = " ".join([*medians, _("In a straight line between parish centres.")])
    return made


def decay(bands: Chart) -> Chart:
    """Each band's movers over its width. On a logarithmic axis, the first and last have no middle."""
    closed = list(pairwise(EDGES_KM))[1:]
    middles = [sqrt(low * high) for low, high in closed]
    found, slopes = [], []
    for one in bands.series:
        marks = [
            Mark(round(mark.value / (high - low), 4) if mark.value else None, mark.url)
            for mark, (low, high) in zip(one.marks[1:-1], closed, strict=True)
        ]
        if any(mark.value for mark in marks):
            found.append(Series(one.name, one.role, marks))
        if (slope := _slope_from_peak(middles, marks)) is not None:
            slopes.append(f"{one.name}: {figure(slope, 1)}.")
    return Chart(
        "decay",
        "decay",
        _("Distance decay"),
        bands.axis,
        _("%(unit)s per kilometre of distance") % {"unit": bands.unit},
        bands.categories[1:-1],
        found,
        summary=" ".join([_("Slope of a power law, fitted from the peak on."), *slopes]) if slopes else "",
        coverage=bands.coverage,
        positions=middles,
    )


def _slope_from_peak(middles: list[float], marks: list[Mark]) -> float | None:
    """Short of the nearest parishes there is nowhere to move to, which says nothing of decay."""
    points = [(log(km), log(mark.value)) for km, mark in zip(middles, marks, strict=True) if mark.value]
    falling = points[points.index(max(points, key=lambda point: point[1])) :] if points else []
    if len(falling) < FEWEST_BANDS_FITTED:
        return None
    return linear_regression([x for x, _y in falling], [y for _x, y in falling]).slope
