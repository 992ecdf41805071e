"""Published openings as PAGE XML, with people's corrections and repairs."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.pipeline.inputs import file_names
from extraction.pipeline.inputs.formats.pagexml.folder import free_name
from extraction.pipeline.inputs.formats.pagexml.origin import Origin
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect, write_page
from extraction.pipeline.inputs.formats.year_files import with_years
from extraction.pipeline.inputs.sides import with_named_side
from extraction.publishing.facts import facts_of
from records.models import Book, Document
from records.store.corrections import Corrections

MAX_STEM = 200


def page_files(book: Book, documents: Sequence[int], dialect: Dialect) -> Iterator[tuple[str, bytes]]:
    """The name and the content of a file for each of these documents of the book, one at a time."""
    frames = Counter(book.openings.exclude(scan="").values_list("scan", flat=True))
    taken: set[str] = set()
    for pk in documents:
        document = Document.objects.select_related("opening").get(pk=pk)
        opening = document.opening
        stem = file_names.stem(opening.image)[:MAX_STEM] or str(opening.number)
        if opening.frame or frames[opening.scan.name] > 1:
            stem += f"_{opening.frame + 1}"
        corrected = Corrections([opening.pk]).over(document)
        cells = with_years(corrected.cells, () if document.imported else opening.year_headings())
        changed = max([document.created, *(one.since or one.created for one in corrected.fitting)])
        origin = Origin(book.slug, book.title, facts_of(book), opening.number, stem[-MAX_STEM:])
        scan_name = opening.image if opening.scan else f"{stem}.jpg"
        content = write_page(with_named_side(cells), dialect, scan_name, origin, (document.created, changed))
        yield free_name(stem, taken), content


def zipped(folder: str, files: Iterator[tuple[str, bytes]]) -> Iterator[bytes]:
    """The pieces of a zip file. One that an error cuts short has no directory, and does not open."""
    sink = _Pipe()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(f"{folder}/{name}")
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
            yield sink.take()
    yield sink.take()


class _Pipe(io.RawIOBase):
    """Cannot seek, so `zipfile` never goes back to what has been sent."""

    written = b""

    def write(self, content: bytes) -> int:  # type: ignore[override]
        self.written += content
        return len(content)

    def take(self) -> bytes:
        taken, self.written = self.written, b""
        return taken
