from django.urls import path

from records.pages import browse, life_course, record, scans, search

urlpatterns = [
    path("records/", search.search, name="search"),
    path("records/<int:pk>/", record.record, name="record"),
    path("records/<int:pk>/row-<int:part>.jpg", scans.row, name="record-row"),
    path("life-courses/<int:pk>/", life_course.life_course, name="life-course"),
    path("parishes/", browse.parishes, name="parishes"),
    path("books/", browse.books, name="books"),
    path("books/<slug:slug>/", browse.book, name="book"),
    path("openings/<int:pk>/", browse.opening, name="opening"),
    path("openings/<int:pk>/scan.jpg", scans.scan, name="opening-scan"),
    path("openings/<int:pk>/thumbnail.jpg", scans.thumbnail, name="opening-thumbnail"),
]
