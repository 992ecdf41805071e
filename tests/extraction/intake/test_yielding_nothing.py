"""Commands say what they lacked, and do not end well without a record."""

import pytest
from django.core.management import CommandError, call_command

from extraction.commands import extract, fetch
from extraction.pipeline.inputs.formats.pagexml.writing import write_page
from tests.support import inputs
from tests.support.inputs import BOOK

TABLE = {f"autods_{BOOK}_1_left_5.csv": inputs.csv_text()}
UNTRANSCRIBED = write_page(inputs.cells([[""] * 4] * 3)).replace(b"muutto", b"other")


def extracted(tmp_path, files):
    return extract.main([str(inputs.write_files(tmp_path / "in", files)), "--out", str(tmp_path / "out.csv")])


def test_extract_fails_with_the_reason(tmp_path, capsys):
    assert extracted(tmp_path, {"a.xml": UNTRANSCRIBED}) == 1
    assert "hold no text" in capsys.readouterr().err


def test_add_fails_with_the_reason(db, tmp_path, capsys):
    folder = inputs.write_files(tmp_path / "in", {"a.xml": UNTRANSCRIBED})
    with pytest.raises(CommandError, match="no records were found"):
        call_command("add", folder, "--wait", "--processes", "1")
    assert "hold no text" in capsys.readouterr().err


def test_a_release_without_year_files_says_so(tmp_path, capsys):
    assert extracted(tmp_path, TABLE) == 0
    assert "No year files" in capsys.readouterr().err


@pytest.mark.parametrize(("names", "has"), [(["a.csv"], False), (["a.csv", "years/a.jsonl"], True)])
def test_a_download_is_searched_for_year_files(tmp_path, names, has):
    (tmp_path / "release.zip").write_bytes(inputs.zipped(dict.fromkeys(names, "")))
    assert fetch._has_year_files(tmp_path / "release.zip") is has


def test_the_other_lines_of_a_year_file_still_give_years(tmp_path, capsys):
    years = f'{{"book": \n{{"book": "{BOOK}", "page": 1, "side": "left", "original": "1886"}}\n'
    assert extracted(tmp_path, TABLE | {"years.jsonl": years}) == 1
    assert "years.jsonl: line 1:" in capsys.readouterr().err
    assert (tmp_path / "out.csv").read_text().count(",1886,") == 5
