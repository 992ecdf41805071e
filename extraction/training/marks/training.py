"""The training loop. Drawing a page costs far more than learning from it, so each is used several times."""

import copy
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from extraction.reading.marks import NAMES, STRIDE
from extraction.training.marks.annotated import Example
from extraction.training.marks.augment import augment
from extraction.training.marks.net import MarkNet, mark_loss
from extraction.training.marks.synthetic import SyntheticPages

PEAK_RATE = 4e-3
WARM_UP = 0.04  # of the time
AVERAGING = 0.995
REAL_EVERY = 8  # pages
REPORT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Schedule:
    seconds: float
    device: str = "cpu"
    batch: int = 8
    workers: int = 1
    pool: int = 64  # synthetic pages kept to choose from
    compile: bool = False


class _Pool:
    """The newest synthetic pages, on the device, refilled in the background."""

    def __init__(self, pages: SyntheticPages, schedule: Schedule) -> None:
        width, height = pages.size
        shapes = (1, height, width), (len(NAMES), height // STRIDE, width // STRIDE)
        self.images, self.marks = (
            torch.zeros(schedule.pool, *shape, dtype=torch.uint8, device=schedule.device) for shape in shapes
        )
        self.drawn, self._open = 0, True
        self._loader = iter(
            DataLoader(pages, batch_size=None, num_workers=schedule.workers, prefetch_factor=4)
        )
        self._add()
        self._filler = Thread(target=self._fill, daemon=True)
        self._filler.start()

    def _add(self) -> None:
        image, marks = next(self._loader)
        self.images[self.drawn % len(self.images)], self.marks[self.drawn % len(self.images)] = image, marks
        self.drawn += 1

    def _fill(self) -> None:
        while self._open:
            self._add()

    def close(self) -> None:
        self._open = False
        self._filler.join()

    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        if not self._filler.is_alive():
            raise RuntimeError("Drawing synthetic pages failed.")
        chosen = torch.randint(min(self.drawn, len(self.images)), (count,), device=self.images.device)
        return self.images[chosen], self.marks[chosen]


def train(pages: SyntheticPages, real: Sequence[Example], schedule: Schedule, checkpoint: Path) -> MarkNet:
    """Train for the schedule's time in all, going on from `checkpoint` if it exists."""
    device = torch.device(schedule.device)
    torch.backends.cudnn.benchmark = True
    net = MarkNet().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = copy.deepcopy(net)
    optimiser = torch.optim.AdamW(net.parameters(), PEAK_RATE, (0.9, 0.99), weight_decay=0.03, fused=True)
    parts = {"net": net, "average": average, "optimiser": optimiser}
    spent, step = 0.0, 0
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        spent, step = state["spent"], state["step"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
    pool = _Pool(pages, schedule)
    examples = [
        torch.from_numpy(np.stack([getattr(example, part) for example in real])).to(device)
        for part in (("image", "marks", "known") if real else ())
    ]

    def losses(image: Tensor, truth: Tensor, known: Tensor) -> Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            logits = net(image.contiguous(memory_format=torch.channels_last))
        return mark_loss(logits, truth, known)

    def save() -> None:
        state = {name: part.state_dict() for name, part in parts.items()}
        torch.save({**state, "spent": now, "step": step}, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)

    measure = torch.compile(losses) if schedule.compile else losses
    floats = [[t for t in model.state_dict().values() if t.is_floating_point()] for model in (average, net)]
    started = reported = math.inf  # the clock starts after the first step, which compiles
    while (now := spent + max(time.monotonic() - started, 0)) < schedule.seconds:
        done = now / schedule.seconds
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(0.02 + done / WARM_UP, 1, 0.005 + 1.6 * (1 - done))
        image, marks = pool.batch(schedule.batch)
        known = torch.full_like(marks, 255)
        for index in range(schedule.batch):
            if real and (step * schedule.batch + index) % REAL_EVERY == 0:
                chosen = int(torch.randint(len(real), ()))
                image[index], marks[index], known[index] = (part[chosen] for part in examples)
        image, maps = augment(image / 255, torch.cat([marks, known], 1) / 255)
        loss = measure(image, *(half.contiguous() for half in maps.chunk(2, 1)))
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        step += 1
        get_ema_multi_avg_fn(min(AVERAGING, step / (step + 10)))(*floats, None)
        started, reported = min(started, time.monotonic()), min(reported, time.monotonic())
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            each = " ".join(f"{name} {value:.3f}" for name, value in zip(NAMES, loss.tolist(), strict=True))
            print(f"{done:4.0%} step {step}, {pool.drawn} pages: {each}", flush=True)
            save()
    save()
    pool.close()
    return average.cpu().eval()
