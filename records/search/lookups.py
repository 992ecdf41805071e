"""Two ways to test a record's tokens, so that we choose the plan and PostgreSQL does not.

Its estimates take words to be independent. It expects thousands of Juho Antintytär, sets out
to read the table until it has fifty, and reads all of it.
"""

from django.db.models import BooleanField, F, Func, Value


class LookedUp(Func):
    """Through the index. The subquery hides the words from the planner."""

    template = "(%(expressions)s::tsquery))"
    arg_joiner = " @@ (SELECT "
    output_field = BooleanField()

    def __init__(self, query: str) -> None:
        super().__init__(F("words"), Value(query))


class Checked(Func):
    """On rows that are read anyway. The operator's own function cannot use the index."""

    template = "ts_match_vq(%(expressions)s::tsquery)"
    output_field = BooleanField()

    def __init__(self, query: str) -> None:
        super().__init__(F("words"), Value(query))
