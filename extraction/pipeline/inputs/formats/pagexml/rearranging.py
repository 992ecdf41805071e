"""Rearranges a page from another tool so that each cell has its row, its column and its lines."""

from collections import defaultdict
from itertools import groupby
from statistics import median

import shapely

from extraction.pipeline.inputs.formats.grids.from_cells import adjoining, positions_of
from extraction.pipeline.inputs.formats.grids.outlines import around, encloses, middle
from extraction.pipeline.inputs.formats.pagexml import custom
from extraction.pipeline.inputs.formats.pagexml.elements import (
    REGIONS,
    Element,
    Sheet,
    add_child,
    cell_position,
    cells_in,
    loose_regions,
)
from records.domain.cells import Line, bounds

MOST_LINES = 4  # in the usual cell: regions with more are columns or paragraphs
LEAST_LOOSE_LINES = 3  # over one table: fewer are a year or a note that was written across it
REACH = 0.004  # of the page's height: how far outside a cell the middle of its line may lie
BODY_DEPTH = 0.58  # of a line's height: the middle of its small letters, below the room for ascenders
HEADING_TYPES = {"heading", "header", "caption", "page-number"}


def rearrange(page: Element, sheet: Sheet) -> None:
    _return_cells_to_tables(page)
    if page.find(".//{*}TableRegion") is None:
        _gather_tables(page, sheet)
    for table in list(page.iter("{*}TableRegion")):
        _number_cells(table, sheet)
    _move_lines_into_cells(page, sheet)


def _return_cells_to_tables(page: Element) -> None:
    """Our flat dialect has each cell on the page itself, with the id of its table."""
    tables = {table.get("id"): table for table in page.iterchildren("{*}TableRegion")}
    for cell in page.findall("{*}TextRegion"):
        if (name := custom.parse(cell.get("custom"), "muutto").get("table", "")) in tables:
            tables[name].append(cell)


def _gather_tables(page: Element, sheet: Sheet) -> None:
    """Makes a table of the cells that lie in none, or of each group of regions that share their edges."""
    if numbered := list(cells_in(page)):
        add_child(page, "TableRegion", numbered[0]).extend(numbered)
        return
    regions = {
        region: outline
        for region in loose_regions(page)
        if "muutto" not in region.get("custom", "") and (outline := sheet.outline(region))
    }
    listed, outlines = list(regions), list(regions.values())
    groups = adjoining(outlines)
    if sum(map(len, groups)) < len(regions) / 2:
        return
    for group in sorted(groups, key=len, reverse=True):
        whole = around(outlines[index] for index in group)
        if listed[group[0]] in regions:
            # A cell that spans several shares no whole edge with its neighbours.
            inside = [region for region, outline in regions.items() if encloses(whole, outline)]
            add_child(page, "TableRegion", inside[0]).extend(inside)
            regions = {region: regions[region] for region in regions if region.getparent() is page}


def _number_cells(table: Element, sheet: Sheet) -> None:
    """Gives rows and columns by their outlines to the cells of a table in which some have none."""
    numbered = list(cells_in(table))
    bare = [cell for region in loose_regions(table) for cell in _parts(region)]
    if not bare:
        return
    outlines = {cell: sheet.outline(cell) for cell in (*numbered, *bare)}
    if not all(outlines.values()):
        return
    if len(numbered) > len(bare):  # a caption is no cell, nor is a region that lies over them
        whole, tree = around(outlines[cell] for cell in numbered), _tree(numbered, sheet)
        bare = [
            cell
            for cell in bare
            if encloses(whole, outlines[cell])
            and not tree.query(shapely.Point(middle(outlines[cell])), "intersects").size
        ]
    if not bare or median(len(cell.findall(".//{*}TextLine")) for cell in bare) > MOST_LINES:
        return
    cells, taken = [*numbered, *bare], dict[tuple[int, int], Element]()
    for cell, position in zip(cells, positions_of([outlines[cell] for cell in cells]), strict=True):
        for roles in cell.findall("{*}Roles"):
            cell.remove(roles)
        if (first := taken.setdefault(position[:2], cell)) is not cell:
            cell.tag = "TextRegion"
            first.append(cell)
            continue
        stated = dict(zip(("rowIndex", "columnIndex", "rowSpan", "colSpan"), map(str, position), strict=True))
        add_child(add_child(cell, "Roles", cell), "TableCellRole", cell, **stated)


def _parts(region: Element) -> list[Element]:
    """The region, or the cells that it is a row of."""
    inner = list(region.iterchildren(*REGIONS))
    return inner if len(inner) > 2 else [region]


def _move_lines_into_cells(page: Element, sheet: Sheet) -> None:
    loose = [
        line
        for region in loose_regions(page)
        if not _is_heading(region)
        for line in region.iter("{*}TextLine")
    ]
    loose += page.findall(".//{*}TableRegion/{*}TextLine")
    if len(loose) < LEAST_LOOSE_LINES:
        return
    tables = {
        cell: table
        for table in page.iter("{*}TableRegion")
        if len(own := list(cells_in(table))) > 1
        for cell in own
        if sheet.outline(cell)
    }
    cells, tree = list(tables), _tree(list(tables), sheet)

    def cell_at(piece: Line) -> Element | None:
        left, top, right, bottom = bounds(piece.outline)
        point = shapely.Point((left + right) / 2, top + BODY_DEPTH * (bottom - top))
        found = tree.query_nearest(point, max(REACH * sheet.height, 1), all_matches=False)
        return cells[found[0]] if found.size else None

    arriving = defaultdict(list)
    for element in loose:
        if cells and (line := sheet.line(element)) and line.outline and (cell := cell_at(line)) is not None:
            arriving[tables[cell]].append((element, cell, line))
    written = {cell: " ".join(line.text for line in sheet.lines(cell)) for cell in cells} if arriving else {}
    for moves in arriving.values():
        for element, cell, line in moves if len(moves) >= LEAST_LOOSE_LINES else ():
            parts = [(at, list(words)) for at, words in groupby(sheet.words(element), cell_at)]
            _take_out(element)
            if len(parts) > 1:  # the line runs on through several cells
                for at, words in parts:
                    _add_line(cell if at is None else at, words, element, sheet)
            elif line.text not in written[cell]:
                cell.append(element)


def _is_heading(region: Element) -> bool:
    stated = region.get("type") or custom.parse(region.get("custom"), "structure").get("type", "")
    return stated.lower() in HEADING_TYPES


def _tree(cells: list[Element], sheet: Sheet) -> shapely.STRtree:
    return shapely.STRtree([shapely.multipoints(sheet.outline(cell)).convex_hull for cell in cells])


def _take_out(line: Element) -> None:
    """Removes a line, and the copy of its text that the regions around it hold."""
    for region in line.iterancestors("{*}TextRegion"):
        if cell_position(region) is None and (text := region.find("{*}TextEquiv")) is not None:
            region.remove(text)
    line.getparent().remove(line)


def _add_line(cell: Element, words: list[Line], source: Element, sheet: Sheet) -> None:
    line = add_child(cell, "TextLine", source, custom=source.get("custom", ""))
    outline = around(word.outline for word in words)
    add_child(
        line,
        "Coords",
        source,
        points=" ".join(f"{x / sheet.x_scale},{y / sheet.y_scale}" for x, y in outline),
    )
    reading = add_child(line, "TextEquiv", source, conf=str(min(word.confidence for word in words)))
    add_child(reading, "Unicode", source).text = " ".join(word.text for word in words)
