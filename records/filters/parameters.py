"""Reading a query string strictly: what is not understood is refused by name, never ignored."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from django import forms
from django.contrib.gis.db.models import GeometryField
from django.contrib.gis.geos import Point, Polygon
from django.contrib.gis.measure import D
from django.db.models import QuerySet
from django.db.models.functions import Cast
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from records.filters.fields import DegreesField, ListField, NearField
from records.models import Parish

Parameters = QueryDict | Mapping[str, Any]


class BadParameters(ValueError):
    def __init__(self, errors: Mapping[str, list[str]]) -> None:
        super().__init__("; ".join(f"{name}: {' '.join(said)}" for name, said in errors.items()))
        self.errors = dict(errors)


class _SharedFields(dict[str, forms.Field]):
    """Django copies each field for each form, in case it is changed. These are not, and there are sixty."""

    def __deepcopy__(self, memo: object) -> dict[str, forms.Field]:
        return dict(self)


class StrictForm(forms.Form):
    """A form of optional fields that refuses unknown parameters, except those in `also`."""

    def __init__(self, parameters: Parameters, also: Collection[str] = ()) -> None:
        self.base_fields = _SharedFields(self.base_fields)  # type: ignore[misc]
        super().__init__(_query_dict(parameters))
        self.also = also
        for field in self.fields.values():
            field.required = False

    def _clean_fields(self) -> None:
        """Only those that are given."""
        every, self.fields = (
            self.fields,
            {name: own for name, own in self.fields.items() if name in self.data},
        )
        super()._clean_fields()  # type: ignore[misc]
        self.fields = every

    @property
    def problems(self) -> dict[str, list[str]]:
        """Messages by parameter, unknown ones included."""
        problems = {name: [str(message) for message in messages] for name, messages in self.errors.items()}
        for name, values in self.data.lists():  # type: ignore[attr-defined]
            if name in self.also:
                continue
            if name not in self.fields:
                problems[name] = [str(_("Unknown parameter."))]
                for close in get_close_matches(name[:60], [*self.fields, *self.also], n=1):
                    problems[name].append(_("Did you mean %(name)s?") % {"name": close})
            elif len(set(filter(None, values))) > 1 and not isinstance(self.fields[name], ListField):
                problems[name] = [str(_("Give this only once."))]
        return problems

    def given(self) -> dict[str, Any]:
        """The values that were given, cleaned. Raises BadParameters."""
        if problems := self.problems:
            raise BadParameters(problems)
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if value is not False and value not in (None, "", [], ())
        }


class SpatialForm(StrictForm):
    near = NearField(label=_("Near"), help_text="A gazetteer id, or `longitude,latitude`. Needs `radius_km`.")
    radius_km = forms.FloatField(
        label=_("Within (km)"), min_value=0, max_value=20_000, help_text="The distance from `near`."
    )
    bbox = DegreesField(
        ("west", "south", "east", "north"), label=_("Area"), help_text="`west,south,east,north` in degrees."
    )

    def clean(self) -> None:
        near, radius = self.cleaned_data.get("near"), self.cleaned_data.get("radius_km")
        if not self.errors and bool(near) != (radius is not None):
            self.add_error("radius_km" if near else "near", _("near and radius_km go together."))


def places_in_area(values: Mapping[str, Any]) -> QuerySet[Parish] | None:
    """The places that a SpatialForm's values select; None if they ask for no area."""
    if "near" not in values and "bbox" not in values:
        return None
    places = Parish.objects.filter(symbolic=False)
    if "near" in values:
        places = places.filter(
            point__dwithin=(Point(tuple(values["near"]), srid=4326), D(km=values["radius_km"]))
        )
    if "bbox" in values:
        box = Polygon.from_bbox(values["bbox"])
        box.srid = 4326
        # On the sphere a box's edges would be great circles, and bulge north of its parallels.
        places = places.alias(flat=Cast("point", GeometryField(srid=4326))).filter(flat__intersects=box)
    return places


def _query_dict(parameters: Parameters) -> QueryDict:
    query = QueryDict(mutable=True)
    for name, value in parameters.lists() if isinstance(parameters, QueryDict) else parameters.items():
        values = value if isinstance(value, list | tuple) else [value]
        query.setlist(name, [str(one) for one in values if one is not None and one != ""])
    return query
