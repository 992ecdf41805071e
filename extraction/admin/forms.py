"""What operators fill in about books."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.core.files.uploadedfile import UploadedFile

from extraction.jobs.learned_readers import stored_file
from extraction.jobs.runs import ReaderChoice
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.inputs.options import EARLIEST_YEAR, LATEST_YEAR, BookOptions, parse_years
from extraction.pipeline.recognition.readers.choosing import DEFAULT_READER, SHIPPED, settle_reader
from extraction.pipeline.recognition.readers.protocol import ReaderError
from records.domain.directions import Direction
from records.models import Book, Parish, Run

DIRECTIONS = [("", "as the pages say"), ("in", "all arrivals"), ("out", "all departures")]


def place_field(**options: Any) -> forms.ModelChoiceField:
    widget = AutocompleteSelect(Book._meta.get_field("parish"), admin.site)
    return forms.ModelChoiceField(Parish.objects.all(), widget=widget, **options)


class ReaderForm(forms.Form):
    reader = forms.CharField(
        required=False,
        max_length=300,
        widget=forms.TextInput({"list": "readers", "size": 50, "placeholder": "the default reader"}),
        help_text="Empty for the default. Else builtin, a model hub name, or a folder that the workers have.",
    )

    def known_readers(self) -> list[str]:
        used = Run.objects.exclude(reader="").order_by("reader").values_list("reader", flat=True).distinct()
        return list(
            dict.fromkeys([DEFAULT_READER, *SHIPPED, *(name for name in used if not stored_file(name))])
        )

    def settled_reader(self) -> ReaderChoice | None:
        """The chosen reader, or None and an error on the form if it cannot be had."""
        try:
            return ReaderChoice(*settle_reader(self.cleaned_data["reader"], download=False))
        except ReaderError as error:
            self.add_error("reader", f"Nothing was queued: {error}.")
            return None


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        """Accept empty files too, so that each is refused by name while the rest go on."""
        if not data:
            raise forms.ValidationError("Choose at least one file.")
        return list(data)


class UploadForm(ReaderForm):
    book_files = ManyFilesField(
        label="Files",
        help_text="Images, PDF, zip or tar; also PAGE XML, the release’s CSV files and the catalogue.",
    )
    title = forms.CharField(
        required=False,
        max_length=180,
        widget=forms.TextInput({"size": 50}),
        help_text="Makes all the files one book, or adds them to an earlier one with this title, "
        "if their facts and pages agree with it. "
        "Leave it empty for SSHY's file names, which tell the book, the parish and the years.",
    )
    parish = place_field(required=False, help_text="Whose book it is.")
    years = forms.CharField(
        required=False,
        help_text="Such as 1903-1932. A record whose year cannot be read is public only by these.",
    )
    direction = forms.ChoiceField(required=False, choices=DIRECTIONS)
    public_scans = forms.BooleanField(
        required=False, help_text="Tick only if you have the right to show them."
    )

    field_order = ["book_files", "title", "parish", "years", "direction", "reader", "public_scans"]

    def __init__(self, *args: Any, into: Book | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.into = into
        if into:
            asked = ["book_files", "reader", *(["public_scans"] if into.scans_public else [])]
            self.fields = {name: self.fields[name] for name in asked}
            if into.scans_public:
                self.fields[
                    "public_scans"
                ].help_text = "This book's scans are public, so new ones are taken only if they may be too."

    def clean_years(self) -> tuple[int, int] | None:
        try:
            return parse_years(self.cleaned_data["years"]) if self.cleaned_data["years"] else None
        except InputError as error:
            raise forms.ValidationError("Give a year, or a range like 1903-1932.") from error

    def book_options(self) -> BookOptions:
        if self.into:
            return BookOptions(book=self.into.title)
        data = self.cleaned_data
        return BookOptions(
            parish=data["parish"] and data["parish"].pk,
            years=data["years"],
            direction=Direction(data["direction"]) if data["direction"] else None,
            book=data["title"] or None,
        )


class ReprocessForm(ReaderForm):
    start = forms.ChoiceField(
        label="Start from",
        initial="reading",
        widget=forms.RadioSelect,
        choices=[
            ("reading", "Reading: the scans go through a reader again."),
            ("interpreting", "Interpreting: the cells stay as they were read. This takes seconds a book."),
        ],
    )
    replace_imported = forms.BooleanField(
        label="Also read openings whose cells were imported",
        required=False,
        help_text="Their PAGE XML or CSV may be a person's transcription, and better than any reader.",
    )

    field_order = ["start", "reader", "replace_imported"]


class BookForm(forms.ModelForm[Book]):
    first_year = forms.IntegerField(required=False, min_value=EARLIEST_YEAR, max_value=LATEST_YEAR)
    last_year = forms.IntegerField(
        required=False,
        min_value=EARLIEST_YEAR,
        max_value=LATEST_YEAR,
        help_text="A record whose year is not sure is embargoed as if it were from this year.",
    )
    direction = forms.ChoiceField(required=False, choices=DIRECTIONS)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Carry the values that the form showed, so that saving an old one undoes nobody's change."""
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.show_hidden_initial = not self.is_bound or self.add_initial_prefix(name) in self.data

    def clean_scans_public(self) -> bool:
        ticked = self.cleaned_data["scans_public"]
        if ticked and not self.instance.scans_public and not self.fields["scans_public"].show_hidden_initial:
            raise forms.ValidationError("This form is out of date, and the scans are private. Open it again.")
        return ticked

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first_year"), self.cleaned_data.get("last_year")
        if first and last and first > last:
            self.add_error("last_year", "The last year is before the first.")
        return self.cleaned_data
