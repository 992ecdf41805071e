"""`muutto fetch`: public data, from its publishers."""

import argparse
import fnmatch
import shlex
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from extraction.commands.console import progress, run, say
from extraction.commands.download import Download, download, read_url
from extraction.pipeline.inputs import limits
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.formats import year_files
from extraction.pipeline.inputs.formats.catalogue import read_catalogue
from extraction.pipeline.inputs.formats.pagexml import read_page

GITHUB = "https://raw.githubusercontent.com"
ZENODO = "https://zenodo.org"
PIELAVESI = "TurkuNLP/htr-annotations/89a4c2c/pielavesi"
PIELAVESI_BOOKS = {"1875-1880_mko6": 24, "1881-1887_mko7": 28, "1881-1887_mko44-45": 37}  # openings
CATALOGUE_NAME = "Moving_record_parishes_with_formats_v2.xlsx"
CATALOGUE = f"TurkuNLP/htr-table-pipeline/23bc6c5/annotation-tools/sampling/{CATALOGUE_NAME}"
RELEASE = "api/records/15606656"

NO_YEAR_FILES = (
    "No year file (.jsonl) is among these files or inside their zips: the authors keep those apart. "
    "Without them, years are worked out from the entries' dates and the books' ranges."
)
CREDITS = {
    "pielavesi": "Transcribed by the TurkuNLP project (Vesalainen et al. 2025), CC BY.",
    "catalogue": "Compiled by the TurkuNLP project, Apache-2.0.",
    "release": "Vesalainen et al. 2025; the terms are at https://zenodo.org/records/15606656.",
}
DESCRIPTION = """\
Download public data from its publishers. What is already here is kept, and a cut-off download continues.

  pielavesi   three transcribed books of 1875-1887, as PAGE XML
  catalogue   the catalogue of 2,781 books, for --catalogue
  release     the paper's six million rows, from Zenodo
  boundaries  parish boundaries, into the portal's database (muutto fetch boundaries --help)
  populations  of the municipalities, 1880-1925, into the same database
"""


class _Links(msgspec.Struct):
    content: str = msgspec.field(name="self")


class _ZenodoFile(msgspec.Struct):
    key: str
    size: int
    checksum: str
    links: _Links


class _ZenodoRecord(msgspec.Struct):
    files: list[_ZenodoFile]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="muutto fetch", description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=CREDITS)
    parser.add_argument(
        "--to", metavar="DIR", type=Path, default=Path(), help="where to put it (default: here)"
    )
    parser.add_argument("--url", metavar="ADDRESS", help=f"a mirror, in place of {GITHUB} or {ZENODO}")
    parser.add_argument("--only", metavar="PATTERN", default="*", help="only files so named, such as '*csv*'")
    parser.add_argument("--dry-run", action="store_true", help="only list the files")
    return run(parser, arguments, _fetch)


def _fetch(options: argparse.Namespace) -> int:
    source = {"pielavesi": _pielavesi, "catalogue": _catalogue, "release": _release}[options.what]
    site = (options.url or (ZENODO if options.what == "release" else GITHUB)).rstrip("/")
    files = [file for file in source(site, options.to) if fnmatch.fnmatch(file.target.name, options.only)]
    if not files:
        raise InputError(f"{options.what} has no file named like {options.only!r}")
    if options.dry_run:
        for file in files:
            print(file.target, *([limits.in_words(file.size)] if file.size else []), file.url, sep="  ")
        return 0
    with progress(sum(file.size or 0 for file in files) or None, "B", unit_scale=True) as bar:
        for file in files:
            download(file, bar.update)
    if options.what == "release" and not any(map(_has_year_files, (file.target for file in files))):
        say(NO_YEAR_FILES)
    path = files[0].target if options.what == "catalogue" else options.to / options.what
    say(f"{CREDITS[options.what]}\nNext: muutto add {shlex.quote(str(path))}")
    print(path)
    return 0


def _has_year_files(path: Path) -> bool:
    names = [path.name]
    if zipfile.is_zipfile(path):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    return any(name.lower().endswith(year_files.SUFFIXES) for name in names)


def _pielavesi(site: str, folder: Path) -> Iterator[Download]:
    for years_and_source, openings in PIELAVESI_BOOKS.items():
        book = f"pielavesi_muuttaneet_{years_and_source}"
        for number in range(1, openings + 1):
            path = f"{book}/{book}_{number}.xml"
            yield Download(f"{site}/{PIELAVESI}/{path}", folder / "pielavesi" / path, check=read_page)


def _catalogue(site: str, folder: Path) -> Iterator[Download]:
    yield Download(f"{site}/{CATALOGUE}", folder / CATALOGUE_NAME, check=read_catalogue)


def _release(site: str, folder: Path) -> Iterator[Download]:
    url = f"{site}/{RELEASE}"
    try:
        record = msgspec.json.decode(read_url(url), type=_ZenodoRecord)
    except msgspec.DecodeError as error:
        raise InputError(f"{url} did not answer with a Zenodo record ({error})") from error
    for file in record.files:
        name = PurePosixPath(file.key).name
        if name in ("", ".."):
            raise InputError(f"{url} lists a file with no usable name ({file.key!r})")
        yield Download(file.links.content, folder / "release" / name, file.size, file.checksum)
