"""Renewing the leases of this process's workers, and taking back those that others have let expire."""

import logging
import time
from collections.abc import Sequence

from django.db import Error as DatabaseError
from django.db import connection

from extraction.jobs import states
from extraction.models import Worker

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2.0
# After the database has been away, everybody's lease looks expired until they have all beaten again.
GRACE_SECONDS = 3 * BEAT_SECONDS


class Heartbeat:
    def __init__(self) -> None:
        self._reap_from = 0.0
        self._connected = True

    def beat(self, workers: Sequence[Worker]) -> None:
        try:
            Worker.objects.renew(workers)
            if time.monotonic() >= self._reap_from:
                states.requeue_expired()
        except DatabaseError as error:
            self.missed(error)
            return
        if not self._connected:
            logger.warning("The database is back")
        self._connected = True

    def missed(self, error: DatabaseError) -> None:
        if self._connected:
            logger.warning("Waiting for the database: %s", " ".join(str(error).split()))
        self._connected = False
        self._reap_from = time.monotonic() + GRACE_SECONDS
        connection.close()
