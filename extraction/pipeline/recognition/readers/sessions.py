from extraction.pipeline.onnx_sessions import open_session, usable_cores

__all__ = ["open_session", "usable_cores"]
