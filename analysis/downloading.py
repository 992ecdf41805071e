"""Fetches one small published file, and checks that it is the one expected."""

import hashlib
from http.client import HTTPException
from urllib.request import urlopen

MOST_BYTES = 10_000_000
TIMEOUT_SECONDS = 60


class DownloadError(ValueError):
    pass


def download(url: str, sha256: str) -> bytes:
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MOST_BYTES)
    except (OSError, ValueError, HTTPException) as error:
        raise DownloadError(f"Could not download {url}: {error}") from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise DownloadError(f"{url} is not the published file: its checksum differs")
    return content
