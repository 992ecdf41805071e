from extraction.models.jobs import Job, Queue, Worker

__all__ = ["Job", "Queue", "Worker"]
