from records.models.allowances import Allowance
from records.models.books import Book, Document, Opening, PageCheck, Run
from records.models.catalogue import CataloguedBook
from records.models.corrections import Correction
from records.models.duplicates import Duplicate
from records.models.editions import Edition
from records.models.links import FormerAppearance, Link, StoredAppearance, StoredMatch, Verdict
from records.models.persons import Person, RetiredPerson
from records.models.places import Parish, PlaceName
from records.models.precedence import Precedence
from records.models.quality import Quality
from records.models.records import Record, RetiredRecord
from records.models.releases import Release
from records.models.words import Word

__all__ = [
    "Allowance",
    "Book",
    "CataloguedBook",
    "Correction",
    "Document",
    "Duplicate",
    "Edition",
    "FormerAppearance",
    "Link",
    "Opening",
    "PageCheck",
    "Parish",
    "Person",
    "PlaceName",
    "Precedence",
    "Quality",
    "Record",
    "Release",
    "RetiredPerson",
    "RetiredRecord",
    "Run",
    "StoredAppearance",
    "StoredMatch",
    "Verdict",
    "Word",
]
