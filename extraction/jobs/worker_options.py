"""The options of a worker process."""

import os
import socket
import uuid
from contextvars import ContextVar
from dataclasses import dataclass

from extraction.models import Queue, Worker


@dataclass(frozen=True, slots=True)
class WorkerOptions:
    queues: tuple[str, ...] = tuple(Queue.values)
    device: str = "cpu"
    threads: int | None = None
    books: tuple[int, ...] | None = None  # only these books' jobs
    temporary: bool = False  # a command waits for it

    def worker(self, worker_id: uuid.UUID, pid: int | None = None) -> Worker:
        return Worker(
            id=worker_id,
            host=socket.gethostname(),
            pid=pid or os.getpid(),
            queues=list(self.queues),
            device=self.device,
            temporary=self.temporary,
        )


current_options: ContextVar[WorkerOptions] = ContextVar("current_options")  # for the job in hand
