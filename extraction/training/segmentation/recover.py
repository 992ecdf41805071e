"""Loads a marks.onnx back into a net that can be trained."""

from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from torch import Tensor, nn

from extraction.pipeline.inputs.errors import InputError
from extraction.training.norms import unfold_norms
from extraction.training.segmentation.net import SegmentationNet


@torch.no_grad()
def recover(path: Path, net: SegmentationNet, sample: Tensor) -> None:
    """Puts the file's weights into `net`. The norms take their statistics from the images in `sample`."""
    # The file has lost the layers' names, but keeps the order in which they run.
    layers: list[nn.Module] = []
    weighted = [module for module in net.modules() if isinstance(module, nn.Conv2d | nn.BatchNorm2d)]
    hooks = [module.register_forward_pre_hook(lambda layer, _: layers.append(layer)) for module in weighted]
    net.eval()(sample[:1])
    for hook in hooks:
        hook.remove()
    places = [
        place for layer in layers for place in layer.parameters() if place.ndim == 4 or place is layer.bias
    ]
    stored = _weights(path)
    if [place.shape for place in places] != [values.shape for values in stored]:
        raise InputError(f"{path} was not made by `muutto train marks`, so it cannot be trained further")
    for place, values in zip(places, stored, strict=True):
        place.copy_(values)
    unfold_norms(net, sample)
    net.train()


def _weights(path: Path) -> list[Tensor]:
    """Read each convolution's kernel, then its bias."""
    try:
        graph = onnx.load(path).graph
    except DecodeError:
        return []
    stored = {
        tensor.name.removesuffix(".half"): numpy_helper.to_array(tensor) for tensor in graph.initializer
    }
    names = [name for node in graph.node if node.op_type == "Conv" for name in node.input[1:]]
    return [torch.tensor(stored[name]) for name in names if name in stored]
