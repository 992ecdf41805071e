import pytest
import yaml

from extraction.pipeline.recognition.readers import ReaderError, load_reader
from extraction.pipeline.recognition.readers.proof import printed_line
from tests.extraction.pipeline.recognition.readers.standin import ppocr_standin  # noqa: F401


@pytest.fixture
def standin(request):
    return request.getfixturevalue("ppocr_standin")


def with_dictionary(standin, folder, change):
    settings = yaml.load((standin / "inference.yml").read_bytes(), yaml.CBaseLoader)
    settings["PostProcess"]["character_dict"] = change(settings["PostProcess"]["character_dict"])
    (folder / "inference.yml").write_text(yaml.dump(settings, Dumper=yaml.CSafeDumper))
    (folder / "inference.onnx").symlink_to(standin / "inference.onnx")
    return str(folder)


def test_lines_come_back_in_order_with_their_frames(standin):
    texts = ["Piika Maria Korhonen", "7", "Turku 1875"]
    lines = load_reader(str(standin)).read([printed_line(text) for text in texts])
    assert [line.text for line in lines] == texts
    assert all(line.frames and line.confidence > 0.5 for line in lines)


def test_a_dictionary_of_the_wrong_length_is_refused(standin, tmp_path):
    with pytest.raises(ReaderError, match="18710 classes, but the dictionary"):
        load_reader(with_dictionary(standin, tmp_path, lambda characters: characters[:-1]))


def test_a_shifted_dictionary_fails_on_the_known_lines(standin, tmp_path):
    with pytest.raises(ReaderError, match="known lines"):
        load_reader(with_dictionary(standin, tmp_path, lambda characters: characters[1:] + characters[:1]))


@pytest.mark.parametrize("pair", ["äé", "äö", "åä", "aä"])
def test_a_dictionary_with_two_letters_swapped_fails_too(standin, tmp_path, pair):
    swap = dict(zip(pair, reversed(pair), strict=True))
    with pytest.raises(ReaderError, match="known lines"):
        load_reader(
            with_dictionary(standin, tmp_path, lambda characters: [swap.get(c, c) for c in characters])
        )
