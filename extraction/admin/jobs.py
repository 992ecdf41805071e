"""Jobs with their causes of failure, and the workers."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from extraction.admin.base import ReadOnlyAdmin, operator
from extraction.jobs.runs import retry
from extraction.models import Job, Worker
from extraction.pipeline.inputs.listing import count


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin[Job]):
    list_display = ["__str__", "state", "cause", "tries", "seconds", "started"]
    list_filter = ["state", "queue"]
    list_select_related = ["book", "opening"]
    search_fields = ["book__title", "opening__image", "cause"]
    ordering = ["-id"]
    fields = ["book", "run", "opening", "queue", "state", "tries", "started", "finished", "cause"]
    actions = ["retry"]

    def seconds(self, job: Job) -> str:
        return f"{(job.finished - job.started).total_seconds():.1f}" if job.started and job.finished else ""

    @admin.action(description="Retry those that failed", permissions=["operate"])
    def retry(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        messages.success(request, f"Queued {count(retry(queryset, operator(request)), 'job')} again.")


@admin.register(Worker)
class WorkerAdmin(ReadOnlyAdmin[Worker]):
    list_display = ["__str__", "alive", "queues", "device", "unusable", "doing", "started", "seen"]
    ordering = ["-seen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Worker]:
        return Worker.objects.annotate(is_alive=Exists(Worker.objects.alive().filter(pk=OuterRef("pk"))))

    @admin.display(boolean=True)
    def alive(self, worker: Any) -> bool:
        return worker.is_alive

    def doing(self, worker: Worker) -> str:
        return str(Job.objects.filter(state=Job.State.RUNNING, worker=worker).first() or "")
