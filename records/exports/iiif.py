"""A book as a IIIF Presentation 3 manifest: a canvas an opening, and an annotation an entry."""

from collections import defaultdict
from typing import Any

from django.conf import settings
from django.urls import reverse

from records.domain.roles import Role
from records.models import Book
from records.store.visibility import Visitor, visible_records, with_visibility

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
NOMINAL_SIZE = 3000, 2000  # of an opening whose cells came without geometry
# A transcription supplements its page, but Mirador by default lists only comments and tags.
MOTIVATIONS = ["supplementing", "commenting"]
READ_BY_MACHINE = "The text was mostly read by a machine, and holds errors."
MADE_UP = "Made-up example, not a historical source."

Resource = dict[str, Any]


def manifest(book: Book, visitor: Visitor, site: str) -> Resource:
    """`site` is the portal's address, with no slash at its end. Closed scans and entries are left out."""
    entries: dict[int, list[Any]] = defaultdict(list)
    records = visible_records(visitor, duplicates=True).filter(book=book).order_by("position")
    for record in records.values("id", "opening", "boxes", "written", "cells", "name_text"):
        entries[record["opening"]].append(record)
    openings = with_visibility(book.openings.order_by("number", "pk"), visitor)
    facts = {
        "Parish": book.parish and book.parish.name_fi,
        "Years": "–".join(dict.fromkeys(str(year) for year in (book.first_year, book.last_year) if year)),
        "Archive reference": book.archive_reference,
    }
    licence = settings.MUUTTO_DATA_LICENCE
    credit = settings.MUUTTO_PUBLISHER + (f". The text is under {licence}." if licence else "")
    return {
        "@context": CONTEXT,
        "id": site + reverse("api:manifest", args=[book.pk]),
        "type": "Manifest",
        "label": {"none": [book.title]},
        "summary": {"en": [MADE_UP if book.made_up else READ_BY_MACHINE]},
        "metadata": [_pair(label, value) for label, value in facts.items() if value],
        "requiredStatement": _pair("Published by", credit),
        "homepage": [_link(site + reverse("book", args=[book.slug]), "Text", "In Muutto", "text/html")],
        "items": [_canvas(opening, entries[opening.pk], site) for opening in openings],
    }


def _canvas(opening: Any, entries: list[dict[str, Any]], site: str) -> Resource:
    address = site + reverse("opening", args=[opening.pk])
    own = f"{address}canvas"
    width, height = (opening.width, opening.height) if opening.width and opening.height else NOMINAL_SIZE
    canvas: Resource = {
        "id": own,
        "type": "Canvas",
        "label": {"none": [str(opening.number)]},
        "width": width,
        "height": height,
        "homepage": [_link(address, "Text", "In Muutto", "text/html")],
        "items": [],
    }
    if opening.scan_visible:
        scan, thumbnail = (
            {"id": site + reverse(name, args=[opening.pk]), "type": "Image", "format": "image/jpeg"}
            for name in ("opening-scan", "opening-thumbnail")
        )
        canvas["items"] = [_page(f"{own}/scans", [_annotation(f"{own}/scan", "painting", scan, own)])]
        canvas["thumbnail"] = [thumbnail]
    else:
        canvas["summary"] = {"en": ["No scan of this opening is public here."]}
    if entries:
        texts = [_entry(entry, own, (width, height)) for entry in entries]
        canvas["annotations"] = [_page(f"{own}/entries", texts)]
    if entries and opening.cells_visible:
        xml = site + reverse("opening-page-xml", args=[opening.pk])
        canvas["seeAlso"] = [_link(xml, "Dataset", "PAGE XML", "application/vnd.prima.page+xml")]
    return canvas


def _entry(record: dict[str, Any], canvas: str, size: tuple[int, int]) -> Resource:
    """Its cells as written, from left to right, with the name as the record has it."""
    written = record["written"] | {Role.NAME: record["name_text"]}
    columns = {
        role: min((table, column) for table, _, column in at) for role, at in record["cells"].items() if at
    }
    text = " · ".join(
        filter(None, (written[role] for role in sorted(written, key=lambda r: columns.get(r, ()))))
    )
    # Some viewers take a body for HTML whatever its format says.
    body = {"type": "TextualBody", "format": "text/plain", "value": text.replace("<", "‹").replace(">", "›")}
    target = canvas
    if boxes := record["boxes"]:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        left, top = max(min(lefts), 0), max(min(tops), 0)
        width, height = min(max(rights), size[0]) - left, min(max(bottoms), size[1]) - top
        target += f"#xywh={left},{top},{width},{height}" if width > 0 and height > 0 else ""
    return _annotation(f"{canvas}/records/{record['id']}", MOTIVATIONS, body, target)


def _annotation(address: str, motivation: str | list[str], body: Resource, target: str) -> Resource:
    return {"id": address, "type": "Annotation", "motivation": motivation, "body": body, "target": target}


def _page(address: str, annotations: list[Resource]) -> Resource:
    return {"id": address, "type": "AnnotationPage", "items": annotations}


def _link(address: str, kind: str, label: str, format: str) -> Resource:
    return {"id": address, "type": kind, "label": {"en": [label]}, "format": format}


def _pair(label: str, value: str) -> Resource:
    return {"label": {"en": [label]}, "value": {"none": [value]}}
