"""A beam search through a name cell's confusion network, weighed against the letter model."""

import math
from heapq import nsmallest

from extraction.pipeline.interpretation.decoding.confusion_network import Slot
from extraction.pipeline.interpretation.decoding.language_model import END, START, LetterModel, letter_model

BEAM, BEAM_WIDTH = 10, 6.0
LEAST_CHOICE = 0.015
MODEL_WEIGHT = 0.35
LETTER_BONUS = 2.2  # about what a letter costs, so that the model does not simply drop letters
FOREIGN = 6.0  # the cost of a character that no name has
_PUNCTUATION = frozenset(" .,:\"-()'")


def likeliest_letters(slots: list[Slot], of: LetterModel | None = None) -> tuple[str, tuple[int, ...]]:
    """The best text, and the slot of each of its characters. By default it is taken to be `of` names."""
    cost_of = (of or letter_model()).cost
    paths: list[tuple[float, str, str, tuple[int, ...]]] = [(0.0, START, "", ())]
    for index, slot in enumerate(slots):
        best: dict[str, tuple[float, str, str, tuple[int, ...]]] = {}
        for char, chance in slot:
            if chance < LEAST_CHOICE and char != slot[0][0]:
                break
            misfit, letter = -math.log(max(chance, 1e-9)), char.lower()[:1]
            is_letter = _is_letter(char)
            for cost, context, text, places in paths:
                if is_letter:
                    begins = char != letter and context != START  # a capital after a lost space
                    model = (
                        cost_of(context + END) + 1 + cost_of(START + letter)
                        if begins
                        else cost_of(context + letter)
                    )
                    cost, context = (
                        cost + MODEL_WEIGHT * (model - LETTER_BONUS),
                        (START if begins else context)[1:] + letter,
                    )
                elif char:
                    model = (0 if context == START else cost_of(context + END) - 1) + (
                        char not in _PUNCTUATION
                    ) * FOREIGN
                    cost, context = cost + MODEL_WEIGHT * model, START
                if context not in best or cost + misfit < best[context][0]:
                    best[context] = cost + misfit, context, text + char, places + (index,) * len(char)
        paths = nsmallest(BEAM, best.values())
        paths = [path for path in paths if path[0] < paths[0][0] + BEAM_WIDTH]
    _, _, text, places = min(
        paths, key=lambda path: path[0] + MODEL_WEIGHT * (path[1] != START) * cost_of(path[1] + END)
    )
    return text, places


def likeliest_words(slots: list[Slot], count: int) -> list[str]:
    """The best few ways to read the slots as one word, in small letters."""
    cost_of = letter_model().cost
    paths = [(0.0, START)]
    for slot in slots:
        choices: dict[str, float] = {}
        for char, chance in slot:
            if chance >= LEAST_CHOICE or not choices:
                letter = char.lower() if _is_letter(char) else ""
                choices[letter] = choices.get(letter, 1e-9) + chance
        longer: dict[str, float] = {}
        for letter, chance in choices.items():
            misfit = -math.log(chance)
            for cost, text in paths:
                model = cost_of(text[-len(START) :] + letter) - LETTER_BONUS if letter else 0
                cost, text = cost + misfit + MODEL_WEIGHT * model, text + letter
                longer[text] = min(cost, longer.get(text, math.inf))
        paths = sorted(zip(longer.values(), longer, strict=True))[:BEAM]
        paths = [path for path in paths if path[0] < paths[0][0] + BEAM_WIDTH]
    ended = sorted((cost + MODEL_WEIGHT * cost_of(text[-len(START) :] + END), text) for cost, text in paths)
    return [text[len(START) :] for _, text in ended[:count] if text != START]


def _is_letter(char: str) -> bool:
    return char.isalpha() and ord(char[0]) < 0x250
