"""Why a record's value was inferred or is doubted, and why an opening gave no records.

Records store the codes. This module needs no Django: pages pass a sentence to `gettext`.
"""

from enum import StrEnum


def gettext_noop(sentence: str) -> str:
    """Marks a sentence for `makemessages`."""
    return sentence


_ = gettext_noop


class Reason(StrEnum):
    # Inferred
    DITTO = "ditto"
    ABOVE = "above"
    HOUSEHOLD = "household"
    HEADING = "heading"
    SEQUENCE = "sequence"
    BOOK_RANGE = "book_range"
    CERTIFICATE = "certificate"
    NUMBERING = "numbering"
    TOTALS = "totals"
    NAME = "name"
    NO_COUNT = "no_count"
    OPERATOR = "operator"
    CATALOGUE = "catalogue"
    FORM = "form"
    COLUMNS = "columns"
    WORDING = "wording"
    SIDE = "side"
    NEIGHBOURS = "neighbours"
    NEAREST_TOWN = "nearest_town"
    DECODED = "decoded"
    REVIEWER = "reviewer"
    # Doubtful
    IMPLAUSIBLE = "implausible"
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    UNKNOWN_PLACE = "unknown_place"
    OUT_OF_SEQUENCE = "out_of_sequence"
    WEAK_EVIDENCE = "weak_evidence"
    SEX_DISAGREES = "sex_disagrees"
    AT_LEAST = "at_least"
    UNSURE_READING = "unsure_reading"


SENTENCES = {
    Reason.DITTO: _("A ditto mark repeats the entry above."),
    Reason.ABOVE: _("Left blank, and taken from the entry above."),
    Reason.HOUSEHOLD: _("Taken from the first member of the household."),
    Reason.HEADING: _("Taken from a heading on the page."),
    Reason.SEQUENCE: _("Worked out from the order of the book's dates and numbers."),
    Reason.BOOK_RANGE: _("Taken from the years that the book covers."),
    Reason.CERTIFICATE: _("Taken from the date of the moving certificate."),
    Reason.NUMBERING: _("Worked out from the running numbers above and below."),
    Reason.TOTALS: _("The reading that agrees with the clerk's total."),
    Reason.NAME: _("Told by the name or title."),
    Reason.NO_COUNT: _("No usable count, so one person is assumed."),
    Reason.OPERATOR: _("Given for the whole book by the operator."),
    Reason.CATALOGUE: _("Taken from the catalogue of books."),
    Reason.FORM: _("Told by the printed form."),
    Reason.COLUMNS: _("Told by the columns in which the entry is written."),
    Reason.WORDING: _("Told by the wording, such as the ending of the place name."),
    Reason.SIDE: _("Told by the side of the opening."),
    Reason.NEIGHBOURS: _("Taken from the pages before and after."),
    Reason.NEAREST_TOWN: _("The page says only “the town”; this is the nearest one."),
    Reason.DECODED: _("Not the plainest reading of the writing, but the likeliest for this column."),
    Reason.REVIEWER: _("Given by a person who looked at the page."),
    Reason.IMPLAUSIBLE: _("What is written is not plausible here, so it was not used."),
    Reason.UNREADABLE: _("Something is written, but it could not be read."),
    Reason.AMBIGUOUS: _("More than one answer fits about equally well."),
    Reason.UNKNOWN_PLACE: _("No place in the gazetteer is close enough to what is written."),
    Reason.OUT_OF_SEQUENCE: _("It does not fit the entries above and below."),
    Reason.WEAK_EVIDENCE: _("The page gives little evidence for it."),
    Reason.AT_LEAST: _("The words tell of a family but not of its size, so there may be more."),
    Reason.SEX_DISAGREES: _("The name and the count disagree about the sex."),
    Reason.UNSURE_READING: _("The writing may have been misread."),
}

NO_TABLE = _("There is no table on this opening.")
NO_NAMES = _("No column of this opening's tables holds names that could be read.")
NO_ENTRIES = _("No entry was found in the running text of this opening.")
NOT_MOVES = _(
    "This does not seem to be a list of moves: it has no title, parishes or counts that say so. "
    "An operator can overrule that."
)
NONSENSE = _(
    "What was read here is not people's names: it is another kind of book, or could not be read. "
    "An operator can overrule that."
)
CONTINUED = _("This page is the right half of the table on the image before.")
