"""`muutto demo`: made-up books, read by the real pipeline and served from a data folder of their own."""

import argparse
import os
import secrets
import shlex
import socket
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import platformdirs
from django.apps import apps
from django.contrib.auth import get_user_model

from extraction.training.openings.samples import write_sample_books
from extraction.training.openings.transcripts import write_transcribed_books
from portal.database.access import database
from portal.datafolder import create_data_folder, data_folder
from portal.errors import SetupError
from portal.serving.site import DEFAULT_PORT, LOOPBACK, Child, Site, listen, running_site

# An operator's shell may point at the real installation, which made-up books must never reach.
NOT_FOR_THE_DEMO = ("DATABASE_URL", "MUUTTO_STORAGE", "MUUTTO_URL", "MUUTTO_PROXIES", "MUUTTO_SECRET_KEY")
MARK = "demo"  # a file that says the data folder is a demo's
ADMIN = "admin"
LONGEST_WAIT = 40  # seconds from the start; then the address is given even if books are still being read


def main(arguments: Sequence[str]) -> NoReturn:
    started = time.monotonic()
    options = _parser().parse_args(arguments)
    _isolate(options.data)
    with _listen(options.port) as listener, database():
        password = _new_admin_password()
        with running_site(listener) as site:
            _add([str(_sample_books()), "--made-up"], site)
            for more in options.add:
                _add(more, site)
            print("Reading the books.", file=sys.stderr)
            while (busy := _is_busy()) and time.monotonic() - started < LONGEST_WAIT:
                time.sleep(0.5)
            rest = "Some books are still being read; the admin shows the progress. " if busy else ""
            print(
                f"\nThe demo is at {site.url}\n"
                f"The admin is at {site.url}admin/  user: {ADMIN}  password: {password}\n\n"
                f"{rest}Stop with Ctrl-C.",
                flush=True,
            )
            site.watch()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("muutto demo", description="Reads made-up sample books and serves them.")
    parser.add_argument("--port", type=int, help=f"default: {DEFAULT_PORT}, or a free one if that is taken")
    parser.add_argument(
        "--data",
        type=Path,
        default=platformdirs.user_data_path("muutto-demo"),
        metavar="FOLDER",
        help="the demo's own data folder (default: %(default)s)",
    )
    parser.add_argument(
        "--add",
        action="append",
        default=[],
        type=shlex.split,
        metavar="'PATH OPTIONS'",
        help="real books to show too, as arguments for `muutto add`; may be repeated",
    )
    return parser


def _isolate(folder: Path) -> None:
    for name in NOT_FOR_THE_DEMO:
        os.environ.pop(name, None)
    os.environ["MUUTTO_DATA"] = str(folder)
    os.environ.setdefault("MUUTTO_READER", "builtin")  # nothing to download
    os.environ.setdefault("MUUTTO_LOG_LEVEL", "warning")  # or the password scrolls away
    if (data_folder() / "secret_key").exists() and not (data_folder() / MARK).exists():
        raise SetupError(f"{folder} holds a real installation. Give the demo a folder of its own.")
    (create_data_folder() / MARK).touch()


def _listen(port: int | None) -> socket.socket:
    if port is not None:
        return listen(LOOPBACK, port)
    try:
        return listen(LOOPBACK, DEFAULT_PORT)
    except SetupError:
        return listen(LOOPBACK, 0)


def _new_admin_password() -> str:
    password = secrets.token_hex(8)
    admin, _ = get_user_model().objects.update_or_create(
        username=ADMIN, defaults={"is_staff": True, "is_superuser": True, "is_active": True}
    )
    admin.set_password(password)
    admin.save()
    return password


def _sample_books() -> Path:
    folder = data_folder() / "samples"
    if not folder.exists():
        print("Drawing the made-up books.", file=sys.stderr)
        draft = Path(tempfile.mkdtemp(dir=data_folder()))
        write_sample_books(draft)
        write_transcribed_books(draft)
        draft.rename(folder)
    return folder


def _add(arguments: Sequence[str], site: Site) -> None:
    # Every start adds the books again, and must not undo what was set in the admin.
    adding = Child("command that adds books", "portal", "add", *arguments, "--public-scans", "--keep-facts")
    site.children.append(adding)  # so that Ctrl-C stops it too
    failed = adding.process.wait()
    site.children.remove(adding)
    if failed:
        raise SetupError(f"Could not add {shlex.join(arguments)}.")


def _is_busy() -> bool:
    return apps.get_model("extraction", "Job").objects.unfinished().exists()
