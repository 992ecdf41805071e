from django.urls import path

from extraction.exports import views

urlpatterns = [
    path("openings/<int:pk>/page.xml", views.OpeningPage.as_view(), name="opening-page-xml"),
    path("books/<int:pk>/pages.zip", views.BookPages.as_view(), name="book-page-xml"),
]
