import stat

import pytest

from portal import environment
from portal.datafolder import secret_key
from portal.errors import SetupError


def test_the_secret_key_is_made_once_and_kept_private(monkeypatch, tmp_path):
    monkeypatch.setenv("MUUTTO_DATA", str(tmp_path / "one"))
    key = secret_key()
    assert len(key) >= 50
    assert secret_key() == key
    assert stat.S_IMODE((tmp_path / "one" / "secret_key").stat().st_mode) == 0o600
    monkeypatch.setenv("MUUTTO_DATA", str(tmp_path / "two"))
    assert secret_key() != key


@pytest.mark.parametrize(
    "url",
    ["mysql://u:hunter2@db/muutto", "postgres://u:hunter2@db", "postgres://u:hunter2@db:x/m", "hunter2"],
)
def test_a_wrong_database_url_is_named_without_its_password(monkeypatch, tmp_path, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(SetupError, match="DATABASE_URL must look like") as raised:
        environment.database(tmp_path)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("MUUTTO_URL", "muutto.example.org", lambda _: environment.public_address()),
        ("MUUTTO_URL", "https://example.org/muutto/", lambda _: environment.public_address()),
        ("MUUTTO_STORAGE", "ftp://scans", environment.scan_storage),
        ("MUUTTO_PROXIES", "-1", lambda _: environment.number("MUUTTO_PROXIES", 0)),
        ("MUUTTO_DEBUG", "yes", lambda _: environment.choice("MUUTTO_DEBUG", "0", "1")),
    ],
)
def test_a_wrong_value_names_its_variable(monkeypatch, tmp_path, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=name):
        read(tmp_path)
