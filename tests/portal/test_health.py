from tests.factories import make_opening


def test_health_answers_under_any_host_name_and_over_plain_http(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    answer = client.get("/health/", headers={"host": "10.0.0.7"})
    assert (answer.status_code, answer.json()) == (200, {"status": "ok", "database": True})


def test_it_fails_when_the_database_cannot_be_used(client):
    answer = client.get("/health/")  # this test has no leave to connect
    assert (answer.status_code, answer.json()) == (503, {"status": "failing", "database": False})


def test_the_full_check_notices_lost_storage_and_no_workers(client, db):
    assert client.get("/health/full/").json()["storage"] is True
    make_opening(scan="scans/gone.jpg")
    answer = client.get("/health/full/")
    assert answer.status_code == 503
    assert answer.json() == {
        "status": "failing",
        "database": True,
        "storage": False,
        "disk": True,
        "workers": False,
    }
