import numpy as np
import pytest

torch = pytest.importorskip("torch")

from extraction.pipeline.inputs.errors import InputError  # noqa: E402
from extraction.pipeline.layout.net.segmenter import SHIPPED, NetSegmenter  # noqa: E402
from extraction.pipeline.layout.segmentation import NAMES  # noqa: E402
from extraction.training.handwriting import Penmanship  # noqa: E402
from extraction.training.segmentation.annotated import annotated_example  # noqa: E402
from extraction.training.segmentation.export import export  # noqa: E402
from extraction.training.segmentation.net import SegmentationNet  # noqa: E402
from extraction.training.segmentation.recover import recover  # noqa: E402
from extraction.training.segmentation.synthetic import SyntheticPages  # noqa: E402
from extraction.training.segmentation.training import Schedule, train  # noqa: E402


def test_training_goes_on_from_its_checkpoint_and_exports(tmp_path):
    pages = SyntheticPages((320, 256), Penmanship(), [], [])
    checkpoint = tmp_path / "checkpoint.pt"
    train(pages, [], Schedule(0.1, batch=1, pool=1), checkpoint)
    first = torch.load(checkpoint)
    net = train(pages, [], Schedule(first["spent"] + 0.1, batch=1, pool=1), checkpoint)
    assert torch.load(checkpoint)["step"] > first["step"] > 0

    export(net, tmp_path / "marks.onnx")
    grey = np.random.default_rng(0).integers(0, 256, (128, 192), np.uint8)
    image = np.minimum(grey / np.quantile(grey[::8, ::8], 0.9), 1.2).astype(np.float32)
    expected = torch.sigmoid(net(torch.from_numpy(image)[None, None]))[0].detach().numpy()
    assert NetSegmenter(tmp_path / "marks.onnx")(grey).body == pytest.approx(expected[-1], abs=0.01)


def test_the_shipped_net_is_taken_back_out_of_its_file(tmp_path):
    grey, _ = next(iter(SyntheticPages((320, 256), Penmanship(), [], [])))
    image = np.minimum(grey / np.quantile(grey[::8, ::8], 0.9), 1.2).astype(np.float32)
    net, sample = SegmentationNet(), torch.from_numpy(image)[None, None]
    recover(SHIPPED, net, sample)
    assert torch.sigmoid(net.eval()(sample))[0, -1].detach().numpy() == pytest.approx(
        NetSegmenter()(grey).body, abs=0.01
    )

    (tmp_path / "other.onnx").write_bytes(b"not a net")
    with pytest.raises(InputError, match="cannot be trained further"):
        recover(tmp_path / "other.onnx", net, sample)


def test_a_real_page_gives_maps_on_its_ink(shared_data):
    example = annotated_example(shared_data / "tables/passau/M_Aicha_vorm_Wald_017_0091.xml", (1600, 1216))
    maps = dict(zip(NAMES, example.maps > 127, strict=True))
    small = example.image[::2, ::2]
    assert small[maps["writing"]].mean() < 0.9 * small[maps["body"]].mean()
    assert np.nonzero(maps["header"])[0].mean() < np.nonzero(maps["body"])[0].min()
