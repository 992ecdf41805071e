from playwright.sync_api import expect

from benchmarks.working import made_up_scans
from records.models import Record


def test_upload_watch_correct_and_reprocess(page, live_server, muutto_here, admin_user):
    page.goto(f"{live_server.url}/admin/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("password")
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Upload a book").click()
    with made_up_scans(1, None) as scans:
        page.get_by_label("Files").set_input_files(scans)
        page.get_by_role("button", name="Upload and read").click()
        panel = page.locator(".live")
        expect(panel).to_contain_text("No worker is alive")
    expect(panel).to_contain_text("0 of 1 opening")
    book_page = page.url

    muutto_here.start("worker")
    expect(panel).to_contain_text("Published")
    expect(panel).not_to_contain_text("No worker")

    record = (
        Record.objects.filter(cells__has_key="place", cells__place__1__isnull=True)
        .order_by("position")
        .first()
    )
    page.goto(f"{live_server.url}/openings/{record.opening_id}/")
    page.locator('td[data-cell="{}-{}-{}"]'.format(*record.cells["place"][0])).dblclick()
    typed = page.locator("#cell-dialog [name=text]")
    typed.fill("Utsjoki")
    typed.press("Enter")
    expect(page.locator("#cell-dialog")).to_be_hidden()

    page.goto(book_page)
    page.get_by_role("link", name="Reprocess").click()
    page.get_by_label("Reader:").fill("builtin")
    page.get_by_role("button", name="Reprocess").click()
    expect(panel).to_contain_text(f"from run {record.book.published_run_id + 1}")
    assert record.opening.documents.count() == 2

    address = f"{live_server.url}/records/{record.pk}/"
    page.goto(address)
    assert page.url == address
    expect(page.locator("main")).to_contain_text("Utsjoki")
    assert Record.objects.get(pk=record.pk).place_id == "utsjoki"
