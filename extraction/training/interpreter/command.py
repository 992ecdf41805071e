"""`muutto train interpreter`"""

import argparse
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from extraction.commands.console import run, say
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.interpretation.columns import roles
from extraction.pipeline.interpretation.entries import direction_model, row_kinds
from extraction.pipeline.interpretation.people.names import tagged_by
from extraction.pipeline.interpretation.people.tagging import WEIGHTS, Tagger
from extraction.pipeline.interpretation.prose import line_kinds
from extraction.training.interpreter.corrections import read_corrections
from extraction.training.interpreter.directions.fitting import BOOKS, BOOKS_A_LINE, fit_directions
from extraction.training.interpreter.directions.scores import DirectionScores
from extraction.training.interpreter.directions.titles import read_titles
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, Example
from extraction.training.interpreter.labels import LabelledTable, read_labelled
from extraction.training.interpreter.name_scores import NameScores
from extraction.training.interpreter.prose.fitting import fit_lines
from extraction.training.interpreter.tables.examples import known_sheets
from extraction.training.interpreter.tables.misreading import corrupted
from extraction.training.interpreter.tables.models import TABLES, TableFitting, by_opening
from extraction.training.interpreter.tables.scores import TableScores
from extraction.training.interpreter.tagger import GENERATED, TaggerFitting, examples_of

FOLDS = 4
CORRUPTED_COPIES = 5  # of each page

Scores = NameScores | TableScores | DirectionScores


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
    parser.add_argument("--tables", type=int, default=TABLES, help="tables to make up (%(default)s)")
    parser.add_argument("--books", type=int, default=BOOKS, help="books to make up (%(default)s)")
    parser.add_argument("--fonts", type=Path, metavar="DIR", help="with script/ and print/, for their titles")
    parser.add_argument("--only", choices=PARTS, help="fit one of the models")
    parser.add_argument(
        "--folds", type=int, default=FOLDS, help="groups of parishes; 0 scores nothing (%(default)s)"
    )
    parser.add_argument("--faults", action="store_true", help="list the entries that came out wrong")
    return run(parser, arguments, _train)


def _train(options: argparse.Namespace) -> int:
    if not (tables := read_labelled(options.pages)):
        raise InputError("none of these files is a labelled page")
    options.out.mkdir(parents=True, exist_ok=True)
    for part, train in PARTS.items():
        if options.only in (None, part):
            train(tables, options)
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
    _print("The words of entries", scores, options.faults)


def _train_tables(tables: Sequence[LabelledTable], options: argparse.Namespace) -> None:
    say(f"Fitting columns and rows to {len(tables):,} real and {options.tables:,} generated tables")
    fitting = TableFitting(tables, options.tables)
    models = fitting.fit()
    models.columns.save(options.out / roles.WEIGHTS.name)
    models.rows.save(options.out / row_kinds.WEIGHTS.name)

    scores: dict[tuple[bool, float], TableScores] = defaultdict(TableScores)
    rng = Random(0)
    for parishes in folds_of(tables, options.folds):
        models = fitting.fit(without=parishes)
        for own in by_opening([table for table in tables if table.parish in parishes]):
            for share in (0.0, *[PAPERS_ERROR_RATE] * CORRUPTED_COPIES):
                for known in known_sheets(corrupted(own[0].opening, share, rng), own):
                    scores[own[0].in_development_set, share].add(known, models)
    _print("Columns and rows", scores, options.faults)


def _train_directions(tables: Sequence[LabelledTable], options: argparse.Namespace) -> None:
    """No labelled page has its title transcribed, so all of them are held out."""
    say(f"Fitting directions to {options.books:,} generated books")
    rng = Random(0)
    model = fit_directions(read_titles(options.books // BOOKS_A_LINE, options.fonts, rng), options.books, rng)
    model.save(options.out / direction_model.WEIGHTS.name)

    scores: dict[tuple[bool, float], DirectionScores] = defaultdict(DirectionScores)
    for own in by_opening(tables) if options.folds else ():
        for share in (0.0, PAPERS_ERROR_RATE):
            scores[own[0].in_development_set, share].add(corrupted(own[0].opening, share, rng), own, model)
    _print("Directions", scores, options.faults)


def _train_lines(tables: Sequence[LabelledTable], options: argparse.Namespace) -> None:
    """No labelled page is free text: `benchmarks.interpretation.free_text` scores this model."""
    say(f"Fitting the lines of free text to {options.tables:,} generated pages")
    fit_lines(options.tables).save(options.out / line_kinds.WEIGHTS.name)


PARTS = {
    "words": _train_tagger,
    "tables": _train_tables,
    "directions": _train_directions,
    "lines": _train_lines,
}


def _print(title: str, scores: Mapping[tuple[bool, float], Scores], faults: bool) -> None:
    for (development, share), own in sorted(scores.items()):
        state = f"{share:.0%} of characters corrupted" if share else "as transcribed"
        print(f"{title}: {'development pages' if development else 'Pielavesi'}, {state}")
        for line in (*own.report(), *(own.faults if faults and not share else ())):
            print(f"  {line}")
