"""The network as an ONNX file.

The graph is written out by hand so that every weight keeps its name, which lets `recover`
turn a shipped file back into a network to train. Convolutions are int8; the rest is stored
in half precision and computed in single.
"""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization
from torch import Tensor
from torch.nn.utils.fusion import fuse_conv_bn_weights

from extraction.pipeline.recognition.readers.builtin import LINE_HEIGHT
from extraction.training.reader.alphabet import ALPHABET, CLASSES
from extraction.training.reader.network import LSTM_LAYERS, STRIDES, Network

OPSET, IR_VERSION = 17, 8
ONNX_GATES = [0, 3, 1, 2]  # torch's input, forget, cell, output, in ONNX's order
DIRECTIONS = ("", "_reverse")


class _Graph:
    def __init__(self, network: Network) -> None:
        self.convolutions = network.convolutions()
        self.weights = {name: _array(tensor) for name, tensor in network.state_dict().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, name: str, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def half(self, name: str, values: np.ndarray) -> str:
        return self.add("Cast", self.constant(name, values.astype(np.float16)), to=TensorProto.FLOAT)

    def convolve(self, name: str, x: str, relu: bool = True) -> str:
        conv, norm = self.convolutions[name].conv, self.convolutions[name].norm
        assert norm.running_mean is not None and norm.running_var is not None
        weight, bias = fuse_conv_bn_weights(
            conv.weight, None, norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
        )
        inputs = self.constant(f"{name}.weight", _array(weight)), self.constant(f"{name}.bias", _array(bias))
        x = self.add("Conv", x, *inputs, strides=conv.stride, pads=[*conv.padding] * 2)
        return self.add("Relu", x) if relu else x

    def lstm(self, layer: int, x: str) -> str:
        def gates(kind: str) -> np.ndarray:
            both = np.stack([self.weights[f"lstm.{kind}_l{layer}{way}"] for way in DIRECTIONS])
            return both.reshape(2, 4, -1)[:, ONNX_GATES].reshape(both.shape)

        weights = {
            "weight_ih": gates("weight_ih"),
            "weight_hh": gates("weight_hh"),
            "bias": np.hstack([gates("bias_ih"), gates("bias_hh")]),
        }
        inputs = [self.half(f"lstm.{kind}_l{layer}", values) for kind, values in weights.items()]
        x = self.add("LSTM", x, *inputs, hidden_size=weights["weight_hh"].shape[2], direction="bidirectional")
        shape = self.constant(f"joined{layer}", np.array([0, 0, -1]))
        return self.add("Reshape", self.add("Transpose", x, perm=[0, 2, 1, 3]), shape)


def float_model(network: Network, temperature: float = 1.0) -> onnx.ModelProto:
    graph = _Graph(network)
    x = graph.convolve("strokes", graph.convolve("stem", "ink"))
    for stage in (f"stages.{index}" for index in range(len(STRIDES))):
        x = graph.convolve(f"{stage}.shrink", x)
        refinement = graph.convolve(f"{stage}.second", graph.convolve(f"{stage}.first", x), relu=False)
        x = graph.add("Relu", graph.add("Add", x, refinement))
        x = graph.add("Mul", x, graph.add("Sigmoid", graph.convolve(f"{stage}.gate", x, relu=False)))
    x = graph.add("Squeeze", graph.convolve("collapse", x), graph.constant("height_axis", np.array([2])))
    x = graph.add("Transpose", x, perm=[2, 0, 1])
    for layer in range(LSTM_LAYERS):
        x = graph.lstm(layer, x)
    x = graph.add("MatMul", x, graph.half("by_context.weight", graph.weights["by_context.weight"].T))
    x = graph.add("Sum", x, graph.half("by_context.bias", graph.weights["by_context.bias"]))
    x = graph.add("Div", x, graph.constant("temperature", np.array(temperature, np.float32)))
    x = graph.add("Transpose", graph.add("Softmax", x), perm=[1, 0, 2])

    ink = helper.make_tensor_value_info("ink", TensorProto.FLOAT, ["lines", 1, LINE_HEIGHT, "width"])
    output = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["lines", "frames", len(CLASSES)])
    return helper.make_model(
        helper.make_graph(graph.nodes, "reader", [ink], [output], graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[np.ndarray]) -> None:
        self.feeds = ({"ink": batch} for batch in batches)

    def get_next(self) -> Any:
        return next(self.feeds, None)


def quantised(model: onnx.ModelProto, samples: Iterable[np.ndarray]) -> onnx.ModelProto:
    """`samples` are inputs that show what range each layer must cover."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.onnx"
        onnx.save(model, path)
        logging.disable(logging.WARNING)  # advice to pre-process, which this graph does not need
        try:
            quantization.quantize_static(
                path,
                path,
                _Samples(samples),
                op_types_to_quantize=["Conv", "Relu", "Add", "Sigmoid", "Mul"],
                per_channel=True,
                reduce_range=True,  # 8-bit weights overflow on processors without VNNI
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"CalibMovingAverage": True},
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(path)


def save(model: onnx.ModelProto, network: Network, path: Path) -> None:
    # Reading does not use the shape head, but further training does.
    head = {
        name: _array(tensor).astype(float).round(3).tolist()
        for name, tensor in network.by_shape.state_dict().items()
    }
    by_shape = json.dumps(head, separators=(",", ":"))
    helper.set_model_props(
        model, {"alphabet": json.dumps(ALPHABET), "size": network.size, "by_shape": by_shape}
    )
    partial = path.with_suffix(".partial")
    partial.write_bytes(model.SerializeToString())
    partial.replace(path)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().contiguous().numpy()
