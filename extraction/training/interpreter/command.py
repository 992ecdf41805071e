"""`muutto train interpreter`"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

from extraction.commands.console import run, say
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.interpretation.people.names import tagged_by
from extraction.pipeline.interpretation.people.tagging import WEIGHTS, Tagger
from extraction.training.interpreter.corrections import read_corrections
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, Example
from extraction.training.interpreter.labels import LabelledTable, read_labelled
from extraction.training.interpreter.name_scores import NameScores
from extraction.training.interpreter.tagger import GENERATED, TaggerFitting, examples_of

FOLDS = 4
CORRUPTED_COPIES = 5  # of each page


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "muutto train interpreter",
        description="Fit the interpreter's models, and score them on parishes that were held out.",
    )
    parser.add_argument("pages", type=Path, nargs="+", help="the TurkuNLP annotations: folders or archives")
    parser.add_argument("--out", type=Path, required=True, help="folder for the weights")
    parser.add_argument(
        "--corrections", type=Path, nargs="+", default=[], metavar="FILE.csv", help="more examples"
    )
    parser.add_argument("--generated", type=int, default=GENERATED, help="entries to make up (%(default)s)")
    parser.add_argument(
        "--folds", type=int, default=FOLDS, help="groups of parishes; 0 scores nothing (%(default)s)"
    )
    parser.add_argument("--faults", action="store_true", help="list the entries that came out wrong")
    return run(parser, arguments, _train)


def _train(options: argparse.Namespace) -> int:
    if not (tables := read_labelled(options.pages)):
        raise InputError("none of these files is a labelled page")
    options.out.mkdir(parents=True, exist_ok=True)
    _train_tagger(tables, options)
    return 0


def folds_of(tables: Sequence[LabelledTable], count: int) -> list[list[str]]:
    """The parishes, dealt out in the order of their names."""
    parishes = sorted({table.parish for table in tables})
    return [parishes[fold::count] for fold in range(min(count, len(parishes)))]


def _train_tagger(tables: Sequence[LabelledTable], options: argparse.Namespace) -> None:
    real: dict[str, list[Example]] = defaultdict(list)
    for table in tables:
        real[table.parish] += examples_of(table)
    for path in options.corrections:
        for parish, examples in read_corrections(path).items():
            real[parish] += examples
    count = sum(map(len, real.values()))
    say(f"Fitting the tagger to {count:,} real and {options.generated:,} generated entries")
    fitting = TaggerFitting(real, options.generated)
    fitting.fit().save(options.out / WEIGHTS.name)

    scores: dict[tuple[bool, float], NameScores] = {}
    rng = Random(0)
    for parishes in folds_of(tables, options.folds):
        with tagged_by(Tagger(fitting.fit(without=parishes))):
            for table in (table for table in tables if table.parish in parishes and table.rows):
                for share in (0.0, *[PAPERS_ERROR_RATE] * CORRUPTED_COPIES):
                    scores.setdefault((table.in_development_set, share), NameScores(share)).add(table, rng)
    for (development, share), own in sorted(scores.items()):
        state = f"{share:.0%} of characters corrupted" if share else "as transcribed"
        print(f"The words of entries: {'development pages' if development else 'Pielavesi'}, {state}")
        for line in (*own.report(), *(own.faults if options.faults and not share else ())):
            print(f"  {line}")
