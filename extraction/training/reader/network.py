"""CENSUS-HWR's design, sized for a CPU: gated convolutions, a bidirectional LSTM, and CTC."""

import torch
from torch import Tensor, nn

from extraction.training.reader.alphabet import CLASSES

STEM_CHANNELS = 32
STAGES = ((96, (2, 2)), (192, (2, 1)), (256, (2, 1)))  # channels, and stride down and across
LAST_HEIGHT = 3
FEATURES = 384
MEMORY = 192
LSTM_LAYERS = 2
DROPOUT = 0.25

Pair = tuple[int, int]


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
    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(1, STEM_CHANNELS, (5, 5), (2, 2))
        self.strokes = Convolution(STEM_CHANNELS, STEM_CHANNELS)
        inputs = [STEM_CHANNELS] + [channels for channels, _ in STAGES]
        self.stages = nn.Sequential(
            *(Stage(before, *stage) for before, stage in zip(inputs, STAGES, strict=False))
        )
        self.collapse = Convolution(inputs[-1], FEATURES, (LAST_HEIGHT, 3), pad=(0, 1))
        self.lstm = nn.LSTM(FEATURES, MEMORY, LSTM_LAYERS, bidirectional=True, dropout=DROPOUT)
        self.dropout = nn.Dropout(DROPOUT)
        self.by_shape = nn.Linear(FEATURES, len(CLASSES))
        self.by_context = nn.Linear(2 * MEMORY, len(CLASSES))

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, frames x rows x classes: from the whole line, and from the letters' shapes alone.

        Training on the second too keeps the net looking at letters instead of guessing words.
        """
        with torch.autocast("cuda", torch.bfloat16, enabled=ink.is_cuda):
            x = self.strokes(self.stem(ink).relu_()).relu_()
            x = self.collapse(self.stages(x)).relu_()
        features = self.dropout(x.float().squeeze(2).permute(2, 0, 1).contiguous())
        context, _ = self.lstm(features)
        return self.by_context(self.dropout(context)), self.by_shape(features)

    def convolutions(self) -> dict[str, Convolution]:
        return {name: module for name, module in self.named_modules() if isinstance(module, Convolution)}
