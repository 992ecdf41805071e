"""Fair turns: the order in which jobs are served.

Every request (one `muutto add`, one action in the admin) numbers its jobs upwards from the turn
that is being served. So requests take turns, and a new book gets every other job beside a
backlog of any size, while each request still finishes its books one after another.
"""

from collections.abc import Iterator
from itertools import count

from django.db.models import Min

from extraction.models import Job, Queue

# Somebody is watching: a correction, a way back, or a book whose last opening has just been read.
AT_ONCE = 0
FIRST_TURN = 1


def fair_turns() -> Iterator[int]:
    waiting = Job.objects.filter(state=Job.State.WAITING, turn__gte=FIRST_TURN)
    heads = [waiting.filter(queue=queue).aggregate(head=Min("turn"))["head"] for queue in Queue]
    return count(min(filter(None, heads), default=FIRST_TURN))
