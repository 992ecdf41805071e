"""Telling the operator what was found."""

from collections.abc import Iterator

from extraction.pipeline.inputs.books import BookFiles
from extraction.pipeline.inputs.discovery import Discovery
from extraction.pipeline.inputs.errors import Refusal
from extraction.pipeline.inputs.files import FileError

SHOWN_UNRECOGNISED = 10


def remarks(found: Discovery, everything: bool = False) -> Iterator[str]:
    """Lines for stderr: what was refused, what was not recognised, and notices."""
    yield from (f"Refused {refusal}" for refusal in found.refused)
    shown = found.unrecognised if everything else found.unrecognised[:SHOWN_UNRECOGNISED]
    yield from (f"Not taken {refusal}" for refusal in shown)
    if more := len(found.unrecognised) - len(shown):
        yield f"Not taken: {count(more, 'more file')}; --dry-run lists them all."
    yield from found.notices


def dry_run(found: Discovery) -> Iterator[str]:
    """Lines for stdout. Every file is checked, and a bad one joins `found.refused`."""
    total = 0
    for book in found.books:
        yield _book_line(book)
        for opening in book.openings:
            try:
                if opening.scan:
                    opening.measure()
                opening.cells()
            except FileError as error:
                found.refused.append(Refusal(error.path, error.cause))
                continue
            total += 1
            page = f", page {opening.frame + 1}" if opening.frame_count > 1 else ""
            years = " + years" if opening.years else ""
            yield f"  {opening.number:>4}  {' + '.join(file.name for file in opening.files)}{page}{years}"
    yield f"Would take {count(total, 'opening')} in {count(len(found.books), 'book')}."
    yield from remarks(found, everything=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _book_line(book: BookFiles) -> str:
    facts = book.facts
    layouts = (" ".join(filter(None, (item.kind, item.form, item.direction))) for item in facts.layouts)
    known = [
        f"parish {facts.parish or 'unknown'}",
        f"years {facts.first_year}-{facts.last_year}" if facts.first_year else "years unknown",
        *([f"direction {facts.direction}"] if facts.direction else []),
        *dict.fromkeys(layouts),
    ]
    return f"{book.title}: {', '.join(known)}"
