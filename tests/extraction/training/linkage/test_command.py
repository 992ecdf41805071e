from portal import cli
from records.linking.comparisons import LEVELS
from records.linking.scoring import read_weights


def test_it_fits_weights_that_linking_can_read_and_scores_them_on_another_region(tmp_path, capsys):
    assert cli.main(["train", "linkage", "--out", str(tmp_path), "--size", "0.07"]) == 0
    weights = read_weights(tmp_path / "weights.json")
    birth = dict(zip(LEVELS["birth"], weights["birth"][:, 0], strict=True))
    assert birth["date"] > birth["year"] > birth["missing"]
    assert "A departure and its arrival: precision" in capsys.readouterr().out
