"""Loads annotated pages, real or synthetic, to measure on or to train on."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.errors import Refusal
from extraction.pipeline.inputs.files import FileError, InputFile
from extraction.pipeline.inputs.formats import pagexml
from extraction.pipeline.inputs.formats.label_studio import Labels, read_labels
from extraction.pipeline.inputs.formats.pagexml.annotation import Annotation, read_annotation
from extraction.pipeline.inputs.formats.year_files import BookFinder, read_years
from extraction.pipeline.inputs.walking import Walker
from extraction.training.handwriting import Penmanship
from extraction.training.openings.assorted import random_sheet
from extraction.training.openings.camera import photograph
from extraction.training.openings.forms import Ruling
from extraction.training.openings.truth import true_cells
from records.domain import scans
from records.domain.cells import Heading, OpeningCells, Outline, Side

HELD_OUT_PARTS = 3  # one parish in so many is for measuring only
SYNTHETIC_SIZE = 2200, 1672
YEAR = re.compile(r"(?<!\d)1[6-9]\d\d(?!\d)")

Years = dict[Side | None, set[int]]


@dataclass(frozen=True, slots=True)
class AnnotatedPage:
    name: str
    grey: np.ndarray
    annotation: Annotation | None = None
    key_points: Outline = ()
    years: Years = field(default_factory=dict)
    year_outlines: tuple[Outline, ...] = ()
    layout: str = ""  # preprinted or handdrawn, where the folder's name says
    single: bool = False  # one page, not an opening


def is_held_out(name: str) -> bool:
    """Tell whether a page is for measuring only. Whole parishes are, so that no hand is on both sides."""
    sshy = names.parse_image_name(names.stem(name))
    passau = re.match(r"[A-Z]+_(.+?)_\d", name)  # like T_Kastl_004_0064
    parish = sshy[0].parish if sshy else passau[1] if passau else names.split_number(names.stem(name))[0]
    return zlib.crc32(parish.encode()) % HELD_OUT_PARTS == 0


def years_in(headings: Iterable[Heading]) -> Years:
    years: Years = defaultdict(set)
    for heading in headings:
        for year in YEAR.findall(heading.line.text):
            years[heading.side].add(int(year))
    return dict(years)


def synthetic_page(
    seed: str, penmanship: Penmanship, rulings: Sequence[Ruling] = (), size: tuple[int, int] = SYNTHETIC_SIZE
) -> AnnotatedPage:
    rng = Random(seed)
    sheet = random_sheet(rng, penmanship, size[0] * size[1], rulings)
    scan = photograph(sheet, size, rng)
    truth = true_cells(sheet, scan, f"synthetic-{seed}.jpg")
    cells = [cell for table in truth.tables for cell in table.cells]
    headings = frozenset(cell.outline for cell in cells if cell.row == 0 and sheet.shapes["header"])
    annotation = Annotation(truth, frozenset(cell.outline for cell in cells) - headings, headings)
    return _with_annotation(AnnotatedPage(truth.image, scan.image, single=sheet.gutter is None), annotation)


def _with_annotation(page: AnnotatedPage, annotation: Annotation) -> AnnotatedPage:
    cells: OpeningCells = annotation.cells
    lines = [heading.line for heading in cells.headings if YEAR.search(heading.line.text)]
    return replace(
        page,
        annotation=annotation,
        key_points=cells.key_points,
        years=years_in(cells.headings),
        year_outlines=tuple(line.outline for line in lines if line.outline),
    )


@dataclass(frozen=True, slots=True)
class PageFiles:
    scan: InputFile
    page: InputFile | None
    labels: Labels | None
    years: tuple[Heading, ...]

    def load(self) -> AnnotatedPage:
        grey = OpeningFiles(self.scan.name, scan=self.scan).decode()
        height, width = grey.shape
        folder = (self.page or self.scan).folder.lower()
        layout = "handdrawn" if "handdrawn" in folder else "preprinted" if "printed" in folder else ""
        page = AnnotatedPage(self.scan.name, grey, layout=layout, single=width < height)
        if self.page:
            with self.page.blamed():
                content = self.page.read(limits.MAX_TABLE_BYTES)
                page = _with_annotation(page, read_annotation(content, page.name, (width, height)))
        if self.labels:

            def on_scan(shares: Iterable[tuple[float, float]]) -> Outline:
                return tuple((round(x * width), round(y * height)) for x, y in shares)

            boxes = (on_scan([(a, b), (a, d), (c, d), (c, b)]) for (a, b), (c, d) in self.labels.year_boxes)
            page = replace(
                page,
                key_points=on_scan(self.labels.key_points) or page.key_points,
                year_outlines=tuple(boxes) or page.year_outlines,
            )
        return replace(page, years=years_in(self.years) or page.years)


@dataclass(slots=True)
class Corpus:
    pages: list[PageFiles]
    refused: list[Refusal]
    without_scan: int  # PAGE files and Label Studio tasks


@contextmanager
def find_pages(paths: Iterable[Path], wanted: Callable[[str], bool]) -> Iterator[Corpus]:
    """Pair scans with annotations of the very same name: a de-skewed copy has coordinates of its own."""
    with TemporaryDirectory(prefix="muutto-") as scratch:
        walker = Walker(Path(scratch))
        files = [file for path in paths for file in walker.walk(path)]
        found = {_key(file.name): file for file in files if file.suffix in scans.SUFFIXES}
        pages: dict[str, InputFile] = {}
        labels: dict[str, Labels] = {}
        years: dict[object, list[Heading]] = defaultdict(list)
        finder = BookFinder(place[0] for stem in found if (place := names.parse_image_name(stem)))
        for file in files:
            try:
                with file.blamed():
                    if file.suffix == ".xml":
                        pagexml.read_head(file.read(limits.MAX_TABLE_BYTES))
                        pages[_key(file.name)] = file
                    elif file.suffix == ".json":
                        for task in read_labels(file.read(limits.MAX_YEARS_BYTES)):
                            labels[task.stem.lower()] = _merged(labels.get(task.stem.lower()), task)
                    elif file.suffix == ".jsonl":
                        page_years, faults = read_years(file.read(limits.MAX_YEARS_BYTES))
                        walker.refused += (Refusal(file.path, fault) for fault in faults)
                        for year in page_years:
                            years[finder.find(year, file.path), year.number].append(year.heading)
            except FileError as error:
                if not isinstance(error.__cause__, pagexml.NotPageError):
                    walker.refused.append(Refusal(error.path, error.cause))
        chosen = [
            PageFiles(scan, pages.get(stem), labels.get(stem), tuple(years[names.parse_image_name(stem)]))
            for stem, scan in sorted(found.items())
            if (stem in pages or stem in labels) and wanted(scan.name)
        ]
        yield Corpus(chosen, walker.refused, len((pages.keys() | labels.keys()) - found.keys()))


def _key(name: str) -> str:
    return names.stem(name).lower()


def _merged(earlier: Labels | None, task: Labels) -> Labels:
    """Merge an image's key points and years, which are annotated in separate projects."""
    if earlier is None:
        return task
    return Labels(task.stem, task.key_points or earlier.key_points, task.year_boxes or earlier.year_boxes)
