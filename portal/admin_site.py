"""The admin site, on which the apps register their pages."""

from typing import Any

from django.contrib import admin
from django.contrib.admin import apps
from django.http import HttpRequest

FIRST_APPS = ["records", "extraction"]


class OperatingSite(admin.AdminSite):
    site_header = site_title = "Muutto"
    index_title = "Operating the archive"
    index_template = "admin/operating/index.html"

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        listed = super().get_app_list(request, app_label)
        first = [app for label in FIRST_APPS for app in listed if app["app_label"] == label]
        return first + [app for app in listed if app not in first]


class OperatingConfig(apps.SimpleAdminConfig):
    """The addresses load the admin's pages, so that workers and commands start without them."""

    default_site = "portal.admin_site.OperatingSite"
