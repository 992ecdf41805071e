"""Where in a line each character of its transcription is: CTC's best path, forced through the text."""

from collections.abc import Sequence

import numpy as np

from extraction.pipeline.recognition.ctc_decoding import BLANK
from extraction.pipeline.recognition.readers.builtin import FRAME_WIDTH, MARGIN
from extraction.training.reader.alphabet import labels_of


def align(probabilities: np.ndarray, text: str) -> tuple[np.ndarray, np.ndarray] | None:
    """Each character's x in the line and its probability there, or None if the text does not fit."""
    labels = np.array(labels_of(text), int)
    states = np.full(2 * len(labels) + 1, BLANK)
    states[1::2] = labels
    emitted = np.log(probabilities[:, states] + 1e-12)
    skip_cost = np.full(len(states), -np.inf)
    skip_cost[3::2][labels[1:] != labels[:-1]] = 0

    best = np.full(len(states) + 2, -np.inf)  # two more in front, so that every state can look two back
    best[2] = 0
    moves = np.zeros(emitted.shape, np.int8)
    for frame, chances in enumerate(emitted):
        ways = np.array([best[2:], best[1:-1], best[:-2] + skip_cost])
        moves[frame] = ways.argmax(axis=0)
        best[2:] = ways.max(axis=0) + chances
    if not np.isfinite(best[-2:].max()):
        return None

    state = len(states) - 2 + int(best[-2:].argmax())
    frames: Sequence[list[int]] = [[] for _ in labels]
    for frame in reversed(range(len(emitted))):
        if state % 2:
            frames[state // 2].append(frame)
        state -= int(moves[frame, state])
    xs = np.array([(sum(held) / len(held) + 0.5) * FRAME_WIDTH - MARGIN for held in frames])
    return xs, np.array(
        [probabilities[held, label].max() for held, label in zip(frames, labels, strict=True)]
    )
