"""Takes populations from a table with a row for each parish and year."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import ftfy
from django.db import transaction

from analysis.coverage.parishes import YEARS
from analysis.models import Population
from analysis.places import Places, folded, places_by_name
from records.domain import gazetteer
from records.filters.provinces import FINLAND

SUFFIXES = {".csv", ".tsv", ".txt"}
HEADINGS = {
    "parish": "parish id name municipality kunta seurakunta pitaja kommun forsamling socken",
    "code": "code municipalitycode kuntakoodi",
    "year": "year vuosi ar",
    "persons": "population populationestimate inhabitants vakiluku vaesto folkmangd befolkning",
    "males": "males men menestimate miehet man",
    "females": "females women womenestimate naiset kvinnor",
}
DELIMITERS = ",;\t"
MOST_BYTES = 20_000_000
HEADING_BYTES = 4096
MOST_INHABITANTS = 10**8
MOST_NAMED = 5  # of the places that match no parish
# As in 14325, 14325.0, 14 325 and 14,325.
_WHOLE = re.compile(r"(?P<whole>\d{1,3}(?:[\s.,]\d{3})+|\d{1,9})(?:[.,]\d{1,2}|[.,]\d{4,})?", re.ASCII)


class PopulationError(ValueError):
    pass


class Row(NamedTuple):
    name: str
    code: int | None
    year: int
    counts: tuple[int, int | None, int | None]  # persons, males, females


def is_population_table(path: Path) -> bool:
    """Told by its heading, since the paper's tables are CSV files too."""
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return "persons" in _columns(_text(file.read(HEADING_BYTES)))[1]
    except (OSError, UnicodeError, csv.Error):
        return False


def add_populations(path: Path) -> str:
    """Returns a line that says what was loaded. A file that fails changes nothing."""
    if path.stat().st_size > MOST_BYTES:
        raise PopulationError(f"it is larger than {MOST_BYTES // 10**6} MB")
    return store_populations(path.read_bytes(), path.stem)


@transaction.atomic
def store_populations(content: bytes, source: str, years: range = YEARS) -> str:
    """Replaces the years that the table has for each parish."""
    try:
        rows = [row for row in _rows(_text(content)) if row.year in years]
    except (UnicodeError, csv.Error) as error:
        raise PopulationError(f"it cannot be read as CSV: {error}") from None
    parishes = _match({(row.name, row.code) for row in rows})
    # A parish may be several municipalities, such as a borough and the country round it.
    parts: dict[tuple[str, int], dict[int | None, tuple]] = defaultdict(dict)
    for row in rows:
        if (parish := parishes[row.name, row.code]) and (
            parts[parish, row.year].setdefault(row.code, row.counts) != row.counts
        ):
            raise PopulationError(f"it has two different populations for {row.name or parish} in {row.year}")
    if not parts:
        raise PopulationError("no row has a parish that is in the gazetteer, a year and a population")
    stored = Population.objects.filter(parish__in=set(filter(None, parishes.values())))
    replaced = [pk for pk, *key in stored.values_list("pk", "parish", "year") if tuple(key) in parts]
    Population.objects.filter(pk__in=replaced).delete()
    found = []
    for (parish, year), each in parts.items():
        persons, males, females = (None if None in c else sum(c) for c in zip(*each.values(), strict=True))
        counts = {"persons": persons, "males": males, "females": females}
        found.append(Population(parish_id=parish, year=year, source=source[:300], **counts))
    Population.objects.bulk_create(found, batch_size=5000)
    return _report(found, sorted({name or str(code) for (name, code), one in parishes.items() if not one}))


def _report(found: list[Population], unmatched: list[str]) -> str:
    years, parishes = sorted(one.year for one in found), len({one.parish_id for one in found})
    said = f"Loaded the populations of {parishes} {'parish' if parishes == 1 else 'parishes'}"
    said += f", {years[0]}-{years[-1]}."
    if unmatched:
        more = f" and {len(unmatched) - MOST_NAMED} more" if unmatched[MOST_NAMED:] else ""
        said += (
            f" Left out, as the name of no one parish: {', '.join(map(repr, unmatched[:MOST_NAMED]))}{more}."
        )
    return said


def _text(content: bytes) -> str:
    return ftfy.guess_bytes(content)[0].lstrip("\ufeff")


def _columns(text: str) -> tuple[str, dict[str, int]]:
    """The delimiter, and where each known heading is. A heading's first synonym outranks the others."""
    first = next((line for line in text.splitlines() if line.strip() and not line.startswith("sep=")), "")
    delimiter = max(DELIMITERS, key=first.count)
    cells = [folded(cell).replace(" ", "") for cell in next(csv.reader([first], delimiter=delimiter), [])]
    return delimiter, {
        name: cells.index(present[0])
        for name, synonyms in HEADINGS.items()
        if (present := [synonym for synonym in synonyms.split() if synonym in cells])
    }


def _rows(text: str) -> Iterator[Row]:
    delimiter, columns = _columns(text)
    if not ({"year", "persons"} <= columns.keys() and columns.keys() & {"parish", "code"}):
        raise PopulationError("its heading must have the columns parish, year and population")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines = (cells for cells in reader if "".join(cells).strip() and not cells[0].startswith("sep="))
    heading = next(lines)
    for cells in lines:
        if len(cells) < max(columns.values()) + 1 or any(cells[len(heading) :]):
            raise PopulationError(f"line {reader.line_num} has {len(cells)} cells, not {len(heading)}")
        given = {name: cells[at].strip() for name, at in columns.items()}
        code, year, persons, males, females = (
            _number(given.get(name, ""), name, reader.line_num)
            for name in ("code", "year", "persons", "males", "females")
        )
        if persons and year not in YEARS:
            raise PopulationError(f"line {reader.line_num}: {given['year']!r} is not a year")
        if persons and year:
            yield Row(given.get("parish", "")[:100], code, year, (persons, males, females))


def _number(text: str, column: str, line: int) -> int | None:
    if text.lower() in ("", "na", "nan", "-", ".", ".."):
        return None
    match = _WHOLE.fullmatch(" ".join(text.split()))
    if not match or (number := int(re.sub(r"\D", "", match["whole"][:20]))) > MOST_INHABITANTS:
        what = "population" if column == "persons" else column
        raise PopulationError(f"line {line}: {text[:40]!r}, under {what}, is not a number of the right size")
    return number


def _match(wanted: set[tuple[str, int | None]]) -> dict[tuple[str, int | None], str | None]:
    """By the municipality's code where that is one parish's, and else by the name."""
    places = [place for place in Places() if place.lies_in(FINLAND)]
    own_names, any_names = defaultdict(set), places_by_name(places)
    for place in places:
        own_names[folded(place.name)].add(place.id)
    ids = {folded(place.id): {place.id} for place in places}
    by_code = defaultdict(set)
    for shipped in gazetteer.load():
        for code in shipped.municipality_codes:
            by_code[code].add(shipped.id)

    def parish(name: str, code: int | None) -> str | None:
        tries = [by_code.get(code or 0), *(names.get(folded(name)) for names in (ids, own_names, any_names))]
        return next((min(found) for found in tries if found and len(found) == 1), None)

    return {key: parish(*key) for key in wanted}
