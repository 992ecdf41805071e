"""PostgreSQL advisory locks, held to the end of the transaction."""

from django.db import connection

RECORDS = 1802


def lock_records() -> None:
    """Lock the writing of records, since a book's duplicates, links and words reach into other books."""
    advisory_lock(RECORDS, "")


def advisory_lock(kind: int, name: str) -> None:
    with connection.cursor() as cursor:
        # By default, a machine that loses power would keep its locks for two hours.
        cursor.execute(
            """SELECT set_config('tcp_keepalives_idle', '20', true),
                      set_config('tcp_keepalives_interval', '5', true),
                      set_config('tcp_keepalives_count', '4', true),
                      pg_advisory_xact_lock(%s, hashtext(%s))""",
            [kind, name],
        )
