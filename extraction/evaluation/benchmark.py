"""`muutto benchmark`: times each stage and the paper's method on the same cells, and measures memory."""

import argparse
import json
import platform
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from extraction.commands.console import progress, run, say
from extraction.commands.scan_reader import chosen_reader
from extraction.pipeline.inputs import listing
from extraction.pipeline.inputs.books import BookFiles
from extraction.pipeline.inputs.discovery import discover
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.interpretation.book import interpret
from extraction.pipeline.layout.methods import LayoutError, layout_method, load_analyser
from extraction.pipeline.layout.regions import Layout, LayoutAnalyser
from extraction.pipeline.opening import read_opening
from extraction.pipeline.processes import usable_cores
from extraction.pipeline.recognition.readers import Reader, ReaderError, load_reader
from extraction.training.openings.samples import write_sample_books
from records.domain.cells import DITTO, Line

PAPER_READER = "microsoft/trocr-base-handwritten"
STAGES = "decoding", "layout", "cutting lines", "reading", "interpreting"
BUSY = 0.1  # of the cores' time, used by other programs
PAPER_REPORT = """
The paper's method ({reader}, one crop a call), timed on {crops_timed} of these crops:
  {seconds_a_crop:.2f} s a crop x {lines:.0f} written lines = {total_seconds:.0f} s an opening
  Its reading alone takes {times:.0f} times as long as all the stages above."""


class _Clock:
    """Counts seconds by stage. The time of a stage within another counts only for the inner one."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._running: list[str] = []

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._running.append(name)
        start = time.perf_counter()
        yield
        took = time.perf_counter() - start
        self.seconds[self._running.pop()] += took
        if self._running:
            self.seconds[self._running[-1]] -= took


@dataclass
class _TimedPipeline:
    """Times the product's own code, by standing in for its reader and its layout analyser."""

    reader: Reader
    analyser: LayoutAnalyser
    sample_size: int
    clock: _Clock = field(default_factory=_Clock)
    lines: int = 0
    written: int = 0  # lines that the paper would read: its cell types spare it blanks and dittos
    sample: list[np.ndarray] = field(default_factory=list)  # of those, evenly at random
    _rng: Random = field(default_factory=lambda: Random(0))
    _last: tuple[Sequence[np.ndarray], list[Line]] = field(init=False)  # the reads before it are trials

    @property
    def name(self) -> str:
        return self.reader.name

    @property
    def version(self) -> str:
        return self.reader.version

    def run(self, book: BookFiles) -> Iterator[None]:
        cells = []
        for opening in book.openings:
            with self.clock.stage("decoding"):
                scan = opening.decode()
            with self.clock.stage("cutting lines"):
                cells.append(read_opening(scan, opening.image, self, self._layout))
            self._count(*self._last)
            yield
        with self.clock.stage("interpreting"):
            interpret(cells, book.facts)

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        with self.clock.stage("reading"):
            lines = self.reader.read(crops)
        self._last = crops, lines
        return lines

    def _count(self, crops: Sequence[np.ndarray], lines: list[Line]) -> None:
        self.lines += len(lines)
        for crop, line in zip(crops, lines, strict=True):
            if line.text.strip(f"{DITTO} "):
                self.written += 1
                if len(self.sample) < self.sample_size:
                    self.sample.append(crop)
                elif (slot := self._rng.randrange(self.written)) < self.sample_size:
                    self.sample[slot] = crop

    def _layout(self, grey: np.ndarray) -> Layout:
        with self.clock.stage("layout"):
            return self.analyser(grey)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="muutto benchmark", description="Time each stage of reading scans.")
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scans; without any, four synthetic openings")
    add("--reader", metavar="NAME", help="builtin, a model hub name or a folder (MUUTTO_READER)")
    add("--geometry", metavar="NAME", help="how tables are found (MUUTTO_GEOMETRY)")
    add("--device", default="cpu", help="for both readers: cpu, cuda or cuda:N")
    add("--repeat", type=int, default=3, metavar="N", help="times to read them all (default: 3)")
    add("--paper", action="store_true", help="also time the paper's method: TrOCR, one crop a call")
    add("--paper-reader", default=PAPER_READER, metavar="NAME", help="default: %(default)s")
    add(
        "--paper-crops", type=int, default=40, metavar="N", help="how many crops it is timed on (default: 40)"
    )
    add("--json", type=Path, metavar="FILE", help="write the figures")
    return run(parser, arguments, _benchmark, ReaderError, LayoutError)


def _benchmark(options: argparse.Namespace) -> int:
    if min(options.repeat, options.paper_crops) < 1:
        raise InputError("--repeat and --paper-crops must be at least 1")
    with TemporaryDirectory(prefix="muutto-") as samples:
        if not options.paths:
            write_sample_books(Path(samples))
        with discover(options.paths or [Path(samples)]) as found:
            for refusal in found.refused:
                say(f"Refused {refusal}")
            books = [book for book in found.books if all(opening.scan for opening in book.openings)]
            if not books:
                raise InputError("there is no book of scans to time")
            figures = _measure(books, options)
    print(*_report(figures), sep="\n")
    if options.json:
        options.json.write_text(json.dumps(figures, indent=1))
    return 1 if found.refused else 0


def _measure(books: list[BookFiles], options: argparse.Namespace) -> dict:
    start = time.perf_counter()
    reader, analyser = chosen_reader(options.reader, options.device), load_analyser(options.geometry)
    loading = time.perf_counter() - start
    first = books[0]
    list(
        _TimedPipeline(reader, analyser, 0).run(BookFiles("", "", first.facts, first.openings[:1]))
    )  # warms up
    pipeline = _TimedPipeline(reader, analyser, options.paper_crops * options.paper)
    openings = sum(len(book.openings) for book in books)
    passes = openings * options.repeat
    others_before, start = _others_seconds(), time.perf_counter()
    with progress(passes, " openings") as bar:
        for book in books * options.repeat:
            for _ in pipeline.run(book):
                bar.update()
    seconds = {stage: pipeline.clock.seconds[stage] / passes for stage in STAGES}
    figures = {
        "data": listing.count(openings, "opening" if options.paths else "synthetic opening"),
        "reader": reader.name,
        "geometry": layout_method(options.geometry),
        "machine": f"{usable_cores()} {platform.machine()} cores, reader on {options.device}",
        "others_share": (_others_seconds() - others_before)
        / (time.perf_counter() - start)
        / psutil.cpu_count(),
        "loading_seconds": loading,
        "seconds": seconds,
        "total_seconds": sum(seconds.values()),
        "lines": pipeline.lines / passes,
        "peak_megabytes": _peak_bytes() / 1e6,  # before TrOCR is loaded
    }
    if pipeline.sample:
        each = _paper_seconds(load_reader(options.paper_reader, options.device), pipeline.sample)
        lines = pipeline.written / passes
        paper = {"reader": options.paper_reader, "crops_timed": len(each), "lines": lines}
        paper |= {"seconds_a_crop": float(np.mean(each)), "total_seconds": float(np.mean(each)) * lines}
        figures["paper"] = paper
    return figures


def _paper_seconds(reader: Reader, crops: list[np.ndarray]) -> list[float]:
    seconds = []
    with progress(len(crops), " crops by TrOCR") as bar:
        for crop in crops:
            start = time.perf_counter()
            reader.read([crop])
            seconds.append(time.perf_counter() - start)
            bar.update()
    return seconds


def _others_seconds() -> float:
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - time.process_time()


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _report(figures: dict) -> Iterator[str]:
    total = figures["total_seconds"]
    yield "{data}; reader {reader}; geometry {geometry}; {machine}.\n\nSeconds an opening".format(**figures)
    for stage, seconds in figures["seconds"].items():
        yield f"  {stage:<14}{seconds:7.3f}{seconds / total:6.0%}"
    yield f"  {'in all':<14}{total:7.3f}\n"
    yield f"{1 / total:.2f} openings a second, with {figures['lines']:.0f} lines each."
    yield "Peak memory {peak_megabytes:.0f} MB. Loading took {loading_seconds:.1f} s, once.".format(**figures)
    if paper := figures.get("paper"):
        yield PAPER_REPORT.format(**paper, times=paper["total_seconds"] / total)
    if (others := figures["others_share"]) > BUSY:
        yield f"\nOther programs used {others:.0%} of the machine, so these times are too long."
