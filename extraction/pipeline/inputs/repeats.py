"""Taking a page once when it was brought twice: in two formats, or downloaded again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.books import OpeningFiles
from extraction.pipeline.inputs.errors import Refusal
from extraction.pipeline.inputs.files import FileError, InputFile
from extraction.pipeline.inputs.openings import book_folder

LOSSLESS = frozenset({".tif", ".tiff", ".png", ".bmp"})


def repeats(scans: Sequence[OpeningFiles], pages: Sequence[InputFile]) -> dict[InputFile, Refusal]:
    """The scans and PAGE files that are left out, each with the reason."""
    frames = {opening.scan: opening.frame_count for opening in scans if opening.scan}
    found = dict(_copies([*frames, *pages]))
    return found | dict(_other_formats({file: count for file, count in frames.items() if file not in found}))


def _copies(files: Sequence[InputFile]) -> Iterator[tuple[InputFile, Refusal]]:
    """`scan (1).jpg` may also be the page after `scan.jpg`, so it must have the same bytes."""
    by_name = {(file.folder, names.stem(file.name), file.suffix): file for file in files}
    for (folder, stem, suffix), file in by_name.items():
        original = by_name.get((folder, names.uncopied(stem), suffix), file)
        with suppress(FileError):  # it is refused when it is read
            if original is not file and original.size == file.size and original.sha256() == file.sha256():
                yield file, Refusal(file.path, f"a copy of {original.name}")


def _other_formats(frames: dict[InputFile, int]) -> Iterator[tuple[InputFile, Refusal]]:
    """A lossless file is preferred, and then the larger."""
    formats = defaultdict(list)
    for file, count in frames.items():
        formats[book_folder(file), names.stem(file.name).lower(), count].append(file)
    for files in formats.values():
        best = max(files, key=lambda file: (file.suffix in LOSSLESS, file.size))
        for file in files:
            if file.suffix != best.suffix:
                yield file, Refusal(file.path, f"the same page as {best.name}, in another format")
