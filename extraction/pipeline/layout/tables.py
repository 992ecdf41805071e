"""Finds the tables, cells and headings of a straightened page in its segmentation maps."""

from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from extraction.pipeline.layout import text_lines
from extraction.pipeline.layout.column_edges import column_edges, snapped
from extraction.pipeline.layout.dewarping import Page
from extraction.pipeline.layout.regions import CellLayout, PageLayout, TableLayout, TextLine
from extraction.pipeline.layout.row_joining import Joiner, fitted_joiner, join_lines
from extraction.pipeline.layout.rows import line_up, row_limits
from extraction.pipeline.layout.segmentation import PRESENT, SegmentationMaps, runs

# Shares of the page's width or height:
BAND = 0.25  # that a table or its headings must cover
SHORTEST_TABLE = 0.04
HEADINGS_END = 0.14  # what ends above this, with a table below it, is that table's headings
LOWEST_HEADER = 0.012
LEAST_COLUMNS = 2
WORD_GAP = 3.0  # line pitches between words of one title


def analyse_page(
    page: Page, maps: SegmentationMaps, known_edges: list[float] | None = None, joiner: Joiner = fitted_joiner
) -> PageLayout:
    """Find a page's layout. `known_edges` are its form's columns, where a template gives them."""
    width, height = page.size
    lines = text_lines.trace(maps.writing)
    along = _along(lines, maps.writing.shape)
    on_paper = maps.paper[along].mean(axis=1) > PRESENT / 2
    in_body = maps.body[along].mean(axis=1) > PRESENT
    is_title = maps.title[along].mean(axis=1) > PRESENT * maps.writing[along].mean(axis=1)
    pitch = text_lines.line_pitch(list(compress(lines, on_paper & in_body)), height)
    titles, loose = list(compress(lines, on_paper & is_title)), list(compress(lines, on_paper & ~is_title))
    tables = []
    for header_top, top, bottom in _bands(maps, height):
        inside = [line for line in loose if top <= line.y < bottom + pitch / 2]
        above = [line for line in loose if header_top <= line.y < top]
        edges = column_edges(maps, header_top, top, bottom, inside, pitch)
        edges = snapped(known_edges, edges, width) if known_edges else edges
        if len(edges) <= LEAST_COLUMNS or not inside:
            continue
        header = _header(maps, above, edges, header_top, top, pitch) if header_top < top else []
        body = _body(maps, inside, edges, top, bottom, pitch, joiner, first_row=1 if header else 0)
        if body:
            tables.append(TableLayout((*header, *body), pitch, heading_rows=1 if header else 0))
            loose = [line for line in loose if not header_top <= line.y < bottom + pitch / 2]
    return PageLayout(page, tuple(tables), tuple(text_lines.join(titles + loose, pitch, WORD_GAP * pitch)))


def _along(lines: list[TextLine], shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Sample a few points on each line, as indexes into a map."""
    left, right, y, slope = np.array([(s.left, s.right, s.y, s.slope) for s in lines]).reshape(-1, 4).T
    xs = np.linspace(left + 0.5, right - 0.5, 7)
    ys = y + slope * (xs - (left + right) / 2)
    return np.rint(ys.T).astype(int).clip(0, shape[0] - 1), np.rint(xs.T).astype(int).clip(0, shape[1] - 1)


def _bands(maps: SegmentationMaps, height: int) -> list[tuple[int, int, int]]:
    """Find, for each table, the top of its headings and the top and bottom of its body."""
    header, body = maps.header.mean(axis=1), maps.body.mean(axis=1)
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
    maps: SegmentationMaps, lines: list[TextLine], edges: list[float], top: int, bottom: int, pitch: float
) -> list[CellLayout]:
    """Make a heading cell for each column, with the headings that it shares with its neighbours first."""
    pieces = []
    for line in lines:
        at = maps.column_edge[max(round(line.y) - 1, 0) : round(line.y) + 2]
        rules = [x for x in edges[1:-1] if at[:, max(round(x) - 2, 0) : round(x) + 3].max() > PRESENT]
        pieces += [piece for _, piece in text_lines.cut_at_edges(line, [edges[0], *rules, edges[-1]], pitch)]
    turned = [
        replace(line, left=line.left + top, right=line.right + top, turned=True)
        for line in text_lines.join(
            text_lines.trace(np.ascontiguousarray(maps.turned[top:bottom].T)), pitch / 2
        )
    ]
    cells = []
    for column, (left, right) in enumerate(pairwise(edges)):
        own = [
            piece
            for piece in pieces
            if min(piece.right, right) - max(piece.left, left) > 0.35 * min(piece.length, right - left)
        ]
        found = (*text_lines.join(own, pitch / 2), *(line for line in turned if left <= line.y < right))
        cells.append(CellLayout(0, column, (left, top, right, bottom), found))
    return cells if any(cell.lines for cell in cells) else []


def _body(
    maps: SegmentationMaps,
    lines: list[TextLine],
    edges: list[float],
    top: int,
    bottom: int,
    pitch: float,
    joiner: Joiner,
    first_row: int,
) -> list[CellLayout]:
    columns: list[list[TextLine]] = [[] for _ in edges[1:]]
    for line in lines:
        for column, piece in text_lines.cut_at_edges(line, edges, pitch):
            columns[column].append(piece)
    rows = line_up([text_lines.join(column, pitch) for column in columns], maps.row_edge, pitch)
    rows = join_lines(rows, edges, maps.row_edge, pitch, joiner)
    limits = row_limits(rows, edges, maps.row_edge, pitch, top, bottom)
    return [
        CellLayout(
            index,
            column,
            (left, upper, right, lower),
            tuple(sorted(row.cells.get(column, ()), key=lambda line: line.y)),
        )
        for index, (row, (upper, lower)) in enumerate(zip(rows, limits, strict=True), first_row)
        for column, (left, right) in enumerate(pairwise(edges))
    ]
