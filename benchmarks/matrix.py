"""Times the download of the yearly matrix, from synthetic summaries with no records behind them."""

import argparse
import io
import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
import pandas as pd
import psutil
from django.db import connection
from django.utils.module_loading import import_string

from benchmarks.collection.books import FULL_SIZE, plan_books
from benchmarks.load import use_folder
from portal.running import database
from portal.stopping import stop_on_signals
from records.domain import gazetteer

NEAR_KM, DECAY = 15, 2  # of the pull between two places
FAR_KM = 1000  # for a place with no distance
ADDRESSES = ("routes.csv?by=year", "coverage.csv")


def route_years(records: int) -> pd.DataFrame:
    """Every record is counted, as if none lacked a place or had a second book."""
    rng, places = np.random.default_rng(records), gazetteer.load()
    ids = pd.Series([place.id for place in places])
    parts = []
    for parish, plans in groupby(plan_books(records, rng), lambda plan: plan.parish.id):
        pull = (NEAR_KM + np.array([places.distance_km(parish, other) or FAR_KM for other in ids])) ** -DECAY
        years = np.concatenate([rng.integers(one.first_year, one.last_year + 1, one.size) for one in plans])
        ends = np.full((len(years), 2), ids.tolist().index(parish))
        ends[:, 1] = rng.choice(len(ids), len(years), p=pull / pull.sum())
        parts.append(np.column_stack([rng.permuted(ends, axis=1), years]).astype(np.int16))
    moves = pd.DataFrame(np.concatenate(parts), columns=["origin", "destination", "year"])
    rows = moves.value_counts(sort=False).reset_index()
    origins, destinations = (ids[rows[end]].reset_index(drop=True) for end in ("origin", "destination"))
    return pd.DataFrame({"key": origins + ">" + destinations, "year": rows.year, "records": rows["count"]})


def fill(records: int) -> None:
    from analysis.coverage.parishes import YEAR
    from analysis.coverage.table import READ
    from analysis.models import ParishCoverage

    rows = route_years(records)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE routes (key text, year smallint, records int)")
        with cursor.copy("COPY routes FROM STDIN (FORMAT csv)") as copy:
            copy.write(rows.to_csv(index=False, header=False))
        cursor.execute(
            """INSERT INTO analysis_tally
                   (area, topic, series, key, year, latest_year, records, persons, males, females)
               SELECT 'finland', 'route', key, key, year, year, records, 2 * records, records, records
               FROM routes"""
        )
        cursor.execute("VACUUM ANALYZE analysis_tally")
    years = np.zeros((2, rows.year.max() - rows.year.min() + 1), YEAR)
    years[["state", "share", "rank", "records", "usable"]] = READ, 100, 200, 50, 50
    ParishCoverage.objects.bulk_create(
        ParishCoverage(parish_id=place.id, first_year=rows.year.min(), years=years.tobytes())
        for place in gazetteer.load()
        if place.has_books
    )


def _busy_seconds() -> float:
    """Of the site and the database. On a busy machine they say more than the clock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        server = psutil.Process(cursor.fetchone()[0]).parent()
    seconds = 0.0
    for process in {server, *server.children(), *psutil.Process().children(recursive=True)}:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])  # with its children that have ended
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new data folder, or one that this has filled")
    parser.add_argument("--records", type=int, default=FULL_SIZE)
    options = parser.parse_args()
    use_folder(options.folder)
    stop_on_signals()
    with database():
        from portal.serving.site import LOOPBACK, listen, running_site

        if not import_string("analysis.models.Tally").objects.exists():
            fill(options.records)
        with running_site(listen(LOOPBACK, 0), worker=False) as site:
            for address in ADDRESSES * 2:
                began, busy = time.monotonic(), _busy_seconds()
                url = f"http://{LOOPBACK}:{site.port}/api/v1/flows/{address}"
                with urlopen(Request(url, headers={"Accept-Encoding": "gzip"})) as response:
                    packed = response.read()
                seconds, busy = time.monotonic() - began, _busy_seconds() - busy
                rows = len(pd.read_csv(io.BytesIO(packed), compression="gzip", usecols=["year"]))
                print(
                    f"{address}: {rows:,} rows, {len(packed) / 1e6:.0f} MB packed, {seconds:.1f} s, ", end=""
                )
                print(f"{busy:.1f} processor seconds in the site and the database")


if __name__ == "__main__":
    main()
