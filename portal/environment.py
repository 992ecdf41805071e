"""Turning environment variables into Django's settings, or into a message that names the variable."""

import os
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url

from portal.database import cluster
from portal.errors import SetupError

POSTGIS = "django.contrib.gis.db.backends.postgis"


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise SetupError(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def choice(name: str, *allowed: str) -> str:
    """One of `allowed`, by default the first."""
    value = text(name, allowed[0]).lower()
    if value not in allowed:
        raise SetupError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def public_address() -> SplitResult | None:
    if not (url := text("MUUTTO_URL")):
        return None
    address = urlsplit(url)
    if address.scheme not in ("http", "https") or not address.hostname or address.path.strip("/"):
        raise SetupError(f"MUUTTO_URL must look like https://muutto.example.org, not {url!r}.")
    return address


def database(data_folder: Path) -> dict[str, Any]:
    shared = {"ENGINE": POSTGIS, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
    if not (url := text("DATABASE_URL")):
        socket = str(cluster.Cluster(data_folder).socket_folder)
        return {"NAME": cluster.DATABASE, "USER": cluster.USER, "HOST": socket, "PORT": cluster.PORT} | shared
    # The message leaves the value out, since it holds a password.
    wrong = SetupError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME.")
    if url.partition("://")[0] not in ("postgres", "postgresql", "postgis"):
        raise wrong
    try:
        named: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        raise wrong from None
    if not named["NAME"]:
        raise wrong
    named["OPTIONS"] = {"connect_timeout": 10, **named.get("OPTIONS", {})}
    return named | shared


def scan_storage(data_folder: Path) -> tuple[Path, dict[str, Any]]:
    """The folder for scans, and the storage: that folder, or a bucket."""
    place = text("MUUTTO_STORAGE")
    if "://" not in place:
        folder = Path(place).expanduser().resolve() if place else data_folder / "files"
        return folder, {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    bucket = urlsplit(place)
    if bucket.scheme != "s3" or not bucket.netloc:
        raise SetupError(f"MUUTTO_STORAGE must be a folder or s3://BUCKET/PREFIX, not {place!r}.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise SetupError("S3 storage needs the extra `s3`. In Muutto's checkout: pip install '.[s3]'")
    if text("MUUTTO_S3_ENDPOINT") or text("AWS_ENDPOINT_URL") or text("AWS_ENDPOINT_URL_S3"):
        # Ceph and older MinIO reject boto3's default checksums, or store them as part of the file.
        os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
        os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
    options = {
        "bucket_name": bucket.netloc,
        "location": bucket.path.strip("/"),
        "endpoint_url": text("MUUTTO_S3_ENDPOINT") or None,
        "file_overwrite": False,  # as in a folder
        "max_memory_size": 32 * 2**20,  # a book's PDF goes through a temporary file
    }
    return data_folder / "files", {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}


def bundled_library(package: str, name: str) -> str | None:
    """A shared library inside a package's wheel. With None, GeoDjango looks in the system."""
    return next((str(file.locate()) for file in files(package) or () if file.name.startswith(name)), None)
