from extraction.models.fingerprints import StoredFingerprint
from extraction.models.jobs import AMEND, PUBLISH, READ, READ_REPAIR, Job, Queue, Worker
from extraction.models.spellings import UnlinkedSpelling

__all__ = [
    "AMEND",
    "PUBLISH",
    "READ",
    "READ_REPAIR",
    "Job",
    "Queue",
    "StoredFingerprint",
    "UnlinkedSpelling",
    "Worker",
]
