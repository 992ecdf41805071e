"""The data folder: the secret key, the scans and the private database of one installation."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from portal.errors import SetupError


def data_folder() -> Path:
    named = os.environ.get("MUUTTO_DATA")
    return (Path(named).expanduser() if named else platformdirs.user_data_path("muutto")).resolve()


def create_data_folder() -> Path:
    folder = data_folder()
    # Root's database runs under another account, which has to pass through. It can list nothing.
    mode = 0o711 if os.geteuid() == 0 else 0o700
    try:
        folder.mkdir(mode=mode, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot create the data folder {folder}: {error.strerror}. Name another in MUUTTO_DATA."
        ) from error
    return folder


def private_folder(name: str) -> Path:
    folder = create_data_folder() / name
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot create {folder}: {error.strerror}.") from error
    return folder


def secret_key() -> str:
    """The key in MUUTTO_SECRET_KEY, or else the one in the data folder, made on first use."""
    if named := os.environ.get("MUUTTO_SECRET_KEY"):
        return named
    path = create_data_folder() / "secret_key"
    try:
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(48))
        return path.read_text().strip()
    except OSError as error:
        raise SetupError(f"Cannot keep the secret key in {path}: {error.strerror}.") from error


def _write_once(path: Path, text: str) -> None:
    """Writes a file unless it exists. Of two commands at once, one wins and neither sees half a file."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)
