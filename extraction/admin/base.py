"""What the operator's pages share."""

from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from records.models import Opening

ModelT = TypeVar("ModelT", bound=Model)


class OperatorAdmin(admin.ModelAdmin[ModelT]):
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    class Media:
        css = {"all": ["operating/operating.css"]}
        js = ["operating/operating.js"]

    def has_operate_permission(self, request: HttpRequest) -> bool:
        """Whoever may change books may run, retry and cancel their processing."""
        return request.user.has_perm("records.change_book")

    def require(self, allowed: bool) -> None:
        if not allowed:
            raise PermissionDenied

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        shared = {"title": title, "opts": self.opts, "media": self.media}
        if form := context.get("form"):
            shared["media"] = self.media + form.media
        context = self.admin_site.each_context(request) | shared | context
        return TemplateResponse(request, f"admin/operating/{template}.html", context)


class ReadOnlyAdmin(OperatorAdmin[ModelT]):
    """Rows that only the pipeline and the actions write."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ModelT | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ModelT | None = None) -> bool:
        return False


def operator(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def admin_url(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def picture(opening: Opening) -> str:
    """Its thumbnail over its book and number, which leads to its page."""
    address = reverse("opening-thumbnail", args=[opening.pk])
    shown = format_html('<img src="{}" alt="" loading="lazy">', address) if opening.scan else "(no scan)"
    return format_html(
        '<a class="picture" href="{}">{}<span>{}</span></a>',
        reverse("opening", args=[opening.pk]),
        shown,
        in_book(opening),
    )


def in_book(opening: Opening) -> str:
    return f"{opening.book}, image {opening.number}"


def link(url: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url, text)
