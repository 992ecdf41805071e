"""What is refused for its size. docs/inputs.md states these; the pixel limit is in records.domain.scans."""

from extraction.pipeline.inputs.errors import InputError

MEGABYTE = 1000**2
GIGABYTE = 1000**3

MAX_SCAN_BYTES = 4 * GIGABYTE  # a PDF or a TIFF can hold a whole book
MAX_TABLE_BYTES = 20 * MEGABYTE  # one PAGE XML or CSV file; real ones stay under 1 MB
MAX_CATALOGUE_BYTES = 50 * MEGABYTE  # unpacked
MAX_YEARS_BYTES = GIGABYTE  # one file may cover the whole collection

MAX_ROWS = 2_000  # of one table
MAX_COLUMNS = 200
MAX_CELLS = 50_000  # of one opening
MAX_TEXT = 2_000  # characters of one cell, heading or year
MAX_HEADING_TEXT = 20_000  # characters outside the tables of one opening
MAX_CSV_LINES = 100_000  # with the empty ones that a spreadsheet adds
MAX_CSV_FIELDS = 1_000_000  # the same

MAX_MEMBERS = 1_000_000  # the paper's release has about two tables for each of 200,000 images
MAX_UNPACKED_BYTES = 200 * GIGABYTE
MAX_UNPACKED_RATIO = 200  # PAGE XML packs about 25 to 1
RATIO_FREE_BYTES = 100 * MEGABYTE  # up to here any ratio is harmless: a blank TIFF packs very well
MAX_NESTING = 2  # an archive in an archive


def in_words(size: int) -> str:
    return f"{size / GIGABYTE:,.3g} GB" if size >= GIGABYTE else f"{size / MEGABYTE:,.3g} MB"


def check_count(count: int, limit: int, what: str, where: str = "it") -> None:
    if count > limit:
        raise InputError(f"{where} has more than {limit:,} {what}, which is the limit")
