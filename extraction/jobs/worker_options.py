"""What a supervisor and its clusters tell each other."""

import os
import socket
import uuid
from dataclasses import dataclass
from enum import IntEnum

from extraction.models import Queue, Worker


@dataclass(frozen=True, slots=True)
class Orders:
    """What a worker is to do, and with what."""

    queues: tuple[str, ...] = tuple(Queue.values)
    device: str = "cpu"
    threads: int | None = None
    books: tuple[int, ...] | None = None  # only these books' jobs

    def worker(self, worker_id: uuid.UUID, pid: int | None = None) -> Worker:
        return Worker(
            id=worker_id,
            host=socket.gethostname(),
            pid=pid or os.getpid(),
            queues=list(self.queues),
            device=self.device,
            temporary=self.books is not None,
        )


class Exit(IntEnum):
    """Why a cluster's leader gave up."""

    MEMBER_DIED = 70
    STUCK = 71
