import random

from rapidfuzz.distance import OSA

from records.search.forms import _table, groups_near, groups_of
from records.search.spelling import slips_allowed


def test_ruling_forms_out_by_their_letters_loses_none():
    rng, by_length = random.Random(0), _table().by_length
    found = 0
    for form in rng.sample(by_length[7][0].tolist() + by_length[12][0].tolist(), 150):
        letters = list(form)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(letters))
            letters[at : at + rng.randint(0, 1)] = rng.choice(["", *"aeiknrsvö"])
        word = "".join(letters)
        slips = {other: OSA.distance(word, other) for other in by_length[len(word)][0]}
        least = min(*slips.values(), slips_allowed(word))
        assert groups_near(word) == {g for other in slips if slips[other] == least for g in groups_of(other)}
        found += bool(groups_near(word))
    assert found > 100
