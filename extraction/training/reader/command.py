"""`muutto train reader`."""

import argparse
import math
import signal
from collections.abc import Sequence
from pathlib import Path

import torch

from extraction.commands.console import run, say
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.text import file_text
from extraction.pipeline.recognition.readers import BUILTIN, ReaderError, load_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.pipeline.recognition.readers.choosing import model_folder
from extraction.training.handwriting import Penmanship
from extraction.training.handwriting.name_list import NameList, name_list
from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.figures import Digits, real_digits
from extraction.training.reader.lines import LabelledLine
from extraction.training.reader.material import Material
from extraction.training.reader.measure import ALL, Score, scores
from extraction.training.reader.network import SIZES
from extraction.training.reader.session import Recipe, average, split, train
from extraction.training.reader.sources import collect

SCRATCH = "scratch"
CPU_ROWS, CUDA_ROWS = 4, 128
CPU_RATE, CUDA_RATE, FINE_TUNING_FACTOR = 1e-3, 2.5e-3, 0.1
INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="muutto train reader",
        description="Train the built-in reader, further or anew, on labelled lines and synthetic cells.",
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="PAGE XML or a table of outlines with its scans, labelled crops, or Parquet",
    )
    goal = parser.add_mutually_exclusive_group(required=True).add_argument
    goal("--out", type=Path, metavar="FOLDER", help="the new reader; the same command resumes a stopped run")
    goal("--measure", metavar="READER", help="train nothing: print how well this reader reads the lines")
    add(
        "--from",
        dest="start",
        default=BUILTIN,
        help=f"{BUILTIN} (the default), a reader's folder, or {SCRATCH}",
    )
    add("--average", metavar="READER", help="train nothing: take the mean of its weights and those of --from")
    add("--size", choices=SIZES, default="full", help="of a new network; small learns sooner on a CPU")
    add("--minutes", type=_positive, default=20, help="of training (default: 20)")
    add("--device", choices=("cpu", "cuda"), help="default: cuda, if there is one")
    add("--hold-out", action="append", default=[], metavar="GROUP", help="a book or group to measure with")
    add("--fonts", type=Path, metavar="FOLDER", help="with script/ and print/ in it, for the synthetic cells")
    add("--text", type=Path, metavar="FILE", help="lines of real cell text, for the synthetic cells")
    add("--names", type=Path, metavar="FILE", help="a CSV of real names, for the synthetic cells")
    add("--digits", type=Path, metavar="PATH", help="labelled crops of single digits, to write numbers with")
    add("--real-share", type=_share, default=0.4, help="of the lines in a batch (default: 0.4)")
    add("--stitch", action="store_true", help="also write new words with the real lines' letters")
    add("--learning-rate", type=_positive, help="its highest value")
    add("--rows", type=lambda text: math.ceil(_positive(text)), help="of packed lines in a batch")
    add("--seed", type=int, default=0)
    return parser


def main(argv: list[str]) -> int:
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run(parser(), argv, _run, ReaderError)
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here.")
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, previous)


def _run(arguments: argparse.Namespace) -> int:
    if arguments.measure:
        lines = _lines(arguments)
        lines = split(lines, arguments.hold_out)[1] if arguments.hold_out else lines
        _measure(arguments.measure, lines, arguments.device or "cpu")
        return 0

    recipe = _recipe(arguments)
    other = _model_file(arguments.average) if arguments.average else None
    if other and not recipe.start:
        raise InputError("--average needs a reader for --from")
    if (arguments.out / MODEL_FILE).exists():
        raise InputError(f"{arguments.out} already holds a reader: name a new folder")
    penmanship, transcriptions = _penmanship(arguments.fonts), _transcriptions(arguments.text)
    names, digits = _names(arguments.names), _digits(arguments.digits)
    real, held_out = split(_lines(arguments), arguments.hold_out)
    if not real:
        raise InputError("every line is held out, so there is nothing to train on")
    say(f"Training on {len(real):,} lines, on {recipe.device}; {len(held_out):,} are held out.")
    before = _measure(arguments.start, held_out) if held_out and recipe.start else None
    material = Material(real, penmanship, transcriptions, arguments.real_share, names=names, digits=digits)
    if other:
        average(material, held_out, recipe, other, arguments.out)
    else:
        train(material, held_out, recipe, arguments.out, say)
    if not held_out:
        say("No line was held out, so the new reader has not been measured.")
    after = _measure(str(arguments.out), held_out) if held_out else None
    if before and after and after.error_rate > before.error_rate:
        say(f"The new reader is worse than {arguments.start} on the held-out lines: keep using that.")
    else:
        say(f"Use it with --reader {arguments.out}")
    return 0


def _recipe(arguments: argparse.Namespace) -> Recipe:
    device = arguments.device or ("cuda" if torch.cuda.is_available() else "cpu")
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA device")
    start = None if arguments.start == SCRATCH else _model_file(arguments.start)
    rows, rate = (CPU_ROWS, CPU_RATE) if device == "cpu" else (CUDA_ROWS, CUDA_RATE)
    rate = arguments.learning_rate or rate * (FINE_TUNING_FACTOR if start else 1)
    return Recipe(
        start,
        arguments.minutes * 60,
        device,
        arguments.rows or rows,
        rate,
        arguments.seed,
        arguments.stitch,
        arguments.size,
    )


def _model_file(reader: str) -> Path:
    if not (path := model_folder(reader) / MODEL_FILE).is_file():
        raise InputError(f"{reader} is not of the built-in kind, which alone can be trained here")
    return path


def _lines(arguments: argparse.Namespace) -> list[LabelledLine]:
    found = collect(arguments.paths)
    if found.refused:
        raise InputError("\n".join(map(str, found.refused)))
    if found.foreign:
        say(f"Left out {len(found.foreign):,} lines with unknown characters, such as {found.foreign[0]!r}.")
    if not found.lines:
        raise InputError("there is no line to use")
    if unknown := set(arguments.hold_out) - (groups := {line.group for line in found.lines}):
        raise InputError(
            f"no group is called {', '.join(sorted(unknown))}; there are: {', '.join(sorted(groups))}"
        )
    return found.lines


def _penmanship(fonts: Path | None) -> Penmanship:
    penmanship = Penmanship(fonts)
    if fonts and not penmanship.script_faces:
        raise InputError(f"{fonts / 'script'} holds no font with Latin letters and digits")
    return penmanship


def _transcriptions(path: Path | None) -> list[str]:
    try:
        return (
            [text for line in file_text(path.read_bytes()).splitlines() if (text := in_alphabet(line))]
            if path
            else []
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _names(path: Path | None) -> NameList | None:
    try:
        return name_list(file_text(path.read_bytes())) if path else None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _digits(path: Path | None) -> Digits:
    if not path:
        return {}
    found = collect([path])
    if not (digits := real_digits(found.lines)):
        raise InputError("\n".join(map(str, found.refused)) or f"{path} holds no crop of a single digit")
    return digits


def _measure(name: str, lines: Sequence[LabelledLine], device: str = "cpu") -> Score:
    reader = load_reader(name, device)
    by_group = scores(lines, reader.read([line.crop for line in lines]))
    print(f"{name} ({reader.version}):")
    for group, score in by_group.items():
        print(f"  {group[:30]:30} {score}", flush=True)
    return by_group[ALL]


def _positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)
