"""Trains a reader on one book's own lines, as its first reading was interpreted."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import torch

from extraction.pipeline.adaptation.pseudo_labels import PseudoLabel
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.training.reader.alignment import align
from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.batches import Batches
from extraction.training.reader.finishing import write_reader
from extraction.training.reader.inference import line_logits, softmax
from extraction.training.reader.lines import LabelledLine, line_ink
from extraction.training.reader.material import Material
from extraction.training.reader.network import Network
from extraction.training.reader.page_lines import cut_level
from extraction.training.reader.recover import recover
from extraction.training.reader.stitching import real_writers
from extraction.training.reader.trainer import Trainer, rate_at
from extraction.training.reader.wear import worn
from records.domain.cells import OpeningCells

ROWS, SAMPLE_ROWS = 4, 8
LEARNING_RATE = 3e-4
REAL_SHARE = 0.65
ROUNDS = 3
FEWEST_STEPS, MOST_STEPS, STEPS_A_LINE = 100, 3000, 0.6  # over all rounds
TEMPERATURE = 1.3  # a reader is too sure of lines that it has been trained on

ToLearn = tuple[np.ndarray, PseudoLabel, str]  # a line's ink, its label and its page


def cut_lessons(
    labels: Mapping[int, Sequence[PseudoLabel]],
    cells: Sequence[OpeningCells],
    scan_of: Callable[[int], np.ndarray],
) -> list[ToLearn]:
    """The labelled lines of each opening, cut from its scan."""
    lines = []
    for position, own in labels.items():
        scan = cells[position].orientation.upright(to_grey(scan_of(position)))
        crops = ((cut_level(scan, label.outline), label) for label in own)
        lines += [(line_ink(crop), label, str(position)) for crop, label in crops if crop is not None]
    return lines


def adapt(
    start: Path,
    lessons: Callable[[Path | None], Sequence[ToLearn]],
    folder: Path,
    device: str = "cpu",
    progress: Callable[[range, int], Iterable[int]] = lambda steps, _: steps,
    threads: int | None = None,
) -> Path | None:
    """Trains a reader from the ONNX file `start`, and gives its folder; None if there is nothing to learn.

    A reader that has learned a little makes better labels, so each round asks for new `lessons`, by the
    folder of the round before. `progress` wraps the steps of a round, and is told its number.
    """
    torch.manual_seed(0)
    if threads:
        torch.set_num_threads(threads)
    learned = None
    for number in range(1, ROUNDS + 1):
        if not (lines := lessons(learned)):
            break
        steps = range(math.ceil(min(FEWEST_STEPS + STEPS_A_LINE * len(lines), MOST_STEPS) / ROUNDS))
        source, learned = learned / MODEL_FILE if learned else start, folder / f"round {number}"
        _train(source, lines, learned, device, (step / len(steps) for step in progress(steps, number)))
    return learned


def _train(start: Path, lines: Sequence[ToLearn], folder: Path, device: str, steps: Iterable[float]) -> None:
    """`steps` are each step's share of the way."""
    whole = [
        # Weighed as sources, the few words that were mended count as much as the many dittos.
        LabelledLine(ink, " ".join(label.words), _source(label), "book", page)
        for ink, label, page in lines
    ]
    sample = next(iter(Batches(Material([]), SAMPLE_ROWS, seed=0)))
    network = recover(start, worn(sample.ink.to(device), sample.owner.to(device)))
    real = list(_sure_parts(network, whole, [label for _, label, _ in lines]))
    material = Material(real, real_share=REAL_SHARE, writers=real_writers(network, real))
    trainer = Trainer(network, device, LEARNING_RATE, learns_norms=False)
    for done, batch in zip(steps, Batches(material, ROWS, seed=len(lines)), strict=False):
        trainer.step(batch, rate_at(done))
    folder.mkdir(parents=True, exist_ok=True)
    write_reader(network, material, TEMPERATURE, folder)


def _source(label: PseudoLabel) -> str:
    return f"{label.mended} {any(map(str.isalpha, ''.join(label.words)))}"


def _sure_parts(
    network: Network, lines: list[LabelledLine], labels: list[PseudoLabel]
) -> Iterator[LabelledLine]:
    """Each run of sure words, cut out of its line at the spaces around it."""
    partial = [line for line, label in zip(lines, labels, strict=True) if not all(label.sure)]
    logits = iter(line_logits(network, partial))
    for line, label in zip(lines, labels, strict=True):
        if all(label.sure):
            if (text := in_alphabet(line.text)) is not None:
                yield replace(line, text=text)
            continue
        frames = softmax(next(logits))
        if in_alphabet(line.text) != line.text or not (places := align(frames, line.text)):
            continue
        spaces = [round(x) for x, char in zip(places[0], line.text, strict=True) if char == " "]
        edges = np.clip([0, *spaces, line.width], 0, line.width)
        for sure, run in groupby(range(len(label.words)), label.sure.__getitem__):
            own = list(run)
            if sure and edges[own[-1] + 1] > edges[own[0]]:
                ink = line.ink[:, edges[own[0]] : edges[own[-1] + 1]]
                yield replace(line, ink=ink, text=" ".join(label.words[at] for at in own))
