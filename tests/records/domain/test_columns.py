from dataclasses import dataclass

from django.db import models
from django.test.utils import isolate_apps

from extraction.commands import record_csv
from records.domain.columns import RECORD_COLUMNS
from records.domain.tables import column, columns_of
from records.models.columns import storing

DOWNLOADED = """id parish book opening image side number year month day direction name_text name_plain title
given_names patronymic surname sex males females persons place_text place_id place_confidence place_undecided
distance_km birth_year birth_month birth_day age birth_place_text birth_place_id village marital_status
communion_page notes household unused_certificate duplicate made_up inferred doubtful"""
EXTRACTED = """record book parish opening image side number year month day direction name_text males females
place_text place_id place_confidence place_undecided place_candidates persons title given_names patronymic
surname name_plain sex birth_year birth_month birth_day birth_place_text birth_place_id village marital_status
communion_page notes unused_certificate inferred doubtful household"""


def test_released_columns_keep_their_places():
    assert [each.name for each in RECORD_COLUMNS][:42] == DOWNLOADED.split()
    assert list(record_csv.COLUMNS[:39]) == EXTRACTED.split()


@isolate_apps("records")
def test_one_declaration_gives_a_column_and_a_model_field():
    @dataclass
    class Declared:
        height: float | None = column("How tall.")
        children: int = column("How many.", 0)

    @storing(Declared)
    class Stored(models.Model):  # noqa: DJ008
        class Meta:
            app_label = "records"

    assert [(each.name, each.kind) for each in columns_of(Declared)] == [
        ("height", "number"),
        ("children", "integer"),
    ]
    assert (Stored().height, Stored().children) == (None, 0)
    assert [field.null for field in Stored._meta.fields] == [False, True, False]
