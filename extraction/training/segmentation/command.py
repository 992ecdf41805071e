"""`muutto train marks`: trains the segmentation net, and exports it."""

import argparse
from pathlib import Path

from extraction.commands.console import run
from extraction.pipeline.layout.net.segmenter import SHIPPED
from extraction.pipeline.processes import usable_cores
from extraction.training.handwriting import Penmanship
from extraction.training.openings.rulings import rulings_in
from extraction.training.segmentation.annotated import annotated_example
from extraction.training.segmentation.borrowed_hand import pages_of_lines
from extraction.training.segmentation.export import export
from extraction.training.segmentation.synthetic import SyntheticPages
from extraction.training.segmentation.training import Schedule, train

SCRATCH = "scratch"
SIZE = 1600, 1216
GPU_POOL = 3000  # pages: 19 GB


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "muutto train marks",
        description="Train the net that finds pages, rules and lines. Run it again to go on after a stop.",
    )
    parser.add_argument("--out", type=Path, required=True, help="folder for marks.onnx and the checkpoint")
    parser.add_argument("--from", dest="start", default="net", help=f"net, a marks.onnx, or {SCRATCH}")
    parser.add_argument("--minutes", type=float, default=600, help="training time in all")
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    parser.add_argument("--pages", type=Path, nargs="+", default=[], help="PAGE XML files, scans beside them")
    parser.add_argument("--rulings", type=Path, help="folder of PAGE XML whose table geometry to draw over")
    parser.add_argument("--lines", type=Path, help="folder of Parquet files with real handwritten lines")
    parser.add_argument("--fonts", type=Path, help="folder with script/ and print/ fonts")
    return run(parser, arguments, _train, ValueError, SyntaxError)


def _train(options: argparse.Namespace) -> int:
    real = [annotated_example(path, SIZE) for path in options.pages]
    start = {"net": SHIPPED, SCRATCH: None}.get(options.start, Path(options.start))
    lines = pages_of_lines(options.lines) if options.lines else []
    pages = SyntheticPages(SIZE, Penmanship(options.fonts), rulings_in(options.rulings), lines)
    seconds, workers = 60 * options.minutes, max(usable_cores() - 2, 1)
    if options.device == "cpu":
        schedule = Schedule(seconds, start=start)
    else:
        schedule = Schedule(
            seconds, options.device, 8, workers, GPU_POOL, windows=False, compile=True, start=start
        )
    options.out.mkdir(parents=True, exist_ok=True)
    export(train(pages, real, schedule, options.out / "checkpoint.pt"), options.out / "marks.onnx")
    print(f"To read with it, set MUUTTO_GEOMETRY={options.out / 'marks.onnx'}")
    return 0
