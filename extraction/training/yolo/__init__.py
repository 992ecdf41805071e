"""`muutto train layout`: data for the paper's YOLO stages, and their training with ultralytics."""
