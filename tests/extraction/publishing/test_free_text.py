"""Running text and pages of other kinds, from the operator's file to a visitor's answer."""

import pytest

from records.models import Book, Opening, Record
from tests.support.operating import add, write_opening
from tests.support.prose import ARRIVALS_AND_DEPARTURES, page_xml

pytestmark = pytest.mark.django_db(transaction=True)


def bring(tmp_path, text, *options):
    (tmp_path / "sauvo_1.xml").write_bytes(page_xml(text))
    return add(tmp_path, "--parish", "sauvo", *options)


def test_a_sentence_is_found_and_every_line_is_shown(tmp_path, client):
    bring(tmp_path, f"{ARRIVALS_AND_DEPARTURES}\nRätt utdraget betygar", "--years", "1800-1810")
    (wife,) = client.get("/api/v1/persons/?given_names=Caisa").json()["results"][-1:]
    assert (wife["relation"], wife["surname"]) == ("wife", "Lindroos")
    assert "Kimito" in client.get(f"/records/{Record.objects.order_by('position')[0].pk}/").text
    assert "Rätt utdraget betygar" in client.get(f"/openings/{Opening.objects.get().pk}/").text


@pytest.mark.parametrize("date", ["den {} Maj 1975", "{}/5 75"])
def test_young_sentences_are_closed(tmp_path, client, date):
    names = "Drengen Johan Mattsson", "Pigan Maria Sjöberg", "Torparen Anders Ersson", "Enkan Anna Ekblom"
    lines = (f"{name} flyttade {date.format(day)} till Åbo med betyg" for day, name in enumerate(names, 11))
    bring(tmp_path, "\n".join(lines), "--years", "1900-1920")
    assert Record.objects.count() == 4
    assert client.get("/api/v1/records/").json()["results"] == []
    assert "Mattsson" not in client.get(f"/openings/{Opening.objects.get().pk}/").text


def test_an_operator_takes_a_page_that_was_left_out(tmp_path):
    names = "Bonden Johan Mattsson", "Torparen Anders Ersson", "Enkan Maria Sjöberg", "Smeden Gustaf Ekblom"
    path = write_opening(tmp_path, table=[[name, "betalt i spannmål och smör"] for name in names], year=None)
    add(path)
    assert not Record.objects.exists()
    assert "does not seem to be a list of moves" in Opening.objects.get().remark
    assert "pages that give records from lists of moves to all" in add(path, "--every-page")
    assert (Record.objects.count(), Book.objects.get().every_page, Opening.objects.get().remark) == (
        4,
        True,
        "",
    )
