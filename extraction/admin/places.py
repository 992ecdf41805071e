"""Places and the names that they go by."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.gis.geos import Point
from django.http import HttpRequest

from extraction.admin.base import OperatorAdmin
from extraction.pipeline.inputs.listing import count
from extraction.publishing import place_changes as linking
from records.domain import gazetteer
from records.models import Parish, PlaceName
from records.models.places import OPERATOR

POSITION = {"latitude", "longitude", "symbolic"}
LATITUDES, LONGITUDES = (55, 72), (10, 40)  # Finland and its neighbours


def _near_finland(north: float, east: float) -> bool:
    return LATITUDES[0] <= north <= LATITUDES[1] and LONGITUDES[0] <= east <= LONGITUDES[1]


class PlaceForm(forms.ModelForm[Parish]):
    """A place with its position as two numbers, since the admin's map would be fetched from another host."""

    latitude = forms.FloatField(min_value=-90, max_value=90, help_text="Degrees north (WGS 84), like 63.23.")
    longitude = forms.FloatField(min_value=-180, max_value=180, help_text="Degrees east, like 26.75.")

    position_is_right = forms.BooleanField(label="The position is right as it is", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.point:
            self.initial.update(latitude=self.instance.point.y, longitude=self.instance.point.x)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        north, east = given.get("latitude"), given.get("longitude")
        asked = {"latitude", "longitude", "kind"}.intersection(self.changed_data) and not given[
            "position_is_right"
        ]
        if north is None or east is None or not asked or _near_finland(north, east):
            return given
        if _near_finland(east, north):
            doubt = (
                f"Are the two swapped? Latitude {east:g} and longitude {north:g} would be in or near Finland."
            )
        elif given.get("kind") != "abroad":
            doubt = "This is far from Finland, and the place is not marked as abroad."
        else:
            return given
        self.add_error("latitude", f"{doubt} Change them, or tick that the position is right.")
        return given

    def save(self, commit: bool = True) -> Parish:
        self.instance.point = Point(self.cleaned_data["longitude"], self.cleaned_data["latitude"], srid=4326)
        self.instance.edited |= self.has_changed()
        return super().save(commit)


class NameForm(forms.ModelForm[PlaceName]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].disabled = self.instance.source != OPERATOR


class NameInline(admin.TabularInline[PlaceName, Parish]):
    model = PlaceName
    form = NameForm
    fields = ["name", "in_use", "source"]
    readonly_fields = ["source"]
    ordering = ["name"]
    can_delete = False
    extra = 1
    verbose_name = "name"


@admin.register(Parish)
class PlaceAdmin(OperatorAdmin[Parish]):
    form = PlaceForm
    list_display = ["name_fi", "name_sv", "id", "kind", "region", "edited"]
    list_filter = ["kind", "edited"]
    search_fields = ["name_fi", "name_sv", "id", "names__name"]
    autocomplete_fields = ["rural_parish_of"]
    fields = [
        "id",
        "name_fi",
        "name_sv",
        "kind",
        "region",
        "latitude",
        "longitude",
        "position_is_right",
        "symbolic",
        "rural_parish_of",
    ]
    inlines = [NameInline]

    def get_readonly_fields(self, request: HttpRequest, obj: Parish | None = None) -> list[str]:
        return ["id"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Parish | None = None) -> bool:
        """Allow it only for operators' places, since the interpreter can link to any shipped one."""
        return (
            obj is not None and obj.pk not in gazetteer.load() and super().has_delete_permission(request, obj)
        )

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        edits = [(form, field) for field in ("name_fi", "name_sv") if field in form.changed_data]
        edits += [(row, "name") for formset in formsets for row in formset.forms if row.has_changed()]
        names = {
            name for row, field in edits for name in (row.initial.get(field), row.cleaned_data[field]) if name
        }
        books = linking.names_changed(form.instance, names)
        if change and POSITION.intersection(form.changed_data):
            books = max(books, linking.place_moved(form.instance))
        if books:
            messages.info(request, f"Queued {count(books, 'book')} to be interpreted again.")
