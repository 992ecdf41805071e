"""Releases in the admin."""

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html_join
from django_q.tasks import async_task

from records.exports.release import remove_release
from records.models import Release


@admin.register(Release)
class ReleaseAdmin(admin.ModelAdmin[Release]):
    list_display = ("version", "record_count", "last_public_year", "withdrawn", "downloads")
    fields = readonly_fields = (*list_display, "citation")

    @admin.display(description="Files")
    def downloads(self, release: Release) -> str:
        if release.withdrawn:
            return "Not offered"
        files = (
            (reverse("api:release-file", args=[release.version, name]), name)
            for name in sorted(release.files)
        )
        return format_html_join(", ", '<a href="{}">{}</a>', files)

    def has_change_permission(self, request: HttpRequest, obj: Release | None = None) -> bool:
        return False  # it has been cited

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict | None = None
    ) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if request.method != "POST":
            context = self.admin_site.each_context(request) | {"title": "Build a release"}
            return render(request, "api/build_release.html", context)
        async_task("records.exports.release.build_release")
        self.message_user(request, "The release is queued. It is listed here once a worker has built it.")
        return redirect("admin:records_release_changelist")

    def delete_model(self, request: HttpRequest, obj: Release) -> None:
        remove_release(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Release]) -> None:
        for release in queryset:
            remove_release(release)
