"""Measure the records that `muutto extract` gives for real scans, against their labels.

python -m benchmarks.real_scans FOLDER [--scale 0.9] [--binarise] [options of extract, such as --reader NAME]

FOLDER holds each scan with a CSV file of the same name. See docs/evaluation.md.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from extraction.commands import extract
from records.domain import scans

Row = dict[str, str]
Observation = tuple[str, int, int]  # a measure, and what is added above and below its fraction's line

UNSCORED = "?"
USABLE = ("year", "direction", "place_id")
COUNTS = ("males", "females")
FIELDS = (*USABLE, "number", "month", "day", *COUNTS)
SAME_NUMBER = 0.15  # added to the similarity of two names, which is from 0 to 1
FAULTS = {
    "left": np.rot90,
    "right": lambda image: np.rot90(image, -1),
    "upside-down": lambda image: np.rot90(image, 2),
    "mirrored": np.fliplr,
    "negative": np.invert,
}
LEAST_SIMILARITY = 0.35  # of a label and a record that are paired


def letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def similarity(label: Row, record: Row) -> float:
    names = Levenshtein.normalized_similarity(label["name_text"], record["name_text"], processor=letters)
    return names + SAME_NUMBER * (label["number"] == record["number"])


def pair(labels: Sequence[Row], records: Sequence[Row]) -> list[Row | None]:
    """Each label's record, in the alignment that keeps both in order and is the most similar in all."""
    best = np.zeros((len(labels) + 1, len(records) + 1))
    for i, j in np.ndindex(len(labels), len(records)):
        gain = similarity(labels[i], records[j])
        best[i + 1, j + 1] = max(
            best[i, j + 1], best[i + 1, j], best[i, j] + gain * (gain >= LEAST_SIMILARITY)
        )
    partners: list[Row | None] = [None] * len(labels)
    i, j = len(labels), len(records)
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            partners[i] = records[j]
    return partners


def observe(labels: Sequence[Row], records: Sequence[Row]) -> Iterator[Observation]:
    """Everything that one opening adds to the measures. Entries are paired within their page."""
    yield "record_precision", 0, len(records)
    for side in dict.fromkeys(label["side"] for label in labels):
        own, found = ([row for row in rows if row["side"] == side] for rows in (labels, records))
        for label, record in zip(own, pair(own, found), strict=True):
            yield "record_precision", bool(record), 0
            yield "record_recall", bool(record), 1
            yield from _names(label, record)
            yield from _fields(label, record)


def _names(label: Row, record: Row | None) -> Iterator[Observation]:
    name = letters(label["name_text"])
    yield "name_cer", Levenshtein.distance(name, letters(record["name_text"]) if record else ""), len(name)
    if label["surname"] != UNSCORED:
        right = record is not None and letters(record["surname"]) == letters(label["surname"])
        sure = record is not None and not {"surname", "name_text"} & _doubted(record)
        yield "surname", right, 1
        yield "surname_sure", sure, 1
        yield "surname_sure_right", sure and right, sure


def _doubted(record: Row) -> set[str]:
    return {doubt.partition(":")[0] for doubt in record["doubtful"].split()}


def _fields(label: Row, record: Row | None) -> Iterator[Observation]:
    right = {}
    for field in FIELDS:
        if label[field] not in ("", UNSCORED):
            value = (record[field] or ("0" if field in COUNTS else "")) if record else None
            right[field] = value in label[field].split("|")
            yield field, right[field], 1
    if record and record["place_id"] and label["place_id"] != UNSCORED:
        yield "place_precision", right.get("place_id", False), 1
    if "place_id" in right:
        yield "usable", all(right[field] for field in USABLE if field in right), 1


def shares(observations: Iterable[Observation]) -> dict[str, float]:
    sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2, int))
    for measure, *fraction in observations:
        sums[measure] += fraction
    return {measure: round(int(part) / int(whole), 3) for measure, (part, whole) in sums.items() if whole}


def altered(scan: Path, folder: Path, scale: float, binarise: bool, faults: Sequence[str] = ()) -> Path:
    """The scan, or a lossless copy in `folder` that is resized, made black and white, or given faults."""
    if scale == 1 and not binarise and not faults:
        return scan
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    image = cv2.resize(scans.decode(scan, grey=True), None, fx=scale, fy=scale, interpolation=method)
    if binarise:
        _, image = cv2.threshold(image, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    for fault in faults:
        image = np.ascontiguousarray(FAULTS[fault](image))
    cv2.imwrite(str(copy := folder / f"{scan.stem}.png"), image)
    return copy


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="resize the scans first")
    parser.add_argument("--binarise", action="store_true", help="make them black and white first")
    parser.add_argument("--fault", action="append", default=[], choices=FAULTS, help="spoil them first")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the records and the PAGE XML there")
    parser.add_argument("--reuse", action="store_true", help="only interpret the PAGE XML that --keep left")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    options, for_extract = parser.parse_known_args(arguments)
    found = sorted(path for path in options.folder.glob("*") if path.suffix.lower() in scans.SUFFIXES)
    if not (labelled := [scan for scan in found if scan.with_suffix(".csv").is_file()]):
        parser.error(f"{options.folder} holds no scan with a CSV file of the same name")
    if options.keep and options.keep.resolve() == options.folder.resolve():
        parser.error("--keep would overwrite the labels")
    if options.reuse and not options.keep:
        parser.error("--reuse needs --keep")
    observed = {}
    with TemporaryDirectory() as scratch:
        kept = options.keep or Path(scratch)
        for scan in labelled:
            if options.reuse:
                source = [kept / f"{scan.stem}.xml"]
            else:
                copy = altered(scan, Path(scratch), options.scale, options.binarise, options.fault)
                source = [copy, "--page-xml", kept]
            out = kept / f"{scan.stem}.csv"
            if status := extract.main([*map(str, source), "--out", str(out), *for_extract]):
                raise SystemExit(status)
            observed[scan.stem] = list(observe(read_rows(scan.with_suffix(".csv")), read_rows(out)))
    figures = {"all": shares(one for own in observed.values() for one in own)}
    figures |= {name: shares(own) for name, own in observed.items()}
    if options.json:
        print(json.dumps(figures))
        return
    print(" " * 18, *(f"{name:>10}" for name in figures))
    for measure in figures["all"]:
        print(f"{measure:<18}", *(f"{own.get(measure, '-'):>10}" for own in figures.values()))


if __name__ == "__main__":
    main()
