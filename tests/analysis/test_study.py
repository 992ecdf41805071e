"""Each number on a study's page against the records that it links to, and against the CSV download."""

import io
from urllib.parse import urlsplit

import msgspec
import pandas as pd
import pytest
from django.http import QueryDict

from extraction.training.openings.transcripts import write_transcribed_books
from records.filters.selection import Selection
from records.models import Link, Parish
from tests.factories import make_book, make_record


def behind(url):
    return Selection(QueryDict(urlsplit(url).query)).records()


def counted(url, unit):
    rows = list(behind(url).values("persons", "males", "females", "direction"))
    movers = QueryDict(urlsplit(url).query).get("movers")
    column = {"male": "males", "female": "females"}.get(movers, "persons")
    return len(rows) if unit == "Records" else sum(row[column] for row in rows)


def values(chart, series=0):
    return dict(
        zip(chart["categories"], (mark["value"] for mark in chart["series"][series]["marks"]), strict=True)
    )


@pytest.mark.parametrize(
    "address",
    [
        "/parishes/pielavesi/",
        "/parishes/pielavesi/?measure=females&towns=apart&year_min=1881&year_max=1885",
        "/parishes/kuopion-msrk/?measure=records&q=Tikkanen",
        "/study/?measure=records",
        "/study/kuopio/?year_max=1882",
        "/study/kuopio/?q=Anna&towns=apart",
    ],
)
def test_every_mark_equals_the_records_that_it_links_to(collection, study, address):
    page = study(address)
    tables = msgspec.to_builtins(page["response"].context["map_tables"])
    checked = 0
    for chart in [*page["charts"].values(), *tables]:
        for series in chart["series"]:
            if (
                series["role"] == "net" or chart["kind"] in ("decay", "range") or chart["id"] == "coverage"
            ):  # differences and ratios
                continue
            for category, mark in zip(chart["categories"], series["marks"], strict=True):
                assert bool(mark["value"]) == ("url" in mark), (chart["id"], category)
                if mark["value"]:
                    assert counted(mark["url"], chart["unit"]) == mark["value"], (chart["id"], mark["url"])
                    checked += 1
    assert checked > 30


def test_a_net_bar_links_to_both_of_its_sides(collection, study):
    for mark in study("/parishes/pielavesi/")["charts"]["years-net"]["series"][0]["marks"]:
        if mark["value"] is not None:
            signs = {"in": 1, "out": -1}
            assert sum(signs[r.direction] * r.persons for r in behind(mark["url"])) == mark["value"]


def test_the_funnel_accounts_for_every_row(collection, study):
    read, *steps = values(study("/parishes/pielavesi/")["charts"]["funnel"]).values()
    assert read == sum(steps) == 151
    assert all(steps)


def test_pandas_gets_the_same_study_from_the_download(collection, study, client):
    charts = study("/parishes/pielavesi/?towns=apart")["charts"]
    table = pd.read_csv(io.BytesIO(client.get("/api/v1/records.csv?parish=pielavesi").getvalue()))
    moves = table.dropna(subset=["year", "direction"])
    for at, (direction, rows) in enumerate(moves.groupby("direction")):
        by_year = rows.groupby("year").persons.sum()
        yearly = charts[f"years-{direction}"]
        assert {int(y): n for y, n in values(yearly).items() if n is not None} == by_year.to_dict()
        assert yearly["series"][0]["mean"] == pytest.approx(by_year.mean())
        assert yearly["series"][0]["deviation"] == pytest.approx(by_year.std())
        by_month = rows.groupby("month").persons.sum().reindex(range(1, 13), fill_value=0)
        assert list(values(charts["month"], at).values()) == by_month.tolist()
        by_place = rows.groupby("place_id").persons.sum().sort_values(ascending=False)
        assert list(values(charts[f"place-{direction}"]).values()) == by_place.head(12).tolist()
        assert values(charts["sex"], at)["Females"] == rows.females.sum()
        assert values(charts["standing"], at)["Maid"] == rows.title.isin(["Piika", "pig."]).sum()
        median = rows.distance_km.repeat(rows.persons).quantile(0.5, interpolation="lower")
        rounded = int(median) if median < 100 else int(median) // 10 * 10
        assert f"{yearly['series'][0]['name']}: median {rounded} km" in charts["distance"]["summary"]


def test_a_move_in_both_books_counts_once_for_areas_and_for_each_parish(whole_book, study):
    move = {"year": 1881, "month": 10, "name_text": "Taavetti Heikinpoika Väisänen", "males": 2, "females": 1}
    make_record(make_book("pielavesi"), direction="out", place_id="oulu", **move)
    make_record(make_book("oulu"), direction="in", place_id="pielavesi", **move)
    assert Link.objects.count() == 1
    for address, chart in {
        "/study/": "years-within",
        "/study/kuopio/": "years-out",
        "/study/oulu/": "years-in",
        "/parishes/pielavesi/": "years-out",
        "/parishes/oulu/": "years-in",
    }.items():
        assert values(study(address)["charts"][chart])["1881"] == 3, address


def test_the_embargo_holds_until_staff_sign_in(collection, study, client, admin_user):
    for address in ("/parishes/pielavesi/?year_max=2050", "/study/?year_max=2050"):
        assert "2000" not in study(address)["charts"]["years-in"]["categories"]
    assert client.get("/study/finland/map.json?year_min=2000").json()["places"] == []
    client.force_login(admin_user)
    assert values(study("/parishes/pielavesi/")["charts"]["years-in"])["2000"]


def test_a_town_and_its_rural_parish_are_one_unless_asked(collection, study):
    joined = values(study("/parishes/pielavesi/")["charts"]["place-out"])
    apart = study("/parishes/pielavesi/?towns=apart")["map"]["places"]
    both = [sum(place["out"].values()) for place in apart if place["ids"][0].startswith("kuopio")]
    assert len(both) == 2
    assert joined["Kuopio, town and parish"] == sum(both)


def test_parishes_are_compared_on_one_axis(collection, study):
    chart = study("/study/compare/?parish=pielavesi&parish=helsinki")["charts"]["years-in"]
    assert values(chart, 0) == values(study("/parishes/pielavesi/")["charts"]["years-in"])
    assert [year for year, value in values(chart, 1).items() if value is not None] == ["1881", "1882"]


def test_an_operators_place_name_stays_text(collection, study):
    Parish.objects.filter(pk="keitele").update(name_fi="</script><b>Keitele")
    page = study("/parishes/pielavesi/")
    assert "</script><b>Keitele" in page["charts"]["place-out"]["categories"]
    assert "<b>Keitele" not in page["response"].text


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("/parishes/akaa/", 200, "No book from here"),
        ("/parishes/amerikka/", 200, "No book from here"),
        ("/study/", 200, "No moves to show"),
        ("/study/compare/", 200, "Add parishes"),
        ("/parishes/akaa/?year_min=x", 400, "From year:"),
        ("/parishes/akaa/?month=3", 400, "Month:</b> A study cannot be narrowed"),
        ("/parishes/akaa/?map_view=1,2,0,0", 400, "View of the map:"),
        ("/study/?fbclid=IwAR0&utm_source=x", 200, "No moves to show"),
        ("/study/compare/?fbclid=IwAR0", 200, "Add parishes"),
        ("/study/?download=none", 404, ""),
        ("/study/compare/?parish=atlantis", 400, "not in the gazetteer"),
        ("/study/finland/map.json?year_min=x", 400, "year_min"),
        ("/parishes/atlantis/", 404, ""),
        ("/study/atlantis/", 404, ""),
    ],
)
def test_empty_and_mistaken_requests_say_why(db, client, address, status, said):
    response = client.get(address)
    assert response.status_code == status
    assert said in response.text


def test_the_demos_made_up_books_fill_every_chart(muutto_here, study, tmp_path):
    write_transcribed_books(tmp_path)
    muutto_here.run("add", *tmp_path.glob("nastola*"), "--made-up", "--wait")
    page = study("/parishes/nastola/")
    assert page["charts"]["years-in"]["coverage"].startswith(
        "Read: 1880–1885, 1888–1894. No book: 1886–1887."
    )
    assert page["charts"].keys() >= {"month", "age", "standing", "distance", "decay", "sex", "kind", "funnel"}
    assert "made-up" in page["credit"]
