"""Taking in another scan, or other cells, for one opening. `publishing.replacements` puts them in place."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from extraction.intake.arranging import check_rights, hold
from extraction.intake.books import Request, check_sizes
from extraction.intake.known_files import Upload
from extraction.intake.scans import shelving
from extraction.intake.uploads import as_folder
from extraction.jobs.runs import RunError, start_run
from extraction.pipeline.inputs.discovery import discover
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.listing import count
from records.models import Document, Opening


def replace_page(opening: Opening, files: Sequence[UploadedFile], request: Request) -> None:
    """The files are one opening's: a scan, its cells, or both. Raises `InputError` or `RunError`."""
    with as_folder(files) as folder, discover([folder]) as found:
        try:
            if refusal := next(iter((*found.refused, *found.unrecognised)), None):
                raise InputError(refusal)
            brought = [one for book in found.books for one in book.openings]
            if len(brought) != 1:
                raise InputError(f"the files hold {count(len(brought), 'opening')}, and one is wanted")
            _offer(opening, Upload.of(brought[0]), request)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from error


def _offer(opening: Opening, upload: Upload, request: Request) -> None:
    book, files = opening.book, upload.files
    cells, size = files.cells(), files.measure() if files.scan else None
    with shelving(book.slug) as shelf, transaction.atomic():
        hold(book)
        if (current := book.openings.filter(pk=opening.pk).first()) is None:
            raise RunError(f"{opening} is no longer in {book}.")
        # It keeps the name, which may tell the page's side and its place in the catalogue's layouts.
        version = Opening(
            book=book, number=current.number, image=current.image, removed=True, version_of=current
        )
        if files.scan and size:
            if not cells and (upload.scan_sha256, files.frame) == (current.sha256, current.frame):
                raise InputError("the opening has that very scan. To read it again, reprocess it")
            version.scan = shelf.put(files.scan, upload.scan_sha256)
            version.sha256, version.scan_size = upload.scan_sha256, size
            check_rights([version], book, request)
            version.image = (PurePosixPath(current.image).stem + files.scan.suffix)[-255:]
        else:
            assert cells
            check_sizes(current, None, cells, files.files[0].path)
            version.scan, version.sha256, version.frame = current.scan.name, current.sha256, current.frame
            version.scan_size = current.scan_size if current.scan else cells.scan_size
        version.save()
        if cells is None:
            start_run(book, read=[version], reader=request.reader(), author=request.author)
            return
        document = Document.objects.create(
            opening=version,
            reader=cells.reader[:300],
            imported=True,
            source_digest=upload.cells_digest,
            content=replace(cells, image=version.image).to_bytes(),
        )
        start_run(book, documents=[document], author=request.author)
