"""Exports the net as an ONNX file, with its weights in half precision."""

import warnings
from io import BytesIO
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from extraction.training.segmentation.net import SegmentationNet


def export(net: SegmentationNet, path: Path) -> None:
    buffer = BytesIO()
    with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
        torch.onnx.export(
            torch.nn.Sequential(net, torch.nn.Sigmoid()).eval(),
            (torch.zeros(1, 1, 64, 96),),
            buffer,  # type: ignore[arg-type]
            input_names=["image"],
            dynamic_axes={"image": {2: "height", 3: "width"}},
            opset_version=17,
            dynamo=False,  # the newer exporter writes the paths of its source files into the graph
        )
    model = onnx.load_from_string(buffer.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == TensorProto.FLOAT and len(weight.dims) == 4:
            name = weight.name
            weight.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half")
            )
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=TensorProto.FLOAT))
    onnx.save(model, path)
