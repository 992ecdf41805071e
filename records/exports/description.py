"""What a release says about itself: its Frictionless data dictionary, credits and citation."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from records.domain.columns import RECORD_COLUMNS
from records.domain.person_columns import PERSON_COLUMNS
from records.domain.reasons import SENTENCES
from records.domain.tables import Column
from records.exports.summaries import SUMMARY_TABLES
from records.models import Release

TITLE = "Moves in Finnish church migration books"
TABLES = {
    "records": RECORD_COLUMNS,
    "persons": PERSON_COLUMNS,
    "books": (
        Column("id", "integer", "The book's id."),
        Column("slug", "string", "Its name in the portal's addresses."),
        Column("title", "string", "Its title."),
        Column("parish", "string", "Gazetteer id of the parish that kept it.", refers="places"),
        Column("first_year", "integer", "The first year that it covers."),
        Column("last_year", "integer", "The last year that it covers."),
        Column("image_count", "integer", "Images in the whole book, where the catalogue says."),
        Column("opening_count", "integer", "Images in the portal; if fewer, records are missing."),
        Column("made_up", "boolean", "The book is synthetic."),
    ),
    "places": (
        Column("id", "string", "The gazetteer id."),
        Column("name_fi", "string", "Finnish name."),
        Column("name_sv", "string", "Swedish name."),
        Column("kind", "string", "parish, town or abroad."),
        Column("region", "string", "Province or country."),
        Column("lon", "number", "Longitude of today's centre, WGS 84."),
        Column("lat", "number", "Latitude of today's centre, WGS 84."),
        Column("symbolic", "boolean", "The point only marks a country, and gives no distances."),
        Column("rural_parish_of", "string", "The town of the same name."),
    ),
    "links": (
        Column("departure", "integer", "A departure's record id.", refers="records"),
        Column(
            "arrival",
            "integer",
            "The arrival that is probably the same move.",
            refers="records",
        ),
        Column("score", "number", "The probability that they are; 1 if a reviewer has confirmed it."),
    ),
}
SOURCES = (
    "The migration books of Finland's parishes",
    "Places: SAPO (FinnONTO Consortium, CC BY 3.0), GeoNames (CC BY 4.0), Statistics Finland, the National "
    "Land Survey of Finland, WarSampo and HisKi's parish list; some names and points are model-labelled",
    "HISCO codes and classes: AMMO (Koho, Gasbarra et al. 2019; CC BY 4.0) and histocc (W. Skoglund; MIT)",
    "Method, book catalogue and any transcriptions from htr-annotations (CC BY): the TurkuNLP project, "
    "Vesalainen et al. 2025",
)


def citation(version: str) -> str:
    address = f" {settings.PUBLIC_URL}/api/v1/releases/" if settings.PUBLIC_URL else ""
    return f"{settings.MUUTTO_PUBLISHER} ({version[:4]}). {TITLE}, release {version} [Data set].{address}"


def data_package(release: Release, files: Mapping[str, tuple[int, str]]) -> dict[str, Any]:
    """The Frictionless descriptor of a release. `files` gives each file's size and SHA-256."""
    licence = settings.MUUTTO_DATA_LICENCE
    return {
        "name": f"muutto-{release.version}",
        "title": TITLE,
        "version": release.version,
        "created": timezone.now().isoformat(timespec="seconds"),
        "description": f"See README.md. Cite as: {release.citation}",
        **({"licenses": [{"name": licence}]} if licence else {}),
        "contributors": [{"title": settings.MUUTTO_PUBLISHER, "role": "publisher"}],
        "sources": [{"title": source} for source in SOURCES],
        "resources": [
            {"path": name, "bytes": size, "hash": f"sha256:{digest}", **_resource(name)}
            for name, (size, digest) in sorted(files.items())
        ],
    }


def readme(release: Release, made_up_books: int) -> str:
    context = {
        "title": TITLE,
        "release": release,
        "made_up_books": made_up_books,
        "licence": settings.MUUTTO_DATA_LICENCE,
        "tables": TABLES | {table.name: table.columns for table in SUMMARY_TABLES},
        "reasons": SENTENCES,
        "sources": SOURCES,
    }
    return render_to_string("api/release_readme.md", context)


def _resource(file_name: str) -> dict[str, Any]:
    table, _, kind = file_name.partition(".")
    if not kind.startswith("csv"):
        return {"name": f"{table.lower()}-{kind}", "format": kind}
    summary = next((one for one in SUMMARY_TABLES if one.name == table), None)
    columns = summary.columns if summary else TABLES[table]
    schema: dict[str, Any] = {
        "fields": [{"name": c.name, "type": c.kind, "description": c.description} for c in columns],
        "primaryKey": list(summary.key) if summary else [columns[0].name],
    }
    if keys := [column for column in columns if column.refers]:
        schema["foreignKeys"] = [
            {"fields": [key.name], "reference": {"resource": key.refers, "fields": ["id"]}} for key in keys
        ]
    packed = {"compression": "gz"} if kind.endswith("gz") else {}
    return {
        "name": table,
        "profile": "tabular-data-resource",
        "format": "csv",
        "encoding": "utf-8",
        "schema": schema,
    } | packed
