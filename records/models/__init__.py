from records.models.books import Book, Document, Opening, Run
from records.models.places import Parish, PlaceName
from records.models.records import Record, RetiredRecord

__all__ = ["Book", "Document", "Opening", "Parish", "PlaceName", "Record", "RetiredRecord", "Run"]
