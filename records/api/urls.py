from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from records.api import books, downloads, parishes, persons, records, releases, root
from records.exports.formats import FORMATS

app_name = "api"
urlpatterns = [
    path("", root.Root.as_view(), name="root"),
    path("records/", records.RecordList.as_view(), name="records"),
    path("records/<int:pk>/", records.RecordDetail.as_view(), name="record"),
    *(
        path(f"records.{name}", downloads.Download.as_view(), {"format": name}, "download")
        for name in FORMATS
    ),
    path("persons/", persons.PersonList.as_view(), name="persons"),
    path("persons/<int:pk>/", persons.PersonDetail.as_view(), name="person"),
    *(
        path(f"persons.{name}", downloads.PersonDownload.as_view(), {"format": name}, "person-download")
        for name in FORMATS
    ),
    path("books/", books.BookList.as_view(), name="books"),
    path("books/<int:pk>/", books.BookDetail.as_view(), name="book"),
    path("books/<int:pk>/manifest.json", books.BookManifest.as_view(), name="manifest"),
    *(
        path(f"books.{name}", books.BookDownload.as_view(), {"format": name}, "book-download")
        for name in FORMATS
    ),
    path("openings/", books.OpeningList.as_view(), name="openings"),
    path("openings/<int:pk>/", books.OpeningDetail.as_view(), name="opening"),
    path("parishes/", parishes.ParishList.as_view(), name="parishes"),
    path("parishes/<slug:pk>/", parishes.ParishDetail.as_view(), name="parish"),
    path("releases/", releases.ReleaseList.as_view(), name="releases"),
    path("releases/<slug:version>/<str:name>", releases.ReleaseFile.as_view(), name="release-file"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    # The split view keeps its script out of the page, as the content security policy requires.
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
]
