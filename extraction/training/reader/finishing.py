"""From a trained network to a reader's folder."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from extraction.pipeline.recognition.ctc_decoding import decode
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.training.reader import export
from extraction.training.reader.alphabet import CLASSES
from extraction.training.reader.batches import Batches
from extraction.training.reader.inference import line_logits, softmax
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.material import Material
from extraction.training.reader.network import Network
from extraction.training.reader.wear import worn

TEMPERATURES = (0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5, 1.75)
FEWEST_TO_CALIBRATE, MOST_TO_CALIBRATE = 100, 1000
RANGE_BATCHES, RANGE_ROWS = 8, 2


def write_reader(network: Network, material: Material, temperature: float, folder: Path) -> None:
    model = export.float_model(network, temperature)
    batches = islice(Batches(material, RANGE_ROWS, seed=0), RANGE_BATCHES)
    samples = (worn(batch.ink, batch.owner).numpy() for batch in batches)
    export.save(export.quantised(model, samples), network, folder / MODEL_FILE)


def honest_temperature(network: Network, held_out: Sequence[LabelledLine]) -> float:
    """The softmax temperature at which a line's confidence best foretells whether it is right."""
    if len(held_out) < FEWEST_TO_CALIBRATE:
        return 1.0
    lines = held_out[:: len(held_out) // MOST_TO_CALIBRATE + 1]
    logits = line_logits(network, lines)

    def brier_score(temperature: float) -> float:
        read = (decode(softmax(frames, temperature), CLASSES) for frames in logits)
        gaps = [
            reading.confidence - (reading.text == line.text)
            for line, reading in zip(lines, read, strict=True)
        ]
        return float(np.square(gaps).mean())

    return min(TEMPERATURES, key=brier_score)
