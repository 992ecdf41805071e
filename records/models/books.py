"""Books, their openings, and what each run read on them."""

from django.db import models

from records.cells import OpeningCells
from records.models.places import Parish

DIRECTIONS = [("in", "in"), ("out", "out")]


class Book(models.Model):
    slug = models.SlugField(unique=True, max_length=200)
    title = models.CharField(max_length=200)
    parish = models.ForeignKey(Parish, null=True, blank=True, on_delete=models.PROTECT, related_name="books")
    first_year = models.PositiveSmallIntegerField(null=True, blank=True)
    last_year = models.PositiveSmallIntegerField(null=True, blank=True)
    direction = models.CharField(max_length=3, blank=True, choices=DIRECTIONS)
    layouts = models.JSONField(default=list, blank=True)  # from the catalogue
    column_roles = models.JSONField(default=dict, blank=True)
    image_count = models.PositiveIntegerField(
        null=True, blank=True, help_text="Images in the whole book, where the catalogue says."
    )
    scans_public = models.BooleanField(default=False)
    made_up = models.BooleanField(default=False, help_text="Synthetic: drawn by the page generator.")
    published_run = models.ForeignKey(
        "Run", null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    added = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title


class Opening(models.Model):
    """One image of a book: usually two pages. It has no scan if only its cells were brought."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="openings")
    number = models.PositiveIntegerField()
    image = models.CharField("file name", max_length=255)
    scan = models.FileField(blank=True, max_length=255)  # the original, untouched
    frame = models.PositiveIntegerField(default=0)  # the page of a PDF or of a multi-page TIFF
    sha256 = models.CharField(max_length=64, db_index=True)
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    sshy_url = models.URLField(blank=True, max_length=300)

    class Meta:
        ordering = ["book", "number", "id"]

    def __str__(self) -> str:
        return self.image


class Document(models.Model):
    """The cells of one opening, as one reader or one imported file gave them. Never changed."""

    opening = models.ForeignKey(Opening, on_delete=models.CASCADE, related_name="documents")
    reader = models.CharField(max_length=300)
    content = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.opening} ({self.reader})"

    def cells(self) -> OpeningCells:
        return OpeningCells.from_bytes(bytes(self.content))


class Run(models.Model):
    """One processing of a book. It shares the documents of openings that it did not read again."""

    book = models.ForeignKey(Book, on_delete=models.CASCADE, related_name="runs")
    reader = models.CharField(max_length=300, blank=True)
    documents = models.ManyToManyField(Document, related_name="runs")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.book}, run {self.pk}"
