"""From a reader's name to a reader that has been proved."""

import re

from extraction.reading.readers import builtin, ppocr
from extraction.reading.readers.choosing import model_folder
from extraction.reading.readers.proof import prove
from extraction.reading.readers.protocol import Reader, ReaderError

DEVICE = re.compile(r"cpu|cuda(:\d+)?")


def load_reader(name: str, device: str = "cpu", threads: int | None = None) -> Reader:
    """Load exactly this reader, or raise `ReaderError`. `threads` defaults to every core."""
    if not DEVICE.fullmatch(device):
        raise ReaderError(f"the device {device!r} is not cpu, cuda or cuda:N")
    folder = model_folder(name)
    try:
        reader: Reader
        if (folder / builtin.MODEL_FILE).is_file():
            reader = builtin.BuiltinReader(name, folder, device, threads)
        else:
            reader = ppocr.PpOcrReader(name, folder, device, threads)
        prove(reader)
    except Exception as error:  # ONNX Runtime's errors have no common class
        raise ReaderError(f"the reader {name} cannot be used: {error}") from error
    return reader
