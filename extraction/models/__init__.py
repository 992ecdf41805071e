from extraction.models.fingerprints import StoredFingerprint
from extraction.models.jobs import Job, Queue, Worker
from extraction.models.spellings import UnlinkedSpelling

__all__ = ["Job", "Queue", "StoredFingerprint", "UnlinkedSpelling", "Worker"]
