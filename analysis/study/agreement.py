"""How well the books at the two ends of a route agree, where both are read in full."""

from collections import Counter

from django.utils.translation import gettext as _

from analysis.coverage.parishes import DIRECTIONS
from analysis.coverage.states import State
from analysis.coverage.table import Coverage
from analysis.study.breakdowns import TOP_PLACES
from analysis.study.charts import Chart, Mark, Series
from analysis.study.subject import AreaStudy, ParishStudy, Study
from analysis.study.wording import figure, percent
from analysis.summaries.counts import AreaCounts
from analysis.summaries.precedence import OPPOSITE
from analysis.summaries.topics import Topic
from records.models import Book

Route = tuple[str, str]  # its direction, seen from the parish, and its other end as shown


def parish_agreement(study: ParishStudy) -> Chart | None:
    own = _own_side(study)
    theirs: Counter[Route] = Counter()
    for (direction, parish), count in AreaCounts(study.id, study.window).total(Topic.MENTION).items():
        theirs[OPPOSITE[direction], study.shown.id(parish)] += study.value(count)
    # A real parish is not set against made-up books, of which its page does not warn.
    made_up = set(
        map(
            study.shown.id,
            Book.objects.filter(made_up=True, parish__isnull=False).values_list("parish", flat=True),
        )
    )
    if study.id not in made_up:
        own, theirs = (
            Counter({r: n for r, n in side.items() if r[1] not in made_up}) for side in (own, theirs)
        )
    if not (larger := own | theirs):
        return None
    routes = sorted(larger, key=lambda route: (-larger[route], route))[:TOP_PLACES]

    def mark(value: int, direction: str, parish: list[str], place: list[str]) -> Mark:
        filters = {"parish": parish, "place": place, "direction": direction, "both_read": "true"}
        return Mark(value, study.link(filters) if value else "")

    here, members = [study.id], study.shown.members
    ours = [mark(own[way, end], way, here, members(end)) for way, end in routes]
    others = [mark(theirs[way, end], OPPOSITE[way], members(end), here) for way, end in routes]
    names = [[study.name, study.shown.name(end)][:: 1 if way == "out" else -1] for way, end in routes]
    said = _("Route by route, the smaller count is %(percent)s%% of the larger. Routes: %(routes)s.")
    return _chart(
        study,
        "rows",
        _("Corridor"),
        [" → ".join(ends) for ends in names],
        [
            Series(_("This parish’s books"), "within", ours),
            Series(_("The other parish’s books"), "2", others),
        ],
        said % {"percent": percent((own & theirs).total(), larger.total()), "routes": figure(len(larger))},
    )


def _own_side(study: ParishStudy) -> Counter[Route]:
    moves = study.counts.yearly(Topic.PLACE)
    books = Coverage({study.id, *(place for _direction, place, _year in moves)}, study.visitor)
    whole, here = books.during(study.years)["whole"].tolist(), books.index[study.id]
    own: Counter[Route] = Counter()
    for (direction, place, year), count in moves.items():
        if place != study.id and year in study.years:
            side, at = DIRECTIONS.index(direction), year - study.years.start
            if whole[here][side][at] and whole[books.index[place]][1 - side][at]:
                own[direction, study.shown.id(place)] += study.value(count)
    return own


def area_agreement(study: AreaStudy) -> Chart | None:
    counts = {
        (way, year): study.value(n) for (way, _key, year), n in study.counts.yearly(Topic.AGREEMENT).items()
    }
    totals = {way: sum(n for (one, _year), n in counts.items() if one == way) for way in DIRECTIONS}
    if not any(totals.values()):
        return None

    def mark(direction: str, year: int) -> Mark:
        if not any((way, year) in counts for way in DIRECTIONS):
            return Mark(None)
        value = counts.get((direction, year), 0)
        filters = {"area": study.id, "direction": direction, "both_read": "true"}
        return Mark(value, study.link(filters, year_min=year, year_max=year) if value else "", State.READ)

    names = {"out": _("In the books of departures"), "in": _("In the books of arrivals")}
    said = _("The books of departures have %(out)s in all, and those of arrivals %(in)s.")
    return _chart(
        study,
        "lines",
        _("Year"),
        [str(year) for year in study.years],
        [Series(name, way, [mark(way, year) for year in study.years]) for way, name in names.items()],
        said % {way: figure(total) for way, total in totals.items()},
    )


def _chart(
    study: Study, kind: str, axis: str, categories: list[str], series: list[Series], said: str
) -> Chart:
    return Chart(
        "agreement",
        kind,
        _("Do the two books agree?"),
        axis,
        study.unit,
        categories,
        series,
        summary=" ".join([_("A move should be in the books of both its ends."), said]),
        coverage=_(
            "Only routes and years whose two books are read in full. They differ where a place was misread, "
            "or a certificate was handed in late or never."
        ),
    )
