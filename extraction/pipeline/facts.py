"""What is known of a book before its pages are interpreted."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from records.domain.directions import Direction


@dataclass(frozen=True, slots=True)
class Layout:
    """What the catalogue says of a stretch of a book's images."""

    kind: str  # print, handdrawn, halfbook, free text, empty or wrong
    form: str = ""  # the printed form's number in the catalogue
    direction: str = ""  # in, out, in/out (left page in), out/in, misc or abroad
    first_image: int | None = None
    last_image: int | None = None


@dataclass(frozen=True, slots=True)
class BookFacts:
    parish: str | None = None  # a gazetteer id
    first_year: int | None = None
    last_year: int | None = None
    direction: Direction | None = None  # from the operator, so it outranks the page
    layouts: tuple[Layout, ...] = ()
    # From the operator: for "left" and "right", the role of each column.
    column_roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    every_page: bool = False  # from the operator: also those that do not look like lists of moves

    def layouts_of(self, image_number: int | None) -> list[Layout]:
        """What the catalogue says of one image, or of all of them where its number is not known."""
        return [
            layout
            for layout in self.layouts
            if image_number is None
            or (layout.first_image or 0) <= image_number <= (layout.last_image or image_number)
        ]
