"""Turning bytes into text."""

import re

import chardet

from extraction.pipeline.inputs.errors import InputError

SAVED_AS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman")
# What å, ä and ö become in the wrong one of those, as when one bad byte rules out UTF-8.
_GARBLED = re.compile(r"Ã[¥¤¶…„–]|√[•§∂ÖÑñ]|(?<=[a-z])[ŒŠšÂ‰ˆ]")


def file_text(content: bytes) -> str:
    """The text of a file as a spreadsheet or an editor saved it. A damaged one raises `InputError`."""
    encoding = _encoding(content, SAVED_AS)
    try:
        text = content.decode(encoding).lstrip("\ufeff")
    except UnicodeError as error:
        raise InputError("it is damaged, or not a text file: save it again in UTF-8") from error
    if "\0" in text:
        raise InputError("it is not a text file: save it again in UTF-8")
    if not encoding.lower().startswith("utf") and _GARBLED.search(text):
        raise InputError("it is damaged, or its encoding is unclear: save it again in UTF-8")
    return text


def name_text(name: bytes, legacy: str = "cp1252") -> str:
    """A file's name, which is in UTF-8 or, from an old disk or archive, in the `legacy` encoding."""
    return name.decode("ascii" if name.isascii() else _encoding(name, ("utf-8", legacy)), "replace")


def _encoding(content: bytes, among: tuple[str, ...]) -> str:
    found = chardet.detect(
        content, include_encodings=among, no_match_encoding=None, max_bytes=len(content) + 1
    )
    return found["encoding"] or "utf-8"
