"""Layout on synthetic openings, whose truth is known."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from extraction.pipeline.layout.analysis import analyse_layout
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.layout.methods import LayoutError, load_analyser
from extraction.pipeline.layout.net.segmenter import NetSegmenter
from extraction.pipeline.layout.segmentation import working_copy
from extraction.pipeline.layout.template import Template, odd_openings
from extraction.training.openings.samples import BOOKS, sample_openings
from records.domain.cells import Side, bounds


@pytest.fixture(scope="module")
def printed():
    return list(sample_openings(BOOKS[0]))


def share_in_own_cell(layout, truth, move=lambda points: points):
    """Of the true lines in the tables' bodies, the share that lie in a cell of their own column and row."""
    hits = []
    for page, table in zip(layout.pages, truth.tables, strict=True):
        found = [
            (
                cell,
                np.array(
                    page.page.to_scan(np.array([(x, y) for x in cell.rect[::2] for y in cell.rect[1::2]]))
                ),
            )
            for cell in page.tables[0].cells
            if cell.lines
        ]
        owners = {}
        for cell in table.cells:
            if cell.row and cell.lines:
                middle = move(np.mean(cell.lines[0].outline, axis=0))
                inside = [
                    c
                    for c, corners in found
                    if cv2.pointPolygonTest(corners[[0, 1, 3, 2]], middle, False) >= 0
                ]
                owners[cell.row, cell.column] = inside[0] if len(inside) == 1 else None
        names = {row: owner for (row, column), owner in owners.items() if column == 3}
        hits += [
            bool(owner and names[row])
            and (owner.row, owner.column - column) == (names[row].row, names[row].column - 3)
            for (row, column), owner in owners.items()
        ]
        assert len({owner.row for owner in names.values() if owner}) >= len(names) - 1
    return np.mean(hits)


# OpenCV takes the edges of the leaves below for part of the page.
@pytest.mark.parametrize(("name", "off", "least"), [("net", 0.03, 0.97), ("opencv", 0.05, 0.8)])
def test_every_line_is_found_in_its_cell(printed, name, off, least):
    opening = printed[0]
    layout = load_analyser(name)(opening.image)
    assert np.abs(np.subtract(layout.key_points, opening.cells.key_points)).max() < off * opening.cells.width
    assert share_in_own_cell(layout, opening.cells) >= least


def test_a_small_tilted_book_in_orange_light_gives_the_same_cells(printed):
    opening = printed[0]
    turn = cv2.getRotationMatrix2D((1150, 750), 3, 1) + np.array([[0, 0, 500], [0, 0, 350]])
    tilted = cv2.warpAffine(opening.image, turn, (3300, 2200))
    orange = (tilted[..., None] * (0.1, 0.4, 0.65)).astype(np.uint8)
    layout = load_analyser()(to_grey(orange))
    assert [page.tables[0].cells[-1].column + 1 for page in layout.pages] == [8, 8]
    assert share_in_own_cell(layout, opening.cells, lambda point: turn @ (*point, 1)) >= 0.97


def test_a_fold_that_looks_like_a_rule_still_parts_the_pages(printed):
    def flat_book(grey):
        maps = NetSegmenter()(grey)
        return replace(maps, gutter=0 * maps.gutter, column_edge=maps.column_edge + maps.gutter)

    assert share_in_own_cell(analyse_layout(printed[0].image, flat_book), printed[0].cells) >= 0.97


def test_a_single_page_has_no_side(printed):
    opening = printed[0]
    layout = load_analyser()(opening.image[:, : opening.cells.key_points[1][0]])
    assert [(page.page.side, len(page.tables)) for page in layout.pages] == [(None, 1)]


@pytest.mark.parametrize("name", ["net", "opencv"])
@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3), (300, 400)])
def test_noise_of_any_shape_has_no_table(name, shape):
    noise = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    assert not any(page.tables for page in load_analyser(name)(noise).pages)


def test_a_template_puts_back_a_lost_rule(printed):
    # Each synthetic opening has its print set anew, so the same one stands for another page of its form.
    model, shift = printed[0], 25
    damaged = replace(model, image=np.roll(model.image, (10, shift), (0, 1)))
    left = shift + bounds(next(cell for cell in model.cells.tables[0].cells if cell.column == 4).outline)[0]

    def without_that_rule(grey):
        maps = NetSegmenter()(grey)
        x = round(left * maps.paper.shape[1] / damaged.cells.width)
        edges = maps.column_edge.copy()
        edges[:, x - 8 : x + 9] = 0
        return replace(maps, column_edge=edges)

    def has_it(layout):
        page = layout.pages[0]
        lefts = [page.page.to_scan(np.array([cell.rect[:2]]))[0][0] for cell in page.tables[0].cells[:12]]
        return np.abs(np.subtract(lefts, left)).min() < 15

    assert not has_it(analyse_layout(damaged.image, without_that_rule))
    mended = analyse_layout(damaged.image, without_that_rule, template=Template(model.image, model.cells))
    assert has_it(mended)
    assert [page.tables[0].cells[-1].column + 1 for page in mended.pages] == [8, 8]


def test_a_template_leaves_another_form_alone(printed):
    other = next(sample_openings(BOOKS[1])).image
    template = Template(printed[0].image, printed[0].cells)
    layouts = load_analyser(template=template)(other), load_analyser()(other)
    assert [page.tables for page in layouts[0].pages] == [page.tables for page in layouts[1].pages]


def test_only_an_opening_between_two_that_agree_is_odd():
    eight, seven, other = {Side.LEFT: 8, Side.RIGHT: 8}, {Side.LEFT: 7, Side.RIGHT: 8}, {Side.LEFT: 11}
    book = [eight, seven, eight, {}, eight, {Side.LEFT: 8}, eight, eight, other, other]
    assert list(odd_openings(book)) == [(1, 0)]


def test_an_unknown_geometry_is_named(tmp_path):
    with pytest.raises(LayoutError, match="'hough'"):
        load_analyser("hough")
    (tmp_path / "marks.onnx").write_bytes(Random(0).randbytes(100))
    with pytest.raises(LayoutError, match="is not a segmentation net"):
        load_analyser(str(tmp_path / "marks.onnx"))


def test_the_working_copy_keeps_the_shape():
    height, width = working_copy(np.zeros((3000, 5000), np.uint8)).shape
    assert width / height == pytest.approx(5 / 3, abs=0.01)
