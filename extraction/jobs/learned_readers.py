"""The readers that have learned a book's hand. They are in the shared storage, for every worker."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage

from extraction.pipeline.recognition.readers import BUILTIN, ReaderError
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.pipeline.recognition.readers.protocol import hash_files

PREFIX = "learned:"
_NAME = re.compile(PREFIX + r"([0-9a-f]+)")


def store(model: Path) -> str:
    """Returns the reader's name."""
    name = PREFIX + hash_files([model])
    if not default_storage.exists(stored := str(stored_file(name))):
        with model.open("rb") as file:
            default_storage.save(stored, File(file))
    return name


def stored_file(reader: str) -> str | None:
    """Where the weights are, if a run's reader is a learned one."""
    learned = _NAME.match(reader)
    return learned and f"readers/{learned[1]}.onnx"


def or_builtin(reader: str) -> str:
    """With the built-in reader in place of a learned one whose weights are gone, as after a restore."""
    stored = stored_file(reader)
    return _NAME.sub(BUILTIN, reader, count=1) if stored and not default_storage.exists(stored) else reader


@contextmanager
def fetched(reader: str) -> Iterator[str]:
    """The name under which this machine can load a run's reader."""
    if not (stored := stored_file(reader)):
        yield reader
        return
    if not default_storage.exists(stored):
        raise ReaderError(f"{stored} is not in the storage: reprocess the book with another reader")
    with TemporaryDirectory() as folder:
        with default_storage.open(stored) as source, (Path(folder) / MODEL_FILE).open("wb") as copy:
            shutil.copyfileobj(source, copy)
        yield _NAME.sub(lambda _: folder, reader, count=1)
