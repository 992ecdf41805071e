import re

from extraction.training.interpreter.command import main


def test_it_fits_the_tagger_and_scores_it_on_a_parish_that_it_has_not_seen(shared_data, tmp_path, capsys):
    pages = shared_data / "annotations" / "pielavesi.tar.xz"
    options = ["--only", "words", "--generated", "3000", "--folds", "1"]
    assert main([str(pages), "--out", str(tmp_path), *options]) == 0
    assert (tmp_path / "tagger.npz").exists()
    clean, corrupted = map(float, re.findall(r"right, early books: ([0-9.]+)%", capsys.readouterr().out))
    assert clean > 85 > corrupted > 40


def test_pages_without_labels_are_refused(tmp_path, capsys):
    assert main([str(tmp_path), "--out", str(tmp_path / "weights")]) == 1
    assert "labelled page" in capsys.readouterr().err
