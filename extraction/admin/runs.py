"""Runs: what each changed, and the way back to it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from extraction.admin.base import ReadOnlyAdmin, admin_url
from extraction.intake.facts import FactChanges
from extraction.jobs.runs import RunError, go_back
from extraction.pipeline.inputs.listing import count
from extraction.publishing.removing import discard_run
from records.models import Opening, Run

MOST_PAGES_NAMED = 20  # in a message; the run's page lists them all


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin[Run]):
    list_display = ["__str__", "state", "published", "read_with", "changed", "author", "created"]
    list_filter = ["state"]
    list_select_related = ["book", "author"]
    search_fields = ["book__title", "reader"]
    fields = [("book", "state", "published"), ("read_with", "author"), ("created", "finished"), "notice"]
    actions = ["discard"]
    change_form_template = "admin/operating/run.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.go_back))
        return [path("<int:pk>/go-back/", view, name="records_run_go_back"), *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        run = context["original"]
        wanted = run.changes.get("replaced_run") if self.published(run) else run.pk
        if back := Run.objects.filter(pk=wanted, state=Run.State.COMPLETE).first():
            context |= {
                "back": back,
                "dropped": _dropped(back),
                "undone": FactChanges.to(run.book, back.facts),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(boolean=True)
    def published(self, run: Run) -> bool:
        return run.book.published_run_id == run.pk

    @admin.display(description="reader")
    def read_with(self, run: Run) -> str:
        return run.reader or "none: interpreting only"

    @admin.display(description="records")
    def changed(self, run: Run) -> str:
        return (
            "{added:,} new, {removed:,} gone, {changed:,} changed".format(**run.changes)
            if run.changes
            else ""
        )

    @admin.action(description="Discard, to free the space of their cells", permissions=["discard"])
    def discard(self, request: HttpRequest, queryset: QuerySet[Run]) -> None:
        discarded = sum(map(discard_run, queryset))
        messages.success(
            request, f"Discarded {count(discarded, 'run')}. A published run stays, as do a busy book's."
        )

    def has_discard_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("records.delete_run")

    def go_back(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.require(self.has_operate_permission(request))
        run = get_object_or_404(Run, pk=pk)
        try:
            go_back(run)
        except RunError as error:
            messages.error(request, str(error))
        else:
            self.log_change(request, run, "Published again.")
            messages.success(request, f"Run {run.pk} is queued to be published again.")
            if dropped := [opening.image for opening in _dropped(run)]:
                more = len(dropped) - MOST_PAGES_NAMED
                named = ", ".join(dropped[:MOST_PAGES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
                messages.warning(
                    request, f"That takes {count(len(dropped), 'opening')} off the site: {named}."
                )
        return redirect(admin_url(run.book))


def _dropped(run: Run) -> QuerySet[Opening]:
    """The published openings that the run does not have."""
    published = run.book.openings.filter(documents__runs=run.book.published_run_id or 0)
    lacking = published.exclude(pk__in=run.documents.values("opening"))
    return lacking.annotate(record_count=Count("records", distinct=True)).order_by("number", "id")
