import unicodedata

import pytest
from hypothesis import given, settings, strategies

from extraction.training.reader.alphabet import ALPHABET, frames_needed, in_alphabet


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (unicodedata.normalize("NFD", "Väisänen Åbo"), "Väisänen Åbo"),
        (" Drg\xa0Anders \t", "Drg Anders"),
        *((ditto, '"') for ditto in ("„", ",,", "〃", '-"-', '— " —')),
        ("Straße ½", "Strasse 1/2"),
        ("Hen¬", "Hen-"),
        ("Ивановъ", None),
    ],
)
def test_transcriptions_are_put_into_the_alphabet(text, label):
    assert in_alphabet(text) == label


@settings(derandomize=True, max_examples=150, deadline=None)
@given(strategies.text(ALPHABET + "„çñ\u0308\xa0ж", max_size=12))
def test_a_label_has_only_known_characters_and_single_spaces(text):
    label = in_alphabet(text)
    assert label is None or (set(label) <= set(ALPHABET) and label == " ".join(label.split()))


def test_a_doubled_letter_needs_a_frame_more():
    assert [frames_needed(text) for text in ("", "Ana", "Anna", "111")] == [0, 3, 5, 5]
