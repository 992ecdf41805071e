"""Keeps the newest synthetic pages on the device. Drawing one costs more than learning from it once."""

from threading import Thread

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from extraction.pipeline.layout.segmentation import NAMES, STRIDE
from extraction.training.segmentation.synthetic import SyntheticPages

USES = 14  # of each page, where no worker draws them in the background
FIRST_PAGES = 6


class Pool:
    def __init__(self, pages: SyntheticPages, size: int, workers: int, device: str) -> None:
        width, height = pages.size
        shapes = (1, height, width), (len(NAMES), height // STRIDE, width // STRIDE)
        self.images, self.maps = (
            torch.empty(size, *shape, dtype=torch.uint8, device=device) for shape in shapes
        )
        self.drawn, self._used, self._open = 0, 0, True
        self._loader = iter(DataLoader(pages, batch_size=None, num_workers=workers))
        for _ in range(min(FIRST_PAGES, size)):
            self._add()
        self._filler = Thread(target=self._fill, daemon=True) if workers else None
        if self._filler:
            self._filler.start()

    def take(self) -> tuple[Tensor, Tensor]:
        self._used += 1
        if self._filler and not self._filler.is_alive():
            raise RuntimeError("Drawing synthetic pages failed.")
        if not self._filler and self._used % USES == 0:
            self._add()
        chosen = int(torch.randint(min(self.drawn, len(self.images)), ()))
        return self.images[chosen], self.maps[chosen]

    def close(self) -> None:
        self._open = False
        if self._filler:
            self._filler.join()

    def _add(self) -> None:
        slot = self.drawn % len(self.images)
        self.images[slot], self.maps[slot] = next(self._loader)
        self.drawn += 1

    def _fill(self) -> None:
        while self._open:
            self._add()
