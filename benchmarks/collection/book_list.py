"""Synthetic books with their quality, and the addresses that list them."""

from itertools import pairwise

import numpy as np
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from benchmarks import timing
from benchmarks.collection.books import BOOKS, FULL_SIZE, RECORDS_AN_OPENING, Plan, plan_books
from portal.serving.site import LOOPBACK, listen, running_site
from records.models import Book, Quality, Run
from records.models.quality import EVERY_YEAR

LIST = "/admin/records/book/"
ADDRESSES = {
    "The admin's list": LIST,
    "Sorted by the usable share": f"{LIST}?o=2",
    "Sorted by main trouble": f"{LIST}?o=3",
    "Filtered by main trouble": f"{LIST}?trouble=unlinked",
    "The whole list as CSV": f"{LIST}list.csv",
    "The admin's front page": "/admin/",
    "`books.csv`": "/api/v1/books.csv",
    "The public list": "/books/",
}
PUBLIC = ("/api/v1/books.csv", "/books/")
WARM_UP = 6


def time_lists(requests: int) -> None:
    if not Book.objects.exists():
        _load()
    if Book.objects.filter(made_up=False).exists():
        raise SystemExit("The folder holds real books. Give a new one.")
    client = Client()
    operator = User.objects.get_or_create(username="benchmark", is_staff=True, is_superuser=True)[0]
    client.force_login(operator, "django.contrib.auth.backends.ModelBackend")
    print(f"| {Book.objects.count():,} books | Median / p95 in ms |\n|---|--:|")
    with running_site(listen(LOOPBACK, 0), worker=False) as site:
        for title, address in ADDRESSES.items():
            cookie = "" if address in PUBLIC else f"sessionid={client.session.session_key}"
            timing.visit(site.port, [address] * WARM_UP, timing.PATIENCE, cookie)
            # No page is kept under these addresses.
            anew = [f"{address}?fbclid={at}" if address == "/books/" else address for at in range(requests)]
            timed = timing.visit(site.port, anew, timing.PATIENCE, cookie)
            print(f"| {title} | {timed.percentile(50):.0f} / {timed.percentile(95):.0f} |", *timed.errors[:1])


def _load() -> None:
    rng = np.random.default_rng(0)
    plans = plan_books(FULL_SIZE, rng)
    plans = [plans[at % len(plans)] for at in range(BOOKS)]
    books = Book.objects.bulk_create(
        Book(
            slug=f"book-{number}",
            title=f"{plan.parish.name_fi} {plan.first_year}–{plan.last_year}",
            parish_id=plan.parish.id,
            first_year=plan.first_year,
            last_year=plan.last_year,
            image_count=-(-plan.size // RECORDS_AN_OPENING),
            made_up=True,
        )
        for number, plan in enumerate(plans)
    )
    Run.objects.bulk_create(Run(book=book, state=Run.State.COMPLETE) for book in books)
    rows = (row for book, plan in zip(books, plans, strict=True) for row in _quality(book, plan, rng))
    Quality.objects.bulk_create(rows, batch_size=5000)
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE records_book b SET published_run_id = r.id FROM records_run r WHERE r.book_id = b.id;
               INSERT INTO records_opening
                   (book_id, number, image, scan, frame, sha256, width, height, sshy_url, file_years, remark)
               SELECT id, n, slug || '_' || n || '.jpg', 'none.jpg', 0, '', 0, 0, '', '[]', ''
               FROM records_book, generate_series(1, image_count) n"""
        )
        cursor.execute("VACUUM ANALYZE")


def _quality(book: Book, plan: Plan, rng: np.random.Generator) -> list[Quality]:
    year, direction, text, link, sure, agreeing = rng.beta(6, 1, 6)
    shares = {
        "records": 1,
        "copies": 0,
        "with_year": year,
        "with_direction": direction,
        "with_place_text": text,
    }
    shares |= {
        "with_place": text * link,
        "usable": year * direction * text * link,
        "names_in_doubt": 1 - sure,
    }
    pages = 1 / RECORDS_AN_OPENING
    shares |= {
        "openings_with_records": pages,
        "pages_checked": pages,
        "pages_disagreeing": (1 - agreeing) * pages,
    }
    years = range(plan.first_year, plan.last_year + 1)
    return [
        Quality(
            book=book,
            since=since,
            until=until,
            openings=book.image_count,
            **{name: int(share * plan.size * done / len(years)) for name, share in shares.items()},
        )
        for done, (since, until) in enumerate(pairwise([*years, EVERY_YEAR + 1]), 1)
    ]
