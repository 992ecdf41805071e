"""Who reviews, and which openings they get. Reviewing opens nothing that `visibility` closes."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission, User
from django.contrib.auth.views import redirect_to_login
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from records.models import Opening
from records.store.visibility import sees_everything, with_visibility

PERMISSION = "review.review_cells"
GROUP = "Reviewers"

AnyModel = TypeVar("AnyModel", bound=Model)


class ReviewerRequest(HttpRequest):
    user: User


def is_reviewer(request: HttpRequest) -> bool:
    return request.user.has_perm(PERMISSION)


def for_reviewers(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponse]:
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if not is_reviewer(request):
            return render(request, "review/not_a_reviewer.html", {"group": GROUP}, status=403)
        return cast(HttpResponse, view(request, **arguments))

    return guarded


def within_sight(
    rows: QuerySet[AnyModel], reviewer: User, opening: str = "opening", sight: str = "scan_visible"
) -> QuerySet[AnyModel]:
    """The rows whose `opening` the reviewer may see."""
    if sees_everything(reviewer):
        return rows
    visible = with_visibility(Opening.objects.order_by(), reviewer).filter((sight, True))
    return rows.filter((f"{opening}__in", visible.values("pk")))


def create_reviewers_group(app_config: AppConfig, **options: Any) -> None:
    """Create the group on `post_migrate`, which may come before Django has made the permission."""
    create_permissions(app_config, **options)
    permission = Permission.objects.filter(content_type__app_label="review", codename="review_cells").first()
    if permission and not permission.group_set.exists():
        Group.objects.get_or_create(name=GROUP)[0].permissions.add(permission)
