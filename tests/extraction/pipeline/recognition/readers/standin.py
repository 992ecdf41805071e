"""The PP-OCR model inside the rapidocr wheel, laid out as the National Archives' model is.

Import `ppocr_standin` into a test module to use it as a fixture, or make a reader folder with
`python tests/extraction/pipeline/recognition/readers/standin.py FOLDER`.
"""

import importlib.util
import sys
from pathlib import Path

import onnxruntime
import pytest
import yaml


def standin_model():
    spec = importlib.util.find_spec("rapidocr")
    return spec and Path(spec.origin).parent / "models" / "PP-OCRv6_rec_small.onnx"


def lay_out_standin(folder):
    model = standin_model()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "inference.onnx").write_bytes(model.read_bytes())
    facts = onnxruntime.InferenceSession(model).get_modelmeta().custom_metadata_map
    settings = {"PostProcess": {"character_dict": facts["character"].split("\n")}}
    (folder / "inference.yml").write_text(yaml.safe_dump(settings, allow_unicode=True), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def ppocr_standin(tmp_path_factory):
    if not standin_model():
        pytest.skip("the stand-in needs `pip install --no-deps rapidocr`")
    return lay_out_standin(tmp_path_factory.mktemp("ppocr-standin"))


if __name__ == "__main__":
    lay_out_standin(Path(sys.argv[1]))
