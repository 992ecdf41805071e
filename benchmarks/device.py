"""How many openings a second one device reads with all the cores, and how many the cores alone would allow.

python -m benchmarks.device --device cuda --openings 400

With `--device cpu` the nets run in one process of their own, as they would on a GPU.
"""

import argparse
import time

import psutil

from benchmarks.working import add_scan_arguments, machine, made_up_scans
from extraction.commands.scan_reader import ScanReader
from extraction.pipeline.book import interpret_book
from extraction.pipeline.inputs.discovery import discover
from extraction.pipeline.processes import allowing, collect_seldom, usable_processes
from extraction.pipeline.shared_device import SharedDevice
from records.domain import gazetteer

CORES = 16
INTERPRETED = 48  # openings


def seconds_used(device: SharedDevice) -> tuple[float, float]:
    """Processor time of the device's process, and of all the others."""
    family = [me := psutil.Process(), *me.children(recursive=True)]
    used = {member.pid: sum(member.cpu_times()[:2]) for member in family}
    return used.pop(device.process.pid), sum(used.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--processes", type=int, default=usable_processes())
    add_scan_arguments(parser, openings=40)
    options = parser.parse_args()
    collect_seldom()
    with (
        made_up_scans(options.openings, options.scans) as paths,
        discover(paths) as found,
        SharedDevice(options.device) as device,
        allowing(options.processes),
    ):
        (book,), scans = found.books, ScanReader(options.reader, None, options.device, None)

        def read(openings: tuple) -> list:
            return [result() for result in [scans.start(opening) for opening in openings]]

        read(book.openings[: 2 * options.processes])  # every process loads its models
        began, before = time.monotonic(), seconds_used(device)
        cells = read(book.openings)
        seconds, between = time.monotonic() - began, seconds_used(device)
        some = cells[:INTERPRETED]
        interpret_book(some, [()] * len(some), book.facts, gazetteer.load(), embargo=True)
        nets, reading = ((after - start) / len(cells) for start, after in zip(before, between, strict=True))
        interpreting = (seconds_used(device)[1] - between[1]) / len(some)
    print(
        f"{machine()}; {len(cells)} synthetic openings, {options.processes} processes, on {options.device}."
    )
    print(f"Read {len(cells) / seconds:.1f} openings a second.")
    print(
        f"Core-seconds an opening: {nets:.2f} for the nets, {reading:.2f} for the rest of reading, "
        f"and {interpreting:.2f} for interpreting."
    )
    print(f"If the device took no time, {CORES} cores would read {CORES / reading:.0f} openings a second.")


if __name__ == "__main__":
    main()
