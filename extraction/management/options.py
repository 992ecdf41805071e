"""Options that `add` and `worker` share."""

from argparse import ArgumentParser, ArgumentTypeError

from extraction.pipeline.recognition.readers.loading import DEVICE


def add_device_option(parser: ArgumentParser) -> None:
    parser.add_argument("--device", type=_device, default="cpu", help="cpu (the default), cuda or cuda:N")


def _device(text: str) -> str:
    if not DEVICE.fullmatch(text):
        raise ArgumentTypeError(f"{text!r} is not cpu, cuda or cuda:N")
    return text
