from pathlib import Path

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from records.domain.columns import RECORD_COLUMNS
from records.domain.person_columns import PERSON_COLUMNS
from records.filters.records import RecordFilters
from tests.factories import make_record

DOCS = Path(__file__).parents[3] / "docs"


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/records.parquet" in (tmp_path / "schema.yml").read_text()


def test_every_filter_and_column_is_in_the_docs():
    assert [
        name for name in RecordFilters.base_fields if f"`{name}`" not in (DOCS / "api.md").read_text()
    ] == []
    assert [
        column.name
        for column in RECORD_COLUMNS + PERSON_COLUMNS
        if f"`{column.name}`" not in (DOCS / "downloads.md").read_text()
    ] == []


@pytest.fixture
def one_connection(db):
    """As Django's test client does, so that requests see the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error(one_connection, client):
    """A few cases for each operation. docs/api.md has the command for a long run."""
    make_record(place_id="kuopio")
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", get_wsgi_application())
    for operation in (result.ok() for result in schema.get_all_operations()):

        @settings(
            max_examples=4,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy())
        def check(case):
            case.call_and_validate(
                headers={"Accept-Encoding": "identity"},
                checks=[not_a_server_error, status_code_conformance, response_schema_conformance],
            )

        check()


def test_the_browsable_docs_work_without_another_host(page, live_server):
    hosts = set()
    page.on(
        "request", lambda request: hosts.add(request.url.split("/")[2] if "://" in request.url[:12] else "")
    )
    page.goto(f"{live_server.url}/api/v1/docs/")
    page.get_by_text("Search and list records").wait_for()
    assert hosts - {""} == {live_server.url.split("/")[2]}
