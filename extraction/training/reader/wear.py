"""What pens, age, microfilm and cameras do to a line. It runs on whole batches, on the training device."""

import torch
from torch import Tensor
from torch.nn import functional

from extraction.pipeline.recognition.readers.builtin import OUTSIDE

DOWN, ACROSS = 2, 3


def worn(ink: Tensor, owner: Tensor, wear: float = 1.0) -> Tensor:
    """The network's input. Each line of a row gets its own share of each fault; `wear` makes them rarer."""
    x = ink[:, None] / 255

    def amount(most: float, chance: float = 1.0) -> Tensor:
        size, luck = torch.rand(2, owner.numel() // 16 + 1, device=x.device)
        return (size * most * (luck < (chance * wear if chance < 1 else 1)))[owner][:, None, None]

    def clouds(grain: int, channels: int = 1) -> Tensor:
        rows, _, height, width = x.shape
        coarse = torch.randn(rows, channels, height // grain + 2, width // grain + 2, device=x.device)
        return functional.interpolate(coarse, (height, width), mode="bilinear", align_corners=True)

    x = _warped(x, clouds(20, 2) * amount(2.4, 0.8) + clouds(7, 2) * amount(0.9, 0.6))

    # The pen: broader, broader only in its downstrokes, finer, or running dry.
    x = x.lerp(_spread(_spread(x, DOWN), ACROSS), amount(0.6, 0.15))
    x = x.lerp(_spread(x, ACROSS), amount(0.9, 0.15))
    x = x.lerp(-_spread(-x, DOWN), amount(0.6, 0.2))
    x = x.clamp(min=0) ** (0.8 + amount(0.4) + amount(0.8, 0.25))
    x = x * (1 - amount(0.7, 0.5) * torch.sigmoid(2 * clouds(5) + 2 * clouds(24) - 1))

    # The paper: writing from its other side, and stains.
    other_side = _blurred(x.roll(1, 0).flip(3).roll(9, 2))
    x = torch.maximum(x, other_side * amount(0.36, 0.3))
    x = x + (clouds(16) - 0.3).relu() * amount(0.22, 0.25)

    # The camera.
    soft = _blurred(x)
    x = x.lerp(soft, amount(1.0, 0.6)).lerp(_blurred(soft) * 1.3, amount(1.0, 0.18))
    coarse = functional.interpolate(functional.avg_pool2d(x, 2), x.shape[2:], mode="bilinear")
    x = x.lerp(coarse * 1.2, amount(2.0, 0.12).clamp(max=1))
    x = x + (x - _blurred(x)) * amount(1.5, 0.15)
    x = x + torch.randn_like(x) * amount(0.07, 0.5) + clouds(2) * amount(0.09, 0.35)
    microfilm = torch.sigmoid((x - 0.22 - amount(0.15)) * (10 + amount(25)))
    x = x.lerp(microfilm, amount(3.0, 0.16).clamp(max=1))
    x = x * (0.7 + amount(0.8)) + amount(0.12, 0.3) - amount(0.1, 0.4)
    return x.clamp(0, 1).masked_fill((owner == 0)[:, None, None], OUTSIDE)


def _blurred(x: Tensor) -> Tensor:
    x = functional.pad(x, (1, 1, 1, 1))
    for axis in (DOWN, DOWN, ACROSS, ACROSS):
        x = x.narrow(axis, 0, x.shape[axis] - 1) + x.narrow(axis, 1, x.shape[axis] - 1)
    return x / 16


def _spread(x: Tensor, axis: int) -> Tensor:
    return x.maximum(x.roll(1, axis)).maximum(x.roll(-1, axis))


def _warped(x: Tensor, pixels: Tensor) -> Tensor:
    height, width = x.shape[2:]
    across = (torch.arange(width, device=x.device) + pixels[:, 0]) / (width - 1)
    down = (torch.arange(height, device=x.device)[:, None] + pixels[:, 1]) / (height - 1)
    grid = torch.stack([across, down], dim=-1) * 2 - 1
    return functional.grid_sample(x, grid, "bicubic", "border", align_corners=True).clamp(0, 1)
