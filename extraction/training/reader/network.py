"""CENSUS-HWR's design, sized for a CPU: gated convolutions, a bidirectional LSTM, and CTC."""

from dataclasses import astuple, dataclass

import torch
from torch import Tensor, nn

from extraction.training.reader.alphabet import CLASSES

STRIDES = ((2, 2), (2, 1), (2, 1))  # of each stage, down and across
LAST_HEIGHT = 3
LSTM_LAYERS = 2

Pair = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Size:
    channels: tuple[int, ...]  # of the stem, and of each stage
    memory: int  # of the LSTM, in each direction
    dropout: float
    wear: float  # a small net has too little room to need every fault in training


SIZES = {"small": Size((16, 48, 64, 96), 96, 0.05, 0.5), "full": Size((32, 96, 192, 256), 192, 0.25, 1.0)}


def has_fast_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


class Convolution(nn.Module):
    def __init__(
        self, inputs: int, outputs: int, kernel: Pair = (3, 3), stride: Pair = (1, 1), pad: Pair | None = None
    ) -> None:
        super().__init__()
        padding = pad or (kernel[0] // 2, kernel[1] // 2)
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        normalised: Tensor = self.norm(self.conv(x))
        return normalised


class Stage(nn.Module):
    """Shrinks the picture, refines it, and lets a gate choose what goes on."""

    def __init__(self, inputs: int, channels: int, stride: Pair) -> None:
        super().__init__()
        self.shrink = Convolution(inputs, channels, stride=stride)
        self.first = Convolution(channels, channels)
        self.second = Convolution(channels, channels)
        self.gate = Convolution(channels, channels, (1, 3))
        nn.init.constant_(self.second.norm.weight, 0.3)

    def forward(self, x: Tensor) -> Tensor:
        x = self.shrink(x).relu_()
        x = (x + self.second(self.first(x).relu_())).relu_()
        return x * torch.sigmoid(self.gate(x))


class Network(nn.Module):
    def __init__(self, size: str = "full") -> None:
        super().__init__()
        self.size = size
        channels, memory, dropout, self.wear = astuple(SIZES[size])
        self.stem = Convolution(1, channels[0], (5, 5), (2, 2))
        self.strokes = Convolution(channels[0], channels[0])
        self.stages = nn.Sequential(*map(Stage, channels, channels[1:], STRIDES))
        self.collapse = Convolution(channels[-1], 2 * memory, (LAST_HEIGHT, 3), pad=(0, 1))
        self.lstm = nn.LSTM(2 * memory, memory, LSTM_LAYERS, bidirectional=True, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.by_shape = nn.Linear(2 * memory, len(CLASSES))
        self.by_context = nn.Linear(2 * memory, len(CLASSES))

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, frames x rows x classes: from the whole line, and from the letters' shapes alone.

        Training on the second too keeps the net looking at letters instead of guessing words.
        """
        quick = has_fast_bfloat16(ink.device) and (self.training or ink.is_cuda)
        with torch.autocast(ink.device.type, torch.bfloat16, enabled=quick):
            x = self.strokes(self.stem(ink).relu_()).relu_()
            x = self.collapse(self.stages(x)).relu_()
        features = self.dropout(x.float().squeeze(2).permute(2, 0, 1).contiguous())
        with torch.autocast("cpu", torch.bfloat16, enabled=quick and not ink.is_cuda):
            context, _ = self.lstm(features.bfloat16() if quick and not ink.is_cuda else features)
        return self.by_context(self.dropout(context.float())), self.by_shape(features)

    def convolutions(self) -> dict[str, Convolution]:
        return {name: module for name, module in self.named_modules() if isinstance(module, Convolution)}
