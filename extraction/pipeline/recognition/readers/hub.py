"""Asks the model hub for files, and gives up when it stops answering."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Thread

import huggingface_hub
import huggingface_hub.constants

ANSWER_SECONDS = 5.0
STALL_SECONDS = 20.0  # of a download, without a byte
LOOKS = 10  # at its progress, within that time
# In a process of its own, since a thread that waits for a socket cannot be stopped.
_DOWNLOAD = """
import sys
from huggingface_hub import constants, hf_hub_download
constants.DOWNLOAD_CHUNK_SIZE = 1 << 16
name, revision, *files = sys.argv[1:]
try:
    paths = [hf_hub_download(name, file, revision=revision or None) for file in files]
    print(paths[-1].removesuffix(files[-1]))
except Exception as error:
    print(str(error).strip() or type(error).__name__)
    sys.exit(1)
"""


def list_files(name: str, revision: str | None = None) -> list[str]:
    """List a model's files, in a thread: no HTTP timeout covers a name server that does not answer."""
    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            info = huggingface_hub.model_info(name, revision=revision, timeout=ANSWER_SECONDS)
            answer.set_result([file.rfilename for file in info.siblings or []])
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    try:
        return answer.result(ANSWER_SECONDS)
    except TimeoutError:
        raise TimeoutError(f"the model hub did not answer in {ANSWER_SECONDS:g} s") from None


def download(name: str, files: Sequence[str], revision: str | None = None) -> Path:
    """Download files into the hub client's cache, in order, and give their folder. Raises `OSError`."""
    cache = Path(huggingface_hub.constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    # Xet writes in bursts, between which a slow line would look stalled.
    env = os.environ | {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    command = [sys.executable, "-P", "-c", _DOWNLOAD, name, revision or "", *files]
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        try:
            said = _watch(child, cache)
        finally:
            child.kill()
    if child.returncode:
        raise OSError(said or f"the download ended with status {child.returncode}")
    return Path(said)


def _watch(child: "subprocess.Popen[str]", cache: Path) -> str:
    size, grew = _size(cache), time.monotonic()
    while time.monotonic() < grew + STALL_SECONDS:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=STALL_SECONDS / LOOKS)[0].strip()
        if size != (size := _size(cache)):
            grew = time.monotonic()
    raise TimeoutError(f"the model hub sent nothing for {STALL_SECONDS:g} s")


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a finished file is renamed
            total += path.lstat().st_size
    return total
