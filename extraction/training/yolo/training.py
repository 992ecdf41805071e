"""Trains one stage with ultralytics, which is kept from sending, downloading or installing anything."""

import os
import shutil
from pathlib import Path
from typing import Any

from extraction.pipeline.layout.yolo.networks import CELLS, OPENING, PATCHES, TABLES, Stage
from extraction.training.yolo.dataset import describe

SUFFIXES = {"pose": "-pose", "detect": "", "classify": "-cls"}
MOST_CELLS = 2000  # the default of 300 is fewer than a page has
SMALLER_ON_CPU = 4  # a processor is no faster with large batches, and would make too few steps
EVERY_STAGE: dict[str, Any] = {
    "pretrained": False,
    "amp": False,  # its self-check downloads a model
    "optimizer": "AdamW",
    "lr0": 0.002,
    "warmup_epochs": 1,
    "warmup_bias_lr": 0,
    "cos_lr": True,
    "fliplr": 0,  # it would mirror the writing, and swap left and right key points
    "mosaic": 0,
    "close_mosaic": 0,
    "hsv_h": 0,
    "hsv_s": 0,
    "hsv_v": 0.3,
    "max_det": MOST_CELLS,
    "deterministic": False,
    "cache": "ram",
    "plots": False,
    "val": False,  # only after the last epoch
    "patience": 0,
}
OF_STAGE: dict[Stage, dict[str, Any]] = {
    OPENING: {"batch": 16, "degrees": 3, "translate": 0.04, "scale": 0.12},
    PATCHES: {"batch": 48, "degrees": 3, "translate": 0.08, "scale": 0.2},
    TABLES: {"batch": 8, "translate": 0.06, "scale": 0.2},
    CELLS: {"batch": 128, "scale": 0.1, "erasing": 0, "auto_augment": None, "cache": False},
}


def train_stage(
    stage: Stage, folder: Path, minutes: float, device: str, workers: int, size: str = "n"
) -> Path:
    """Train on `folder`/data from random weights, and leave the stage's ONNX file in `folder`."""
    work = (folder / "training").resolve()
    ultralytics = _import_offline(work / "settings")
    model = ultralytics.YOLO(f"yolo11{size}{SUFFIXES[stage.task]}.yaml")
    settings = EVERY_STAGE | OF_STAGE[stage]
    if device == "cpu":
        settings["batch"] //= SMALLER_ON_CPU
    model.train(
        data=str(describe(folder / "data", stage)),
        imgsz=stage.size,
        time=minutes / 60,
        device=device.replace("cuda:", "").replace("cuda", "0"),
        workers=workers,
        nbs=settings["batch"],  # a step for every batch
        project=str(work),
        name=stage.name,
        exist_ok=True,
        **settings,
    )
    exported = model.export(
        format="onnx", imgsz=stage.size, dynamic=stage is CELLS, simplify=False, device="cpu"
    )
    return Path(shutil.move(exported, folder / stage.file))


def _import_offline(settings: Path) -> Any:
    """Import ultralytics with the settings that keep it offline, which it reads on import."""
    (settings / "Ultralytics").mkdir(parents=True, exist_ok=True)
    (settings / "Ultralytics" / "Arial.ttf").touch()  # or it fetches the font, even with plots off
    os.environ.update(
        YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", ULTRALYTICS_SAFE_LOAD="1", YOLO_CONFIG_DIR=str(settings)
    )
    import ultralytics

    loggers = ("clearml", "comet", "dvc", "hub", "mlflow", "neptune", "raytune", "tensorboard", "wandb")
    ultralytics.settings.update({name: False for name in ("sync", *loggers) if name in ultralytics.settings})
    return ultralytics
