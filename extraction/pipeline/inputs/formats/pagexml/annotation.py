"""PAGE XML as ground truth: besides the cells, what the annotator did and did not say."""

from dataclasses import dataclass

from extraction.pipeline.inputs.formats.pagexml import custom
from extraction.pipeline.inputs.formats.pagexml.elements import cell_position
from extraction.pipeline.inputs.formats.pagexml.reading import open_page, read_page
from records.domain.cells import OpeningCells, Outline


@dataclass(frozen=True, slots=True)
class Annotation:
    cells: OpeningCells
    typed: frozenset[Outline] = frozenset()  # cells whose kind is stated: most pages are typed in part
    heading_cells: frozenset[Outline] = frozenset()  # column headings that are cells of their table
    heading_areas: tuple[Outline, ...] = ()  # titles and column headings drawn as regions of their own


def read_annotation(content: bytes, image: str, size: tuple[int, int] | None = None) -> Annotation:
    page, sheet = open_page(content, size)
    typed, heading_cells, heading_areas = set(), set(), []
    for region in page.iter("{*}TableRegion"):
        cells = [cell for cell in region.iterchildren("{*}*") if cell_position(cell) is not None]
        if len(cells) < 2:
            heading_areas.append(sheet.outline(region))
        for cell in cells:
            if custom.parse(cell.get("custom"), "structure").get("type") in custom.CELL_TYPES.values():
                typed.add(sheet.outline(cell))
            if cell.find("{*}TextLine[@DU_header='CH']") is not None:  # the READ project's mark
                heading_cells.add(sheet.outline(cell))
    areas = tuple(filter(None, heading_areas))
    return Annotation(read_page(content, image, size), frozenset(typed), frozenset(heading_cells), areas)
