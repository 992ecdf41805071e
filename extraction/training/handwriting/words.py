"""The words that made-up cells are built from, and how Finnish and Swedish bend them."""

import csv
import re
from functools import cache
from importlib.resources import files
from random import Random

ONSETS = "h h j k k k l l m m n p p r r s s t t v v"  # or none
MIDDLES = (
    "h hk ht hv j k kk ks l ll lk lm lp lt lv m mm mp n nn nk nt ng "
    "p pp r rr rh rk rt rv s ss sk st t tt ts v"
)
BACK_VOWELS = "a a a o o u u i i e aa uu ii ai oi ui au ou uo ie ei"
FRONT_VOWELS = "ä ä ä ö y y i i e ää yy ii äi öy äy yö ie ei"
WEAK_GRADES = {"kk": "k", "pp": "p", "tt": "t", "nk": "ng", "nt": "nn", "ht": "hd", "lt": "ll", "rt": "rr"}
OLD_SPELLINGS = (("v", "w"), ("V", "W"), ("ks", "x"), ("K", "C"), ("aa", "a"), ("ii", "i"), ("kk", "ck"))


@cache
def word_lists() -> dict[str, list[str]]:
    source = (files(__package__) / "data" / "words.txt").read_text(encoding="utf-8")
    _, *sections = re.split(r"^\[(.+)\]$", source, flags=re.MULTILINE)
    return {
        name: [word.strip() for word in words.split(",")]
        for name, words in zip(sections[::2], sections[1::2], strict=True)
    }


@cache
def place_names(role: str) -> list[str]:
    """The gazetteer's names of one role: name_fi, name_sv or alias."""
    with (files("records") / "data" / "names.csv").open(encoding="utf-8") as file:
        names = [row["name"] for row in csv.DictReader(file) if row["role"] == role]
    return [name for name in names if re.fullmatch(r"[A-Za-zÅÄÖåäö .-]+", name)]


def invented_word(rng: Random) -> str:
    """It only sounds Finnish. Such words keep a reader from turning a rare name into a common one."""
    vowels = (BACK_VOWELS if rng.random() < 0.7 else FRONT_VOWELS).split()
    word = rng.choice(ONSETS.split() + [""] * 3) + rng.choice(vowels)
    for _ in range(rng.choice((1, 1, 2))):
        word += rng.choice(MIDDLES.split()) + rng.choice(vowels[:9])
    return word.capitalize()


def harmonised(stem: str, ending: str) -> str:
    is_back = re.search("[aou][^äöy]*$", stem.lower())
    return stem + (ending if is_back else ending.replace("a", "ä"))


def inflected(name: str, rng: Random) -> str:
    """Roughly "from", "to" or "of" a place: near enough to show a reader the endings."""
    stem = re.sub("nen$", "se", name)
    stem = re.sub("(järv|niem|lah[t]|kosk|mäk|jok|saar|salm)i$", r"\1e", stem)
    stem += "" if stem[-1] in "aeiouyäö" else "i"
    if rng.random() < 0.25:
        return stem + ("seen" if stem[-2:-1] == stem[-1] else stem[-1] + "n")
    stem = re.sub(r"(kk|pp|tt|nk|nt|ht|lt|rt)(?=.$)", lambda match: WEAK_GRADES[match[0]], stem)
    stem = re.sub("(?<=jo|mä)ke$", "e", stem)
    return harmonised(stem, rng.choice(("sta", "sta", "lta", "lle", "ssa", "lla", "n")))


def old_spelling(word: str, rng: Random) -> str:
    for new, old in OLD_SPELLINGS:
        if rng.random() < (0.7 if new in "vV" else 0.15):
            word = word.replace(new, old)
    return word
