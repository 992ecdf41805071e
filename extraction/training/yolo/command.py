"""`muutto train layout`: builds the data for the paper's YOLO stages, and trains them."""

import argparse
import importlib.util
import shutil
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2

from extraction.commands.console import progress, run, say
from extraction.evaluation.pages import find_pages, is_held_out, synthetic_page
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.files import FileError
from extraction.pipeline.layout.yolo.networks import STAGES
from extraction.pipeline.processes import usable_cores
from extraction.training.handwriting import Penmanship
from extraction.training.openings.forms import Ruling
from extraction.training.openings.rulings import rulings_in
from extraction.training.yolo import dataset
from extraction.training.yolo.training import train_stage

SYNTHETIC_SIZE = 1600, 1216
REAL_SHARE = 0.25  # a few real pages are repeated until they are this much of the data
MOST_COPIES = 8
PAGES_A_TASK = 10
MARK = "made-by-muutto"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="muutto train layout",
        description="Train the paper's YOLO stages: key points, tables, cells, years and cell types.",
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scans with PAGE XML and Label Studio files")
    add("--out", type=Path, required=True, metavar="DIR", help="for the data and the four ONNX files")
    add("--part", choices=("training", "all"), default="training", help="all: also the held-out parishes")
    add("--synthetic", type=int, default=500, metavar="N", help="synthetic openings to add (default: 500)")
    add("--fonts", type=Path, metavar="DIR", help="script/ and print/ fonts for them")
    add("--rulings", type=Path, metavar="DIR", help="PAGE XML whose table geometry they are drawn over")
    add("--stage", action="append", choices=[stage.name for stage in STAGES], help="train only this one")
    add("--minutes", type=float, default=30, help="for each stage (default: 30)")
    add("--size", choices=list("nsmlx"), default="n", help="of the YOLO11 networks (default: n)")
    add("--device", default="cpu", help="cpu, cuda or cuda:N")
    add("--data-only", action="store_true", help="only build the data, which needs no ultralytics")
    return run(parser, arguments, _train)


def _train(options: argparse.Namespace) -> int:
    if options.minutes <= 0:
        raise InputError("--minutes must be more than 0")
    if not options.data_only and not importlib.util.find_spec("ultralytics"):
        raise ModuleNotFoundError(name="ultralytics")
    data = options.out / "data"
    if data.exists() and not (data / MARK).exists():
        raise InputError(f"{data} was not made by this command, and would be replaced: choose another --out")
    shutil.rmtree(data, ignore_errors=True)
    data.mkdir(parents=True)
    (data / MARK).touch()
    written, failures = write_real(data, options.paths, options.part == "all", options.synthetic)
    written += write_synthetic(
        data, options.synthetic, options.fonts, rulings_in(options.rulings), usable_cores()
    )
    say("Examples: " + ", ".join(f"{stage.name} {written[stage.name]:,}" for stage in STAGES))
    if options.data_only:
        return int(failures > 0)
    stages = [stage for stage in STAGES if stage.name in (options.stage or [stage.name])]
    for stage, lack in dataset.missing(data).items():
        if stage in stages:
            raise InputError(f"the stage {stage.name} needs {lack}: add such pages, or more --synthetic ones")
    for stage in stages:
        train_stage(stage, options.out, options.minutes, options.device, usable_cores(), options.size)
    print(f"To read with them, set MUUTTO_GEOMETRY={options.out}")
    return int(failures > 0)


def write_real(
    data: Path, paths: Sequence[Path], everything: bool, synthetic: int
) -> tuple[Counter[str], int]:
    """Write the real pages' examples, and count those of each stage and the files refused."""
    written = Counter[str]()
    with find_pages(paths, lambda name: everything or not is_held_out(name)) as corpus:
        problems: list[object] = list(corpus.refused)
        if paths and not corpus.pages:
            raise InputError(
                "no scan to train on has PAGE XML or key points of the same name; see also --part"
            )
        copies = round(REAL_SHARE / (1 - REAL_SHARE) * synthetic / max(len(corpus.pages), 1))
        with progress(len(corpus.pages), " real pages") as bar:
            for number, files in enumerate(corpus.pages, 1):
                try:
                    validation = number % dataset.VALIDATION_PARTS == 0
                    written += dataset.write_page(
                        data, files.load(), min(max(copies, 1), MOST_COPIES), validation
                    )
                except FileError as error:
                    problems.append(error)
                bar.update()
    for problem in problems:
        say(f"Refused {problem}")
    return written, len(problems)


def write_synthetic(
    data: Path, count: int, fonts: Path | None, rulings: Sequence[Ruling], workers: int
) -> Counter[str]:
    written = Counter[str]()
    batches = [range(start, min(start + PAGES_A_TASK, count)) for start in range(0, count, PAGES_A_TASK)]
    with ProcessPoolExecutor(workers) as pool, progress(count, " synthetic pages") as bar:
        tasks = [pool.submit(write_numbered, data, numbers, fonts, rulings) for numbers in batches]
        try:
            for numbers, task in zip(batches, tasks, strict=True):
                written += task.result()
                bar.update(len(numbers))
        finally:
            pool.shutdown(cancel_futures=True)
    return written


def write_numbered(data: Path, numbers: range, fonts: Path | None, rulings: Sequence[Ruling]) -> Counter[str]:
    cv2.setNumThreads(0)
    penmanship, written = Penmanship(fonts), Counter[str]()
    for number in numbers:
        page = synthetic_page(f"training-{number}", penmanship, rulings, SYNTHETIC_SIZE)
        written += dataset.write_page(data, page, validation=number % dataset.VALIDATION_PARTS == 1)
    return written
