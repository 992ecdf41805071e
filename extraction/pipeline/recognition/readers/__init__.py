"""Readers turn images of single lines into text. See docs/readers.md."""

from extraction.pipeline.recognition.readers.choosing import BUILTIN, DEFAULT_READER, settle_reader
from extraction.pipeline.recognition.readers.loading import load_reader
from extraction.pipeline.recognition.readers.protocol import Reader, ReaderError

__all__ = ["BUILTIN", "DEFAULT_READER", "Reader", "ReaderError", "load_reader", "settle_reader"]
