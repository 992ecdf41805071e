import json
import tarfile

import pytest

from extraction.pipeline.inputs import file_names as names
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats.label_studio import read_labels


def export(*results):
    image = "/data/upload/9/c4534d1d-0082_akaa_muuttaneet_1881-1920_ap_18.jpg"
    return json.dumps([{"data": {"img": image}, "annotations": [{"result": results}]}]).encode()


def point(x, y):
    return {"type": "keypointlabels", "value": {"x": x, "y": y, "keypointlabels": ["left"]}}


def test_points_are_ordered_by_position_and_year_boxes_are_kept():
    year = {
        "type": "rectanglelabels",
        "value": {"x": 25, "y": 0, "width": 25, "height": 50, "rectanglelabels": ["Year"]},
    }
    (labels,) = read_labels(export(*(point(x, y) for x in (50, 100, 0) for y in (100, 0)), year))
    assert labels.stem == "akaa_muuttaneet_1881-1920_ap_18"
    assert labels.key_points == ((0, 0), (0.5, 0), (1, 0), (0, 1), (0.5, 1), (1, 1))
    assert labels.year_boxes == (((0.25, 0), (0.5, 0.5)),)


def test_five_points_are_none():
    assert next(read_labels(export(*(point(x, 3) for x in range(5))))).key_points == ()


def test_other_json():
    with pytest.raises(InputError, match="not a Label Studio export"):
        list(read_labels(b'{"a": 1}'))


def test_the_papers_development_key_points(shared_data):
    with tarfile.open(shared_data / "annotations" / "train-dev.tar.xz") as archive:
        tasks = list(read_labels(archive.extractfile("deskew-keypoints/val_part_1.json").read()))
    assert sum(bool(task.key_points) for task in tasks) > 170
    assert all(names.parse_image_name(task.stem) for task in tasks)
