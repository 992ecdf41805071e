import errno
import os
import shutil
import zipfile

import pytest
from django.core.files.storage import FileSystemStorage
from django.core.management import CommandError
from django.urls import reverse

from extraction.jobs import states
from extraction.models import Job
from records.models import Book, Document, Opening, Record, Run
from tests.support import inputs
from tests.support.operating import BOOK, add, rows, write_opening, write_scan

pytestmark = pytest.mark.django_db


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_book_is_stored_untouched_with_a_job_for_each_opening(tmp_path):
    scans = [write_scan(tmp_path, number) for number in (2, 10)]
    assert "2 openings added" in add(tmp_path, wait=False)
    book = Book.objects.get()
    assert (book.parish_id, book.first_year, book.last_year, book.scans_public) == (
        "pielavesi",
        1881,
        1887,
        False,
    )
    assert [opening.scan.read() for opening in book.openings.all()] == [scan.read_bytes() for scan in scans]
    assert list(Job.objects.order_by("turn").values_list("queue", "opening__number")) == [
        ("gpu", 2),
        ("gpu", 10),
    ]
    assert Run.objects.get().reader == "builtin"


def test_the_same_file_again_adds_nothing_under_any_name(tmp_path, settings):
    scan = write_scan(tmp_path / "first")
    add(scan, wait=False)
    assert "nothing new" in add(scan, wait=False)
    add(shutil.copy(scan, tmp_path / "renamed.png"), wait=False)
    assert (Book.objects.count(), Opening.objects.count(), Job.objects.count()) == (1, 1, 1)
    assert len(stored_files(settings)) == 1


def test_a_moved_folder_of_page_xml_is_the_same_book(tmp_path):
    for number in (1, 2):
        write_opening(tmp_path / "old", number, book="page")
    add(tmp_path / "old")
    (tmp_path / "old").rename(tmp_path / "new")
    write_opening(tmp_path / "new", 3, book="page")
    assert "1 opening added, 2 already there" in add(tmp_path / "new")
    assert (Book.objects.count(), Record.objects.count()) == (1, 24)


def test_facts_given_later_reach_the_records(tmp_path):
    page = write_opening(tmp_path, book="page")
    add(page)
    assert "facts updated" in add(page, "--parish", "maaninka", "--years", "1880-1890", "--public-scans")
    assert set(Record.objects.values_list("parish", flat=True)) == {"maaninka"}
    assert Book.objects.get().scans_public


def test_a_bad_file_is_named_and_the_others_go_on(tmp_path):
    write_opening(tmp_path, 1)
    cut = write_scan(tmp_path, 2)
    cut.write_bytes(cut.read_bytes()[:300])
    with pytest.raises(CommandError, match="1 file refused") as failure:
        add(tmp_path)
    assert f"{cut}: the image is cut off" in failure.value.output
    assert Record.objects.count() == 8


def test_a_book_of_only_bad_files_is_not_made(tmp_path):
    (tmp_path / "scan.jpg").write_bytes(b"")
    with pytest.raises(CommandError):
        add(tmp_path)
    assert not Book.objects.exists()


@pytest.mark.parametrize(
    "option", [("--reader", "no such reader"), ("--parish", "atlantis"), ("--years", "x")]
)
def test_a_bad_option_stores_nothing(tmp_path, option):
    with pytest.raises(CommandError) as failure:
        add(write_scan(tmp_path), *option)
    assert failure.value.returncode == 2
    assert not Book.objects.exists()


def test_a_dry_run_stores_nothing(tmp_path):
    assert "Would take 1 opening" in add(write_scan(tmp_path), "--dry-run")
    assert not Book.objects.exists()


def test_page_xml_keeps_its_scan_which_is_not_read(tmp_path):
    write_opening(tmp_path)
    write_scan(tmp_path, size=(1000, 750))
    with zipfile.ZipFile(tmp_path / "book.zip", "w") as archive:
        for path in tmp_path.glob(f"{BOOK}*"):
            archive.write(path, path.name)
    add(tmp_path / "book.zip")
    opening = Opening.objects.get()
    assert (bool(opening.scan), opening.width, opening.published_document().cells().width) == (
        True,
        1000,
        1000,
    )
    assert (Record.objects.count(), Job.objects.filter(queue="gpu").count()) == (8, 0)


def test_a_scan_may_follow_its_page_xml_if_it_has_the_same_size(tmp_path):
    add(write_opening(tmp_path))
    with pytest.raises(CommandError) as failure:
        add(write_scan(tmp_path))
    assert "add the scan and its PAGE XML together" in failure.value.output
    add(write_scan(tmp_path, size=(2000, 1500)))
    assert Opening.objects.get().scan
    assert Document.objects.count() == 1


def test_the_pages_of_a_pdf_share_one_stored_file(tmp_path, settings):
    inputs.picture().save(tmp_path / "book.pdf", save_all=True, append_images=[inputs.picture(100, 80)])
    add(tmp_path / "book.pdf", wait=False)
    assert list(Opening.objects.values_list("frame", flat=True)) == [0, 1]
    assert len(stored_files(settings)) == 1


def test_a_second_batch_of_loose_files_goes_after_the_first(tmp_path):
    for name, numbers in (("b", (1, 2)), ("a", (1, 2))):
        for number in numbers:
            write_scan(tmp_path / name, number, book=name, size=(400 + ord(name), 300))
        add(tmp_path / name, "--book", "One book", wait=False)
    assert [opening.image for opening in Opening.objects.all()] == [
        "b_1.png",
        "b_2.png",
        "a_1.png",
        "a_2.png",
    ]


def test_adding_again_takes_up_a_cancelled_book(tmp_path):
    add(write_scan(tmp_path), wait=False)
    states.cancel(Run.objects.get())
    add(tmp_path, wait=False)
    assert Job.objects.unfinished().count() == 1


def test_a_full_disk_leaves_no_half_stored_book(tmp_path, settings, monkeypatch):
    for number in (1, 2, 3):
        write_scan(tmp_path, number)
    save = FileSystemStorage._save

    def save_until_full(storage, name, content):
        saved = save(storage, name, content)
        if len(stored_files(settings)) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        return saved

    with monkeypatch.context() as patch:
        patch.setattr(FileSystemStorage, "_save", save_until_full)
        with pytest.raises(CommandError, match="was not stored: the disk is full"):
            add(tmp_path, wait=False)
    assert not (Book.objects.exists() or stored_files(settings))
    assert "3 openings added" in add(tmp_path, wait=False)


def test_an_interrupted_import_of_the_release_goes_on_without_doubling(tmp_path, monkeypatch):
    for parish in ("maaninka", "pielavesi"):
        for number in (1, 2):
            name = f"autods_{parish}_muuttaneet_1881-1887_ap_{number}_left_1.csv"
            (tmp_path / name).write_text(inputs.csv_text(rows(number + len(parish) * 2)), encoding="utf-8")
    save = Book.save

    def interrupt(book, **options):
        if book.parish_id == "pielavesi":
            raise KeyboardInterrupt
        save(book, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Book, "save", interrupt)
        add(tmp_path)
    assert Book.objects.count() == 1
    add(tmp_path)
    add(tmp_path)
    assert (Document.objects.count(), Run.objects.count(), Record.objects.count()) == (4, 2, 32)


def test_odd_names_give_a_book_with_an_address(tmp_path, client):
    write_opening(tmp_path, 1, book=f"{BOOK} (ä & <b>)")
    write_opening(tmp_path, 2).rename(tmp_path / os.fsdecode("päivä.xml".encode("latin-1")))
    add(tmp_path)
    assert [client.get(reverse("book", args=[book.slug])).status_code for book in Book.objects.all()] == [
        200,
        200,
    ]
