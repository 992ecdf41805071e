"""Fits the model that ranks a name word's candidates, on names in synthetic hands as a reader reads them.

python -m extraction.training.name_ranking PIELAVESI_FOLDER NAMES.csv LINES... > name_ranking.json

LINES are real lines that the reader was not trained on. Their letters are stitched into Finnish names.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.decoding.candidates import Candidates, candidates
from extraction.pipeline.interpretation.decoding.name_cells import search
from extraction.pipeline.interpretation.decoding.word_lookup import Span, look_up
from extraction.pipeline.recognition.readers import Reader, load_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.pipeline.recognition.readers.choosing import model_folder
from extraction.training.handwriting import CellTexts, Hand, Language
from extraction.training.handwriting.name_list import NameList, name_list
from extraction.training.handwriting.pen import PenHand
from extraction.training.handwriting.words import harmonised, invented_word
from extraction.training.name_words import migration_names
from extraction.training.reader.alphabet import in_alphabet
from extraction.training.reader.batches import Batches
from extraction.training.reader.framing import Framer
from extraction.training.reader.letter_cutting import Letters
from extraction.training.reader.material import Material
from extraction.training.reader.recover import recover
from extraction.training.reader.sources import collect
from extraction.training.reader.stitching import StitchedHand, real_writers
from extraction.training.reader.wear import worn
from records.domain.cells import Line

BOOK_SIZES = (20, 40, 40, 60, 60, 150)  # in entries
TRANSCRIBED_SHARE, STITCHED_SHARE = 0.45, 0.65  # of the books
# The word list has seen the transcriptions, so some of their rarer words are replaced.
RARE, RARE_RENAMED = 8, 0.25
SAME_HOUSEHOLD, SAME_FAMILY = 0.15, 0.15  # of the entries: with the surname above, and with an earlier one
HIDDEN_UNITS, STEPS, LEARNING_RATE, WEIGHT_PENALTY = 12, 400, 0.04, 0.0002
_WORD = re.compile(r"[^\W\d_]+")

ReadBook = list[tuple[str, Line]]  # each name, and how it was read


def made_up_books(transcribed: Sequence[str], names: NameList, rng: Random) -> Iterator[list[str]]:
    counts = Counter(word for text in transcribed for word in _WORD.findall(text))
    renamed = {
        word: harmonised(invented_word(rng), rng.choice(("nen", "la", "")))
        for word, count in counts.items()
        if count <= RARE and word.istitle() and len(word) > 4 and rng.random() < RARE_RENAMED
    }
    while True:
        size = rng.choice(BOOK_SIZES)
        if rng.random() < TRANSCRIBED_SHARE:
            start = rng.randrange(max(len(transcribed) - size, 1))
            own = transcribed[start : start + size]
            yield [_WORD.sub(lambda word: renamed.get(word[0], word[0]), text) for text in own]
        else:
            yield _invented_book(CellTexts(rng, rng.choice(list(Language)), names), size, rng)


def _invented_book(texts: CellTexts, size: int, rng: Random) -> list[str]:
    surnames, surname_leads = [texts.surname()], rng.random() < 0.3
    while len(surnames) < size:
        choices = surnames[-1], rng.choice(surnames), texts.surname()
        surnames += rng.choices(choices, cum_weights=(SAME_HOUSEHOLD, SAME_HOUSEHOLD + SAME_FAMILY, 1))
    return [texts.name(surname=surname, surname_leads=surname_leads) for surname in surnames]


def read_book(names: Sequence[str], writers: Sequence[Letters], reader: Reader, rng: Random) -> ReadBook:
    hand: Hand
    if writers and rng.random() < STITCHED_SHARE:
        hand = StitchedHand(rng.choice(writers), rng, writers)
    else:
        hand = pen = PenHand(rng)
        pen.scrawl = rng.uniform(0.5, 1.7)
    framer = Framer(rng)
    crops = [255 - framer.frame(hand.write(name, rng), name) for name in names]
    return [(name, line) for name, line in zip(names, reader.read(crops), strict=True) if line.text]


def labelled_candidates(book: ReadBook) -> tuple[Candidates, np.ndarray]:
    """The candidates of the book's words, and which of them are right."""
    searched = search([(line,) for _, line in book])
    lookups, confusions = look_up(searched)
    found = candidates(lookups, confusions)
    truth = [
        _written(lookup.span, searched[lookup.span.cell].text, book[lookup.span.cell][0])
        for lookup in lookups
    ]
    return found, np.array([text == truth[at] for at, text in zip(found.word, found.texts, strict=True)])


def _written(span: Span, read: str, written: str) -> str:
    """The written word that has most letters in common with a span of what was read."""
    shared = {
        block.b + step
        for block in Levenshtein.editops(read.lower(), written.lower()).as_matching_blocks()
        for step in range(block.size)
        if span.start <= block.a + step < span.end
    }
    overlaps = ((len(shared.intersection(range(*word.span()))), word[0]) for word in _WORD.finditer(written))
    return max(overlaps, default=(0, ""))[1].lower()


def fit(books: Sequence[tuple[Candidates, np.ndarray]]) -> dict[str, object]:
    """The weights of a `Ranker`, by maximum likelihood."""
    features = list(books[0][0].features)
    values = torch.tensor(
        np.vstack([np.column_stack(list(found.features.values())) for found, _ in books])
    ).float()
    mean, spread = values.mean(0), values.std(0) + 1e-6
    values = (values - mean) / spread
    firsts = np.cumsum([0, *(found.word[-1] + 1 for found, _ in books)])
    word = torch.tensor(
        np.concatenate([found.word + first for (found, _), first in zip(books, firsts, strict=False)])
    )
    right = torch.tensor(np.concatenate([own for _, own in books]))

    torch.manual_seed(0)
    direct, hidden = torch.nn.Linear(len(features), 1), torch.nn.Linear(len(features), HIDDEN_UNITS)
    output = torch.nn.Linear(HIDDEN_UNITS, 1, bias=False)
    optimiser = torch.optim.Adam(torch.nn.ModuleList([direct, hidden, output]).parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        scores = (direct(values) + output(hidden(values).tanh()))[:, 0]
        totals = torch.ones(int(firsts[-1])).index_add(0, word, scores.exp())
        loss = (totals.log().sum() - scores[right].sum()) / len(totals)
        optimiser.zero_grad()
        (loss + WEIGHT_PENALTY * (hidden.weight.square().sum() + output.weight.square().sum())).backward()
        optimiser.step()
        schedule.step()

    weights = {
        "direct": direct.weight[0] / spread,
        "into_hidden": (hidden.weight / spread).T,
        "hidden_bias": hidden.bias - hidden.weight @ (mean / spread),
        "from_hidden": output.weight[0],
        "bias": direct.bias - direct.weight @ (mean / spread),
    }
    rounded = {name: tensor.detach().double().round(decimals=4).tolist() for name, tensor in weights.items()}
    return {"features": features, **rounded}


def unseen_writers(paths: Sequence[Path], groups: Sequence[str], reader: str) -> list[Letters]:
    lines = [line for line in collect(paths).lines if not groups or line.group in groups]
    sample = next(iter(Batches(Material(lines), rows=8, seed=0)))
    return real_writers(recover(model_folder(reader) / MODEL_FILE, worn(sample.ink, sample.owner)), lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pielavesi", type=Path)
    parser.add_argument("names", type=Path)
    parser.add_argument("lines", type=Path, nargs="+")
    parser.add_argument("--group", action="append", default=[], help="use only this group of the lines")
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--books", type=int, default=100)
    options = parser.parse_args()
    rng, reader = Random(0), load_reader(options.reader)
    writers = unseen_writers(options.lines, options.group, options.reader)
    transcribed = [
        text for name in migration_names(options.pielavesi) if (text := in_alphabet(name)) and "?" not in text
    ]
    books = made_up_books(transcribed, name_list(options.names.read_text(encoding="utf-8")), rng)
    read = (read_book(next(books), writers, reader, rng) for _ in range(options.books))
    print(json.dumps(fit([labelled_candidates(book) for book in read])))


if __name__ == "__main__":
    main()
