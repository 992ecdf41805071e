"""Books, their openings, and what each run read on them."""

import msgspec
from django.conf import settings
from django.db import models

from records.domain.cells import Heading, OpeningCells
from records.domain.orientation import Orientation
from records.models.catalogue import CataloguedBook
from records.models.places import Parish
from records.models.prepared import Slot, prepared

DIRECTIONS = [("in", "in"), ("out", "out")]
# Raise it when stored books must gain what the interpreter now gives. The next command interprets them again.
INTERPRETER_VERSION = 2


def current_interpreter() -> int:
    """A function, so that raising the version needs no migration."""
    return INTERPRETER_VERSION


class Book(models.Model):
    slug = models.SlugField(unique=True, max_length=200)
    title = models.CharField(max_length=200)
    parish = models.ForeignKey(Parish, null=True, blank=True, on_delete=models.PROTECT, related_name="books")
    first_year = models.PositiveSmallIntegerField(null=True, blank=True)
    last_year = models.PositiveSmallIntegerField(null=True, blank=True)
    direction = models.CharField(
        max_length=3, blank=True, choices=DIRECTIONS, help_text="Only if every entry goes the same way."
    )
    layouts = models.JSONField(default=list, blank=True)  # from the catalogue
    column_roles = models.JSONField(default=dict, blank=True)
    every_page = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Also take records from pages that do not look like lists of moves.",
    )
    image_count = models.PositiveIntegerField(
        null=True, blank=True, help_text="Images in the whole book, where the catalogue says."
    )
    catalogued = models.ForeignKey(
        CataloguedBook,
        verbose_name="in the catalogue as",
        null=True,
        blank=True,
        on_delete=models.SET_NULL,
        related_name="books",
    )
    archive_reference = models.CharField(
        max_length=100, blank=True, db_default="", help_text="Such as I Ba:1. Citations give it."
    )
    scans_public = models.BooleanField(
        default=False, help_text="Tick only if you have the right to show them."
    )
    made_up = models.BooleanField(default=False, help_text="Synthetic: drawn by the page generator.")
    published_run = models.ForeignKey(
        "Run", null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    added = models.DateTimeField(auto_now_add=True)
    interpreter_version = models.PositiveSmallIntegerField(  # that made its records
        default=current_interpreter, db_index=True, editable=False
    )
    embargo = models.JSONField(default=dict, editable=False)  # why its records count as late as they do

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def published_documents(self) -> "models.QuerySet[Document]":
        """A run also keeps those of openings that have since been removed, or moved to another book."""
        own = Document.objects.filter(opening__book=self, opening__removed=False)
        return own.filter(runs=self.published_run_id or 0)


def outdated_books() -> models.QuerySet[Book]:
    """Those whose records an earlier interpreter made."""
    return Book.objects.filter(interpreter_version__lt=INTERPRETER_VERSION)


class OpeningsInBooks(models.Manager["Opening"]):
    def get_queryset(self) -> models.QuerySet["Opening"]:
        return super().get_queryset().filter(removed=False)


class Opening(models.Model):
    """One image of a book: usually two pages. It has no scan if only its cells were brought."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="openings")
    number = models.PositiveIntegerField()
    image = models.CharField("file name", max_length=255)
    scan = models.FileField(blank=True, max_length=300)  # the original, untouched
    frame = models.PositiveIntegerField(default=0)  # the page of a PDF or of a multi-page TIFF
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)  # of the scan's file
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    # The `Orientation` of the published cells. The width, the height and all that is shown follow it.
    orientation = models.PositiveSmallIntegerField(default=0, db_default=0, editable=False)
    sshy_url = models.URLField("page at SSHY", blank=True, max_length=300)
    file_years = models.JSONField(default=list, editable=False)  # from year files, for its scan
    remark = models.TextField(blank=True)  # why the published run found no records here
    # For the embargo: the last year that anything on it can be from, in a record or not.
    latest_year = models.PositiveSmallIntegerField(null=True, editable=False)
    # Out of its book, but kept with its scan, cells and corrections, so that it can be put back.
    removed = models.BooleanField(default=False, db_default=False, editable=False)
    # Of a removed opening: the one whose page it shows, since it holds that one's former or coming scan.
    version_of = models.ForeignKey(
        "self", null=True, on_delete=models.CASCADE, related_name="+", editable=False
    )

    objects = OpeningsInBooks()
    with_removed = models.Manager["Opening"]()

    class Meta:
        ordering = ["book", "number", "id"]
        indexes = [models.Index(fields=["book"], condition=models.Q(removed=False), name="opening_in_book")]

    def __str__(self) -> str:
        return self.image

    @property
    def scan_size(self) -> tuple[int, int]:
        """The width and height of the original."""
        return Orientation(self.orientation).size((self.width, self.height))

    @scan_size.setter
    def scan_size(self, size: tuple[int, int]) -> None:
        self.width, self.height = Orientation(self.orientation).size(size)

    def year_headings(self) -> tuple[Heading, ...]:
        return msgspec.convert(self.file_years, tuple[Heading, ...])

    def published_document(self) -> "Document | None":
        for document in _published_document(opening=self.pk):
            document.opening = self
            return document
        return None


@prepared
def _published_document(*, opening: Slot) -> "models.QuerySet[Document]":
    published = Document.objects.filter(opening=opening, runs=models.F("opening__book__published_run"))
    return published.order_by("pk")[:1]


class Document(models.Model):
    """The cells of one opening, as one reader or one imported file gave them. Never changed."""

    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="documents")
    reader = models.CharField(max_length=300)
    reader_version = models.CharField(max_length=64, blank=True)  # a hash of the weights
    geometry = models.CharField(max_length=300, blank=True)  # what found the tables
    imported = models.BooleanField(default=False)  # from PAGE XML or CSV, not read here
    source_digest = models.CharField(max_length=64, blank=True, db_index=True)  # of the imported files
    content = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.opening} ({self.reader})"

    def cells(self) -> OpeningCells:
        return OpeningCells.from_bytes(bytes(self.content))


class Run(models.Model):
    """One processing of a book. It shares the documents of openings that it did not read again."""

    class State(models.TextChoices):
        WORKING = "working"
        COMPLETE = "complete"
        FAILED = "failed"
        CANCELLED = "cancelled"

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="runs")
    reader = models.CharField(max_length=300, blank=True)  # empty if the run read no scan
    notice = models.TextField(blank=True)  # why the reader is second best
    state = models.CharField(max_length=10, choices=State, default=State.WORKING, db_index=True)
    documents = models.ManyToManyField(Document, related_name="runs")
    facts = models.JSONField(default=dict)  # the book's parish, years and so on, for going back
    changes = models.JSONField(default=dict)  # against the records that it replaced
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.book}, run {self.pk}"


class PageCheck(models.Model):
    """How far a published page is from the clerk's own arithmetic. Null: nothing to check against."""

    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="checks")
    side = models.CharField(max_length=5, blank=True)
    males_off = models.IntegerField(null=True)
    females_off = models.IntegerField(null=True)
    rows_off = models.IntegerField(null=True)
    disagreement = models.PositiveIntegerField(default=0, db_index=True)  # the three sizes, summed

    def __str__(self) -> str:
        return f"{self.opening} {self.side}".strip()
