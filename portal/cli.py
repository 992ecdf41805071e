"""The `muutto` command. It imports only what the chosen command needs."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module, metadata

from portal.stopping import exit_status, stop_on_signals

# These never import Django. Each module has `main(arguments) -> exit status`.
WITHOUT_DATABASE = {
    "extract": "extraction.commands.extract",
    "fetch": "extraction.commands.fetch",
    "evaluate": "extraction.evaluation.command",
    "benchmark": "extraction.evaluation.benchmark",
    "train reader": "extraction.training.reader.command",
    "train marks": "extraction.training.segmentation.command",
    "train interpreter": "extraction.training.interpreter.command",
    "train linkage": "extraction.training.linkage.command",
    "train layout": "extraction.training.yolo.command",
}
DJANGO_NAMES = {"fetch boundaries": "fetch_boundaries", "fetch populations": "fetch_populations"}
EXTRAS = {
    "torch": "train",
    "onnx": "train",
    "fontTools": "train",
    "ultralytics": "yolo",
    "transformers": "trocr",
}

HELP = """\
usage: muutto COMMAND [options]

Reads Finnish church migration books into records that anyone can search, check and map.

Run the portal
  demo               serve sample books, in a data folder of their own
  serve              run the site and one worker
  worker             process queued books, on this or another machine
  createsuperuser    make an account for the admin
  backup, restore    save the database, scans and releases, and bring them back
  verify             check the stored scans and releases against their hashes

Books and records
  add                take scans, PAGE XML or the paper's release into the portal
  extract            the same inputs straight to a CSV file, with no database
  fetch              download pielavesi, catalogue, release, boundaries or populations
  study              write a report on one parish's migration
  release            build a dated release of all public records
  reindex            make search words, distances and life courses anew

Models
  evaluate           measure the pipeline against annotated pages
  benchmark          time each stage
  train reader       train or fine-tune the built-in handwriting reader
  train marks        train the net that finds pages, rules and lines
  train layout       train the YOLO stages
  train interpreter  fit the models that turn cells into records, and score them
  train linkage      fit the weights that link persons into life courses
  export_training    write the reviewers' checked cells as a training set

`muutto COMMAND --help` explains a command. `muutto help --commands` lists Django's as well.
"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["help"] and words[1:] and not words[1].startswith("-"):
        words = [*words[1:], "--help"]
    if words in ([], ["help"], ["-h"], ["--help"]):
        print(HELP, end="")
        return 0
    if words in (["--version"], ["version"]):
        print(f"muutto {metadata.version('muutto')}")
        return 0
    pair = " ".join(words[:2])
    if pair in DJANGO_NAMES:
        words = [DJANGO_NAMES[pair], *words[2:]]
    elif name := next((name for name in (pair, words[0]) if name in WITHOUT_DATABASE), None):
        return _run_plain(name, words[len(name.split()) :])
    elif words[0] == "train":
        asked = bool({"-h", "--help"} & set(words))
        print(
            "usage: muutto train {reader,marks,layout,interpreter,linkage} [options]",
            file=sys.stdout if asked else sys.stderr,
        )
        return 0 if asked else 2
    return import_module("portal.running").run_django(words)


def _run_plain(name: str, arguments: list[str]) -> int:
    stop_on_signals()
    try:
        return import_module(WITHOUT_DATABASE[name]).main(arguments) or 0
    except KeyboardInterrupt as stop:
        print(f"\nmuutto {name}: stopped", file=sys.stderr)
        return exit_status(stop)
    except BrokenPipeError:  # as in `muutto extract --dry-run ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        extra = "yolo" if name == "train layout" else EXTRAS[error.name]
        print(
            f"muutto {name} needs {error.name}: in the checkout, run pip install '.[{extra}]'",
            file=sys.stderr,
        )
        return 1
