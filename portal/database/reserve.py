"""A file that holds room for the private database, which stops, and cannot start, on a full disk."""

import logging
import os
from contextlib import suppress

from portal.database.cluster import Cluster
from records.store import disk

logger = logging.getLogger(__name__)

RESERVE_BYTES = disk.FULL_BELOW // 2  # so that the disk still counts as full once this is given back
NEEDED_BELOW = disk.FULL_BELOW // 4


def tend_reserve(cluster: Cluster, *, renew: bool = True) -> None:
    """Gives the room back when the disk has run out, and takes it again when there is enough."""
    reserve, free = cluster.home / "reserve", disk.free_bytes(cluster.home)
    with suppress(OSError):
        if free < NEEDED_BELOW:
            reserve.unlink()
            logger.error("The disk of %s is full. The database now lives on its reserve.", cluster.home)
        elif renew and free > disk.FULL_BELOW + RESERVE_BYTES and not reserve.exists():
            reserve.write_bytes(os.urandom(RESERVE_BYTES))  # some file systems would not store zeros
