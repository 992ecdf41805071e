"""Augments the training pages: cuts windows of them, and varies their shape, pen and noise."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from extraction.pipeline.layout.net.segmenter import BRIGHT_SHARE, LEAST_BRIGHT
from extraction.pipeline.layout.segmentation import STRIDE


def window(
    size: tuple[int, int], image: Tensor, truth: Tensor, known: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Cut a random part of a page as the net takes it, with its maps followed by their masks."""
    bright = image[0, ::8, ::8].float().quantile(BRIGHT_SHARE).clamp(min=255 * LEAST_BRIGHT)
    room = [(whole - part) // STRIDE for whole, part in zip(image.shape[:0:-1], size, strict=True)]
    x, y = (int(torch.randint(max(spare, 0) + 1, ())) for spare in room)
    part = np.s_[:, y : y + size[1] // STRIDE, x : x + size[0] // STRIDE]
    maps = torch.cat([truth[part], torch.full_like(truth[part], 255) if known is None else known[part]])
    return image[:, STRIDE * y : STRIDE * y + size[1], STRIDE * x : STRIDE * x + size[0]] / bright, maps / 255


def augment(image: Tensor, maps: Tensor) -> tuple[Tensor, Tensor]:
    """Distort images and maps, from 0 to 1, alike. Beyond their edges both continue as they end."""
    count, _, height, width = image.shape

    def uniform(low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(count, device=image.device)

    def each(values: Tensor) -> Tensor:
        return values[:, None, None, None]

    span, turn = uniform(0.72, 1.04), uniform(-0.008, 0.008)
    across, down = span * uniform(0.92, 1.08), span * uniform(0.88, 1.08)
    move = [(1 - reach).clamp(min=0) * uniform(-0.8, 0.8) for reach in (across, down)]
    view = torch.stack(
        [across, turn * height / width, move[0], -turn * width / height, down, move[1]], 1
    ).view(-1, 2, 3)
    image, maps = (
        functional.grid_sample(
            x, functional.affine_grid(view, list(x.shape), False), "bilinear", "border", False
        )
        for x in (image, maps)
    )
    # Blurred or sharpened; then the pen made fatter or finer.
    image = image + each(uniform(-1.5, 0.7)) * (
        functional.avg_pool2d(image, 3, 1, 1, count_include_pad=False) - image
    )
    fatter = -functional.max_pool2d(-image, 3, 1, 1)
    image = image + each(uniform(-0.9, 0.5).clamp(min=0)) * (fatter - image)
    image = image.clamp(1e-4, 1.2) ** each(uniform(-0.7, 0.6).exp())
    image = image + each(uniform(0, 0.17) ** 2) * torch.randn_like(image)
    return (image * each(uniform(0.88, 1.1))).clamp(0, 1.2), maps
