"""The distinct words of the collection, over which a word of a query is expanded."""

from django.contrib.postgres.aggregates import StringAgg
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Reverse
from rapidfuzz import process
from rapidfuzz.distance import OSA

from records.models import Word
from records.search.spelling import shape, shapes_near, slips_allowed
from records.search.tokens import bare_word

# Each one slows the index scan. Those left out are the furthest from the word.
MOST_MISREADINGS = 120


def misreadings(visible: QuerySet[Word], folded: str) -> list[tuple[str, int]]:
    """Tokens of the collection that may stand for this word, each with its wrong letters, nearest first."""
    slips = slips_allowed(folded)
    if not slips:
        return []
    shapes = RawSQL("SELECT unnest(string_to_array(%s, ' '))", [" ".join(shapes_near(folded))])
    found = visible.filter(shape__in=shapes).aggregate(all=StringAgg("text", " "))["all"]
    words = (found or "").split()
    near = process.extract(
        folded, list(map(bare_word, words)), scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    ranked = sorted((wrong, shape(bare) != shape(folded), words[n]) for bare, wrong, n in near if wrong)
    return [(word, wrong) for wrong, _, word in ranked[:MOST_MISREADINGS]]


def fitting(visible: QuerySet[Word], start: str, expression: str, end: str, most: int) -> list[str]:
    """Up to `most` words that fit a regular expression, which is known to `start` and `end` so."""
    words = visible.alias(backwards=Reverse("text")).filter(text__regex=f"^{expression}$")
    words = words.filter(shape__startswith=shape(start), backwards__startswith=end[::-1])
    return list(words.values_list("text", flat=True)[:most])
