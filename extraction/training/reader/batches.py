"""Batches of one fixed shape: lines of every width and kind, packed into rows.

Nothing is spent on padding, and the norms see the same mixture in every batch.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from extraction.pipeline.recognition.readers.builtin import FRAME_WIDTH, LINE_HEIGHT, MARGIN, padded_width
from extraction.training.reader.alphabet import frames_needed, labels_of
from extraction.training.reader.framing import Framer
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.material import Material
from extraction.training.reader.synthetic import SyntheticCells

ROW_WIDTH = 896
WIDEST_LINE = ROW_WIDTH - 2 * MARGIN
USUAL_WIDTH = 300
# Shares of the lines that are not real.
PRINTED, EMPTY = 0.09, 0.06
SMALL_PRINT = 0.5  # of the print: a form's headings are the first thing that a poor scan blurs

Example = tuple[np.ndarray, str]


class Batch(NamedTuple):
    ink: Tensor  # uint8, rows x height x width
    owner: Tensor  # rows x width: the number of the line in that column, from 1; 0 between lines
    rows: Tensor  # for each line
    first_frames: Tensor
    frame_counts: Tensor
    labels: Tensor  # of all lines, end to end
    label_counts: Tensor


class Batches(IterableDataset[Batch]):
    def __init__(self, material: Material, rows: int, seed: int) -> None:
        self.material, self.rows, self.seed = material, rows, seed
        self.real_weights = list(accumulate(_weights(material.real)))

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        if worker:
            cv2.setNumThreads(0)
        rng = Random(f"{self.seed} {worker.id if worker else 0}")
        draw = self.examples(rng)
        waiting: list[Example] = []
        while True:
            width = sum(_slot(ink) for ink, _ in waiting)
            while width < self.rows * ROW_WIDTH:
                ink, text = draw()
                if ink.shape[1] > WIDEST_LINE:
                    ink = cv2.resize(ink, (WIDEST_LINE, LINE_HEIGHT), interpolation=cv2.INTER_AREA)
                if frames_needed(text) * FRAME_WIDTH <= ink.shape[1] + MARGIN:
                    waiting.append((ink, text))
                    width += _slot(ink)
            rows, waiting = share_out(waiting, self.rows)
            for row in rows:
                rng.shuffle(row)  # when reading, every line starts with a blank memory, as a row's first does
            yield pack(rows)

    def examples(self, rng: Random) -> Callable[[], Example]:
        material, framer = self.material, Framer(rng)
        cells = SyntheticCells(material, rng)

        def draw() -> Example:
            if material.real and rng.random() < material.real_share:
                line = rng.choices(material.real, cum_weights=self.real_weights)[0]
                return framer.reframe(line.ink), line.text
            chance = rng.random()
            if chance < EMPTY:
                return framer.empty(), ""
            if chance < EMPTY + PRINTED:
                return framer.frame(
                    *(printed := cells.printed()), largeness=1.25, poorly=SMALL_PRINT
                ), printed[1]
            writing, text = cells.written()
            return framer.frame(writing, text), text

        return draw


def _weights(lines: Sequence[LabelledLine]) -> list[float]:
    """Large sources and long lines count for less than their size: it is more hands that a reader needs."""
    sizes: Counter[str] = Counter()
    for line in lines:
        sizes[line.source] += line.width
    return [sizes[line.source] ** -0.75 * max(line.width, USUAL_WIDTH) ** -0.5 for line in lines]


def _slot(ink: np.ndarray) -> int:
    return padded_width(ink.shape[1])


def share_out(examples: Sequence[Example], row_count: int) -> tuple[list[list[Example]], list[Example]]:
    """Rows as full as may be, and the examples that found no room."""
    rows: list[list[Example]] = [[] for _ in range(row_count)]
    room = np.full(row_count, ROW_WIDTH)
    left_over = []
    for example in sorted(examples, key=lambda example: -example[0].shape[1]):
        row, slot = int(room.argmax()), _slot(example[0])
        if slot <= room[row]:
            rows[row].append(example)
            room[row] -= slot
        else:
            left_over.append(example)
    return rows, left_over


def pack(rows: Sequence[Sequence[Example]]) -> Batch:
    ink = np.zeros((len(rows), LINE_HEIGHT, ROW_WIDTH), np.uint8)
    owner = np.zeros((len(rows), ROW_WIDTH), np.int64)
    places, labels = [], []
    for row, examples in enumerate(rows):
        x = 0
        for line, text in examples:
            columns = slice(x + MARGIN, x + MARGIN + line.shape[1])
            places.append((row, x // FRAME_WIDTH, _slot(line) // FRAME_WIDTH, len(text)))
            ink[row, :, columns], owner[row, columns] = line, len(places)
            labels += labels_of(text)
            x += _slot(line)
    row_numbers, firsts, frame_counts, label_counts = (
        torch.tensor(part) for part in zip(*places, strict=True)
    )
    images = torch.from_numpy(ink), torch.from_numpy(owner)
    return Batch(
        *images, row_numbers, firsts, frame_counts, torch.tensor(labels, dtype=torch.long), label_counts
    )
