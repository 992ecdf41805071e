"""A reader's slips in a word."""

import random

from records.search.spelling import LOOK_ALIKES

LETTERS = "aaeehiiijkklmnnoopprsstttuuvyäö"


def misread(word: str, rng: random.Random) -> str:
    letters = list(word)
    for _ in range(rng.choices((1, 2, 3), (75, 20, 5))[0]):
        at, slip = rng.randrange(len(letters)), rng.random()
        if slip < 0.5:
            letters[at] = rng.choice(next((g for g in LOOK_ALIKES if letters[at] in g and g[1:]), LETTERS))
        elif slip < 0.75:
            letters[at] = rng.choice(LETTERS)
        elif slip < 0.9 and len(letters) > 2:
            del letters[at]
        else:
            letters.insert(at, rng.choice(LETTERS))
    return "".join(letters)
