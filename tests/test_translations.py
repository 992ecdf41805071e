"""Every marked string is in Finnish and in Swedish. Needs no gettext."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po
from django.utils import translation
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ("analysis", "extraction", "portal", "records", "templates")
KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": spec for name, spec in DEFAULT_KEYWORDS.items()}
KEYWORDS["gettext_noop"] = None
PLACEHOLDER = re.compile(r"%\(\w+\)[.\d]*[sdf]|%[sd%]|\{\w*\}|</?\w+")

pytestmark = pytest.mark.parametrize("language", ["fi", "sv"])


@cache
def marked():
    """The context and the singular of every string that the code or a template asks to have translated."""
    found = set()
    for path in (path for folder in SOURCES for path in (ROOT / folder).rglob("*")):
        if path.suffix in (".html", ".txt") and "templates" in path.parts:
            # What templatize leaves is Python only line by line, once its indentation is gone.
            code = re.sub(r"(?m)^\s+", "", templatize(path.read_text(encoding="utf-8")))
        elif path.suffix == ".py":
            code = path.read_text(encoding="utf-8")
        else:
            continue
        if path.suffix != ".py" or "gettext" in code:
            for _line, text, _comments, context in extract("python", BytesIO(code.encode()), KEYWORDS):
                found.add((context, text if isinstance(text, str) else text[0]))
    return found


@cache
def catalogue(language):
    with (ROOT / "locale" / language / "LC_MESSAGES" / "django.po").open("rb") as file:
        return [message for message in read_po(file, abort_invalid=True) if message.id]


def forms(text):
    return (text,) if isinstance(text, str) else text


def test_no_string_is_missing_or_left_over(language):
    translated = {
        (message.context, forms(message.id)[0])
        for message in catalogue(language)
        if all(forms(message.string)) and not message.fuzzy
    }
    assert marked() - translated == set()
    assert translated - marked() == set()


def test_translations_keep_their_placeholders_and_tags(language):
    for message in catalogue(language):
        for source, translated in zip(forms(message.id), forms(message.string), strict=True):
            assert sorted(PLACEHOLDER.findall(translated)) == sorted(PLACEHOLDER.findall(source)), source


def test_the_compiled_catalogue_is_the_one_in_use(language):
    with translation.override(language):
        for message in catalogue(language):
            if not (message.context or message.pluralizable):
                assert translation.gettext(message.id) == message.string, "`make setup` compiles them"


def test_a_page_follows_the_browsers_language_and_says_who_translated_it(db, client, language):
    page = client.get("/", headers={"Accept-Language": language}).text
    assert f'<html lang="{language}">' in page
    assert {"fi": "kielimalli", "sv": "språkmodell"}[language] in page
