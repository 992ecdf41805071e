"""A stored book as adapting sees it, and what is kept of its second reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from extraction.pipeline.adaptation.comparison import better_reading
from extraction.pipeline.book import InterpretedBook, interpret_book
from extraction.publishing.facts import facts_of
from records.domain.cells import OpeningCells
from records.models import Book, Document, Run
from records.store.corrections import Corrections
from records.store.gazetteer import current_gazetteer


@dataclass(frozen=True, slots=True)
class PublishedReading:
    book: Book
    documents: list[Document]  # in the book's order

    @classmethod
    def of(cls, book: Book) -> "PublishedReading":
        documents = book.published_documents().select_related("opening")
        return cls(book, list(documents.order_by("opening__number", "opening__id")))

    @property
    def read(self) -> list[int]:
        """The positions of the openings that were read from their scans."""
        return [at for at, own in enumerate(self.documents) if own.opening.scan and not own.imported]

    @property
    def reader(self) -> str:
        """The one that read most of them."""
        return Counter(self.documents[position].reader for position in self.read).most_common(1)[0][0]

    @property
    def corrected(self) -> set[int]:
        """The positions of the openings in which somebody has corrected a cell."""
        corrections = Corrections([document.opening_id for document in self.documents])
        return {
            at
            for at, own in enumerate(self.documents if corrections else ())
            if any(cell.corrected for table in corrections.over(own).cells.tables for cell in table.cells)
        }

    def cells(self) -> list[OpeningCells]:
        return [document.cells() for document in self.documents]

    def interpret(self, cells: Sequence[OpeningCells]) -> InterpretedBook:
        """These cells in place of the documents' own, with the book's corrections."""
        corrections = Corrections([document.opening_id for document in self.documents])
        corrected = [corrections.over(own, one).cells for own, one in zip(self.documents, cells, strict=True)]
        years = [() if own.imported else own.opening.year_headings() for own in self.documents]
        return interpret_book(corrected, years, facts_of(self.book), current_gazetteer(), embargo=False)


def keep_what_is_better(run: Run) -> None:
    """Leave in a working run only what its learned reader read better than the published run's reader."""
    published = PublishedReading.of(run.book)
    again = {document.opening_id: document for document in run.documents.all()}
    first = published.cells()
    second = [
        again[own.opening_id].cells() if own.opening_id in again else cells
        for own, cells in zip(published.documents, first, strict=True)
    ]
    comparison = better_reading(first, second, published.interpret)
    with transaction.atomic():
        if not Run.objects.filter(pk=run.pk, state=Run.State.WORKING).update(notice=str(comparison)):
            return
        for own, before, after in zip(published.documents, first, comparison.cells, strict=True):
            if document := again.get(own.opening_id):
                run.documents.remove(document)
                Document.objects.filter(pk=document.pk, runs=None).only("pk").delete()
                if after != before:
                    run.documents.create(
                        opening=own.opening,
                        content=after.to_bytes(),
                        reader=document.reader,
                        reader_version=document.reader_version,
                        geometry=document.geometry,
                    )
