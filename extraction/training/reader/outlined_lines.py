"""Lines cut from scans by a table of outlines and texts, so that labels can be kept apart from the scans."""

import csv
from collections.abc import Iterator, Mapping
from io import StringIO
from itertools import groupby
from pathlib import Path

import numpy as np

from extraction.pipeline.inputs.errors import InputError
from extraction.training.reader.page_lines import cut_level
from records.domain import scans

COLUMNS = ("scan", "group", "outline", "text")


def outlined_lines(table: str, images: Mapping[str, Path]) -> Iterator[tuple[np.ndarray, str, str, Path]]:
    """Each line's image, text, group and scan. `table` is tab-separated; `images` are by file name."""
    rows = csv.DictReader(StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := set(COLUMNS) - set(rows.fieldnames or ()):
        raise InputError(f"it has no column {' or '.join(sorted(missing))}")
    for name, of_scan in groupby(rows, lambda row: row["scan"]):
        if name not in images:
            raise InputError(f"its scan {name} is not among the files")
        with images[name].open("rb") as file:
            scan = scans.decode(file, grey=True)
        for row in of_scan:
            try:
                points = (point.split(",") for point in row["outline"].split())
                crop = cut_level(scan, tuple((int(x), int(y)) for x, y in points))
            except ValueError:
                crop = None
            if crop is None:
                raise InputError(f"{row['outline']!r} is not an outline on {name}")
            yield crop, row["text"], row["group"], images[name]
