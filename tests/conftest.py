"""Real parts for every test: PostGIS, the `muutto` command, Chromium and the public data.

Each starts only when a test asks for it. Every run has a cluster of its own.
"""

import itertools
import os
import shutil
from pathlib import Path
from urllib.parse import quote

import cv2
import pytest
from django.conf import settings as django_settings
from django.utils import translation

from extraction.training.openings.samples import BOOKS, sample_openings
from portal.database import schema
from portal.database.cluster import DATABASE, USER, Cluster
from tests.support.commands import Muutto

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "_django_db_helper"}
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"]
database_numbers = itertools.count()


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The real scans and annotations are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def sample_scan(tmp_path_factory):
    """The file of one made-up opening."""
    opening = next(sample_openings(BOOKS[0]))
    path = tmp_path_factory.mktemp("sample") / opening.cells.image
    cv2.imwrite(str(path), opening.image)
    return path


@pytest.fixture(scope="session")
def cluster():
    cluster = Cluster(django_settings.DATA_FOLDER)
    with cluster.in_use():
        with cluster.connect("postgres") as server:
            server.execute("ALTER SYSTEM SET fsync = off")
            server.execute("SELECT pg_reload_conf()")
        yield cluster
    cluster.destroy()


@pytest.fixture(scope="session")
def django_db_setup(cluster, django_db_blocker):
    """Migrates as a command would, and keeps a clean copy for `new_database`."""
    with django_db_blocker.unblock():
        schema.migrate()
    with cluster.connect("postgres") as server:
        server.execute(f"CREATE DATABASE migrated TEMPLATE {DATABASE}")


@pytest.fixture(autouse=True)
def _own_storage(request):
    if DATABASE_FIXTURES & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        folder = request.getfixturevalue("tmp_path_factory").mktemp("storage")
        request.getfixturevalue("settings").MEDIA_ROOT = folder


@pytest.fixture(autouse=True)
def _default_language():
    """A request leaves its language active in the thread."""
    translation.deactivate()


@pytest.fixture
def new_database(cluster, django_db_setup):
    """Makes databases, by default migrated ones, and gives their URLs."""
    names = []

    def create(template="migrated", options=""):
        names.append(f"copy_{next(database_numbers)}")
        with cluster.connect("postgres") as server:
            server.execute(f"CREATE DATABASE {names[-1]} TEMPLATE {template} {options}")
        return f"postgres://{USER}@{quote(str(cluster.socket_folder), safe='')}/{names[-1]}"

    yield create
    with cluster.connect("postgres") as server:
        for name in names:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def new_muutto(tmp_path_factory):
    """Makes installations, each in an empty data folder, from environment variables."""
    made = []

    def create(**env):
        folder = tmp_path_factory.mktemp("muutto")
        made.append(Muutto(folder / "data", folder, **env))
        return made[-1]

    yield create
    for installation in made:
        installation.destroy()


@pytest.fixture
def muutto(new_database, new_muutto):
    """The command, with an empty data folder and a migrated database of its own."""
    return new_muutto(DATABASE_URL=new_database())


@pytest.fixture
def muutto_private(new_muutto):
    """The command as a new user meets it: it makes its own cluster, which takes some seconds."""
    return new_muutto()


@pytest.fixture
def muutto_here(transactional_db, settings, tmp_path_factory):
    """The command, on the database and storage that the test itself and `live_server` use."""
    logs = tmp_path_factory.mktemp("logs")
    installation = Muutto(settings.DATA_FOLDER, logs, MUUTTO_STORAGE=str(settings.MEDIA_ROOT))
    yield installation
    installation.close()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("Chromium is not on PATH")
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A browser tab. A script error, or a breach of the content security policy, fails the test."""
    from playwright.sync_api import expect

    context = browser.new_context(viewport={"width": 1280, "height": 900}, locale="en-GB")
    context.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    tab = context.new_page()
    faults = []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    yield tab
    context.close()
    assert not faults
