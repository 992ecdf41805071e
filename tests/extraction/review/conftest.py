import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from tests.support.ledger import publish_ledger

# Row 1 is the first. "Xqzw" is no place, and three dittos rest on the one in row 4.
PLACES = ["Kuopioon", "Kuopioon", "Iisalmeen", "Xqzw", '"', '"', '"', "Kuopioon", "Xqzw", "Maaningalle"]


@pytest.fixture
def opening(db):
    return publish_ledger(PLACES)


@pytest.fixture
def new_reviewer(db):
    """A signed-in volunteer, who is not staff."""

    def create(name):
        client = Client()
        client.user = User.objects.create_user(name)
        client.user.groups.add(Group.objects.get(name="Reviewers"))
        client.force_login(client.user, "django.contrib.auth.backends.ModelBackend")
        return client

    return create


@pytest.fixture
def aino(new_reviewer):
    return new_reviewer("aino")


@pytest.fixture
def eero(new_reviewer):
    return new_reviewer("eero")


@pytest.fixture
def signed_in(page, live_server, aino):
    page.context.add_cookies(
        [{"name": "sessionid", "value": aino.session.session_key, "url": live_server.url}]
    )
    return page
