import string
from random import Random

import numpy as np
import pytest
from PIL import ImageFont

from extraction.training.handwriting import CellTexts, Language, Penmanship, TextKind
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.stacking import stacked
from extraction.training.handwriting.words import inflected
from extraction.training.handwriting.writing import X_HEIGHT, stamp


def write(text, seed=0):
    rng = Random(seed)
    return PenHand(rng).write(text, rng)


@pytest.mark.parametrize("language", Language)
def test_every_kind_of_cell_can_be_written_and_printed(language):
    rng, penmanship = Random(1), Penmanship()
    for kind in list(TextKind) * 6:
        text = CellTexts(rng, language).of_kind(kind)
        assert text == " ".join(text.split())
        for hand in (penmanship.hand(rng), penmanship.print(rng)):
            assert hand.write(text, rng).ink.max() > 60, text


def test_the_pen_knows_every_letter_and_mark():
    for character in string.ascii_letters + string.digits + "åäöÅÄÖéü.,:;-/()'?&+=\"":
        assert write(character).ink.any(), character


def test_a_seed_gives_the_same_writing_and_another_seed_another():
    assert np.array_equal(write("Anna 8/11").ink, write("Anna 8/11").ink)
    assert not np.array_equal(write("Anna 8/11").ink, write("Anna 8/11", seed=1).ink)


@pytest.mark.parametrize("seed", range(8))
def test_small_letters_stand_on_the_baseline_and_are_one_x_height_tall(seed):
    writing = write("nenna", seed)
    assert writing.baseline == pytest.approx(X_HEIGHT, abs=5)
    assert writing.baseline == pytest.approx(len(writing.ink), abs=5)
    tailed = write("yg", seed)
    assert len(tailed.ink) > tailed.baseline + 0.4 * X_HEIGHT


def test_a_stacked_date_is_taller_and_narrower_than_its_digits_in_a_row():
    hand = PenHand(Random(2))
    hand.fraction_bar = True
    stacked, level = (hand.write(text, Random(0)) for text in ("10/11", "1011"))
    assert len(stacked.ink) > 1.4 * len(level.ink)
    assert stacked.width < level.width


def test_fonts_come_from_a_folder_and_leave_dittos_to_the_pen(tmp_path):
    (tmp_path / "script").mkdir()
    (tmp_path / "script" / "plain.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    penmanship, rng = Penmanship(tmp_path), Random(0)
    hand = next(hand for hand in iter(lambda: penmanship.hand(rng), None) if not isinstance(hand, PenHand))
    assert hand.write('" Anna 8/11', rng).width > hand.write("Anna", rng).width > 2 * X_HEIGHT


def test_place_names_take_finnish_endings():
    forms = {inflected("Seinäjoki", Random(seed)) for seed in range(60)}
    assert {"Seinäjoelta", "Seinäjoelle", "Seinäjokeen"} <= forms
    assert "Ylöjärveltä" in {inflected("Ylöjärvi", Random(seed)) for seed in range(60)}


@pytest.mark.parametrize(
    ("left", "top", "pixels"), [(0, 0, 9), (-2, 0, 3), (4, 4, 1), (5, 0, 0), (-9, -9, 0)]
)
def test_ink_beyond_the_canvas_is_left_out(left, top, pixels):
    canvas = np.zeros((5, 5), np.uint8)
    stamp(canvas, np.ones((3, 3), np.uint8), left, top)
    assert canvas.sum() == pixels


def test_any_hands_figures_can_be_stacked():
    day, month = write("8"), write("4")
    dates = [stacked(day, month, Random(seed)) for seed in range(20)]
    assert all(date.ink.any() and 0 < date.baseline <= len(date.ink) + X_HEIGHT for date in dates)
    assert any(len(date.ink) > 1.1 * date.width for date in dates)
    assert any(date.width > len(date.ink) for date in dates)
