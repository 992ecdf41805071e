"""Form fields that read the filters' values from a query string."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from records.models import Parish
from records.search.spelling import query_words
from records.store.places import places_by_id

LONGEST_QUERY = 200
MOST_QUERY_WORDS = 16
MOST_VALUES = 100
LARGEST_ID = 2**63 - 1


class ListInput(forms.TextInput):
    """Takes `a=1,2` and `a=1&a=2` alike."""

    def value_from_datadict(self, data: Any, files: Mapping[str, Any], name: str) -> str:
        return ",".join(filter(None, data.getlist(name)))


class ListField(forms.CharField):
    """Values with commas between them, each read by another field."""

    widget = ListInput

    def __init__(self, item: forms.Field, **options: Any) -> None:
        super().__init__(**options)
        self.item = item

    def clean(self, value: Any) -> list[Any]:
        parts = dict.fromkeys(filter(None, map(str.strip, super().clean(value).split(","))))
        if len(parts) > MOST_VALUES:
            raise ValidationError(_("Give at most %(most)d values."), params={"most": MOST_VALUES})
        return [self.item.clean(part) for part in parts]


class PlacesField(ListField):
    """Gazetteer ids."""

    def __init__(self, **options: Any) -> None:
        super().__init__(forms.CharField(), **options)

    def clean(self, value: Any) -> list[str]:
        if not (wanted := super().clean(value)):
            return []
        known = places_by_id()
        if missing := [name for name in wanted if name not in known]:
            raise ValidationError(_("“%(name)s” is not in the gazetteer."), params={"name": missing[0][:60]})
        return wanted


class WordsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_QUERY, **options)

    def validate(self, value: str) -> None:
        words = [word for word in query_words(value[: LONGEST_QUERY + 1]) if not word.isdecimal()]
        if len(words) > MOST_QUERY_WORDS:
            raise ValidationError(_("Give at most %(most)d words."), params={"most": MOST_QUERY_WORDS})


class FlagField(forms.BooleanField):
    """True or false, and nothing else: Django's own takes any misspelling for true."""

    class Input(forms.CheckboxInput):
        def value_from_datadict(self, data: Any, files: Mapping[str, Any], name: str) -> Any:
            value = data.get(name, "")
            return FlagField.VALUES.get(value.lower(), value)

    VALUES = {"true": True, "1": True, "on": True, "false": False, "0": False, "": False}
    widget = Input

    def to_python(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError(_("Give true or false."))
        return value


class DegreesField(forms.CharField):
    """Longitudes and latitudes in turn, as GeoJSON orders them."""

    def __init__(self, names: Sequence[str], **options: Any) -> None:
        super().__init__(**options)
        self.names = names

    def clean(self, value: Any) -> tuple[float, ...]:
        if not (text := super().clean(value)):
            return ()
        parts = text.split(",")
        if len(parts) != len(self.names):
            raise ValidationError(_("Give %(names)s in degrees."), params={"names": ",".join(self.names)})
        limits = (180, 90) * (len(parts) // 2)
        degrees = tuple(
            forms.FloatField(min_value=-limit, max_value=limit).clean(part)
            for part, limit in zip(parts, limits, strict=True)
        )
        if any(low > high for low, high in zip(degrees, degrees[2:], strict=False)):
            raise ValidationError(_("Give %(names)s in degrees."), params={"names": ",".join(self.names)})
        return degrees


class NearField(DegreesField):
    """A point, or the id of a place that stands for its point."""

    def __init__(self, **options: Any) -> None:
        super().__init__(("longitude", "latitude"), **options)

    def clean(self, value: Any) -> tuple[float, ...]:
        text = forms.CharField(required=False).clean(value)
        if not text or "," in text:
            return super().clean(text)
        if not (place := Parish.objects.filter(id=text).first()):
            raise ValidationError(_("“%(name)s” is not in the gazetteer."), params={"name": text[:60]})
        return place.point.x, place.point.y


def number(label: Any, help_text: str, low: int = 0, high: int = 9999) -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, min_value=low, max_value=high)


def choice(label: Any, help_text: str, choices: Mapping[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, help_text=help_text, choices=[("", "—"), *choices.items()])


def several(label: Any, help_text: str, names: Iterable[str]) -> ListField:
    item = forms.ChoiceField(choices=[(name, name) for name in names])
    return ListField(item, label=label, help_text=help_text)
