from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.text import file_text, name_text

FINNISH = ["Piika Anna Rönkä;Nilsiään", "Renki Yrjö Väisänen;Ähtäriin", "Loinen Matti Huttunen;Kuopioon"]
SWEDISH = ["Pigan Märta Sjöström;Åbo", "Drängen Per Öhman;Borgå", "Bonden Johan Berg;Vasa"]
PLAIN_START = "0;Renki Matti Huttunen;Kuopioon\r\n" * 7000  # longer than a detector's usual sample

languages = pytest.mark.parametrize("people", [FINNISH, SWEDISH], ids=["fi", "sv"])
sizes = pytest.mark.parametrize("rows", [1, 5, 2000])


def table(people, rows):
    chosen = [people[0], *Random(rows).choices(people, k=rows - 1)]
    return "".join(f"{number};{person}\r\n" for number, person in enumerate(chosen, 1))


@languages
@sizes
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman"])
def test_each_encoding_gives_the_same_text(people, rows, encoding):
    assert file_text(table(people, rows).encode(encoding)) == table(people, rows)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    text = PLAIN_START + table(FINNISH, 5)
    assert file_text(text.encode(encoding)).endswith(table(FINNISH, 5))


@languages
@sizes
@pytest.mark.parametrize("byte", [b"\xe4", b"\x81", b"\x9a", b"\xff"])
def test_one_bad_byte_in_utf_8_is_refused(people, rows, byte):
    with pytest.raises(InputError, match="damaged"):
        file_text(table(people, rows).encode().replace(b";", b";" + byte, 1))


@pytest.mark.parametrize("text", ["0;6;5;Bonden Johan Berg;1;;Borgå", PLAIN_START + FINNISH[0]], ids=len)
def test_a_mac_file_with_few_accents_is_refused_rather_than_misread(text):
    try:
        assert file_text(text.encode("mac-roman")) == text
    except InputError as error:
        assert "encoding is unclear" in str(error)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("aÃ¤äöŠš√\ufffd;\n 1"))
def test_whatever_a_reader_wrote_in_utf_8_stays(text):
    assert file_text(text.encode()) == text


@pytest.mark.parametrize("name", ["ä.jpg", "Ähtäri 1880", "Borgå/sivu ö.tif", "a"])
@pytest.mark.parametrize("legacy", ["cp1252", "cp437"])
def test_file_names(name, legacy):
    assert name_text(name.encode(), legacy) == name_text(name.encode(legacy), legacy) == name
