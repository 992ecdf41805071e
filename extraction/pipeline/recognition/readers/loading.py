"""Loads a reader by its name, and checks that it can read."""

import re
from pathlib import Path

from extraction.pipeline.recognition.readers import builtin, ppocr
from extraction.pipeline.recognition.readers.choosing import model_folder, split_name
from extraction.pipeline.recognition.readers.ctc import CtcReader
from extraction.pipeline.recognition.readers.proof import prove
from extraction.pipeline.recognition.readers.protocol import Reader, ReaderError
from extraction.pipeline.recognition.readers.second_reading import SecondReading

DEVICE = re.compile(r"cpu|cuda(:\d+)?")


def load_reader(name: str, device: str = "cpu", threads: int | None = None) -> Reader:
    """Load exactly this reader, or raise `ReaderError`. `threads` defaults to every core."""
    if not DEVICE.fullmatch(device):
        raise ReaderError(f"the device {device!r} is not cpu, cuda or cuda:N")
    first, *second = split_name(name)
    if second:
        return SecondReading(name, *(_load_one(part, device, threads) for part in (first, *second)))
    return _load_one(name, device, threads)


def is_light(reader: Reader) -> bool:
    """Whether every process can have one. TrOCR takes gigabytes, and uses all the cores by itself."""
    parts = (reader.first, reader.second) if isinstance(reader, SecondReading) else (reader,)
    return all(isinstance(part, CtcReader) for part in parts)


def _load_one(name: str, device: str, threads: int | None) -> Reader:
    folder = model_folder(name)
    try:
        reader: Reader
        if (folder / builtin.MODEL_FILE).is_file():
            reader = builtin.BuiltinReader(name, folder, device, threads)
        elif (folder / ppocr.MODEL_FILE).is_file():
            reader = ppocr.PpOcrReader(name, folder, device, threads)
        else:
            reader = _trocr(name, folder, device, threads)
        prove(reader)
    except Exception as error:  # ONNX Runtime's errors have no common class
        raise ReaderError(f"the reader {name} cannot be used: {error}") from error
    return reader


def _trocr(name: str, folder: Path, device: str, threads: int | None) -> Reader:
    try:
        from extraction.pipeline.recognition.readers.trocr import TrOcrReader
    except ImportError as error:
        raise ReaderError(f"TrOCR needs {error.name}: pip install 'muutto[trocr]'") from error
    return TrOcrReader(name, folder, device, threads)
