"""Files that came through the browser, taken as `muutto add` would take them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.utils import timezone

from extraction.intake.books import Added, Request, add_book
from extraction.intake.catalogue import store_catalogue, stored_catalogue
from extraction.pipeline.inputs.discovery import discover
from records.store.gazetteer import current_gazetteer

LONGEST_NAME_BYTES = 255


@dataclass(slots=True)
class Uploaded:
    books: list[Added] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    catalogue: str = ""  # what became of one that was among the files


def add_uploads(files: Sequence[UploadedFile], request: Request) -> Uploaded:
    with (
        as_folder(files) as folder,
        discover([folder], request.options, current_gazetteer(), stored_catalogue()) as found,
    ):
        catalogue = store_catalogue(found.catalogue) if found.catalogue.books else ""
        books = [add_book(book, request) for book in found.books]
    refused = [
        *found.refused,
        *found.unrecognised,
        *(refusal for added in books for refusal in added.refused),
    ]
    notices = [notice for added in books for notice in added.notices]
    return Uploaded(
        [added for added in books if added.book],
        [str(refusal).replace(f"{folder}/", "") for refusal in refused],
        [notice.replace(f"{folder}/", "") for notice in notices],
        catalogue,
    )


@contextmanager
def as_folder(files: Sequence[UploadedFile]) -> Iterator[Path]:
    """Its name becomes the title of a book whose files say nothing of it."""
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        folder = Path(scratch, f"Upload of {timezone.localtime():%d %B, %H.%M}")
        folder.mkdir()
        for number, file in enumerate(files):
            # Django has taken any folders out of the name. A leading dot would hide the file.
            name = str(file.name).lstrip(".").replace("\0", "").encode()[-LONGEST_NAME_BYTES:]
            path = folder / (name.decode(errors="ignore") or str(number))
            if path.exists():
                path = folder / str(number) / path.name
                path.parent.mkdir()
            if isinstance(file, TemporaryUploadedFile):
                Path(file.temporary_file_path()).rename(path)
            else:
                path.write_bytes(file.read())
        yield folder
