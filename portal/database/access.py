"""Having the database up for as long as a command needs it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.db import connections

from portal.database import schema
from portal.database.cluster import Cluster
from portal.database.reserve import tend_reserve
from portal.datafolder import create_data_folder


@contextmanager
def database(*, migrate: bool = True) -> Iterator[None]:
    """Sets Django up, on the operator's database or else the private one."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    django.setup()
    with ExitStack() as stack:
        if cluster := private_cluster():
            tend_reserve(cluster, renew=False)
            stack.enter_context(cluster.in_use())
        stack.callback(connections.close_all)
        schema.check_connection()
        if migrate:
            schema.migrate()
        yield


def private_cluster() -> Cluster | None:
    return None if os.environ.get("DATABASE_URL") else Cluster(create_data_folder())
