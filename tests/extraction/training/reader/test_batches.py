from contextlib import closing
from itertools import islice

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from extraction.pipeline.recognition.readers.builtin import FRAME_WIDTH, OUTSIDE, network_input
from extraction.training.reader.alphabet import CLASSES, labels_of
from extraction.training.reader.batches import ROW_WIDTH, Batches, pack
from extraction.training.reader.feed import feed
from extraction.training.reader.material import Material
from extraction.training.reader.trainer import line_loss
from extraction.training.reader.wear import worn

LINES = [(np.full((48, width), 200, np.uint8), text) for width, text in ((100, "Anna"), (30, ""), (9, "1"))]


def test_a_packed_line_looks_as_it_does_to_the_reader():
    batch = pack([LINES])
    ink = (batch.ink[0] / 255).masked_fill(batch.owner[0] == 0, OUTSIDE).numpy()
    for (line, _), first, count in zip(LINES, batch.first_frames, batch.frame_counts, strict=True):
        alone = network_input([255 - line], int(count) * FRAME_WIDTH)[0, 0]
        assert np.allclose(ink[:, first * FRAME_WIDTH : (first + count) * FRAME_WIDTH], alone)


def test_the_loss_is_low_only_when_each_text_is_in_its_own_lines_frames():
    batch = pack([LINES[1:], LINES[:1]])
    best = torch.zeros(ROW_WIDTH // FRAME_WIDTH, 2, dtype=torch.long)
    best[2:10:2, 1] = torch.tensor(labels_of("Anna"))
    best[batch.first_frames[1] + 1, 0] = labels_of("1")[0]
    logits = torch.nn.functional.one_hot(best, len(CLASSES)) * 20.0
    assert line_loss(logits, batch) < 0.01
    assert line_loss(logits.roll(-3, 0), batch) > 1


def test_batches_are_full_and_wear_keeps_to_the_lines():
    for batch in islice(Batches(Material([]), rows=6, seed=1), 3):
        assert (batch.owner > 0).float().mean() > 0.6
        assert (batch.label_counts <= batch.frame_counts).all()
        ink = worn(batch.ink, batch.owner)[:, 0].permute(0, 2, 1)
        assert (ink[batch.owner == 0] == OUTSIDE).all()
        assert 0 <= ink[batch.owner > 0].min() < ink.max() <= 1


def test_workers_make_different_batches():
    with closing(feed(Batches(Material([]), rows=1, seed=1), workers=2)) as batches:
        first, second = islice(batches, 2)
    assert not torch.equal(first.ink, second.ink)
