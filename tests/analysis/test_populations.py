import hashlib

import pytest
from django.core.management import CommandError, call_command

from analysis.models import Population
from analysis.populations import published
from analysis.populations.files import PopulationError, add_populations, is_population_table

CLEAN = "parish,year,population,males,females\npielavesi,1881,14000,6000,8000\nnilsia,1881,12500,,\n"
FINNISH = "Kunta;Vuosi;Väkiluku;Miehet;Naiset\r\n"
FINNISH += "Pielavesi;1881;14 000;6000;8000\r\nNilsiä ;1881;12\xa0500;;\r\n;;;;\r\n"


def stored():
    return set(Population.objects.values_list("parish", "year", "persons", "males", "females"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        FINNISH.encode("utf-8-sig"),
        f"sep=;\n{FINNISH}".encode("cp1252"),
        b',year,name,population,men,women\n0,1881.0,Pielavesi,"14,000",6000.0,8000.0\n1,1881.0,NILSIA,12500.0,NA,NA',
    ],
)
def test_a_table_is_the_same_however_it_was_saved(db, tmp_path, content):
    (path := tmp_path / "people.csv").write_bytes(content)
    assert is_population_table(path)
    assert add_populations(path) == "Loaded the populations of 2 parishes, 1881-1881."
    assert stored() == {("pielavesi", 1881, 14000, 6000, 8000), ("nilsia", 1881, 12500, None, None)}


def test_a_bad_table_names_its_fault_and_changes_nothing(db, tmp_path):
    (path := tmp_path / "people.csv").write_text(CLEAN + "Pyhäjärvi,1881,900,,\n", "utf-8")
    assert "no one parish: 'Pyhäjärvi'" in add_populations(path)
    before = stored()
    for text, cause in {
        "parish,population\npielavesi,5\n": "columns parish, year and population",
        CLEAN + "keitele,1881,many,,\n": "line 4: 'many'",
        CLEAN + "keitele,1881,-5,,\n": "line 4: '-5'",
        CLEAN + "keitele,81,500,,\n": "'81' is not a year",
        CLEAN + "keitele,1881\n": "line 4 has 2 cells",
        CLEAN + "Pielavesi,1881,1,,\n": "two different populations for Pielavesi",
        "parish,year,population\nAtlantis,1881,5\n": "no row has a parish",
    }.items():
        path.write_text(text, "utf-8")
        with pytest.raises(PopulationError, match=cause):
            add_populations(path)
    assert stored() == before
    path.write_text("1,Juho Tikkanen,Kuopio,1\n")
    assert not is_population_table(path)


def test_fetching_takes_the_published_file_and_no_other(db, publisher, tmp_path, monkeypatch):
    content = b"kunta,code,year,PopulationEstimate,MenEstimate,WomenEstimate\n" + b"".join(
        b"%s,%d.0,%d.0,900.0,400.0,500.0\n" % row
        for row in [(b"Prunkkala", 19, 1920), (b"Prunkkala", 19, 1930), (b"Tarvasjoki", 838, 1880)]
    )
    (tmp_path / "file.csv").write_bytes(content)
    address = f"{publisher(tmp_path)}/file.csv"
    with pytest.raises(CommandError, match="checksum"):
        call_command("fetch_populations", url=address)
    monkeypatch.setattr(published, "SHA256", hashlib.sha256(content).hexdigest())
    call_command("fetch_populations", url=address)
    assert stored() == {("aura", 1920, 900, 400, 500), ("tarvasjoki", 1880, 900, 400, 500)}


def test_there_is_a_rate_only_for_a_whole_year_with_a_population(whole_book, study, client):
    rows = [{"year": year, "males": 2, "females": 5, "place_id": "keitele"} for year in (1880, 1881)]
    whole_book("pielavesi", 1880, 1881, rows)
    whole_book("keitele", 1880, 1881, rows)
    assert "rates" not in study("/parishes/pielavesi/")["charts"]
    for year in (1881, 1882):
        Population.objects.create(parish_id="pielavesi", year=year, persons=2000, males=1000, source="Census")

    def rates(address):
        chart = study(address)["charts"]["rates"]
        assert "estimates for civil municipalities" in chart["summary"]
        assert "Census" in chart["coverage"]
        return [mark["value"] for mark in chart["series"][1]["marks"]]

    assert rates("/parishes/pielavesi/?year_max=1882") == [None, 3.5, None]
    assert rates("/parishes/pielavesi/?measure=males") == [None, 2]
    assert rates("/study/kuopio/") == [None, 3.5]  # Keitele has no population, so its moves are left out too
    assert "rates" not in study("/parishes/pielavesi/?measure=females")["charts"]
    file = client.get("/api/v1/flows/coverage.csv?parish=pielavesi&direction=out&year_max=1882").getvalue()
    assert file.decode().splitlines()[1:] == [
        "pielavesi,1880,out,read,1,7,2,5,1,201,,",
        "pielavesi,1881,out,read,1,7,2,5,1,201,2000,3.5",
        "pielavesi,1882,out,no_book,,,,,,,2000,",
    ]
