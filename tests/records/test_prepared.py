import pytest
from django.db import connection

from records.models import Record
from records.models.arrays import among, array_of
from records.models.prepared import prepared
from records.store.visibility import audience_of, visible_records
from tests.support.ledger import publish_ledger

pytestmark = pytest.mark.django_db


def test_a_query_is_built_once_for_each_audience_and_filled_at_each_run(admin_user, settings):
    first, second = publish_ledger(["Kuopioon", "Karttulaan"]).records.order_by("position")
    Record.objects.filter(pk=second.pk).update(latest_year=1990)
    built = []

    @prepared
    def found(audience, *, ids):
        built.append(audience)
        return visible_records(audience).select_related("book").filter(among("id", ids)).order_by("pk")

    both = array_of([first.pk, second.pk])
    assert found(audience_of(None), ids=array_of([])) == []
    (public,) = found(audience_of(None), ids=both)
    assert (public, public.book, public.cells) == (first, first.book, first.cells)
    assert found(audience_of(admin_user), ids=both) == [first, second]
    assert len(built) == 2
    settings.MUUTTO_EMBARGO_YEARS = 200
    assert found(audience_of(None), ids=both) == []


def test_texts_reach_the_database_as_they_are():
    texts = ["Wäisänen", 'a "b", {c}', "back\\slash", "null", "", " ", "%s", None]
    with connection.cursor() as cursor:
        cursor.execute("SELECT %s::text[]", [array_of(texts)])
        assert cursor.fetchone() == (texts,)


def test_published_words_are_not_left_pending_in_the_index():
    publish_ledger(["Kuopioon"])
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('record_words')")
        assert cursor.fetchone() == (0,)
