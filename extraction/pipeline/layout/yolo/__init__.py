"""Layout analysis by the paper's YOLO stages. `muutto train layout` trains them; ONNX Runtime runs them."""
