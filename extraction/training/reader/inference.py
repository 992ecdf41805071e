"""Reading with a network that is still in PyTorch."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from extraction.pipeline.recognition.readers.builtin import network_input, padded_width
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.network import Network

BATCH_WIDTH = 16_384
WIDTH_STEP = 64  # coarser than a reader's, since a GPU plans anew for each shape


@torch.no_grad()
def line_logits(network: Network, lines: Sequence[LabelledLine], by_shape: bool = False) -> list[np.ndarray]:
    """Frames x classes for each line."""
    device = next(network.eval().parameters()).device
    by_width = defaultdict(list)
    for index, line in enumerate(lines):
        by_width[-(-padded_width(line.width) // WIDTH_STEP) * WIDTH_STEP].append(index)
    logits: dict[int, np.ndarray] = {}
    with torch.backends.cudnn.flags(enabled=True, benchmark=False):
        for width, indexes in by_width.items():
            size = max(1, BATCH_WIDTH // width // (1 if device.type == "cuda" else 8))
            for batch in (indexes[start : start + size] for start in range(0, len(indexes), size)):
                ink = torch.from_numpy(network_input([lines[index].crop for index in batch], width))
                output = network(ink.to(device))[by_shape].transpose(0, 1).cpu().numpy()
                logits |= dict(zip(batch, output, strict=True))
    return [logits[index] for index in range(len(lines))]


def softmax(logits: np.ndarray, temperature: float = 1.0) -> np.ndarray:
    odds = np.exp((logits - logits.max(axis=1, keepdims=True)) / temperature)
    probabilities: np.ndarray = odds / odds.sum(axis=1, keepdims=True)
    return probabilities
