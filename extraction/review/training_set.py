"""Checked cells as line images with their text: what `muutto train reader` takes."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO

import cv2
import numpy as np
from django.db.models import QuerySet

from records.domain import scans
from records.domain.cells import Cell, Outline, bounds
from records.domain.roles import Role
from records.domain.spreadsheet import csv_cell
from records.models import Correction, Opening, Record
from records.store.corrections import Corrections
from records.store.visibility import with_visibility


@dataclass
class TrainingSet:
    """Iterating gives (path, content): `BOOK/NAME.png` and `BOOK/NAME.gt.txt` for each line.

    Last comes `names.csv`, the corrected name cells, for `muutto train interpreter`.
    """

    openings: QuerySet[Opening]
    include_closed: bool = False  # the openings that are under embargo
    lines: int = 0
    closed: int = 0  # openings left out
    left_out: int = 0  # cells: empty, or not matched line for line
    unreadable: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        standing = Correction.objects.filter(state=Correction.State.STANDING)
        checked = self.openings.filter(pk__in=standing.values("opening")).exclude(scan="")
        if not self.include_closed:
            # A line's picture takes in parts of its neighbours, so the whole opening decides.
            public = with_visibility(checked).filter(cells_visible=True)  # type: ignore[misc]
            self.closed, checked = checked.count() - public.count(), public
        names: list[tuple[str | None, str, str]] = []
        for opening in checked.select_related("book"):
            if not (document := opening.published_document()):
                continue
            try:
                with opening.scan.open("rb") as file:
                    scan = scans.decode(file, opening.frame, grey=True)
            except (OSError, scans.ScanError) as error:
                self.unreadable.append(f"{opening.image}: {error}")
                continue
            corrected = Corrections([opening.pk]).over(document)
            scan = corrected.cells.orientation.upright(scan)
            written = Record.objects.filter(opening=opening).values_list("cells", flat=True)
            name_cells = {tuple(address) for own in written for address in own.get(Role.NAME, ())}
            for number, (text, address, as_read, _) in enumerate(corrected.still_typed()):
                if text.opening_id != opening.pk:  # its own filming gives it
                    continue
                name = "{}/{}_{}-{}-{}".format(opening.book.slug, opening.pk, *address)
                name += f"-{number}" if corrected.unread else ""  # a repair gives an address to another cell
                yield from self._files(name, scan, as_read, text.text.splitlines())
                if address in name_cells:
                    names.append((opening.book.parish_id, " ".join(text.text.split()), as_read.text))
        if names:
            table = StringIO()
            rows = ([csv_cell(text) for text in row] for row in names)
            csv.writer(table).writerows([("parish", "name_text", "read_text"), *rows])
            yield "names.csv", table.getvalue().encode()

    def _files(
        self, name: str, scan: np.ndarray, cell: Cell, texts: list[str]
    ) -> Iterator[tuple[str, bytes]]:
        outlines = _line_outlines(cell, len(texts))
        if not outlines:
            self.left_out += 1
            return
        for number, (outline, text) in enumerate(zip(outlines, texts, strict=True), start=1):
            self.lines += 1
            yield f"{name}_{number}.png", cv2.imencode(".png", _straightened(scan, outline))[1].tobytes()
            yield f"{name}_{number}.gt.txt", f"{text}\n".encode()


def _line_outlines(cell: Cell, typed: int) -> list[Outline]:
    """An outline for each typed line, or none: a picture with the wrong text would mislead the reader."""
    found = [line.outline for line in cell.lines]
    if len(found) == typed and all(found):
        return found
    return [cell.outline] if typed == 1 and len(found) <= 1 and cell.outline else []


def _straightened(scan: np.ndarray, outline: Outline) -> np.ndarray:
    """Cut out a line: level if it has four corners, clockwise from its start, and else by its box."""
    corners = np.array(outline, np.float32)
    if len(outline) != 4 or cv2.contourArea(corners, oriented=True) <= 0 or _starts_elsewhere(corners):
        left, top, right, bottom = bounds(outline)
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)
    width, height = (max(round(float(np.linalg.norm(corners[side] - corners[0]))), 1) for side in (1, 3))
    level = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    to_scan = cv2.getPerspectiveTransform(level, corners)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(scan, to_scan, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _starts_elsewhere(corners: np.ndarray) -> bool:
    """Whether the first side does not run along the writing, as in other tools' outlines."""
    across, down = corners[1] - corners[0]
    return bool(across <= abs(down))
