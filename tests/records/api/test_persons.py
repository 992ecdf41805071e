import io
import json

import pandas as pd
import pytest

from records.domain.person_columns import PERSON_COLUMNS
from records.models import Person
from tests.factories import make_records

pytestmark = pytest.mark.django_db

WIFE = {"relation": "wife", "given_names": "Anna", "sex": "female", "birth_year": 1855}
SON = {"relation": "child", "given_names": "Matti", "sex": "male", "birth_year": 1878}


@pytest.fixture
def families():
    head = {"given_names": "Juho", "sex": "male", "birth_year": 1850, "others": [WIFE, SON]}
    maid = {"given_names": "Eeva", "sex": "female", "year": 1879, "direction": "in"}
    return make_records(
        [head, maid, head | {"year": 2000}, head | {"duplicate": True}, head | {"year": 1881}]
    )


def listed(client, **filters):
    page = client.get("/api/v1/persons/", {"limit": 2, **filters}).json()
    persons = page["results"]
    while page["next"]:
        assert len(page["results"]) == 2
        page = client.get(page["next"]).json()
        persons += page["results"]
    return persons


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({}, "Juho Anna Matti Eeva Juho Anna Matti"),
        ({"order": "year", "year_max": 1880}, "Eeva Juho Anna Matti"),
        ({"sex": "female", "direction": "out"}, "Anna Anna"),
        ({"age_max": 2}, "Matti"),
        ({"unknown": "birth_year,month"}, "Eeva"),
        ({"duplicates": "only"}, "Juho Anna Matti"),
    ],
)
def test_the_list_and_the_files_give_the_selected_persons(families, client, filters, names):
    persons = listed(client, **filters)
    assert [person["given_names"] for person in persons] == names.split()
    table = pd.read_csv(io.BytesIO(client.get("/api/v1/persons.csv", filters).getvalue()))
    assert list(table.columns) == [column.name for column in PERSON_COLUMNS]
    assert list(table.id) == [person["id"] for person in persons]
    lines = client.get("/api/v1/persons.jsonl", filters).getvalue().splitlines()
    assert [json.loads(line) | {"url": ""} for line in lines] == [person | {"url": ""} for person in persons]


def test_a_closed_record_hides_its_persons(families, client, admin_client):
    closed = Person.objects.filter(record=families[2]).last()
    assert client.get(f"/api/v1/persons/{closed.pk}/").status_code == 404
    assert admin_client.get(f"/api/v1/persons/{closed.pk}/").json()["record"] == families[2].pk


def test_a_persons_address_leads_to_her_on_the_records_page(families, client):
    wife = listed(client, sex="female")[0]
    assert wife["household"] == wife["record"] == families[0].pk
    assert wife["url"].endswith(f"/records/{wife['record']}/#person-{wife['id']}")
    assert f'id="person-{wife["id"]}"' in client.get(wife["url"]).text


@pytest.mark.parametrize("cursor", ["last", "a0_0_1", "a0_0_1.x", "b0_0_1.0", ".1"])
def test_a_cursor_that_no_page_gave_is_refused(client, cursor):
    assert client.get("/api/v1/persons/", {"cursor": cursor}).status_code == 400
