"""Examples for the tagger from name cells that people have corrected."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.interpretation.people.features import WORD
from extraction.pipeline.interpretation.people.names import name_of, tag_words
from extraction.pipeline.interpretation.people.tagging import Word
from extraction.pipeline.interpretation.people.tags import NAMES, SEXED, Style, Tag
from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE
from extraction.training.interpreter.examples import Example, Piece
from records.domain.folding import fold_letters

FIELDS = {"surname": Tag.SURNAME, "patronymic": Tag.PATRONYMIC, "given_names": Tag.GIVEN, "title": Tag.TITLE}
SURE = 0.95  # of each word, for a corrected text's own tags to be taken as right


def read_corrections(path: Path) -> dict[str, list[Example]]:
    """Each parish's examples, from a CSV file with the column `name_text`.

    Where a row gives the first person's name fields, they are the right answer. Where it gives
    `read_text`, the text before it was corrected, that is an example too, with the corrected text's tags.
    """
    examples: dict[str, list[Example]] = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, restval="")
        try:
            if "name_text" not in (rows.fieldnames or ()):
                raise InputError(f"{path} has no column name_text")
            for row in rows:
                examples[row.get("parish") or path.name] += _examples(row)
        except (UnicodeError, csv.Error) as error:
            raise InputError(f"{path} is not a CSV file in UTF-8: {error}") from error
    return dict(examples)


def _examples(row: Mapping[str, str]) -> Iterator[Example]:
    (words,) = tag_words([row["name_text"]], Style.UNKNOWN)
    pieces = [
        Piece(word.text, word.tag, (MALE if word.male > 0.5 else FEMALE) if word.tag in SEXED else "")
        for word in words
    ]
    if any(row.get(field) for field in FIELDS):
        first = len(name_of(words).tags)
        pieces = list(_as_given(words[:first], row)) + pieces[first:]
        yield Example(tuple(pieces))
    elif any(word.probability < SURE for word in words):
        return
    if pieces and row.get("read_text"):
        yield Example(tuple(_carried(pieces, row["read_text"])))


def _as_given(own: Sequence[Word], row: Mapping[str, str]) -> Iterator[Piece]:
    wanted = {tag: list(map(fold_letters, WORD.findall(row.get(field, "")))) for field, tag in FIELDS.items()}
    for word in own:
        tag = Tag.OTHER if word.tag in NAMES else word.tag
        letters = fold_letters(word.text)
        found = [own for own, words in wanted.items() if letters and letters in words]
        if found and (found != [Tag.TITLE] or tag == Tag.OTHER):  # a record's title holds "Poika" too
            tag = word.tag if word.tag in found else found[0]
            wanted[tag].remove(letters)
        sex = MALE if word.male > 0.5 else FEMALE
        if tag in (*NAMES, Tag.TITLE) and row.get("sex") in (MALE, FEMALE):
            sex = row["sex"]
        yield Piece(word.text, tag, "" if tag not in SEXED else FEMALE if tag == Tag.WIFE else sex)


def _carried(pieces: list[Piece], read: str) -> Iterator[Piece]:
    """The words as they were misread, each with the tag of the right word that it lines up with."""
    right = Example(tuple(pieces)).text
    owners = [piece for piece in pieces for _ in f"{piece.text} "]
    lined_up: list[Piece] = []
    for step in Levenshtein.opcodes(read, right):
        for at in range(step.src_end - step.src_start):
            lined_up.append(owners[step.dest_start + at * (step.tag != "delete")])
    for word in WORD.finditer(read):
        yield lined_up[(word.start() + word.end() - 1) // 2]._replace(text=word[0])
