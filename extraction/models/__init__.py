from extraction.models.fingerprints import StoredFingerprint
from extraction.models.jobs import Job, Queue, Worker

__all__ = ["Job", "Queue", "StoredFingerprint", "Worker"]
