"""The TurkuNLP catalogue of migration books: each book's size, layouts and directions."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from extraction.pipeline.facts import Layout
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.file_names import BookName
from records.domain.folding import plain

COLUMNS = ("parish_normalized", "years", "source", "luokittelu")
VERBATIM = ("archive_id", "url")
TITLE_ROWS = 20  # how far down the headings may be

_LAYOUT = re.compile(
    r"(?P<kind>print|handd?rawn|halfbook|free text|empty|wrong|digital)\s*(?P<form>\d+[a-z]?\b)?"
    r"\s*(?P<direction>in/out|out/in|in|out|misc|abroad)?\s*(?::\s*(?P<first>\d+)(?:\s*[-–]\s*(?P<last>\d+))?)?"
)


class NotCatalogueError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class CatalogueBook:
    parish: str  # the catalogue's slug
    years: str
    source: str
    image_count: int | None
    layouts: tuple[Layout, ...]
    archive_reference: str = ""
    url: str = field(default="", compare=False)  # of its images at SSHY


@dataclass(frozen=True, slots=True)
class Catalogue:
    books: tuple[CatalogueBook, ...] = ()

    def find(self, name: BookName) -> CatalogueBook | None:
        """The book of that name. Two different books of one name are as good as none."""
        found = {
            book
            for book in self.books
            if book.parish == name.parish
            and (book.years == name.years or not book.years[0].isdigit())  # one has "p"
            and _same_source(book.source, name.source)
        }
        return found.pop() if len(found) == 1 else None


def read_catalogue(content: bytes) -> Catalogue:
    import openpyxl  # not above: it would slow the start of every command

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as workbook:
            unpacked = sum(member.file_size for member in workbook.infolist())
        if unpacked > limits.MAX_CATALOGUE_BYTES:
            raise InputError(
                f"it unpacks to more than {limits.in_words(limits.MAX_CATALOGUE_BYTES)}, the limit"
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
            books = tuple(_book(row) for sheet in sheets for row in _rows(sheet.iter_rows(values_only=True)))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own
        raise InputError(f"it is not a readable .xlsx workbook ({error})") from error
    if not books:
        raise NotCatalogueError(
            f"not the catalogue: no sheet has books under the columns {', '.join(COLUMNS)}"
        )
    return Catalogue(books)


def parse_layouts(text: str) -> tuple[Layout, ...]:
    """Read `halfbook:1-10, handrawn in/out:11-20, Print 1:21-80`."""
    return tuple(
        Layout(
            kind="handdrawn" if match["kind"].startswith("hand") else match["kind"],
            form=match["form"] or "",
            direction=match["direction"] or "",
            first_image=int(match["first"]) if match["first"] else None,
            last_image=int(match["last"] or match["first"]) if match["first"] else None,
        )
        for match in _LAYOUT.finditer(" ".join(text.lower().split()))
    )


def _rows(sheet: Iterator[tuple[object, ...]]) -> Iterator[Mapping[str, str]]:
    for _, row in zip(range(TITLE_ROWS), sheet, strict=False):
        headings = [re.sub(r"[ -]", "_", _text(value)) for value in row]
        if set(COLUMNS) <= set(headings):
            break
    else:
        return
    # The first of each name, since notes sit to the right of the table.
    columns = {name: headings.index(name) for name in (*COLUMNS, "images", *VERBATIM) if name in headings}
    for row in sheet:
        cells = {name: row[index] if index < len(row) else None for name, index in columns.items()}
        values = {
            name: str(cell or "").strip() if name in VERBATIM else _text(cell) for name, cell in cells.items()
        }
        if values["parish_normalized"] and values["years"]:
            yield values


def _book(row: Mapping[str, str]) -> CatalogueBook:
    images = re.sub(r"[ ,.](?=\d{3}$)|\.0$", "", row.get("images", ""))
    return CatalogueBook(
        parish=row["parish_normalized"],
        years=row["years"].replace("–", "-"),
        source=row["source"],
        image_count=int(images) if images.isdecimal() and len(images) < 7 else None,
        layouts=parse_layouts(row["luokittelu"]),
        archive_reference=row.get("archive_id", "")[:100],
        url=url if re.fullmatch(r"https?://\S{1,290}", url := row.get("url", "")) else "",
    )


def _text(value: object) -> str:
    return "" if value is None else plain(str(value)).strip()


def _same_source(one: str, other: str) -> bool:
    return re.findall(r"[a-z]+|\d+", one) == re.findall(r"[a-z]+|\d+", other)
