"""The tables of a straightened page, from its marks."""

from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from extraction.pipeline.layout import text_lines as lines
from extraction.pipeline.layout.column_edges import column_edges, snapped
from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.regions import CellPlan, PagePlan, Strip, TablePlan
from extraction.pipeline.layout.rows import join_lines, line_up, row_limits
from extraction.pipeline.layout.segmentation import PRESENT, Marks, runs

# Shares of the page's width or height:
BAND = 0.25  # that a table or its headings must cover
SHORTEST_TABLE = 0.04
HEADINGS_END = 0.14  # what ends above this, with a table below it, is that table's headings
LOWEST_HEADER = 0.012
LEAST_COLUMNS = 2
WORD_GAP = 3.0  # line pitches between words of one title


def plan_page(page: Page, marks: Marks, known_edges: list[float] | None = None) -> PagePlan:
    """`known_edges` are the columns of the page's form, where a template gives them."""
    width, height = page.size
    strips = lines.trace(marks.writing)
    along = _along(strips, marks.writing.shape)
    on_paper = marks.paper[along].mean(axis=1) > PRESENT / 2
    in_body = marks.body[along].mean(axis=1) > PRESENT
    is_title = marks.title[along].mean(axis=1) > PRESENT * marks.writing[along].mean(axis=1)
    pitch = lines.line_pitch(list(compress(strips, on_paper & in_body)), height)
    titles, loose = list(compress(strips, on_paper & is_title)), list(compress(strips, on_paper & ~is_title))
    tables = []
    for header_top, top, bottom in _bands(marks, height):
        inside = [strip for strip in loose if top <= strip.y < bottom + pitch / 2]
        above = [strip for strip in loose if header_top <= strip.y < top]
        edges = column_edges(marks, header_top, top, bottom, inside, pitch)
        edges = snapped(known_edges, edges, width) if known_edges else edges
        if len(edges) <= LEAST_COLUMNS or not inside:
            continue
        header = _header(marks, above, edges, header_top, top, pitch) if header_top < top else []
        body = _body(marks, inside, edges, top, bottom, pitch, first_row=1 if header else 0)
        if body:
            tables.append(TablePlan((*header, *body), pitch, heading_rows=1 if header else 0))
            loose = [strip for strip in loose if not header_top <= strip.y < bottom + pitch / 2]
    return PagePlan(page, tuple(tables), tuple(lines.join(titles + loose, pitch, gap=WORD_GAP * pitch)))


def _along(strips: list[Strip], shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Indexes into a map: a few points on each strip."""
    left, right, y, slope = np.array([(s.left, s.right, s.y, s.slope) for s in strips]).reshape(-1, 4).T
    xs = np.linspace(left + 0.5, right - 0.5, 7)
    ys = y + slope * (xs - (left + right) / 2)
    return np.rint(ys.T).astype(int).clip(0, shape[0] - 1), np.rint(xs.T).astype(int).clip(0, shape[1] - 1)


def _bands(marks: Marks, height: int) -> list[tuple[int, int, int]]:
    """For each table, the top of its headings, and the top and bottom of its body."""
    header, body = marks.header.mean(axis=1), marks.body.mean(axis=1)
    covered = header + body > BAND
    headers = [run for run in runs(covered & (header > body), 2) if run[1] - run[0] > LOWEST_HEADER * height]
    for start, end in headers:
        covered[start:end] = False
    bands = []
    for top, bottom in runs(covered, LOWEST_HEADER * height):
        if bottom - top > SHORTEST_TABLE * height:
            above = [run for run in headers if 0 <= top - run[1] < SHORTEST_TABLE * height]
            bands.append((*above[-1], bottom) if above else (top, top, bottom))
    return [band for band in bands[:-1] if band[2] > HEADINGS_END * height] + bands[-1:]


def _header(
    marks: Marks, strips: list[Strip], edges: list[float], top: int, bottom: int, pitch: float
) -> list[CellPlan]:
    """One cell for each column, with the headings that it shares with its neighbours first."""
    pieces = []
    for strip in strips:
        at = marks.column_edge[max(round(strip.y) - 1, 0) : round(strip.y) + 2]
        rules = [x for x in edges[1:-1] if at[:, max(round(x) - 2, 0) : round(x) + 3].max() > PRESENT]
        pieces += [piece for _, piece in lines.cut_at_edges(strip, [edges[0], *rules, edges[-1]], pitch)]
    turned = [
        replace(strip, left=strip.left + top, right=strip.right + top, turned=True)
        for strip in lines.join(lines.trace(np.ascontiguousarray(marks.turned[top:bottom].T)), pitch / 2)
    ]
    cells = []
    for column, (left, right) in enumerate(pairwise(edges)):
        own = [
            piece
            for piece in pieces
            if min(piece.right, right) - max(piece.left, left) > 0.35 * min(piece.length, right - left)
        ]
        found = (*lines.join(own, pitch / 2), *(strip for strip in turned if left <= strip.y < right))
        cells.append(CellPlan(0, column, (left, top, right, bottom), found))
    return cells if any(cell.strips for cell in cells) else []


def _body(
    marks: Marks, strips: list[Strip], edges: list[float], top: int, bottom: int, pitch: float, first_row: int
) -> list[CellPlan]:
    columns: list[list[Strip]] = [[] for _ in edges[1:]]
    for strip in strips:
        for column, piece in lines.cut_at_edges(strip, edges, pitch):
            columns[column].append(piece)
    rows = line_up([lines.join(column, pitch) for column in columns], marks.row_edge, pitch)
    rows = join_lines(rows, edges, marks.row_edge, pitch)
    limits = row_limits(rows, edges, marks.row_edge, pitch, top, bottom)
    return [
        CellPlan(
            index,
            column,
            (left, upper, right, lower),
            tuple(sorted(row.cells.get(column, ()), key=lambda strip: strip.y)),
        )
        for index, (row, (upper, lower)) in enumerate(zip(rows, limits, strict=True), first_row)
        for column, (left, right) in enumerate(pairwise(edges))
    ]
