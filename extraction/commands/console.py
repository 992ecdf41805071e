"""What the commands share: progress, and errors as one line."""

import argparse
import io
import sys
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

from extraction.pipeline.inputs.errors import InputError

LOG_INTERVAL_SECONDS = 10
LOG_LINE = "{desc} {n_fmt}/{total_fmt}{unit}, {remaining} left"


class _LoggedProgress(tqdm):
    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if msg is None:
            say(str(self).strip())
        return False


def say(message: str) -> None:
    if sys.stderr.isatty():
        tqdm.write(message, file=sys.stderr)
    else:
        print(message, file=sys.stderr, flush=True)


def progress(total: int | None, unit: str, **options: Any) -> tqdm:
    """A bar on a terminal; in a log, a line now and then."""
    if sys.stderr.isatty():
        return tqdm(total=total, unit=unit, leave=False, **options)
    options |= {"delay": LOG_INTERVAL_SECONDS, "mininterval": LOG_INTERVAL_SECONDS, "bar_format": LOG_LINE}
    return _LoggedProgress(total=total, unit=unit, leave=False, **options)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def run(
    parser: argparse.ArgumentParser,
    arguments: list[str],
    command: Callable[[argparse.Namespace], int],
    *expected: type[Exception],
) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Ähtäri, on a terminal that knows only ASCII
    options = parser.parse_intermixed_args(arguments)
    known: tuple[type[Exception], ...] = (InputError, *expected)
    try:
        return command(options)
    except BrokenPipeError:
        raise
    except known as error:
        say(f"{parser.prog}: {error}")
    except OSError as error:
        say(": ".join(str(part) for part in (parser.prog, error.filename, error.strerror or error) if part))
    return 1
