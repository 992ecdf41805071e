"""The operator's pages. See docs/operating.md."""

from django.contrib import admin
from django_q import admin as django_q_admin

from extraction.admin import (
    books,
    catalogue,
    corrections,
    duplicates,
    jobs,
    openings,
    places,
    runs,
    spellings,
)

__all__ = [
    "books",
    "catalogue",
    "corrections",
    "duplicates",
    "jobs",
    "openings",
    "places",
    "runs",
    "spellings",
]

# The job table is django-q2's broker, so its own tables stay empty.
admin.site.unregister([django_q_admin.Schedule, django_q_admin.Success, django_q_admin.Failure])
