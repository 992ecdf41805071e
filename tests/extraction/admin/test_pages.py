import errno

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile
from django.urls import reverse

from extraction.jobs.waiting import work_here
from extraction.models import Job
from extraction.review.correcting import correct
from records.models import Book, Correction, Document, Duplicate, Opening, Parish, Record, Run
from tests.support.operating import BOOK, PLACE_COLUMN, add, rows, write_opening, write_scan

pytestmark = pytest.mark.django_db
SPELLING = "<b>Xyzzy&qwå"


def url(name, *args):
    return reverse(f"admin:{name}", args=args)


def uploaded(path, name=None):
    return SimpleUploadedFile(name or path.name, path.read_bytes())


def act(client, model, action, rows, **data):
    data |= {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(url(f"{model}_changelist"), data, follow=True)


@pytest.fixture
def book(tmp_path):
    table = rows()
    table[1][PLACE_COLUMN] = table[4][PLACE_COLUMN] = SPELLING
    add(write_opening(tmp_path / "book", 1, table), write_opening(tmp_path / "book", 2))
    return Book.objects.get()


def test_every_page_opens(admin_client, admin_user, book):
    first, second = book.openings.all()
    correct(first.published_document(), (0, 0, 0), "1", author=admin_user, version=0)
    Duplicate.objects.create(copy=second, original=first)
    addresses = [url("index"), url("records_book_add"), url("records_book_status")]
    addresses += [
        url(f"records_book_{page}", book.pk) for page in ("status", "upload", "columns", "reprocess", "pages")
    ]
    for model in admin.site._registry:
        if model._meta.app_label in ("records", "extraction"):
            name = f"{model._meta.app_label}_{model._meta.model_name}"
            addresses += [url(f"{name}_changelist"), url(f"{name}_changelist") + "?q=a"]
            addresses += [url(f"{name}_change", row.pk) for row in model.objects.all()[:1]]
    addresses += [
        url(f"{name}_changelist") + f"?book={book.pk}" for name in ("records_run", "records_duplicate")
    ]
    addresses += [url("records_correction_changelist") + f"?opening__book={book.pk}&fits__exact=0"]
    assert {address: admin_client.get(address).status_code for address in addresses} == dict.fromkeys(
        addresses, 200
    )


def test_staff_who_may_only_look_can_start_nothing(client, django_user_model, book):
    viewer = django_user_model.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(viewer, backend="django.contrib.auth.backends.ModelBackend")
    pages = ("upload", "reprocess", "columns", "retry", "cancel", "pages")
    addresses = [url(f"records_book_{page}", book.pk) for page in pages]
    addresses += [url("records_book_add"), url("records_run_go_back", book.published_run_id)]
    addresses += [url("extraction_unlinkedspelling_link")]
    assert {client.post(address).status_code for address in addresses} == {403}
    act(client, "records_book", "reprocess", [book], start="interpreting")
    assert not Job.objects.unfinished().exists()


def test_an_upload_takes_the_good_files_and_names_the_bad(admin_client, tmp_path):
    files = [uploaded(write_scan(tmp_path, 1), "sivu ä 1.PNG"), SimpleUploadedFile("sivu ä 2.png", b"")]
    data = {"book_files": files, "title": "Kirja", "parish": "uskela", "years": "1903-1932"}
    page = admin_client.post(url("records_book_add"), data, follow=True).text
    assert "Refused sivu ä 2.png: the file is empty" in page
    assert "Kirja: 1 opening added" in page
    book = Book.objects.get()
    assert (book.parish_id, book.last_year, book.scans_public) == ("uskela", 1932, False)
    assert "No worker is alive" in admin_client.get(url("records_book_status", book.pk)).text


def test_an_upload_needs_its_csrf_token(admin_client, tmp_path):
    admin_client.handler.enforce_csrf_checks = True
    assert (
        admin_client.post(url("records_book_add"), {"book_files": uploaded(write_scan(tmp_path))}).status_code
        == 403
    )


def test_a_disk_that_fills_during_an_upload_is_told(admin_client, tmp_path, settings, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 1
    monkeypatch.setattr(TemporaryUploadedFile, "write", full)
    response = admin_client.post(url("records_book_add"), {"book_files": uploaded(write_scan(tmp_path))})
    assert (response.status_code, "the disk is full" in response.text) == (507, True)


def test_files_can_be_added_to_a_book(admin_client, book, tmp_path):
    admin_client.post(
        url("records_book_upload", book.pk), {"book_files": uploaded(write_opening(tmp_path, 3))}
    )
    work_here()
    assert (Book.objects.count(), book.records.count()) == (1, 24)


def test_a_stand_in_reader_is_warned_of(admin_client, tmp_path):
    add(write_scan(tmp_path), wait=False)
    status = url("records_book_status", Book.objects.get().pk)
    assert "standing in" not in admin_client.get(status).text
    Run.objects.update(notice="The hub did not answer.")
    assert "standing in" in admin_client.get(status).text


def test_failures_show_their_cause_and_can_be_retried_and_cancelled(admin_client, tmp_path):
    add(write_scan(tmp_path), wait=False)
    book = Book.objects.get()
    Run.objects.update(reader="/gone")
    work_here()
    assert "/gone" in admin_client.get(url("records_book_status", book.pk)).text
    admin_client.post(url("records_book_retry", book.pk))
    assert Job.objects.unfinished().count() == 1
    admin_client.post(url("records_book_cancel", book.pk))
    assert not Job.objects.unfinished().exists()


def test_reprocessing_some_openings_spares_a_transcription(admin_client, tmp_path):
    for number in (1, 2, 3):
        write_scan(tmp_path, number)
    write_opening(tmp_path, 1)
    add(tmp_path)
    chosen = Opening.objects.filter(number__in=(1, 2))
    assert "Reprocess 2 openings" in act(admin_client, "records_opening", "reprocess", chosen).text
    refused = act(admin_client, "records_opening", "reprocess", chosen, start="reading", reader="no such")
    assert "Nothing was queued" in refused.text
    act(admin_client, "records_opening", "reprocess", chosen, start="reading", reader="builtin")
    assert list(Job.objects.unfinished().values_list("opening__number", flat=True)) == [2]
    work_here()
    assert (Run.objects.first().documents.count(), Document.objects.count(), Record.objects.count()) == (
        3,
        4,
        8,
    )


def test_everything_can_be_reprocessed_at_once(admin_client, book, tmp_path):
    add(write_opening(tmp_path, 5, book=f"{BOOK}_2"))
    form = act(admin_client, "records_book", "reprocess", [book], select_across="1").context["selection"]
    admin_client.post(url("records_book_changelist"), dict(form) | {"start": "interpreting"})
    assert Run.objects.filter(state="working").count() == 2


def test_new_facts_make_a_run_with_a_way_back(admin_client, book):
    data = {
        "title": book.title,
        "parish": "pielavesi",
        "first_year": 1881,
        "last_year": 1887,
        "direction": "in",
    }
    admin_client.post(url("records_book_change", book.pk), data)
    work_here()
    assert set(Record.objects.values_list("direction", flat=True)) == {"in"}
    page = admin_client.get(url("records_run_change", Run.objects.first().pk)).text
    assert "direction: 16" in page
    assert url("records_run_go_back", book.published_run_id) in page
    admin_client.post(url("records_run_go_back", book.published_run_id))
    work_here()
    assert set(Record.objects.values_list("direction", flat=True)) == {"out"}


def test_column_roles_reach_the_records(admin_client, book):
    address = url("records_book_columns", book.pk)
    form = admin_client.get(address).context["form"]
    roles = {name: field.initial for name, field in form.fields.items()}
    assert roles[f"left-{PLACE_COLUMN}"] == "place"
    admin_client.post(address, roles | {f"left-{PLACE_COLUMN}": "village"})
    work_here()
    assert not Record.objects.filter(village="").exists()
    admin_client.post(address, {"automatic": "1"})
    work_here()
    assert not Record.objects.exclude(village="").exists()


def test_one_spelling_is_linked_everywhere_and_can_be_taken_back(admin_client, book):
    listed = admin_client.get(url("extraction_unlinkedspelling_changelist")).text
    assert "&lt;b&gt;Xyzzy&amp;qwå" in listed
    address = url("extraction_unlinkedspelling_link")
    assert "2 records" in admin_client.get(address, {"text": SPELLING}).text
    admin_client.post(address, {"place": "oulu"}, query_params={"text": SPELLING})
    work_here()
    assert Record.objects.filter(place="oulu").count() == 2

    page = admin_client.get(url("records_parish_change", "oulu")).context
    formset = page["inline_admin_formsets"][0].formset
    forms = [page["adminform"].form, formset.management_form, *formset.forms]
    data = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
    del data[next(form for form in formset.forms if form.instance.name == SPELLING)["in_use"].html_name]
    assert admin_client.post(url("records_parish_change", "oulu"), data).status_code == 302
    work_here()
    assert not Record.objects.filter(place="oulu").exists()
    assert not Parish.objects.get(pk="oulu").edited


def test_an_operators_place_reaches_the_interpreter(admin_client, tmp_path):
    data = {
        "id": "hirvikoski",
        "name_fi": "Hirvikoski",
        "kind": "parish",
        "latitude": 63.3,
        "longitude": 26.9,
    }
    admin_client.post(url("records_parish_add"), data | {"names-TOTAL_FORMS": 0, "names-INITIAL_FORMS": 0})
    table = rows()
    table[0][PLACE_COLUMN] = "Hirvikoskelle"
    add(write_opening(tmp_path, table=table))
    assert Record.objects.get(number=1).place_id == "hirvikoski"


def test_a_missed_duplicate_can_be_added_and_overruled(admin_client, book):
    first, second = book.openings.all()
    admin_client.post(url("records_duplicate_add"), {"copy": second.pk, "original": first.pk})
    assert Record.objects.filter(duplicate=True).count() == 8
    again = admin_client.post(url("records_duplicate_add"), {"copy": first.pk, "original": second.pk})
    assert "already listed" in again.text
    act(admin_client, "records_duplicate", "distinct", Duplicate.objects.all())
    assert not Record.objects.filter(duplicate=True).exists()


def test_deleting_a_book_takes_its_scans_too(
    admin_client, admin_user, tmp_path, django_capture_on_commit_callbacks
):
    add(write_opening(tmp_path), write_scan(tmp_path))
    opening = Opening.objects.get()
    correct(opening.published_document(), (0, 0, 0), "1", author=admin_user, version=0)
    assert "Corrections: 1" in admin_client.get(url("records_book_delete", opening.book_id)).text
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post(url("records_book_delete", opening.book_id), {"post": "yes"})
    assert not (Book.objects.exists() or Correction.objects.exists())
    assert not opening.scan.storage.exists(opening.scan.name)


def test_discarding_old_runs_keeps_the_published_cells(admin_client, tmp_path):
    add(write_scan(tmp_path))
    act(admin_client, "records_book", "reprocess", Book.objects.all(), start="reading", reader="builtin")
    work_here()
    published = Opening.objects.get().published_document()
    act(admin_client, "records_run", "discard", Run.objects.all())
    assert (Run.objects.get(), Document.objects.get()) == (Book.objects.get().published_run, published)
