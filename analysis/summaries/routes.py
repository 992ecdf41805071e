"""Counts by origin and destination."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, CharField, F, Func, Q, QuerySet, Sum, Value
from django.db.models.lookups import In

from analysis.models import Tally
from analysis.places import Shown
from analysis.summaries.counts import SUMS, AreaCounts, Counts
from analysis.summaries.running_sums import RunningSums
from analysis.summaries.topics import ACROSS, MEASURES, Count, Topic, added
from records.filters.provinces import FINLAND
from records.models.arrays import among
from records.store.editions import for_each_edition

FIRST_GUESSES = 4  # times as many corridors as are wanted
KEPT_CORRIDORS = 1000  # in memory, which is enough for the ranking of several decades
FEW_YEARS = 3  # their floor is so low that it is quicker to sum all their routes


class Route(NamedTuple):
    origin: str
    destination: str
    counted: Count


def ranked(routes: Iterable[Route], shown: Shown, measure: str) -> list[Route]:
    """Largest first, with towns joined if `shown` joins them."""
    groups = defaultdict(list)
    for origin, destination, count in routes:
        groups[shown.id(origin), shown.id(destination)].append(count)
    column = MEASURES.index(measure)
    summed = (Route(*ends, added(counts)) for ends, counts in groups.items())
    return sorted(summed, key=lambda route: (-route.counted[column], route.origin, route.destination))


def all_routes(country: Counts) -> list[Route]:
    return [_route(key, count) for (_, key), count in country.total(Topic.ROUTE).items()]


def largest_routes(
    country: Counts, shown: Shown, measure: str, most: int, area: str = FINLAND, across: bool = False
) -> list[Route]:
    """Those with an end in the area; with `across`, only those from one province to another.

    No span of years holds more of a route than all years do. So a first guess at the ranking
    gives a floor, and only the routes whose whole count reaches it are summed.
    """
    column = MEASURES.index(measure)
    inside = {place.id for place in shown.places if area == FINLAND or place.lies_in(area)}

    def wanted(route: Route) -> bool:
        if across and shown.places[route.origin].province == shown.places[route.destination].province:
            return False
        return route.counted[column] > 0 and (route.origin in inside or route.destination in inside)

    def best(routes: Iterable[Route]) -> list[Route]:
        return ranked(filter(wanted, routes), shown, measure)[:most]

    if not isinstance(country, AreaCounts):
        return best(all_routes(country))

    kept, beyond, sums = _largest_corridors(country.window.latest)
    known = {name: list[Route]() for name in kept}
    sizes: Counter[str] = Counter()
    for (name, key), count in sums.total(country.window.first, country.window.last).items():
        known[name].append(_route(key, count))
        sizes[name] += count[column]

    def summed(series: list[str]) -> list[Route]:
        if new := {name: list[Route]() for name in series if name not in known}:
            rows = country.tallies(Topic.ROUTE).filter(among("series", new, "text"))
            for name, key, *count in rows.values_list("series", "key").annotate(*SUMS):
                new[name].append(_route(key, count))
            known.update(new)
        return best(route for name in dict.fromkeys(series) for route in known[name])

    corridors = _corridors().values_list("series", flat=True)
    if across:
        corridors = corridors.filter(key=ACROSS)
    if area != FINLAND:
        corridors = corridors.filter(_touching({shown.places[place].town for place in inside}))
    guess = summed(list(corridors[: FIRST_GUESSES * most]))
    floor = guess[-1].counted[column] if len(guess) == most else 1
    large = [name for name, size in sizes.items() if size >= floor]
    if floor > beyond:
        return summed(large)
    candidates = corridors.filter(Q((f"{measure}__gte", floor)), persons__range=(floor, beyond)).order_by()

    def reaching(tallies: QuerySet[Tally]) -> QuerySet[Tally, str]:
        sums = tallies.values("series").annotate(n=Sum(measure))
        return sums.filter(n__gte=floor).values_list("series", flat=True)

    routes = country.tallies(Topic.ROUTE)
    if country.window.last - country.window.first < FEW_YEARS:
        return summed([*large, *candidates.filter(_among(reaching(routes)), area=FINLAND)])
    return summed([*large, *reaching(routes.filter(_among(candidates)))])


def _corridors() -> QuerySet[Tally]:
    return Tally.objects.filter(topic=Topic.CORRIDOR).order_by("-persons")


@for_each_edition
def _largest_corridors(latest: int) -> tuple[list[str], int, RunningSums]:
    """Their names, the most persons that any other has, and their routes."""
    rows = list(_corridors().values_list("series", "persons")[: KEPT_CORRIDORS + 1])
    names, beyond = [name for name, _ in rows[:KEPT_CORRIDORS]], sum(n for _, n in rows[KEPT_CORRIDORS:])
    return names, beyond, RunningSums(FINLAND, Topic.ROUTE, latest, names)


def _among(series: QuerySet[Tally, str]) -> Func:
    """As an array, which is looked up in the index. A join is planned on a guess, and can take minutes."""
    return Func(
        F("series"),
        ArraySubquery(series),
        template="%(expressions)s)",
        arg_joiner=" = ANY(",
        output_field=BooleanField(),
    )


def _touching(towns: Collection[str]) -> Q:
    ends = (
        Func(F("series"), Value(">"), end, function="split_part", output_field=CharField()) for end in (1, 2)
    )
    return Q(*(In(end, list(towns)) for end in ends), _connector=Q.OR)


def _route(key: str, count: Count) -> Route:
    origin, _, destination = key.partition(">")
    return Route(origin, destination, count)
