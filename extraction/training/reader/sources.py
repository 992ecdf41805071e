"""Labelled lines from the files that operators have: Parquet, crops, PAGE XML and tables of outlines."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import pyarrow.parquet

from extraction.pipeline.inputs.errors import InputError, Refusal
from extraction.pipeline.inputs.text import file_text
from extraction.pipeline.processes import usable_cores
from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.lines import LabelledLine, line_ink
from extraction.training.reader.outlined_lines import outlined_lines
from extraction.training.reader.page_lines import page_lines
from records.domain import scans

LABEL_SUFFIX = ".gt.txt"
TABLE_SUFFIX = ".lines.tsv"


@dataclass
class Collection:
    lines: list[LabelledLine] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)  # texts with characters outside the alphabet

    def add(self, ink: np.ndarray, text: str, source: Path, group: str, page: str) -> None:
        if (label := in_alphabet(text)) is None:
            self.foreign.append(text)
        else:
            self.lines.append(LabelledLine(ink, label, str(source), group, page))


def collect(paths: Sequence[Path]) -> Collection:
    found = Collection()
    files_of = {path: list(_files(path)) for path in paths}
    every_file = [file for files in files_of.values() for file in files]
    images = {file.name: file for file in every_file if file.suffix.lower() in scans.SUFFIXES}
    used = {file for table in every_file for file in _add_outlined(table, images, found)}
    for path, files in files_of.items():
        before = len(found.lines) + len(found.refused) + len(found.foreign)
        for file in files:
            if file.suffix.lower() == ".parquet":
                _add_parquet(file, found)
        _add_crops(path, files, found)
        if any(file.suffix.lower() == ".xml" for file in files):
            for grey, text, book, page in page_lines(path, found.refused):
                found.add(line_ink(grey), text, path, book, page)
        if before == len(found.lines) + len(found.refused) + len(found.foreign) and used.isdisjoint(files):
            wanted = (
                f"Parquet lines, images with {LABEL_SUFFIX} files, or transcribed PAGE XML with its scans"
            )
            found.refused.append(
                Refusal(str(path), f"it holds no {wanted}" if path.exists() else "not found")
            )
    return found


def _files(path: Path) -> Iterator[Path]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and not file.name.startswith("."):
            yield file


def _add_outlined(table: Path, images: dict[str, Path], found: Collection) -> set[Path]:
    """If `table` is a table of outlines, adds its lines and returns the files that they came from."""
    if not table.name.lower().endswith(TABLE_SUFFIX):
        return set()
    used = {table}
    try:
        for grey, text, group, scan in outlined_lines(file_text(table.read_bytes()), images):
            found.add(line_ink(grey), text, table, group, group)
            used.add(scan)
    except (OSError, InputError, scans.ScanError) as error:
        found.refused.append(Refusal(str(table), str(error)))
        used.update(images.values())  # the table is at fault, not the folders of scans
    return used


def _add_parquet(file: Path, found: Collection) -> None:
    try:
        table = pyarrow.parquet.read_table(file)
        if missing := {"jpeg", "text"} - set(table.column_names):
            raise InputError(f"it has no column {' or '.join(sorted(missing))}")
        rows = table.to_pylist()
        with ThreadPoolExecutor(usable_cores()) as pool:
            inks = list(pool.map(_decoded, (row["jpeg"] for row in rows)))
        for number, (row, ink) in enumerate(zip(rows, inks, strict=True), start=1):
            if ink is None or row["text"] is None:
                found.refused.append(Refusal(str(file), f"row {number} lacks a readable image or a text"))
            else:
                group, page = row.get("group") or file.stem, row.get("page") or number
                found.add(ink, str(row["text"]), file, str(group), str(page))
    except (OSError, TypeError, ValueError) as error:
        found.refused.append(Refusal(str(file), str(error)))


def _decoded(image: bytes | None) -> np.ndarray | None:
    grey = cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_GRAYSCALE) if image else None
    return None if grey is None else line_ink(grey)


def _add_crops(source: Path, files: list[Path], found: Collection) -> None:
    images = {file.with_suffix(""): file for file in files if file.suffix.lower() in scans.SUFFIXES}
    for label in files:
        if not label.name.lower().endswith(LABEL_SUFFIX):
            continue
        stem = label.with_name(label.name[: -len(LABEL_SUFFIX)])
        try:
            if stem not in images:
                raise InputError("no image has the same name")
            text = file_text(label.read_bytes()).strip()
            if len(text.splitlines()) > 1:
                raise InputError("it has several lines, and a crop must show one")
            with images[stem].open("rb") as file:
                grey = scans.decode(file, grey=True)
        except (OSError, InputError) as error:
            found.refused.append(Refusal(str(label), str(error)))
        except scans.ScanError as error:
            found.refused.append(Refusal(str(images[stem]), str(error)))
        else:
            found.add(line_ink(grey), text, source, label.parent.name, stem.name)
