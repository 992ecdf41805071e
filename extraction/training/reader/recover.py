"""From a reader's ONNX file back to a network that can be trained."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from extraction.pipeline.inputs.errors import InputError
from extraction.training.norms import unfold_norms
from extraction.training.reader.alphabet import ALPHABET
from extraction.training.reader.export import DIRECTIONS, ONNX_GATES
from extraction.training.reader.network import LSTM_LAYERS, Network


def recover(path: Path, sample: Tensor, averaged_with: Path | None = None) -> Network:
    """`sample` is a batch of ink, on the device to train on, from which the norms' statistics are taken."""
    network, weights = _stored(path)
    if averaged_with:
        other, others = _stored(averaged_with)
        if other.size != network.size:
            raise InputError(f"{path} and {averaged_with} are networks of different sizes")
        weights = {name: (values + others[name]) / 2 for name, values in weights.items()}
    network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()}, strict=False)
    unfold_norms(network.to(sample.device), sample)
    return network


def _stored(path: Path) -> tuple[Network, dict[str, np.ndarray]]:
    """A blank network of the file's size, and the weights for it."""
    model = onnx.load(path)
    facts = {fact.key: fact.value for fact in model.metadata_props}
    if json.loads(facts.get("alphabet", "null")) != ALPHABET:
        raise InputError(f"{path} was not made by `muutto train reader`, so it cannot be trained further")
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}

    network = Network(facts["size"])
    weights = {f"by_shape.{name}": np.array(values) for name, values in json.loads(facts["by_shape"]).items()}
    weights["by_context.weight"] = stored["by_context.weight"].T
    weights["by_context.bias"] = stored["by_context.bias"]
    for name in network.convolutions():
        weights[f"{name}.conv.weight"] = _dequantised(stored, f"{name}.weight")
        weights[f"{name}.norm.bias"] = _dequantised(stored, f"{name}.bias")
    for layer in range(LSTM_LAYERS):
        kinds = {kind: stored[f"lstm.{kind}_l{layer}"] for kind in ("weight_ih", "weight_hh")}
        kinds["bias_ih"], kinds["bias_hh"] = np.hsplit(stored[f"lstm.bias_l{layer}"], 2)
        for kind, both in kinds.items():
            reordered = both.reshape(2, 4, -1)[:, np.argsort(ONNX_GATES)].reshape(both.shape)
            weights |= {f"lstm.{kind}_l{layer}{way}": reordered[i] for i, way in enumerate(DIRECTIONS)}
    return network, weights


def _dequantised(stored: dict[str, np.ndarray], name: str) -> np.ndarray:
    if name in stored:
        return stored[name]
    scale = stored.get(f"{name}_scale", stored.get(f"{name}_quantized_scale"))
    values: np.ndarray = (stored[f"{name}_quantized"].T * scale).T
    return values
