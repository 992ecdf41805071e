"""`muutto evaluate`: measures the pipeline on annotated pages, as the paper does."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from extraction.commands.console import progress, run, say
from extraction.commands.scan_reader import chosen_reader
from extraction.evaluation import summary
from extraction.evaluation.pages import (
    AnnotatedPage,
    Corpus,
    find_pages,
    is_held_out,
    synthetic_page,
)
from extraction.evaluation.report import Report
from extraction.evaluation.scoring import PageScore, score_page
from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.errors import InputError, Refusal
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.inputs.formats.pagexml import read_page
from extraction.pipeline.inputs.listing import count
from extraction.pipeline.layout.methods import LayoutError, layout_method, load_analyser
from extraction.pipeline.layout.yolo.analysis import YoloAnalyser
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.readers import ReaderError
from extraction.training.handwriting import Penmanship
from extraction.training.openings.rulings import rulings_in
from records.domain.cells import OpeningCells

PARTS = {"all": lambda name: True, "held-out": is_held_out, "training": lambda name: not is_held_out(name)}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="muutto evaluate",
        description="Measure the pipeline as the paper's Tables 4 to 10 do, beside its figures.",
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="scans, PAGE XML, key points (.json), years (.jsonl)",
    )
    add(
        "--part",
        choices=PARTS,
        default="all",
        help="only parishes held out from training, or only the others",
    )
    add("--synthetic", type=int, default=0, metavar="N", help="measure on N synthetic openings instead")
    add("--fonts", type=Path, metavar="DIR", help="script/ and print/ fonts for synthetic openings")
    add("--rulings", type=Path, metavar="DIR", help="PAGE XML whose table geometry they are drawn over")
    add("--reader", metavar="NAME", help="builtin, a model hub name or a folder (MUUTTO_READER)")
    add("--device", default="cpu", help="for the reader: cpu, cuda or cuda:N")
    add("--geometry", metavar="NAME", help="how tables are found (MUUTTO_GEOMETRY)")
    add(
        "--predictions",
        type=Path,
        metavar="DIR",
        help="score this PAGE XML, from any tool, instead of reading",
    )
    add("--html", type=Path, metavar="FILE", help="write a page with overlays and the worst cells")
    add("--json", type=Path, metavar="FILE", help="write the figures")
    return run(parser, arguments, _evaluate, ReaderError, LayoutError)


def _evaluate(options: argparse.Namespace) -> int:
    if bool(options.paths) == (options.synthetic > 0):
        raise InputError("give either annotated pages or --synthetic N: real and made-up data are not pooled")
    for output in filter(None, (options.html, options.json)):
        output.parent.mkdir(parents=True, exist_ok=True)
    with find_pages(options.paths, PARTS[options.part]) as corpus:
        total = len(corpus.pages) or options.synthetic
        report, scores = Report(), []
        if total:
            system = _Given(options.predictions) if options.predictions else _Pipeline(options)
            with progress(total, " openings") as bar:
                for page in _pages(corpus, options):
                    scores.append(system.score(page))
                    if options.html:
                        report.add(scores[-1], page.grey)
                    bar.update()
    for refusal in corpus.refused:
        say(f"Refused {refusal}")
    if not scores:
        raise InputError("no scan has PAGE XML or key points of the same name")
    notes = [_data_note(options, corpus, len(scores)), system.note, *_method_notes(scores)]
    results = summary.summarise(scores)
    print(*notes, *summary.as_text(results), sep="\n")
    if options.html:
        options.html.write_text(report.html(notes, results), encoding="utf-8")
    if options.json:
        options.json.write_text(json.dumps({"notes": notes, **summary.as_data(results)}, indent=1))
    return 1 if corpus.refused else 0


def _pages(corpus: Corpus, options: argparse.Namespace) -> Iterator[AnnotatedPage]:
    for files in corpus.pages:
        try:
            yield files.load()
        except FileError as error:
            corpus.refused.append(Refusal(error.path, error.cause))
    if options.synthetic:
        penmanship, rulings = Penmanship(options.fonts), rulings_in(options.rulings)
        yield from (synthetic_page(f"evaluation-{n}", penmanship, rulings) for n in range(options.synthetic))


class _Pipeline:
    def __init__(self, options: argparse.Namespace) -> None:
        self.reader = chosen_reader(options.reader, options.device)
        self.analyser = load_analyser(options.geometry)
        geometry = layout_method(options.geometry)
        self.note = f"Reader: {self.reader.name} ({self.reader.version}). Geometry: {geometry}."

    def score(self, page: AnnotatedPage) -> PageScore:
        found = read_opening(page.grey, page.name, self.reader, self.analyser)
        rough = self.analyser.rough_key_points(page.grey) if isinstance(self.analyser, YoloAnalyser) else ()
        return score_page(page, found, self.reader, rough)


class _Given:
    def __init__(self, folder: Path) -> None:
        self.files = {path.stem: path for path in folder.rglob("*.xml")}
        if not self.files:
            raise InputError(f"{folder} holds no PAGE XML")
        self.note = f"Predictions: {folder}. An opening without a file there counts as having no table."

    def score(self, page: AnnotatedPage) -> PageScore:
        found = OpeningCells(page.name)
        if path := self.files.get(names.stem(page.name)):
            try:
                found = read_page(path.read_bytes(), page.name, (page.grey.shape[1], page.grey.shape[0]))
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
        return score_page(page, found, reader=None)


def _data_note(options: argparse.Namespace, corpus: Corpus, measured: int) -> str:
    if options.synthetic:
        return f"Data: {count(measured, 'synthetic opening')}, from the generator that the models trained on."
    part = "" if options.part == "all" else f" ({options.part} parishes)"
    unused = f" {count(corpus.without_scan, 'annotation')} had no scan." if corpus.without_scan else ""
    return f"Data: {count(measured, 'opening')} from {', '.join(map(str, options.paths))}{part}.{unused}"


def _method_notes(scores: list[PageScore]) -> Iterator[str]:
    yield "The paper's figures are from its own test set. Here, tables are first cut at the gutter."
    if spacers := sum(score.structure.spacers for score in scores if score.structure):
        yield f"Left out: {count(spacers, 'annotated column')} that outline only the gutter."
