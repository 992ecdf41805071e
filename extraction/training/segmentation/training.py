"""The training loop of the segmentation net."""

import copy
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from extraction.pipeline.layout.segmentation import NAMES
from extraction.training.muon import Muon
from extraction.training.segmentation.annotated import Example
from extraction.training.segmentation.augment import augment, window
from extraction.training.segmentation.net import SegmentationNet, segmentation_loss
from extraction.training.segmentation.pool import Pool
from extraction.training.segmentation.recover import recover
from extraction.training.segmentation.synthetic import SyntheticPages

PEAK_RATE = 5e-3
FURTHER = 0.4  # of that rate, for a net that is already trained
SAMPLE_BATCHES = 8
WARM_UP = 0.02  # of the time
AVERAGING = 0.99
REAL_EVERY = 7  # pages
REPORT_SECONDS = 30
# Width and height. A processor learns sooner from parts of pages; the long ones show whole rules.
WINDOWS = ((512, 448), (224, 1216), (512, 448), (1600, 192), (640, 384))


@dataclass(frozen=True, slots=True)
class Schedule:
    seconds: float
    device: str = "cpu"
    batch: int = 3
    workers: int = 0  # that draw pages in the background
    pool: int = 400  # synthetic pages kept to choose from, 6 MB each
    windows: bool = True
    compile: bool = False
    start: Path | None = None  # a marks.onnx; else random weights


def _optimisers(net: SegmentationNet) -> tuple[Muon, torch.optim.AdamW]:
    """Make Muon for the convolutions, which it teaches much sooner, and AdamW for the rest."""
    kernels = [p for name, p in net.named_parameters() if p.dim() == 4 and not name.startswith("head")]
    rest = [p for p in net.parameters() if all(p is not kernel for kernel in kernels)]
    return Muon(kernels, weight_decay=0.05), torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0)


def train(
    pages: SyntheticPages, real: Sequence[Example], schedule: Schedule, checkpoint: Path
) -> SegmentationNet:
    """Train for the schedule's time in all, going on from `checkpoint` if it exists."""
    device = torch.device(schedule.device)
    torch.backends.cudnn.benchmark = True
    half = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    net = SegmentationNet().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average, (muon, adam) = copy.deepcopy(net), _optimisers(net)
    parts = {"net": net, "average": average, "muon": muon, "adam": adam}
    spent, step = 0.0, 0
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        spent, step = state["spent"], state["step"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
    torch.manual_seed(step)
    pool = Pool(pages, schedule.pool, schedule.workers, schedule.device)
    examples = [
        [torch.from_numpy(part).to(device) for part in (e.image[None], e.maps, e.known)] for e in real
    ]

    def batch() -> tuple[Tensor, Tensor]:
        size = WINDOWS[step % len(WINDOWS)] if schedule.windows else pages.size
        chosen = []
        for index in range(step * schedule.batch, (step + 1) * schedule.batch):
            is_real = examples and index % REAL_EVERY == 0
            chosen.append(
                window(size, *(examples[int(torch.randint(len(real), ()))] if is_real else pool.take()))
            )
        images, maps = zip(*chosen, strict=True)
        return augment(torch.stack(images), torch.stack(maps))

    def losses(image: Tensor, maps: Tensor) -> Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            logits = net(image.contiguous(memory_format=torch.channels_last))
        return segmentation_loss(logits, *maps.chunk(2, 1))

    def save() -> None:
        state = {name: part.state_dict() for name, part in parts.items()}
        torch.save({**state, "spent": now, "step": step}, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)

    if schedule.start and not step:
        recover(
            schedule.start,
            net,
            torch.cat([batch()[0] for _ in range(SAMPLE_BATCHES if schedule.windows else 1)]),
        )
        average.load_state_dict(net.state_dict())
    peak = PEAK_RATE * (FURTHER if schedule.start else 1)
    measure = torch.compile(losses) if schedule.compile else losses
    floats = [[t for t in model.state_dict().values() if t.is_floating_point()] for model in (average, net)]
    started = reported = math.inf  # the clock starts after the first step, which compiles
    recent = torch.zeros(len(NAMES), device=device)
    while (now := spent + max(time.monotonic() - started, 0)) < schedule.seconds:
        done = now / schedule.seconds
        loss = measure(*batch())
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 2.0)
        for optimiser in (muon, adam):
            optimiser.param_groups[0]["lr"] = peak * min(0.1 + done / WARM_UP, 1, 0.005 + 1.5 * (1 - done))
            optimiser.step()
        net.zero_grad()
        step += 1
        recent.lerp_(loss.detach(), 0.03)
        get_ema_multi_avg_fn(min(AVERAGING, step / (step + 10)))(*floats, None)
        started, reported = min(started, time.monotonic()), min(reported, time.monotonic())
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            each = " ".join(f"{name} {value:.2f}" for name, value in zip(NAMES, recent.tolist(), strict=True))
            print(f"{done:4.0%} step {step}, {pool.drawn} pages: {each}", flush=True)
            save()
    save()
    pool.close()
    return average.cpu().eval()
