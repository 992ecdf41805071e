"""Rewrites Muutto's own nets in half precision for a GPU, which has no kernels for their int8 operators."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16


def in_half_precision(path: Path) -> bytes:
    """The model, which still takes and gives single precision."""
    model = _dequantised(onnx.load(path))
    converted: onnx.ModelProto = convert_float_to_float16(model, keep_io_types=True)
    return converted.SerializeToString()


def _dequantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """With weights as floats. A quantised activation keeps its range, which also stands for its ReLU."""
    graph = model.graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        source, output = node.input[0] if node.input else "", node.output[0]
        if node.op_type == "QuantizeLinear":
            scale, zero = (constants[name] for name in node.input[1:])
            limits = np.iinfo(zero.dtype)
            for end, level in (("low", limits.min), ("high", limits.max)):
                constants[f"{output} {end}"] = np.array((level - int(zero)) * scale, np.float32)
            nodes.append(
                helper.make_node("Clip", [source, f"{output} low", f"{output} high"], [output], output)
            )
        elif node.op_type == "DequantizeLinear" and source in constants:
            along_first = (-1,) + (1,) * (constants[source].ndim - 1)
            scale, zero = (constants[name].astype(np.float32).reshape(along_first) for name in node.input[1:])
            constants[output] = (constants[source].astype(np.float32) - zero) * scale
        elif node.op_type == "DequantizeLinear":
            nodes.append(helper.make_node("Identity", [source], [output], output))
        elif node.op_type == "Cast" and source in constants:
            constants[output] = constants[source].astype(helper.tensor_dtype_to_np_dtype(node.attribute[0].i))
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    weights = [numpy_helper.from_array(values, name) for name, values in constants.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, weights))
    return model
