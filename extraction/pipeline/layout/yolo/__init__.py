"""The paper's YOLO stages as a geometry. `muutto train layout` trains them; ONNX Runtime runs them."""
