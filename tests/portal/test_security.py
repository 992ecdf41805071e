import io

import pytest
from django.contrib.auth.models import User


@pytest.fixture
def sign_in(client, db):
    User.objects.create_superuser("aino", password="right horse")

    def attempt(password, url="/accounts/login/", **request):
        return client.post(url, {"username": "aino", "password": password}, **request).status_code

    return attempt


@pytest.mark.parametrize("url", ["/accounts/login/", "/admin/login/"])
def test_five_wrong_passwords_lock_that_address_out(sign_in, url):
    assert [sign_in("wrong", url) for _ in range(5)] == [200] * 4 + [429]
    assert sign_in("right horse", url) == 429
    assert sign_in("right horse", url, headers={"X-Forwarded-For": "192.0.2.9"}) == 429
    assert sign_in("right horse", url, REMOTE_ADDR="192.0.2.9") == 302


def test_behind_a_proxy_only_the_address_that_it_adds_counts(sign_in, settings):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": 1}
    for claimed in range(5):
        sign_in("wrong", headers={"X-Forwarded-For": f"198.51.100.{claimed}, 192.0.2.1"})
    assert sign_in("right horse", headers={"X-Forwarded-For": "192.0.2.1"}) == 429
    assert sign_in("right horse", headers={"X-Forwarded-For": "192.0.2.2"}) == 302


@pytest.mark.parametrize("url", ["/", "/admin/login/", "/no-such-page/"])
def test_pages_run_only_this_sites_own_scripts(client, db, url):
    policy = dict(part.split(maxsplit=1) for part in client.get(url)["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["script-src"] == "'self'"
    assert policy["frame-ancestors"] == "'none'"


def test_static_text_is_packed_and_not_sent_twice(client):
    first = client.get("/static/review/keys.js", headers={"Accept-Encoding": "gzip"})
    assert first["Content-Encoding"] == "gzip"
    again = client.get(
        "/static/review/keys.js", headers={"Accept-Encoding": "gzip", "If-None-Match": first["ETag"]}
    )
    assert again.status_code == 304


def test_only_staff_may_send_much(client, admin_client):
    def send(sender):
        return sender.post("/accounts/login/", {"file": io.BytesIO(bytes(2**20))}).status_code

    assert (send(client), send(admin_client)) == (413, 200)


def test_anybody_signed_in_can_change_their_password(sign_in, client):
    sign_in("right horse")
    assert "new_password2" in client.get("/accounts/password/").text
    new = dict.fromkeys(["new_password1", "new_password2"], "other staple")
    client.post("/accounts/password/", {"old_password": "right horse"} | new)
    assert sign_in("other staple") == 302
