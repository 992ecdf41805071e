"""Synthetic titles and headings: printed or written, worn, and read by the built-in reader."""

import tomllib
from collections import defaultdict
from pathlib import Path
from random import Random

import cv2
import numpy as np

from extraction.pipeline.recognition.readers.loading import load_reader
from extraction.training.handwriting import Penmanship
from extraction.training.interpreter.examples import PAPERS_ERROR_RATE, corrupt, misread
from records.domain.cells import Line

PHRASES = tomllib.loads((Path(__file__).parents[1] / "data" / "titles.toml").read_text(encoding="utf-8"))
EITHER = "either"
SCANNED, RELEASED, TRANSCRIBED = SOURCES = "scanned", "released", "transcribed"

Key = tuple[str, str, str, str]  # source, language, direction, and `titles` or `places`


def read_titles(count: int, fonts: Path | None, rng: Random) -> dict[Key, list[Line]]:
    """About `count` lines, each as scanned, as the paper's release has such text, and as transcribed."""
    penmanship, keys, texts, crops = Penmanship(fonts), [], [], []
    for language, ways in PHRASES.items():
        for way, kinds in ways.items():
            for kind, share in (("titles", 0.8), ("places", 0.2)):
                for _ in range(1 + int(count * share / len(PHRASES) / len(ways))):
                    text = rng.choice(kinds[kind].replace("\n", "").split("|"))
                    text += f" {rng.randint(1800, 1920)}" * (kind == "titles" and rng.random() < 0.3)
                    keys.append((language, way, kind))
                    texts.append(text)
                    crops.append(_worn(text, penmanship, rng))
    lines: dict[Key, list[Line]] = defaultdict(list)
    for key, text, read in zip(keys, texts, load_reader("builtin").read(crops), strict=True):
        spoiled = rng.choice((corrupt, misread))(text, rng.uniform(0, PAPERS_ERROR_RATE), rng)
        lines[SCANNED, *key].append(read)
        lines[RELEASED, *key].append(Line(rng.choice((read.text, spoiled))))
        lines[TRANSCRIBED, *key].append(Line(misread(text, 0.02, rng)))
    return lines


def _worn(text: str, penmanship: Penmanship, rng: Random) -> np.ndarray:
    """As a crop of a small, blurred, speckled or bilevel scan, which may have cut off its start."""
    hand = penmanship.print(rng) if rng.random() < 0.6 else penmanship.hand(rng)
    writing = hand.write(text, rng)
    above, below = (int(writing.x_height * rng.uniform(*span)) for span in ((2, 3), (1, 1.7)))
    ink = np.pad(writing.ink, ((above, below), (8, 8)))
    ink = ink[int(writing.baseline) : int(writing.baseline) + above + below]
    ink = ink[:, min(int(writing.x_height * rng.uniform(0, 3)), writing.width // 2) * (rng.random() < 0.15) :]
    scale = rng.uniform(3.5, 8) / writing.x_height
    small: np.ndarray = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(
        np.float32
    )
    small = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.3, 0.8))
    small = small * 255 / max(small.max(), 1)
    small = small + np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(0, 22), small.shape)
    if rng.random() < 0.25:
        small = 255 * (small > rng.uniform(70, 150))
    return (255 - np.clip(small, 0, 255)).astype(np.uint8)
