"""One run of training, from a starting point to a reader's folder."""

import zlib
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from pickle import UnpicklingError

import torch

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.processes import usable_cores
from extraction.pipeline.recognition.ctc_decoding import decode
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE, SHIPPED_FOLDER
from extraction.training.reader.alphabet import CLASSES
from extraction.training.reader.batches import Batches
from extraction.training.reader.feed import feed
from extraction.training.reader.finishing import honest_temperature, write_reader
from extraction.training.reader.inference import line_logits, softmax
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.material import Material
from extraction.training.reader.measure import scores
from extraction.training.reader.network import Network
from extraction.training.reader.recover import recover
from extraction.training.reader.stitching import real_writers
from extraction.training.reader.trainer import FEWEST_ROWS_FOR_NORMS, Trainer
from extraction.training.reader.wear import worn

CHECKPOINT = "checkpoint.pt"
HELD_OUT_ONE_IN = 10
MOST_HELD_OUT = 2000
WATCHED_ON_CPU = 100  # lines that are read at each report
SAMPLE_ROWS = 8


@dataclass(frozen=True, slots=True)
class Recipe:
    start: Path | None  # a reader's ONNX file, or None for random weights
    seconds: float
    device: str
    rows: int
    learning_rate: float
    seed: int = 0
    stitch: bool = False
    size: str = "full"  # of a new network


def split(
    lines: Sequence[LabelledLine], groups: Collection[str]
) -> tuple[list[LabelledLine], list[LabelledLine]]:
    """Lines to train on, and lines to measure with: the named groups, or else a tenth of the pages."""
    one_in = max(HELD_OUT_ONE_IN, len(lines) // MOST_HELD_OUT)
    sides: tuple[list[LabelledLine], list[LabelledLine]] = [], []
    for line in lines:
        held = line.group in groups if groups else zlib.crc32(line.page.encode()) % one_in == 0
        sides[held].append(line)
    return sides


def train(
    material: Material,
    held_out: Sequence[LabelledLine],
    recipe: Recipe,
    folder: Path,
    say: Callable[[str], None],
) -> None:
    """Takes up the folder's checkpoint if there is one, and removes it when the reader is written."""
    on_cpu = recipe.device == "cpu"
    torch.manual_seed(recipe.seed)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    network = Network(recipe.size)
    if recipe.start:
        network = recover(recipe.start, _sample(material, recipe))
    learns_norms = not recipe.start or recipe.rows >= FEWEST_ROWS_FOR_NORMS
    trainer = Trainer(network, recipe.device, recipe.learning_rate, learns_norms)
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / CHECKPOINT
    if checkpoint.exists():
        try:
            trainer.resume(checkpoint)
        except (RuntimeError, EOFError, UnpicklingError) as error:
            raise InputError(
                f"{checkpoint} is damaged, or of another --size: remove it to start over"
            ) from error
        say(f"Resuming after {trainer.seconds / 60:.1f} minutes.")
    watched = held_out[:: len(held_out) // WATCHED_ON_CPU + 1] if on_cpu else held_out

    def report(loss: float) -> None:
        done = f"{trainer.core_seconds / 60:.1f} core-min, {trainer.steps:,} steps, {trainer.lines:,} lines"
        text = f"{trainer.seconds / 60:5.1f} min  {done}  loss {loss:.3f}"
        if watched:
            read = [decode(softmax(logits), CLASSES) for logits in line_logits(network, watched)]
            *_, overall = scores(watched, read).values()
            text += f"  held-out CER {overall.error_rate:.3f}"
        say(text)

    if recipe.stitch:
        # A new network cannot find the letters yet.
        cutter = network if recipe.start else recover(SHIPPED_FOLDER / MODEL_FILE, _sample(material, recipe))
        material = replace(material, writers=real_writers(cutter, material.real))
        say(f"Stitching words from the letters of {len(material.writers):,} pages.")
    batches = Batches(material, recipe.rows, recipe.seed + trainer.steps)
    with closing(feed(batches, 0 if on_cpu else max(1, usable_cores() - 3))) as supply:
        trainer.run(supply, recipe.seconds, checkpoint, report)
    write_reader(network, material, honest_temperature(network, held_out), folder)
    checkpoint.unlink()


def average(
    material: Material, held_out: Sequence[LabelledLine], recipe: Recipe, other: Path, folder: Path
) -> None:
    """Writes the mean of two readers' weights. They must stem from one reader."""
    assert recipe.start
    network = recover(recipe.start, _sample(material, recipe), other)
    folder.mkdir(parents=True, exist_ok=True)
    write_reader(network, material, honest_temperature(network, held_out), folder)


def _sample(material: Material, recipe: Recipe) -> torch.Tensor:
    batch = next(iter(Batches(material, max(recipe.rows, SAMPLE_ROWS), recipe.seed)))
    return worn(batch.ink.to(recipe.device), batch.owner.to(recipe.device))
