from itertools import product

import numpy as np

from records.domain.cells import OpeningCells, orientation_in
from records.domain.orientation import Orientation

EVERY = [Orientation(value) for value in range(16)]


def marked_box(picture):
    rows, columns = np.nonzero(picture != picture[0, 0])
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_a_box_is_carried_to_the_same_ink():
    scan = np.zeros((30, 50), np.uint8)
    scan[3:8, 10:21] = 200
    for one, other in product(EVERY, repeat=2):
        there = other.upright(scan)
        assert other.size((50, 30)) == there.shape[::-1]
        assert one.carry(marked_box(one.upright(scan)), there.shape[::-1], other) == marked_box(there)


def test_a_fault_is_named_for_what_was_done_to_the_page():
    page = np.arange(6, dtype=np.uint8).reshape(2, 3)
    scans = {
        "turned to the left": np.rot90(page),
        "turned to the right and in negative": 255 - np.rot90(page, -1),
        "upside down": np.rot90(page, 2),
        "mirrored": np.fliplr(page),
        "": page,
    }
    for fault, scan in scans.items():
        assert [way.fault for way in EVERY if np.array_equal(way.upright(scan), page)] == [fault]


def test_a_document_keeps_its_orientation():
    for way in EVERY:
        document = OpeningCells("a.jpg", orientation=way).to_bytes()
        assert OpeningCells.from_bytes(document).orientation == orientation_in(document) == way
