"""Chooses a run's reader, and finds or downloads its files."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

import huggingface_hub

from extraction.pipeline.recognition.readers import builtin, hub, ppocr
from extraction.pipeline.recognition.readers.protocol import ReaderError

BUILTIN = "builtin"
SHIPPED = {BUILTIN: builtin.SHIPPED_FOLDER, "builtin-large": builtin.SHIPPED_FOLDER / "large"}
ARCHIVES_READER = "Kansallisarkisto/multicentury-ppocrv6-medium"
# So that every worker gets the same weights.
REVISIONS = {ARCHIVES_READER: "01a6a5413959c8cff053e2aa60485de14b507f82"}
SECOND_READING = "+"  # FIRST+SECOND: the second reads again what the first doubts
DEFAULT_READER = BUILTIN + SECOND_READING + ARCHIVES_READER
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
TROCR_SETTINGS_FILE = "config.json"
TROCR_ORIGINAL = "microsoft/trocr-base-handwritten"
CTC_FILES = (builtin.MODEL_FILE, ppocr.MODEL_FILE, ppocr.SETTINGS_FILE)
TROCR_SETTINGS = ("*.json", "*.txt", "*.model")
TROCR_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")  # the better first
PROCESSOR_FILES = (
    "preprocessor_config.json",
    "special_tokens_map.json",
    "tokenizer_config.json",
    "vocab.json",
    "merges.txt",
)
# A run with this notice has its reader settled by the first worker that takes it.
LEFT_TO_WORKER = "A worker will download the default reader, or use the built-in one if it cannot."


def settle_reader(requested: str | None = None, *, download: bool = True) -> tuple[str, str | None]:
    """Choose the reader: its name to store on a run, and a notice if that is second best.

    A reader that was named is never replaced: if its files cannot be had, that is a `ReaderError`.
    A web request does not `download`: it leaves that to the workers.
    """
    if named := (requested or os.environ.get("MUUTTO_READER", "")).strip():
        return SECOND_READING.join(_settle_named(part, download) for part in split_name(named)), None
    if download or _downloaded(ARCHIVES_READER):
        return settle_default()
    return DEFAULT_READER, LEFT_TO_WORKER


def settle_default() -> tuple[str, str | None]:
    try:
        model_folder(ARCHIVES_READER)
    except ReaderError as error:
        return BUILTIN, (
            f"Using the built-in reader: {error}. "
            f"Name a reader with --reader or MUUTTO_READER to skip this attempt."
        )
    return DEFAULT_READER, None


def split_name(name: str) -> list[str]:
    if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [name]
    return name.split(SECOND_READING, 1)


def model_folder(name: str) -> Path:
    """Find the folder with a model's files. A hub model is downloaded once, and then stays as it is."""
    if name in SHIPPED:
        return SHIPPED[name]
    if name and os.path.isdir(folder := Path(name).expanduser()):  # noqa: PTH112
        if not _holds_model(folder):
            raise ReaderError(
                f"the folder {name} holds no reader: it needs {builtin.MODEL_FILE}, or {ppocr.MODEL_FILE} "
                f"with {ppocr.SETTINGS_FILE}, or TrOCR's {TROCR_SETTINGS_FILE} with its weights"
            )
        return folder
    if not HUB_NAME.fullmatch(name):
        raise ReaderError(f"the reader {name!r} is not {BUILTIN!r}, a folder, or a hub name like owner/model")
    return _downloaded(name) or _download(name)


def processor_folder(model: Path) -> Path:
    """Find a TrOCR model's tokenizer and image settings. One without its own uses the original's."""
    for folder in (model, model / "processor"):
        if (folder / "tokenizer_config.json").is_file():
            return folder
    cached = huggingface_hub.try_to_load_from_cache(TROCR_ORIGINAL, "merges.txt")
    if isinstance(cached, str):
        return Path(cached).parent
    with _blaming_the_hub(TROCR_ORIGINAL):
        return hub.download(TROCR_ORIGINAL, PROCESSOR_FILES)


def trocr_weights(files: Iterable[str]) -> list[str]:
    """Pick a TrOCR model's weights from the names of its files."""
    own = sorted(file for file in files if "/" not in file)  # not those of its checkpoints
    return next(filter(None, ([file for file in own if fnmatch(file, kind)] for kind in TROCR_WEIGHTS)), [])


def _settle_named(name: str, download: bool) -> str:
    if not download and HUB_NAME.fullmatch(name) and not (os.path.isdir(name) or _downloaded(name)):  # noqa: PTH112
        _wanted_files(name)  # a misspelt name is found at once
        return name
    folder = model_folder(name)
    # A worker has another working directory.
    return str(folder.resolve()) if name not in SHIPPED and folder == Path(name).expanduser() else name


def _holds_model(folder: Path) -> bool:
    return (
        (folder / builtin.MODEL_FILE).is_file()
        or ((folder / ppocr.MODEL_FILE).is_file() and (folder / ppocr.SETTINGS_FILE).is_file())
        or (
            (folder / TROCR_SETTINGS_FILE).is_file()
            and bool(trocr_weights(file.name for file in folder.iterdir()))
        )
    )


def _downloaded(name: str) -> Path | None:
    for file in (*CTC_FILES, "model.safetensors", "pytorch_model.bin"):
        path = huggingface_hub.try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
        if isinstance(path, str) and _holds_model(Path(path).parent):
            return Path(path).parent
    return None


def _download(name: str) -> Path:
    files = _wanted_files(name)
    with _blaming_the_hub(name):
        return hub.download(name, files, REVISIONS.get(name))


def _wanted_files(name: str) -> list[str]:
    """The weights come last, so that a download that was cut off does not pass for a model."""
    with _blaming_the_hub(name):
        files = hub.list_files(name, REVISIONS.get(name))
    for wanted in ([builtin.MODEL_FILE], [ppocr.SETTINGS_FILE, ppocr.MODEL_FILE]):
        if set(wanted) <= set(files):
            return wanted
    if TROCR_SETTINGS_FILE in files and (weights := trocr_weights(files)):
        return [file for file in files if any(fnmatch(file, kind) for kind in TROCR_SETTINGS)] + weights
    raise ReaderError(f"{name} has neither an ONNX reader nor TrOCR weights")


@contextmanager
def _blaming_the_hub(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub client passes on its HTTP library's errors as well as its own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
        raise ReaderError(f"{name} could not be downloaded ({cause})") from error
