"""Opens ONNX Runtime sessions on the device that was asked for, and on no other."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

CUDA_PROVIDER = "CUDAExecutionProvider"
ERRORS_ONLY = 3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(path: Path, device: str, threads: int = 1) -> "InferenceSession":
    """Load a model. One thread suits readers: batches side by side scale better than one batch split."""
    import onnxruntime  # not above: the web process settles readers, but must not load one

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = ERRORS_ONLY
    options.enable_mem_pattern = False  # it would keep a plan for every batch shape
    if device == "cpu":
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    if CUDA_PROVIDER not in onnxruntime.get_available_providers():
        raise RuntimeError("CUDA needs the onnxruntime-gpu package in place of onnxruntime")
    onnxruntime.preload_dlls()
    # The default search times every algorithm anew for each width of batch.
    cuda = {"device_id": int(device.partition(":")[2] or 0), "cudnn_conv_algo_search": "HEURISTIC"}
    session = onnxruntime.InferenceSession(path, options, providers=[(CUDA_PROVIDER, cuda)])
    if CUDA_PROVIDER not in session.get_providers():
        raise RuntimeError(f"ONNX Runtime could not start on {device}: check the driver, CUDA and cuDNN")
    session.disable_fallback()  # else an error in the middle of a book moves the rest to the CPU
    return session
