"""Listing the files under paths: folders, zip and tar.

A member's name is never used as a path. What must be unpacked gets a number in a scratch folder.
"""

import os
import shutil
import stat
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO

from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError, Refusal
from extraction.pipeline.inputs.files import FileError, InputFile, open_zip
from extraction.pipeline.inputs.text import name_text

TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
ARCHIVE_SUFFIXES = (".zip", *TAR_SUFFIXES)
SMALL_MEMBER_BYTES = 64 * limits.MEGABYTE  # larger ones are unpacked once, rather than at every reading
CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "@eadir", ".ds_store", ".git", ".trashes"})
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # a zip member's flags


class OverLimitError(InputError):
    pass


@dataclass(slots=True)
class _Allowance:
    """Shared by an archive and the archives inside it."""

    packed: int
    members: int = 0
    unpacked: int = 0

    def spend(self, members: int, size: int) -> None:
        self.members += members
        self.unpacked += size
        if self.members > limits.MAX_MEMBERS:
            raise OverLimitError(f"it has more than {limits.MAX_MEMBERS:,} members, which is the limit")
        if self.unpacked > limits.MAX_UNPACKED_BYTES:
            limit = limits.in_words(limits.MAX_UNPACKED_BYTES)
            raise OverLimitError(f"it unpacks to more than {limit}, which is the limit")
        if self.unpacked > max(limits.RATIO_FREE_BYTES, limits.MAX_UNPACKED_RATIO * self.packed):
            ratio = limits.MAX_UNPACKED_RATIO
            raise OverLimitError(f"it unpacks to more than {ratio} times its size, which is the limit")


@dataclass(slots=True)
class Walker:
    scratch: Path
    refused: list[Refusal] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)
    _numbers: Iterator[int] = field(default_factory=count)

    def walk(self, path: Path) -> Iterator[InputFile]:
        """Every file at or under the path, once, however often it or its folder is named."""
        shown = name_text(os.fsencode(path))
        try:
            status = path.stat()
            is_folder = stat.S_ISDIR(status.st_mode)
            real = os.path.realpath(path) if is_folder else f"{os.path.realpath(path.parent)}/{path.name}"
            if real in self._seen:
                return
            self._seen.add(real)
            if is_folder:
                for name in sorted(os.listdir(path)):  # noqa: PTH208 (strings sort much faster)
                    if not _is_clutter(name):
                        yield from self.walk(path / name)
                return
        except OSError as error:
            self.refused.append(Refusal(shown, error.strerror or str(error)))
            return
        if not stat.S_ISREG(status.st_mode):
            self.refused.append(Refusal(shown, "it is not a plain file or a folder"))
            return
        folder, name = name_text(os.fsencode(path.parent)), name_text(os.fsencode(path.name))
        file = InputFile(sys.intern(folder), name, status.st_size, path)
        if not is_archive(file.name):
            yield file
            return
        try:
            # All or nothing: half of a damaged archive would pass for a whole book.
            with file.blamed():
                members = list(self._members(file, _Allowance(file.size), depth=1))
        except FileError as error:
            self.refused.append(Refusal(error.path, error.cause))
        else:
            yield from members

    def _members(self, archive: InputFile, allowance: _Allowance, depth: int) -> Iterator[InputFile]:
        if depth > limits.MAX_NESTING:
            raise OverLimitError(f"it nests archives more than {limits.MAX_NESTING} deep, which is the limit")
        unpack = self._zip if archive.suffix == ".zip" else self._tar
        for member in unpack(archive, allowance):
            if is_archive(member.name):
                yield from self._members(member, allowance, depth + 1)
            else:
                yield member

    def _zip(self, archive: InputFile, allowance: _Allowance) -> Iterator[InputFile]:
        try:
            packed = open_zip(archive.location)
        except (zipfile.BadZipFile, ValueError) as error:
            raise InputError(f"{archive.name} is cut off, or not a zip file") from error
        allowance.spend(len(packed.infolist()), sum(member.file_size for member in packed.infolist()))
        for member in packed.infolist():
            name = member.filename
            if not member.flag_bits & UTF8_NAME:  # macOS writes UTF-8 without saying so
                name = name_text(name.encode("cp437", "replace"), legacy="cp437")
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            if member.is_dir() or not (place := self._place(archive, name, is_link)):
                continue
            if member.flag_bits & ENCRYPTED:
                raise InputError(f"{archive.name} needs a password: unpack it first")
            if member.file_size > SMALL_MEMBER_BYTES or is_archive(name):
                with packed.open(member) as content:
                    yield self._unpack(content, place, member.file_size)
            else:
                yield InputFile(*place, member.file_size, archive.location, member)

    def _tar(self, archive: InputFile, allowance: _Allowance) -> Iterator[InputFile]:
        try:
            with tarfile.open(archive.location) as packed:
                for member in packed:
                    allowance.spend(1, member.size)
                    if member.isdir():
                        continue
                    place = self._place(archive, name_text(os.fsencode(member.name)), not member.isfile())
                    if place and (content := packed.extractfile(member)):
                        yield self._unpack(content, place, member.size)
                # tarfile takes a missing header for the end, and leaves the checksum unread.
                packed.fileobj.seek(packed.offset)
                if packed.fileobj.read(limits.MEGABYTE)[: tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):
                    raise tarfile.ReadError
        except (tarfile.TarError, EOFError) as error:
            raise InputError(f"{archive.name} is cut off, or not a tar file") from error

    def _place(self, archive: InputFile, name: str, is_link: bool) -> tuple[str, str] | None:
        path = PurePosixPath(name.replace("\\", "/"))
        if not path.name or any(_is_clutter(part) for part in path.parts):
            return None
        if is_link or path.is_absolute() or ".." in path.parts:
            cause = "links and devices are not followed" if is_link else "its path leads outside the archive"
            self.refused.append(Refusal(f"{archive.path}/{name}", cause))
            return None
        return sys.intern(str(archive.path / path.parent)), path.name

    def _unpack(self, content: IO[bytes], place: tuple[str, str], size: int) -> InputFile:
        target = self.scratch / str(next(self._numbers))
        file = InputFile(*place, size, target)
        if not is_archive(file.name):
            file.check_size(limits.MAX_SCAN_BYTES)
        try:
            with target.open("wb") as copy:
                shutil.copyfileobj(content, copy)
        except OSError as error:
            target.unlink(missing_ok=True)
            raise InputError(f"it cannot be unpacked into {self.scratch.parent} ({error})") from error
        return file


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def _is_clutter(name: str) -> bool:
    return name.lower() in CLUTTER or name.startswith(("._", "~$", ".~lock"))
