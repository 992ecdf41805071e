"""The training loop. It runs for a set time, and can be stopped and taken up again."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from extraction.training.muon import Muon
from extraction.training.reader.batches import Batch
from extraction.training.reader.network import Network
from extraction.training.reader.wear import worn

WARM_UP = 0.04  # shares of the whole time
STEADY_UNTIL = 0.3
WEIGHT_DECAY = 0.08
SHAPE_HEAD_WEIGHT = 0.4
LONGEST_GRADIENT = 2.0
FEWEST_ROWS_FOR_NORMS = 16  # smaller batches keep the statistics that the norms have
REPORTS = 10
LONGEST_UNSAVED_SECONDS = 300


def rate_at(progress: float) -> float:
    return max(0.01, min(progress / WARM_UP, 1, (1 - progress) / (1 - STEADY_UNTIL)))


class Trainer:
    def __init__(self, network: Network, device: str, learning_rate: float, learns_norms: bool) -> None:
        self.network = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.device, self.learning_rate, self.learns_norms = device, learning_rate, learns_norms
        self.seconds, self.steps, self.lines = 0.0, 0, 0
        self.core_seconds = 0.0  # less than `seconds` on a busy machine, and more on several cores
        self._recorded = False
        hidden = [part.conv.weight for name, part in network.convolutions().items() if name != "stem"]
        hidden += [weight for weight in network.lstm.parameters() if weight.ndim == 2]
        # For a few lines at a time, Muon costs more than it gives.
        matrices = set(hidden if learns_norms else ())
        rest = [weight for weight in network.parameters() if weight not in matrices]
        self.optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01)
        ]
        if matrices:
            self.optimisers.append(Muon(hidden, WEIGHT_DECAY))

    def run(
        self, batches: Iterator[Batch], seconds: float, checkpoint: Path, report: Callable[[float], None]
    ) -> None:
        """Train for `seconds` in all, earlier sittings included. `report` gets the recent loss."""
        losses: list[Tensor] = []
        interval = min(seconds / REPORTS, LONGEST_UNSAVED_SECONDS)
        next_report = self.seconds + interval
        try:
            while self.seconds < seconds:
                started, used = time.monotonic(), time.process_time()
                losses.append(self.step(next(batches), rate_at(self.seconds / seconds)))
                self.seconds += time.monotonic() - started
                self.core_seconds += time.process_time() - used
                if self.seconds >= min(next_report, seconds):
                    self.save(checkpoint)
                    report(torch.stack(losses).mean().item())
                    losses, next_report = [], self.seconds + interval
        except KeyboardInterrupt:
            self.save(checkpoint)
            raise

    def step(self, batch: Batch, rate: float) -> Tensor:
        self.network.train()
        for part in self.network.convolutions().values():
            part.norm.train(self.learns_norms)
        ink = worn(batch.ink.to(self.device), batch.owner.to(self.device), self.network.wear)
        if ink.is_cuda and not self._recorded:
            # Launching the LSTM's thousands of kernels one by one takes longer than running them.
            torch.cuda.make_graphed_callables(self.network, (ink,))
            self._recorded = True
        by_context, by_shape = self.network(ink)
        loss = line_loss(by_context, batch)
        self.network.zero_grad()
        (loss + SHAPE_HEAD_WEIGHT * line_loss(by_shape, batch)).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), LONGEST_GRADIENT)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self.learning_rate * rate
            optimiser.step()
        self.steps, self.lines = self.steps + 1, self.lines + len(batch.rows)
        return loss.detach()

    def save(self, path: Path) -> None:
        state = {
            "network": self.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
            "progress": [self.seconds, self.steps, self.lines],
            "core_seconds": self.core_seconds,
        }
        torch.save(state, partial := path.with_suffix(".partial"))
        partial.replace(path)

    def resume(self, path: Path) -> None:
        state = torch.load(path, self.device, weights_only=True)
        self.network.load_state_dict(state["network"])
        self.seconds, self.steps, self.lines = state["progress"]
        self.core_seconds = state.get("core_seconds", 0.0)
        if len(state["optimisers"]) == len(self.optimisers):  # they differ with the size of a batch
            for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
                optimiser.load_state_dict(saved)


def line_loss(logits: Tensor, batch: Batch) -> Tensor:
    """CTC's loss for a character, with each line's frames taken out of its row."""
    device, (row_frames, rows, _) = logits.device, logits.shape
    frames = (batch.first_frames + torch.arange(int(batch.frame_counts.max()))[:, None]) % row_frames
    index = (frames * rows + batch.rows).to(device)
    lines = logits.log_softmax(2).flatten(0, 1).index_select(0, index.flatten()).view(*index.shape, -1)
    loss = functional.ctc_loss(
        lines,
        batch.labels.to(device),
        batch.frame_counts,
        batch.label_counts,
        reduction="sum",
        zero_infinity=True,
    )
    return loss / (len(batch.labels) + len(batch.rows))
