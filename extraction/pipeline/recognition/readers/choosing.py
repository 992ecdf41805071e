"""Chooses a run's reader, and finds or downloads its files."""

import os
import re
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

import huggingface_hub

from extraction.pipeline.recognition.readers import builtin, ppocr
from extraction.pipeline.recognition.readers.protocol import ReaderError

BUILTIN = "builtin"
ARCHIVES_READER = "Kansallisarkisto/multicentury-ppocrv6-medium"
# So that every worker gets the same weights.
REVISIONS = {ARCHIVES_READER: "01a6a5413959c8cff053e2aa60485de14b507f82"}
SECOND_READING = "+"  # FIRST+SECOND: the second reads again what the first doubts
DEFAULT_READER = BUILTIN + SECOND_READING + ARCHIVES_READER
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
HUB_PATIENCE_SECONDS = 5.0
TROCR_SETTINGS_FILE = "config.json"
TROCR_ORIGINAL = "microsoft/trocr-base-handwritten"
CTC_FILES = (builtin.MODEL_FILE, ppocr.MODEL_FILE, ppocr.SETTINGS_FILE)
TROCR_FILES = ("*.json", "*.txt", "*.model", "*.safetensors")  # never a pickle


def settle_reader(requested: str | None = None) -> tuple[str, str | None]:
    """Choose the reader: its name to store on a run, and a notice if that is second best.

    A reader that was named is never replaced: if its files cannot be had, that is a `ReaderError`.
    """
    if named := (requested or os.environ.get("MUUTTO_READER", "")).strip():
        return SECOND_READING.join(_settle_named(part) for part in split_name(named)), None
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
    if name == BUILTIN:
        return builtin.SHIPPED_FOLDER
    if name and os.path.isdir(folder := Path(name).expanduser()):  # noqa: PTH112
        if not _holds_model(folder):
            raise ReaderError(
                f"the folder {name} holds no reader: it needs {builtin.MODEL_FILE}, or {ppocr.MODEL_FILE} "
                f"with {ppocr.SETTINGS_FILE}, or TrOCR's {TROCR_SETTINGS_FILE} with safetensors weights"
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
    return Path(huggingface_hub.snapshot_download(TROCR_ORIGINAL, allow_patterns=["*.json", "*.txt"]))


def _settle_named(name: str) -> str:
    folder = model_folder(name)
    # A worker has another working directory.
    return str(folder.resolve()) if name != BUILTIN and folder == Path(name).expanduser() else name


def _holds_model(folder: Path) -> bool:
    return (
        (folder / builtin.MODEL_FILE).is_file()
        or ((folder / ppocr.MODEL_FILE).is_file() and (folder / ppocr.SETTINGS_FILE).is_file())
        or ((folder / TROCR_SETTINGS_FILE).is_file() and any(folder.glob("*.safetensors")))
    )


def _downloaded(name: str) -> Path | None:
    for file in (*CTC_FILES, "model.safetensors"):
        path = huggingface_hub.try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
        if isinstance(path, str) and _holds_model(Path(path).parent):
            return Path(path).parent
    return None


def _download(name: str) -> Path:
    try:
        is_ctc = not set(CTC_FILES).isdisjoint(_hub_files(name))
        patterns = list(CTC_FILES if is_ctc else TROCR_FILES)
        folder = Path(
            huggingface_hub.snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=patterns)
        )
    except Exception as error:  # the hub client passes on its HTTP library's errors as well as its own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
        raise ReaderError(f"{name} could not be downloaded ({cause})") from error
    if not _holds_model(folder):
        raise ReaderError(f"{name} has neither an ONNX reader nor TrOCR weights as safetensors")
    return folder


def _hub_files(name: str) -> list[str]:
    """List a hub model's files, in a thread: no HTTP timeout covers a name server that does not answer."""
    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            info = huggingface_hub.model_info(name, timeout=HUB_PATIENCE_SECONDS)
            answer.set_result([file.rfilename for file in info.siblings or []])
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    try:
        return answer.result(HUB_PATIENCE_SECONDS)
    except TimeoutError:
        raise TimeoutError(f"the model hub did not answer in {HUB_PATIENCE_SECONDS:g} s") from None
