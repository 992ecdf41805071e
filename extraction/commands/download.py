"""Downloading a file so that it is either whole and checked, or not there."""

import hashlib
import http.client
import shutil
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError

TIMEOUT_SECONDS = 30
CHUNK_BYTES = 1 << 18
MAX_UNSIZED_BYTES = 50 * limits.MEGABYTE  # for a file whose publisher states no size


@dataclass(frozen=True, slots=True)
class Download:
    url: str
    target: Path
    size: int | None = None
    checksum: str = ""  # as Zenodo writes it: md5:0123...
    check: Callable[[bytes], object] | None = None  # raises InputError, as for a proxy's log-in page


def read_url(url: str) -> bytes:
    with _request(url) as response:
        return response.read(MAX_UNSIZED_BYTES)


def download(file: Download, advance: Callable[[int], object]) -> None:
    if file.target.exists():
        if problem := _problem(file, file.target):
            raise InputError(f"{file.target} is already there but {problem}; move it away first")
        advance(file.target.stat().st_size)
        return
    file.target.parent.mkdir(parents=True, exist_ok=True)
    partial = file.target.with_name(f"{file.target.name}.part")
    # Only a checksum can tell that two halves belong together.
    have = partial.stat().st_size if file.checksum and partial.exists() else 0
    if file.size and file.size - have > shutil.disk_usage(partial.parent).free:
        raise InputError(
            f"{partial.parent} has no room for {file.target.name} ({limits.in_words(file.size)})"
        )
    if not have or have != file.size:
        _transfer(file, partial, have if have < (file.size or 0) else 0, advance)
    if problem := _problem(file, partial):
        partial.unlink()
        raise InputError(f"what {file.url} sent {problem}")
    partial.replace(file.target)


def _transfer(file: Download, partial: Path, have: int, advance: Callable[[int], object]) -> None:
    with _request(file.url, have) as response:
        have = have if response.status == HTTPStatus.PARTIAL_CONTENT else 0
        advance(have)
        with partial.open("ab" if have else "wb") as out:
            while have <= (file.size or MAX_UNSIZED_BYTES) and (chunk := response.read(CHUNK_BYTES)):
                have += out.write(chunk)
                advance(len(chunk))
        if have < (file.size or 0) or (response.length and have <= (file.size or MAX_UNSIZED_BYTES)):
            raise http.client.IncompleteRead(b"")


def _problem(file: Download, path: Path) -> str:
    size = path.stat().st_size
    if size != file.size and (file.size is not None or size > MAX_UNSIZED_BYTES):
        return "is not of the published size"
    if file.checksum:
        algorithm, _, expected = file.checksum.rpartition(":")
        with path.open("rb") as content:
            if hashlib.file_digest(content, algorithm or "md5").hexdigest() != expected:
                return "does not have the published checksum"
    try:
        if file.check:
            file.check(path.read_bytes())
    except InputError as error:
        return f"is not the expected file: {error}"
    return ""


@contextmanager
def _request(url: str, start: int = 0) -> Iterator[http.client.HTTPResponse]:
    if not url.startswith(("https://", "http://")):
        raise InputError(f"{url} is not an http or https address")
    headers = {"User-Agent": "muutto"} | ({"Range": f"bytes={start}-"} if start else {})
    try:
        with urllib.request.urlopen(
            urllib.request.Request(url, headers=headers), timeout=TIMEOUT_SECONDS
        ) as reply:
            yield reply
    except urllib.error.HTTPError as error:
        raise InputError(f"{url} answered {error.code} {error.reason}") from error
    except urllib.error.URLError as error:
        raise InputError(f"{url} cannot be reached ({error.reason})") from error
    except (http.client.HTTPException, ConnectionError, TimeoutError) as error:
        raise InputError(f"the download of {url} broke off; run the command again to continue") from error
