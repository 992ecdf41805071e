"""Fits the model that joins the lines of an entry into one row, on annotated pages and synthetic openings.

python -m extraction.training.row_joining PAGE.xml... --fonts FOLDER > row_joining.json

Each PAGE XML has its scan beside it, and a row for each entry.
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch

from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.layout.analysis import analyse_layout
from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.net.segmenter import NetSegmenter
from extraction.pipeline.layout.regions import TableLayout
from extraction.pipeline.layout.row_joining import Features
from extraction.pipeline.layout.segmentation import Segmenter
from extraction.training.handwriting import Penmanship
from extraction.training.openings.assorted import random_sheet
from extraction.training.openings.camera import photograph
from extraction.training.openings.truth import true_cells
from records.domain import scans
from records.domain.cells import OpeningCells

SIZE = 1800, 1368
HIDDEN_UNITS, STEPS, LEARNING_RATE, WEIGHT_PENALTY = 12, 500, 0.03, 0.001
ENTRY_LOST = 8.0  # the weight of a gap between two entries of a migration book, beside any other
OUTSIDE = 0

AnnotatedScan = tuple[np.ndarray, OpeningCells]
Example = tuple[Features, np.ndarray]  # a table's gaps, and which lie within an entry


def annotated_scans(paths: Iterable[Path]) -> Iterator[AnnotatedScan]:
    for path in paths:
        scan = next(file for suffix in scans.SUFFIXES if (file := path.with_suffix(suffix)).is_file())
        grey = scans.decode(scan, grey=True)
        yield grey, read_page(path.read_bytes(), scan.name, (grey.shape[1], grey.shape[0]))


def synthetic_scans(count: int, penmanship: Penmanship) -> Iterator[AnnotatedScan]:
    for number in range(count):
        rng = Random(f"row joining {number}")
        sheet = random_sheet(rng, penmanship, SIZE[0] * SIZE[1])
        scan = photograph(sheet, SIZE, rng)
        yield scan.image, true_cells(sheet, scan, "synthetic.jpg")


def examples(grey: np.ndarray, truth: OpeningCells, segment: Segmenter) -> Iterator[Example]:
    """The gaps between the lines that layout analysis finds. Those beside no annotated row are left out."""
    seen: list[Features] = []

    def join_none(features: Features) -> np.ndarray:
        seen.append(features)
        return np.zeros(len(features["edge"]))

    numbered = _numbered_rows(truth, grey.shape)
    pages = analyse_layout(grey, segment, joiner=join_none).pages
    tables = (_entries(page.page, table, numbered) for page in pages for table in page.tables)
    for features, entries in zip(seen, (entries for entries in tables if len(entries) > 1), strict=True):
        known = (entries[:-1] != OUTSIDE) & (entries[1:] != OUTSIDE)
        yield {name: values[known] for name, values in features.items()}, (np.diff(entries) == 0)[known]


def _numbered_rows(truth: OpeningCells, shape: tuple[int, ...]) -> np.ndarray:
    """For each pixel, a number of the annotated row that it is in."""
    numbered, first = np.full(shape, OUTSIDE, np.int32), OUTSIDE + 1
    for table in truth.tables:
        for cell in table.cells:
            if cell.outline and cell.row_span == 1:
                cv2.fillPoly(numbered, [np.array(cell.outline, np.int32)], (first + cell.row,))
        first += table.row_count
    return numbered


def _entries(page: Page, table: TableLayout, numbered: np.ndarray) -> np.ndarray:
    """For each row below the headings, the annotated row that holds most of its writing."""
    rows = []
    for row in range(table.heading_rows, table.cells[-1].row + 1):
        lines = [line for cell in table.cells if cell.row == row for line in cell.lines]
        middles = np.array(page.to_scan(np.array([(line.x, line.y) for line in lines])))
        xs, ys = middles.clip(0, np.array(numbered.shape[::-1]) - 1).T
        rows.append(np.bincount(numbered[ys, xs], [line.length for line in lines]).argmax())
    return np.array(rows)


def fit(annotated: Sequence[Example], synthetic: Sequence[Example]) -> dict[str, object]:
    tables, real = [*annotated, *synthetic], sum(len(own) for _, own in annotated)
    names = list(tables[0][0])
    values = torch.tensor(np.vstack([np.column_stack([own[name] for name in names]) for own, _ in tables]))
    within = torch.tensor(np.concatenate([own for _, own in tables])).double()
    weight = torch.ones_like(within)
    weight[real:] = (1 - within[real:]) * ENTRY_LOST + within[real:]
    mean, spread = values.mean(0), values.std(0) + 1e-6
    values = (values - mean) / spread

    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(len(names), HIDDEN_UNITS), torch.nn.Linear(HIDDEN_UNITS, 1)
    net = torch.nn.Sequential(hidden, torch.nn.Tanh(), output).double()
    optimiser = torch.optim.Adam(net.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        loss = torch.nn.functional.binary_cross_entropy_with_logits(net(values)[:, 0], within, weight)
        optimiser.zero_grad()
        (loss + WEIGHT_PENALTY * (hidden.weight.square().sum() + output.weight.square().sum())).backward()
        optimiser.step()
        schedule.step()

    weights = {
        "into_hidden": (hidden.weight / spread).T,
        "hidden_bias": hidden.bias - hidden.weight @ (mean / spread),
        "from_hidden": output.weight[0],
        "bias": output.bias[0],
    }
    return {"features": names} | {
        name: one.detach().round(decimals=4).tolist() for name, one in weights.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="*")
    parser.add_argument("--fonts", type=Path)
    parser.add_argument("--synthetic", type=int, default=50)
    options, segment = parser.parse_args(), NetSegmenter()
    given = annotated_scans(options.pages), synthetic_scans(options.synthetic, Penmanship(options.fonts))
    tables = ([table for grey, truth in own for table in examples(grey, truth, segment)] for own in given)
    print(json.dumps(fit(*tables)))


if __name__ == "__main__":
    main()
