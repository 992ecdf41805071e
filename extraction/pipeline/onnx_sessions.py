"""Opens ONNX Runtime sessions on the device that was asked for, and on no other."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

CUDA_PROVIDER = "CUDAExecutionProvider"
ERRORS_ONLY = 3


class Net(Protocol):
    """A model with one input and one output."""

    facts: dict[str, str]  # its metadata
    shape: list[int | str | None]  # of its input

    def __call__(self, batch: np.ndarray) -> np.ndarray: ...


class LocalNet:
    def __init__(self, model: Path | bytes, device: str, threads: int = 1) -> None:
        self._session = _session(model, device, threads)
        self.facts: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._input, self.shape = (first := self._session.get_inputs()[0]).name, first.shape

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        output: np.ndarray = self._session.run(None, {self._input: batch})[0]
        return output


def halved(path: Path) -> bytes:
    try:
        from extraction.pipeline.half_precision import in_half_precision
    except ImportError as error:
        raise RuntimeError(f"CUDA needs {error.name}: pip install 'muutto[gpu]'") from error
    return in_half_precision(path)


def _session(model: Path | bytes, device: str, threads: int) -> "InferenceSession":
    """Load a model. One thread suits readers: batches side by side scale better than one batch split."""
    import onnxruntime  # not above: the web process settles readers, but must not load one

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = ERRORS_ONLY
    options.enable_mem_pattern = False  # it would keep a plan for every batch shape
    if device == "cpu":
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    if CUDA_PROVIDER not in onnxruntime.get_available_providers():
        raise RuntimeError("CUDA needs the onnxruntime-gpu package in place of onnxruntime")
    onnxruntime.preload_dlls()
    onnxruntime.set_default_logger_severity(ERRORS_ONLY)  # else each session warns of a missing plug-in
    # The default search times every algorithm, for each of the many sessions.
    cuda = {"device_id": int(device.partition(":")[2] or 0), "cudnn_conv_algo_search": "HEURISTIC"}
    session = onnxruntime.InferenceSession(model, options, providers=[(CUDA_PROVIDER, cuda)])
    if CUDA_PROVIDER not in session.get_providers():
        raise RuntimeError(f"ONNX Runtime could not start on {device}: check the driver, CUDA and cuDNN")
    session.disable_fallback()  # else an error in the middle of a book moves the rest to the CPU
    return session
