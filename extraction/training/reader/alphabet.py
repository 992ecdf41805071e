"""The characters that the built-in reader knows, and transcriptions put into them."""

import re
import string
import unicodedata

ALPHABET = " " + string.digits + string.ascii_letters + "åäöÅÄÖéü" + "\".,:;-/()'?&+="
CLASSES = ["", *ALPHABET]
_LABELS = {character: label for label, character in enumerate(CLASSES)}

# An accent that Finland does not use becomes the one that it would be mistaken for.
_FOLDED = str.maketrans(
    dict(zip("àâôõèêë„“”〃»’‘–—‒¬_", 'ääööééé"""""\'\'-----', strict=True))
    | {"ß": "ss", "œ": "oe", "æ": "ae", "°": "o", "º": "o", "½": "1/2", "¼": "1/4", "¾": "3/4", "|": ""}
)
_DASHED_DITTO = re.compile(r'-+ ?" ?-+|,,')


def in_alphabet(text: str) -> str | None:
    """`text` as the reader should give it, or None if it has a character that cannot be given."""
    folded = _DASHED_DITTO.sub('"', unicodedata.normalize("NFC", text).translate(_FOLDED))
    plain = " ".join("".join(c if c in _LABELS else _without_accents(c) for c in folded).split())
    return plain if all(character in _LABELS for character in plain) else None


def _without_accents(character: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", character) if not unicodedata.combining(c))


def labels_of(text: str) -> list[int]:
    return [_LABELS[character] for character in text]


def frames_needed(text: str) -> int:
    """CTC puts a blank between a doubled letter's two halves."""
    return len(text) + len(re.findall(r"(?=(.)\1)", text))
