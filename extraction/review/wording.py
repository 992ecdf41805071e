"""The word that an unsure place cell is shown under.

A reader seldom misreads a word the same way twice, so its own texts would give screens of one crop.
Cells that were taken for the same place come together under the nearest real form of its name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extraction.pipeline.interpretation.places.spellings import declined
from records.domain.gazetteer import Gazetteer

CASE_ENDINGS = ("sta", "lta", "lle")  # from and to; `declined` gives the illative
FRONT_LAST_PARTS = ("vesi", "niemi", "kivi")  # a compound goes by its last part: Pielavedeltä


class PlaceWording:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        self.names = defaultdict(list)
        for name in gazetteer.names:
            self.names[name.place_id].append(name.name)

    def nearest(self, text: str, place_id: str) -> str:
        """The nearest form of the place's name. In a tie, a plain name wins, and its own before an alias."""
        place = self.gazetteer[place_id]
        forms = [place.name_fi, *self.names[place_id], *_declensions(place.name_fi)]
        return process.extractOne(text, forms, scorer=Levenshtein.distance, processor=_letters)[0]


def _declensions(name: str) -> Iterator[str]:
    if not name.isalpha():
        return
    stems, illative = declined(name)
    yield illative.capitalize()
    # The last vowel that is not e or i decides between a and ä.
    back = bool(re.search(r"[aou][^äöy]*$", name.lower())) and not name.endswith(FRONT_LAST_PARTS)
    for stem in stems:
        for ending in CASE_ENDINGS:
            yield (stem.replace("§", "i") + (ending if back else ending.replace("a", "ä"))).capitalize()


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text.casefold())
