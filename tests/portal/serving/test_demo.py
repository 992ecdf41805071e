import json
import re

import pytest
from playwright.sync_api import expect

from portal.database.cluster import Cluster
from tests.support.commands import fetch, wait_until


@pytest.fixture
def demo_folder(tmp_path):
    yield tmp_path / "demo"
    Cluster(tmp_path / "demo").destroy()


def test_the_demo_serves_made_up_books_and_keeps_off_the_real_installation(demo_folder, new_muutto, page):
    muutto = new_muutto(DATABASE_URL="not for the demo")
    site = muutto.serve("--data", demo_folder, command="demo")
    password = wait_until(lambda: re.search(r"password: (\w+)", site.log.read_text()), "the password")[1]
    wait_until(lambda: json.loads(fetch(f"{site.url}/api/v1/records/"))["results"], "the first book")

    page.goto(f"{site.url}/records/")
    expect(page.locator(".made-up").first).to_be_visible()
    page.goto(f"{site.url}/admin/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Books").first).to_be_visible()

    assert muutto.stop(site) == 0
    assert not muutto.data.exists()


def test_it_refuses_the_folder_of_a_real_installation(demo_folder, new_muutto):
    demo_folder.mkdir()
    (demo_folder / "secret_key").write_text("real")
    assert "a real installation" in new_muutto().run("demo", "--data", demo_folder, check=False).stderr
