"""Makes a scan of a flat sheet: paper, the book round it, curl, light, and film."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from extraction.training.openings.sheet import Shapes, Sheet

LIGHT_GROUND = 0.5  # the wear from which a book may lie on something as light as its paper
COARSE = 8  # pixels between the points at which the warp is computed


@dataclass(frozen=True, slots=True)
class Warp:
    """Maps a sheet to its scan: each page curls, and the camera looks from a little aside."""

    projection: np.ndarray
    size: tuple[int, int]  # of the sheet
    gutter: float | None
    curl: np.ndarray  # for each page: its sag at the top and at the bottom, and its squeeze at the gutter

    def _bend(self, points: np.ndarray) -> np.ndarray:
        width, height = self.size
        gutter = self.gutter or 0
        x, down = points[..., 0] - gutter, points[..., 1] / height
        out = np.abs(x) / (width - gutter)
        top, bottom, squeeze, bow = np.moveaxis(self.curl[(x > 0).astype(int)], -1, 0)
        sag = (top * (1 - down) + bottom * down) * (np.exp(-7 * out) + 0.8 * out**2) * height
        sag += bow * np.sin(np.pi * out) * height
        return np.stack([np.sign(x) * squeeze * width * (1 - np.exp(-12 * out)) * (1 - out), sag], axis=-1)

    def to_sheet(self, points: np.ndarray) -> np.ndarray:
        flat = cv2.perspectiveTransform(points, np.linalg.inv(self.projection))
        return np.asarray(flat + self._bend(flat), np.float32)

    def to_scan(self, points: np.ndarray) -> np.ndarray:
        flat = points = np.asarray(points, np.float32).reshape(1, -1, 2)
        for _ in range(6):
            flat = points - self._bend(flat)
        return cv2.perspectiveTransform(flat, self.projection)[0]


@dataclass(frozen=True, slots=True)
class Scan:
    image: np.ndarray  # grey
    warp: Warp
    shapes: Shapes  # on the scan


def photograph(sheet: Sheet, size: tuple[int, int], rng: Random, wear: float = 1.0) -> Scan:
    """Make a scan of a sheet. `wear` runs from 0, clean and square, to 1, all that real ones suffer."""
    noise = np.random.default_rng(rng.getrandbits(32))
    film = rng.random() < 0.5
    rim = round(0.07 * sheet.width)
    book, cover = _book(_paper(sheet, rng, noise, wear, film), rim, rng, noise, wear)
    warp = _warp(sheet, size, rng, noise, wear)
    width, height = size
    steps = [(np.arange(-(-side // COARSE), dtype=np.float32) + 0.5) * COARSE - 0.5 for side in size]
    grid = warp.to_sheet(np.stack(np.meshgrid(*steps), axis=-1)) + rim
    grid = cv2.resize(grid, None, fx=COARSE, fy=COARSE)[:height, :width]
    image, there = (cv2.remap(layer, grid, None, cv2.INTER_LINEAR) for layer in (book, cover))  # type: ignore[call-overload]
    ground = (
        rng.uniform(0, 0.08) if film or rng.random() < 0.4 or wear < LIGHT_GROUND else rng.uniform(0.1, 1)
    )
    behind = ground * (1 + 0.15 * _clouds(noise, size, rng.choice((6, 60, 300))))
    if rng.random() < 0.3 * wear:
        _label(behind, rng)
    image = image * there + (1 - there) * behind
    if rng.random() < 0.3 * wear:
        _hold(image, warp, sheet, rng)
    image *= 1 + rng.uniform(0, 0.14) * wear * _clouds(noise, size, 3)
    if film and rng.random() < 0.6 * wear:
        ink, paper = np.percentile(image[::5, ::5][there[::5, ::5] > 0], (4, 65))
        black = rng.uniform(0.3, 0.7) * min(max(ink, paper / 2), 0.9 * paper)
        image = (image - black) / max(paper * rng.uniform(0.88, 1.1) - black, 0.05)
    image = cv2.GaussianBlur(np.clip(image, 0, 1), (0, 0), rng.uniform(0.3, 0.4 + 0.5 * wear))
    image += rng.uniform(0.003, 0.005 + 0.03 * wear) * noise.standard_normal(image.shape, np.float32)
    edge = [(0, 0), (sheet.width, 0), (sheet.width, sheet.height), (0, sheet.height), (0, 0)]
    shapes = {**sheet.shapes, "paper": [np.array(edge, np.float32)]}
    if sheet.gutter:
        shapes["gutter"] = [np.array([(sheet.gutter, 0), (sheet.gutter, sheet.height)], np.float32)]
    return Scan(cv2.convertScaleAbs(np.clip(image, 0, 1), alpha=255), warp, _follow(shapes, warp))


def _follow(shapes: Shapes, warp: Warp) -> Shapes:
    moved: Shapes = {}
    for name, lines in shapes.items():
        closed = [np.vstack([line, line[:1]]) if name in ("header", "body") else line for line in lines]
        steps = 4 if name in ("writing", "title", "turned", "column_edge") else 32
        dense = [np.linspace(line[:-1], line[1:], steps, axis=1).reshape(-1, 2) for line in closed]
        if dense:
            moved[name] = np.split(warp.to_scan(np.vstack(dense)), np.cumsum([len(d) for d in dense[:-1]]))
    return moved


def _clouds(noise: np.random.Generator, size: tuple[int, int], across: int) -> np.ndarray:
    cells = noise.standard_normal((max(across * size[1] // size[0], 2), across), np.float32)
    return cv2.resize(cells, size, interpolation=cv2.INTER_CUBIC if across < 20 else cv2.INTER_LINEAR)


def _paper(sheet: Sheet, rng: Random, noise: np.random.Generator, wear: float, film: bool) -> np.ndarray:
    size = sheet.width, sheet.height
    rules = sheet.rules * np.clip(
        1 + rng.uniform(0, 0.6) * wear * _clouds(noise, size, rng.choice((12, 150))), 0, 1
    )
    ink = np.maximum(sheet.ink, rules) * np.float32(1 / 255)
    ink = np.minimum(ink * rng.uniform(1, 1 + 1.2 * wear), 1)
    if rng.random() < 0.5 * wear:
        through = np.roll(
            cv2.GaussianBlur(ink[:, ::-1], (0, 0), rng.uniform(0.7, 2)), rng.randint(-20, 20), (0, 1)
        )
        ink = np.maximum(ink, through * rng.uniform(0.05, 0.3))
    for _ in range(round(wear * rng.choice((0, 5, 30, 200)))):
        centre = rng.randrange(sheet.width), rng.randrange(sheet.height)
        axes = round(rng.expovariate(1.2)), round(rng.expovariate(1.2))
        cv2.ellipse(ink, centre, axes, rng.uniform(0, 180), 0, 360, (rng.uniform(0.3, 1),), -1)
    for _ in range(round(wear * rng.choice((0, 0, 2, 6)))):  # braces, flourishes and scratches
        start = np.array([rng.randrange(sheet.width), rng.randrange(sheet.height)])
        steps = noise.normal(0, rng.choice((4, 15)), 2) + np.cumsum(noise.normal(0, 1.5, (14, 2)), axis=0)
        path = (start + np.cumsum(steps, axis=0)).astype(np.int32)
        cv2.polylines(ink, [path], False, (rng.uniform(0.2, 0.9),), rng.choice((1, 1, 2)))
    stains = np.clip(_clouds(noise, size, rng.choice((6, 15, 40))) - 1.1, 0, 1) * rng.uniform(0, 0.3) * wear
    paper = (
        rng.uniform(0.95 - 0.35 * wear, 0.97)
        * (1 - stains)
        * (1 - rng.uniform(0.95 - 0.5 * wear, 0.97) * ink)
    )
    xs, ys = np.arange(sheet.width, dtype=np.float32), np.arange(sheet.height, dtype=np.float32)
    # Edges are thumbed, and one page lies in the other's shadow.
    thumbed, reach = rng.uniform(0, 0.4) * wear, rng.uniform(0.004, 0.04) * sheet.width
    paper *= np.outer(*(1 - thumbed * np.exp(-np.minimum(along, along[::-1]) / reach) for along in (ys, xs)))
    if sheet.gutter:
        off = (xs - sheet.gutter) / sheet.width
        lift = rng.choice((1, 1, 1, 0.1)) if wear == 1 else 1  # a book pressed flat has hardly a shadow
        depth = lift * np.where(off < 0, *(rng.uniform(0, 0.3 + 0.4 * wear) for _ in "lr"))
        shadow = 1 - depth * np.exp(
            -np.abs(off) / np.where(off < 0, *(rng.uniform(0.003, 0.04) for _ in "lr"))
        )
        fold = rng.uniform(0.0005, 0.002 + 0.006 * wear * film) * (
            1 + 0.3 * _clouds(noise, (2, 40), 2)[:, :1]
        )
        crease = rng.uniform(0.2, 1.3) * np.exp(-((off / cv2.resize(fold, (1, sheet.height))) ** 2) / lift)
        paper *= (shadow * np.clip(1 - crease, 0, 1)).astype(np.float32)
    return np.asarray(paper, np.float32)


def _book(
    paper: np.ndarray, rim: int, rng: Random, noise: np.random.Generator, wear: float
) -> tuple[np.ndarray, np.ndarray]:
    """Lay the pages on the leaves under them and on the cover, and mask where there is any book."""
    height, width = paper.shape
    book = np.full((height + 2 * rim, width + 2 * rim), rng.uniform(0.02, 0.3), np.float32)
    there = np.zeros_like(book)
    reach = [round(rng.choice((0.05, 0.3, 0.6, 0.85)) * rng.uniform(0.4, 1) * rim) for _ in "lr"]
    board = rng.randint(0, rim // 7)
    there[rim - board : rim + height + board, rim - reach[0] - board : rim + width + reach[1] + board] = 1
    for side, sign in enumerate((-1, 1)):
        leaves = sorted(
            (rng.randint(0, reach[side]) for _ in range(rng.choice((2, 4, 12, 30)))), reverse=True
        )
        shows = rng.random() < 0.5 * wear  # the next page's own table
        strip = paper[:, : 3 * rim] if sign < 0 else paper[:, -3 * rim :]
        if shows:
            strip = np.roll(strip, (rng.randint(-15, 15), sign * rng.randint(0, rim // 2)), (0, 1))
        else:
            strip = float(np.median(strip[::9, ::9])) * (1 + 0.1 * _clouds(noise, (3 * rim, height), 3))
        for out in leaves:
            left = rim - out if sign < 0 else rim + width + out - 3 * rim
            top = rim + rng.randint(-rim // 14, rim // 14)
            book[top : top + height, left : left + 3 * rim] = strip * rng.uniform(0.6, 1.05)
            x = left if sign < 0 else left + 3 * rim
            cv2.line(
                book,
                (x, top),
                (x + rng.randint(-3, 3), top + height),
                (rng.uniform(0, 0.5),),
                rng.randint(1, 3),
            )
    book[rim:-rim, rim:-rim] = paper
    cv2.rectangle(
        book, (rim - 1, rim - 1), (rim + width, rim + height), (rng.uniform(0, 0.6),), rng.randint(1, 2)
    )
    return book, there


def _warp(sheet: Sheet, size: tuple[int, int], rng: Random, noise: np.random.Generator, wear: float) -> Warp:
    corners = np.array([(0, 0), (sheet.width, 0), (sheet.width, sheet.height), (0, sheet.height)], np.float32)
    fills = (
        rng.uniform(0.88, 0.94)
        if wear < 1
        else rng.choice((rng.uniform(0.85, 1.03),) * 4 + (rng.uniform(0.55, 0.85),))
    )
    zoom = fills * min(size[0] / sheet.width, size[1] / sheet.height)
    turn = rng.gauss(0, rng.choice((0.006, 0.012, 0.035))) * wear
    placed = (corners - corners.mean(axis=0)) * zoom @ np.array([[1, turn], [-turn, 1]])
    placed += noise.normal(0, rng.choice((0.002, 0.01)) * wear * size[0], (4, 2))
    spare = np.maximum(np.array(size) - zoom * corners[2], 0)
    placed += np.array(size) / 2 + spare * noise.uniform(-0.4, 0.4, 2)
    bends = rng.choice((0.2, 0.5, 1)) * wear
    curl = noise.normal((-0.008, 0.008, 0.004, 0), (0.01, 0.01, 0.003, 0.004)) * bends
    pages = curl + np.outer((-1, 1), (0, 0, 0, rng.gauss(0, 0.004 * bends)))
    projection = cv2.getPerspectiveTransform(corners, placed.astype(np.float32))
    return Warp(projection, (sheet.width, sheet.height), sheet.gutter, pages)


def _hold(image: np.ndarray, warp: Warp, sheet: Sheet, rng: Random) -> None:
    """Draw fingers or sticks on the page's edge."""
    for _ in range(rng.randint(1, 3)):
        x, y = rng.choice((0, sheet.width, rng.uniform(0, sheet.width))), rng.uniform(0, sheet.height)
        y = y if x in (0, sheet.width) else rng.choice((0, sheet.height))
        centre = tuple(round(float(v)) for v in warp.to_scan(np.array([x, y]))[0])
        axes = round(sheet.width * rng.uniform(0.02, 0.05)), round(sheet.width * rng.uniform(0.002, 0.016))
        cv2.ellipse(image, centre, axes, rng.uniform(0, 180), 0, 360, (rng.random(),), -1, cv2.LINE_AA)


def _label(ground: np.ndarray, rng: Random) -> None:
    """Draw a slip with a number, or the next frame of the film."""
    height, width = ground.shape
    x, y = rng.randrange(width), rng.choice((0, rng.randrange(height), height - height // 20))
    cv2.rectangle(
        ground, (x, y), (x + rng.randint(30, width // 4), y + rng.randint(20, height // 8)), (0.85,), -1
    )
    for left in range(x + 8, x + 8 + 16 * rng.randint(0, 8), 16):
        cv2.ellipse(ground, (left, y + 15), (4, 8), 10, rng.randint(0, 90), rng.randint(200, 360), (0.1,), 2)
