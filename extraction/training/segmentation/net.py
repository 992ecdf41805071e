"""The segmentation net: a small U-Net which also looks along whole rows and columns."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.pipeline.layout.segmentation import NAMES

WIDTHS = (32, 48, 64, 96)  # at 1/4, 1/8, 1/16 and 1/32 of the image


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * (size - 1) // 2 if size % 2 else (size - stride) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.layers = nn.Sequential(_conv(width, width, dilation=dilation), _conv(width, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(x + self.layers(x))


class _Lanes(nn.Module):
    """Tells each place what its row and its column hold: a faint rule is sure only as a whole."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.Conv2d(width, width, (5, 1), padding=(2, 0))
        self.columns = nn.Conv2d(width, width, (1, 5), padding=(0, 2))
        self.mix = _conv(width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        lanes = self.rows(x.mean(3, keepdim=True)) + self.columns(x.mean(2, keepdim=True))
        return x + self.mix(functional.relu(x + lanes))


class SegmentationNet(nn.Module):
    """Takes grey images from 0 to 1 whose sides are multiples of 32; gives logits at half that size."""

    def __init__(self) -> None:
        super().__init__()
        a, b, c, d = WIDTHS
        self.down = nn.ModuleList(
            [
                nn.Sequential(_conv(1, a, 8, 4), _Residual(a)),
                nn.Sequential(_conv(a, b, 4, 2), _Residual(b)),
                nn.Sequential(_conv(b, c, 4, 2), _Residual(c), _Lanes(c)),
                nn.Sequential(_conv(c, d, 2, 2), _Residual(d, 2), _Lanes(d), _Residual(d, 5)),
            ]
        )
        self.narrow = nn.ModuleList([_conv(d, c, 1), _conv(c, b, 1), _conv(b, a, 1)])
        self.up = nn.ModuleList(
            [
                nn.Sequential(_Residual(c), _Lanes(c)),
                nn.Sequential(_Residual(b), _Lanes(b)),
                _Residual(a),
            ]
        )
        self.head = nn.Sequential(nn.Conv2d(a, 4 * len(NAMES), 1), nn.PixelShuffle(2))
        nn.init.constant_(self.head[0].bias, -2.0)  # type: ignore[arg-type]

    def forward(self, image: Tensor) -> Tensor:
        x, skips = image * 2 - 1, []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = stage(skip + functional.interpolate(narrow(x), scale_factor=2.0, mode="nearest"))
        return self.head(x)


def segmentation_loss(logits: Tensor, truth: Tensor, known: Tensor) -> Tensor:
    """Give each map's loss: cross-entropy, and Dice, since most maps hold only thin lines."""
    logits = logits.float()
    pixels = (0, 2, 3)
    entropy = functional.binary_cross_entropy_with_logits(logits, truth, weight=known, reduction="none")
    belief, truth = torch.sigmoid(logits) * known, truth * known
    dice = 1 - (2 * (belief * truth).sum(pixels) + 50) / ((belief**2 + truth**2).sum(pixels) + 50)
    return 3 * entropy.mean(pixels) + dice
