"""What is most wrong with a book, and where that is mended."""

from dataclasses import dataclass
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db.models import Case, Exists, F, Func, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Greatest
from django.urls import reverse

from extraction.models import Job
from records.models import Book, Opening, Run
from records.quality.table import with_quality
from records.store.visibility import Visitor

LOST = 0.2  # of a book's records, or of its images, from which on a loss is its trouble
DOUBTED = 0.25  # of its names
DISAGREEING = 0.8  # of its pages: two in three do so even in a transcribed book of Pielavesi
COVERS = 6  # images that may well be without entries


@dataclass(frozen=True, slots=True)
class Trouble:
    name: str
    words: str
    condition: Q
    cure: str
    page: str  # the name of the address at which it is mended
    query: str = ""  # in which {book} is the book

    def address(self, book: Book) -> str:
        return reverse(self.page, args=[] if "{" in self.query else [book.pk]) + self.query.format(book=book)


LOSSES = {
    "year": F("n_records") - F("n_with_year"),
    "direction": F("n_records") - F("n_with_direction"),
    "place": F("n_records") - F("n_with_place_text"),
    "link": F("n_with_place_text") - F("n_with_place"),
}


def _lacks(what: str) -> Q:
    """It is the greatest loss, and a great one."""
    return Q(worst_loss=LOSSES[what], worst_loss__gt=LOST * F("n_records"))


FACTS, PAGES = "admin:records_book_change", "admin:records_book_pages"
OPENINGS = Opening.objects.filter(book=OuterRef("pk"))
# A book's trouble is the first that it has.
TROUBLES = (
    Trouble("failed", "Processing failed in part", Q(troubled=True), "See why, and retry", FACTS),
    Trouble(
        "empty",
        "It has no pages",
        Q(n_openings=0) & ~Q(Exists(OPENINGS)),
        "Add files",
        "admin:records_book_upload",
    ),
    Trouble(
        "unread", "It has not been read", Q(published_run=None), "Read it", "admin:records_book_reprocess"
    ),
    Trouble("no-entries", "No entry was found", Q(n_records=0, n_copies=0), "See why, page by page", PAGES),
    Trouble(
        "copy",
        "It is a second filming of another book",
        Q(n_records=0),
        "Compare them",
        "admin:records_duplicate_changelist",
        "?book={book.pk}",
    ),
    Trouble("no-parish", "Its parish is unknown", Q(parish=None), "Give the parish", FACTS, "#id_parish"),
    Trouble(
        "undated",
        "Records are closed or undated, and the book has no years",
        Q(last_year=None) & (Q(closed__gt=0) | _lacks("year")),
        "Give its years",
        FACTS,
        "#id_first_year",
    ),
    Trouble(
        "blank",
        "Most images gave no entries",
        Q(n_openings__gt=2 * F("n_openings_with_records") + COVERS),
        "See why, page by page",
        PAGES,
    ),
    Trouble(
        "year",
        "Many records have no year",
        _lacks("year"),
        "Correct the years",
        "search",
        "?book={book.pk}&stage=no_year",
    ),
    Trouble(
        "direction",
        "Many records have no direction",
        _lacks("direction"),
        "Give the direction",
        FACTS,
        "#id_direction",
    ),
    Trouble(
        "place",
        "Many records have no place",
        _lacks("place"),
        "Check the columns",
        "admin:records_book_columns",
    ),
    Trouble(
        "unlinked",
        "Many places are not recognised",
        _lacks("link"),
        "Link the spellings",
        "admin:extraction_unlinkedspelling_changelist",
        "?book={book.pk}",
    ),
    Trouble(
        "images",
        "Many images are missing",
        Q(n_openings__lt=(1 - LOST) * F("image_count")),
        "Add files",
        "admin:records_book_upload",
    ),
    Trouble(
        "names",
        "Many names are in doubt",
        Q(n_names_in_doubt__gt=DOUBTED * F("n_records")) & Q(Exists(OPENINGS.exclude(scan=""))),
        "Check names",
        "review:names",
        "?book={book.slug}",
    ),
    Trouble(
        "totals",
        "Nearly all pages disagree with the clerk’s figures",
        Q(n_pages_disagreeing__gt=DISAGREEING * F("n_pages_checked")),
        "Check those pages",
        PAGES,
    ),
)
NO_TROUBLE = len(TROUBLES)


def with_troubles(books: QuerySet[Book], operator: Visitor) -> QuerySet[Any]:
    """Annotates their quality, `working`, `troubled`, and `trouble` as a place in `TROUBLES`."""
    books = with_quality(books, operator).annotate(
        working=Exists(Run.objects.filter(book=OuterRef("pk"), state=Run.State.WORKING)),
        troubled=Exists(Job.objects.filter(book=OuterRef("pk"), state=Job.State.FAILED)),
    )
    return books.alias(worst_loss=Greatest(*LOSSES.values())).annotate(
        trouble=Case(
            When(working=True, published_run=None, troubled=False, then=NO_TROUBLE),  # too early to say
            *(When(trouble.condition, then=place) for place, trouble in enumerate(TROUBLES)),
            default=NO_TROUBLE,
        )
    )


def trouble_in_words() -> Func:
    words = Value([trouble.words for trouble in TROUBLES], ArrayField(TextField()))
    return Func(
        words, F("trouble") + 1, template="(%(expressions)s]", arg_joiner=")[", output_field=TextField()
    )
