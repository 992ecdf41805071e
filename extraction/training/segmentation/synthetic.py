"""Draws synthetic pages and their segmentation maps without end."""

from collections.abc import Iterator, Sequence
from random import Random

import cv2
import numpy as np
import torch
from torch.utils.data import IterableDataset

from extraction.training.handwriting import Penmanship
from extraction.training.openings.assorted import random_sheet
from extraction.training.openings.camera import photograph
from extraction.training.openings.forms import Ruling
from extraction.training.segmentation.borrowed_hand import BorrowedHand
from extraction.training.segmentation.targets import draw_maps

BORROWED_SHARE = 0.45
LINES_BORROWED = 40


class SyntheticPages(IterableDataset[tuple[np.ndarray, np.ndarray]]):
    def __init__(
        self,
        size: tuple[int, int],
        penmanship: Penmanship,
        rulings: Sequence[Ruling],
        lines: Sequence[list[bytes]],
    ) -> None:
        self.size, self.penmanship, self.rulings, self.lines = size, penmanship, rulings, lines

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        rng = Random(torch.initial_seed())
        cv2.setNumThreads(0)
        while True:
            hand = None
            if self.lines and rng.random() < BORROWED_SHARE:
                page = rng.choice(self.lines)
                hand = BorrowedHand(
                    rng.sample(page, min(len(page), LINES_BORROWED)), self.penmanship.hand(rng)
                )
            area = self.size[0] * self.size[1] * rng.uniform(0.8, 1.3)
            scan = photograph(random_sheet(rng, self.penmanship, area, self.rulings, hand), self.size, rng)
            yield scan.image, draw_maps(scan.shapes, self.size)
