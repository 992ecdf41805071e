from django.urls import path, register_converter
from django.urls.converters import StringConverter

from extraction.review.views import cells, changes, entries, life_courses, repairs, screens
from records.store.corrections import CellAddress


class AddressConverter:
    regex = r"\d{1,4}-\d{1,4}-\d{1,4}"

    def to_python(self, value: str) -> CellAddress:
        table, row, column = map(int, value.split("-"))
        return table, row, column

    def to_url(self, value: CellAddress) -> str:
        return "-".join(map(str, value))


class EntryConverter(StringConverter):
    regex = r"\d{1,4}-\d{1,7}"


register_converter(AddressConverter, "address")
register_converter(EntryConverter, "entry")

app_name = "review"
urlpatterns = [
    path("", screens.home, name="home"),
    path("words/", screens.words, name="words"),
    path("typing/", screens.typing, name="typing"),
    path("names/", screens.names, name="names"),
    path("step-back/", screens.step_back, name="step-back"),
    path("suggestions/", changes.suggestions, name="suggestions"),
    path("changes/", changes.history, name="changes"),
    path("changes/<int:pk>/undo/", changes.undo, name="undo"),
    path("life-courses/", life_courses.history, name="verdicts"),
    path("life-courses/<int:pk>/", life_courses.judge, name="judge"),
    path("life-courses/<int:pk>/join/", life_courses.join, name="join"),
    path("verdicts/<int:pk>/undo/", life_courses.undo, name="undo-verdict"),
    path("training-set.zip", changes.training_set, name="training-set"),
    path("openings/<int:pk>/checked/", changes.mark_checked, name="checked"),
    path("openings/<int:pk>/<address:address>/", cells.cell, name="cell"),
    path("openings/<int:pk>/repair/", repairs.repair, name="repair"),
    path("openings/<int:pk>/entries/<entry:key>/", entries.entry, name="entry"),
    path("openings/<int:pk>/entries/<entry:key>/<int:part>.jpg", entries.picture, name="entry-picture"),
    path("records/<int:pk>/", entries.of_record, name="record"),
    path("crops/names/<int:pk>.jpg", screens.name_crop, name="name-crop"),
    path("crops/<int:pk>/<address:address>.jpg", cells.crop, name="crop"),
]
