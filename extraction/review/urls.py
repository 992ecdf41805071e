from django.urls import path, register_converter

from extraction.review.views import cells, changes, screens
from records.store.corrections import CellAddress


class AddressConverter:
    regex = r"\d{1,4}-\d{1,4}-\d{1,4}"

    def to_python(self, value: str) -> CellAddress:
        table, row, column = map(int, value.split("-"))
        return table, row, column

    def to_url(self, value: CellAddress) -> str:
        return "-".join(map(str, value))


register_converter(AddressConverter, "address")

app_name = "review"
urlpatterns = [
    path("", screens.home, name="home"),
    path("words/", screens.words, name="words"),
    path("typing/", screens.typing, name="typing"),
    path("step-back/", screens.step_back, name="step-back"),
    path("suggestions/", changes.suggestions, name="suggestions"),
    path("changes/", changes.history, name="changes"),
    path("changes/<int:pk>/undo/", changes.undo, name="undo"),
    path("training-set.zip", changes.training_set, name="training-set"),
    path("openings/<int:pk>/checked/", changes.mark_checked, name="checked"),
    path("openings/<int:pk>/<address:address>/", cells.cell, name="cell"),
    path("crops/<int:pk>/<address:address>.jpg", cells.crop, name="crop"),
]
