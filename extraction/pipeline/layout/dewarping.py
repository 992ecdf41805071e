"""Straightens the pages of an opening: de-skews each from its corners, then removes its curl."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.polynomial import legendre

from records.domain.cells import Outline, Side

MARGIN = 0.025  # of the page, kept beyond its edges, which bow outwards in a thick book
STIFFNESS = 2e-3  # holds the page flat where nothing on it shows a bend
SAMPLING = 2
BEYOND = 24  # pixels


@dataclass(frozen=True, slots=True)
class Page:
    side: Side | None  # None for a page that was photographed alone
    grid: np.ndarray  # for each pixel of the straightened page, its x and y on the scan
    _grid_by_scale: dict[float, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.shape[1], self.grid.shape[0]

    @property
    def step(self) -> float:
        """The scan's pixels to one of the straightened page's."""
        return float(np.linalg.norm(self.grid[-1] - self.grid[0], axis=1).mean()) / len(self.grid)

    def to_scan(self, points: np.ndarray) -> Outline:
        where = np.asarray(points, np.float32).reshape(1, -1, 2)
        return tuple((round(x), round(y)) for x, y in _sample(self.grid, where)[0].tolist())

    def straighten(
        self,
        image: np.ndarray,
        scale: float = 1.0,
        zoom: float = 1.0,
        fill: int = 0,
        method: int = cv2.INTER_LINEAR,
    ) -> np.ndarray:
        """Cut this page out of `image`, which is the scan at `scale`, and enlarge it by `zoom`."""
        if (grid := self._grid_by_scale.get(scale)) is None:
            grid = self._grid_by_scale[scale] = (self.grid + 0.5) * scale - 0.5
        if zoom != 1:
            grid = cv2.resize(grid, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
        return cv2.remap(image, grid, None, method, borderValue=fill)  # type: ignore[call-overload]


def deskew(key_points: np.ndarray, scale: float) -> list[Page]:
    """Project each page's four key points to a rectangle, with `scale` pixels to one of the scan's."""
    sides = (Side.LEFT, Side.RIGHT) if key_points.shape[1] == 3 else (None,)
    pages = []
    for index, side in enumerate(sides):
        corners = key_points[:, index : index + 2].astype(np.float32)
        width, height, projection = projection_to(corners, scale)
        xs, ys = (np.arange(-MARGIN * length, (1 + MARGIN) * length) for length in (width, height))
        flat = np.stack(np.meshgrid(xs, ys), axis=-1).astype(np.float32)
        pages.append(Page(side, cv2.perspectiveTransform(flat, projection)))
    return pages


def projection_to(corners: np.ndarray, scale: float = 1.0) -> tuple[float, float, np.ndarray]:
    """Measure a page's width and height, and find the projection from that rectangle to its corners."""
    width = float(np.linalg.norm(corners[:, 1] - corners[:, 0], axis=1).mean()) * scale
    height = float(np.linalg.norm(corners[1] - corners[0], axis=1).mean()) * scale
    square = np.array([[0, 0], [width, 0], [0, height], [width, height]], np.float32)
    return width, height, cv2.getPerspectiveTransform(square, corners.reshape(4, 2))


def uncurl(page: Page, level: np.ndarray, upright: np.ndarray) -> Page:
    """Bend the page until the ridges of one map of it lie level and those of the other stand upright."""
    where = np.stack(np.meshgrid(*(np.arange(n, dtype=np.float32) for n in page.size)), axis=-1)
    where[..., 1] += _sag(level, along=4, across=2)
    where[..., 0] += _sag(np.ascontiguousarray(upright.T), along=2, across=2).T
    # Continued beyond its edges, or the outermost pixels would be smeared over what the bend brings in.
    wider = np.pad(page.grid, ((BEYOND, BEYOND), (BEYOND, BEYOND), (0, 0)), "reflect", reflect_type="odd")
    return replace(page, grid=_sample(wider, where + BEYOND))


def _sample(grid: np.ndarray, where: np.ndarray) -> np.ndarray:
    return cv2.remap(grid, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]


def _sag(ridges: np.ndarray, along: int, across: int) -> np.ndarray:
    """Estimate how far the ridges lie below the level, by fitting a polynomial to their slopes."""
    height, width = ridges.shape
    smooth = cv2.GaussianBlur(ridges, (0, 0), sigmaX=3, sigmaY=1.2)
    dx, dy = (cv2.Scharr(smooth, cv2.CV_32F, *order)[::SAMPLING, ::SAMPLING] for order in ((1, 0), (0, 1)))
    # Along a ridge of slope s the map does not change: dx + s * dy = 0, which is linear in the terms of s.
    in_x = legendre.legvander(np.linspace(-1, 1, width), along - 1)
    in_y = legendre.legvander(np.linspace(-1, 1, height), across)
    x, y = in_x[::SAMPLING], in_y[::SAMPLING]
    weight = dy * dy
    if not weight.any():
        return np.zeros_like(ridges)
    normal = np.einsum("yx,yj,xi,yl,xk->jilk", weight, y, x, y, x, optimize=True)
    terms = (across + 1) * along
    degree = np.add.outer(np.arange(across + 1), np.arange(along)).ravel()
    normal = normal.reshape(terms, terms) + np.diag(STIFFNESS * weight.sum() * (0.1 + degree**2))
    slope = np.linalg.solve(normal, -(y.T @ (dx * dy) @ x).ravel()).reshape(across + 1, along)
    rise = np.cumsum(in_x, axis=0)
    return (in_y @ slope @ (rise - rise[width // 2]).T).astype(np.float32)
