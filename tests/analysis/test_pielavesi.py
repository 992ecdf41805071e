"""From the real books and populations to a demographer's answers."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "research.md"


def test_rates_the_matrix_and_the_manuals_gravity_model(shared_data, muutto_here, study, client, live_server):
    books, populations = "annotations/pielavesi.tar.xz", "population/municipal_population_1880_1925.csv"
    muutto_here.run("add", shared_data / books, shared_data / populations, "--wait")
    charts = study("/parishes/pielavesi/")["charts"]
    assert {"Kiuruvesi", "Maaninka"} <= set(charts["place-out"]["categories"][:4])
    assert charts.keys() >= {"month", "age", "standing", "distance", "decay", "sex", "kind", "funnel"}

    def download(address):
        return pd.read_csv(io.BytesIO(client.get(f"/api/v1/{address}").getvalue()))

    records = download("records.csv?parish=pielavesi")
    undirected = records[records.direction.isna() & ~records.unused_certificate]
    lost = set(undirected.groupby(["opening", "side"]).filter(lambda page: len(page) > 5).year)
    people = pd.read_csv(shared_data / populations).query("code == 595").set_index("year").PopulationEstimate
    coverage = download("flows/coverage.csv?parish=pielavesi").set_index(["direction", "year"])
    for at, direction in enumerate(("in", "out")):
        states = coverage.state[direction]
        assert set(states.index[states != "read"]) == (lost if direction == "in" else set())
        moved = records[records.direction == direction].groupby("year").persons.sum()
        rates = (1000 * moved / people).dropna()
        drawn = [mark["value"] for mark in charts["rates"]["series"][at]["marks"]]
        assert drawn[:5] == [None] * 5  # there are no populations before 1880
        assert drawn[5:] == pytest.approx(rates.tolist(), abs=0.001)
        assert coverage.per_1000[direction].dropna().tolist() == drawn[5:]

    moves = records.dropna(subset=["year", "direction", "place_id"])
    leaving = moves.direction == "out"
    ends = {
        "origin": moves.parish.where(leaving, moves.place_id),
        "destination": moves.place_id.where(leaving, moves.parish),
    }
    expected = moves.assign(**ends).groupby(["year", *ends]).persons.agg(["size", "sum"])
    matrix = download("flows/routes.csv?by=year").set_index(["year", *ends])
    assert matrix[["records", "persons"]].T.to_dict("list") == expected.T.to_dict("list")

    (example,) = [
        code for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S) if "minimize" in code
    ]
    names = {}
    exec(example.replace("http://127.0.0.1:8000", live_server.url), names)
    stated = re.search(r"population ([\d.]+), distance (-[\d.]+)", MANUAL.read_text()).groups()
    assert names["fit"].x[1:] == pytest.approx([float(figure) for figure in stated], abs=0.1)
