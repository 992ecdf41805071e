"""Cuts an entry into words, and says what the tagger can see of each."""

import re
from collections.abc import Mapping

from extraction.pipeline.interpretation.words.lexicon import Kind, classify
from records.domain.folding import fold_letters

_CAPITAL, _SMALL = "A-ZÅÄÖÜÉ", "a-zåäöüé"
WORD = re.compile(
    rf"""
    ["”“„〃] | '' | ,,
    | (?: [0-9] (?:[0-9/?]|[.:-](?=[0-9]))* (?::?[{_SMALL}]{{1,3}}\b)?
        | (?:[^\W\d_]|\?) (?: (?<![{_SMALL}]{{2}})[{_CAPITAL}] | [^\W_{_CAPITAL}] | \? | [-:'](?=[^\W\d_]) )*
      ) [.:]* (?:\ ?[,;](?!,))?
    """,  # a capital after two small letters begins a word whose space was lost
    re.VERBOSE,
)
LONGEST_SPELLED, LONGEST_COUNTED = 6, 12
LONGEST_NUMBER = 5
# These tell more about their neighbours than their shape does.
_TELLING = "ja sekä ynnä och med m samt f fd s d p l v h b n no os ent eli von af till från ifrån i på by den"
SMALL_WORDS = frozenset(map(fold_letters, _TELLING.split()))


def word_features(word: str, classes: Mapping[str, str]) -> tuple[list[str], tuple[str, ...]]:
    """What tells a word's own tag, and the part of it that also bears on its neighbours' tags.

    `classes` holds, for a folded word, the lists that it is on.
    """
    letters, known = fold_letters(word), classify(word)
    shape = _shape(word, letters)
    kind = f"{known.kind}:{known.sex}:{known.exact}" if known.kind != Kind.OTHER else "unknown"
    listed = classes.get(letters, "")
    outline = [shape, kind, f"{known.kind}|{listed}|{shape[0]}"]
    if letters in SMALL_WORDS:
        outline.append("=" + letters)
    padded = f"<{letters}>"
    own = [*outline, padded, f"{shape[0]}#{min(len(letters), LONGEST_COUNTED)}", *listed.split()]
    own += [padded[at : at + 3] for at in range(len(letters))]
    own += padded[-2:], padded[-4:], padded[-5:], padded[:4], padded[:5], padded[-3:] + shape
    if len(letters) <= LONGEST_SPELLED:  # one wrong letter leaves a short word few of its trigrams
        own += [padded[:at] + padded[at + 1 :] for at in range(1, len(padded) - 1)]
    if known.relation:
        own.append("relation:" + known.relation)
    return own, tuple(outline)


def _shape(word: str, letters: str) -> str:
    """`A.` for `Joh.`, `a,` for `leski,`, `9999` for a year, and `9/9` for a fraction."""
    mark = "," if word[-1] in ",;" else "." if word[-1] in ".:" else ""
    if word[0].isdigit():
        bare = word.rstrip(" .:,;")
        return (
            "9" * min(len(bare), LONGEST_NUMBER) if bare.isdigit() else "9/9" if "/" in bare else "9x"
        ) + mark
    if not letters:
        return "?" if "?" in word else '"'
    return ("A" if word[0].isupper() else "a") + ("1" if len(letters) == 1 else "") + mark
