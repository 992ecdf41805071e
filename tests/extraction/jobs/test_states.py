import uuid
from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.tasks import async_task

from extraction.jobs import states
from extraction.jobs.execution import execute
from extraction.jobs.progress import in_words, progress_of
from extraction.jobs.runs import ReaderChoice, RunError, refresh, reprocess, retry, start_run
from extraction.jobs.turns import fair_turns
from extraction.jobs.waiting import work_here
from extraction.jobs.worker_options import WorkerOptions
from extraction.models import Job, Worker
from records.models import Document, Run
from tests.factories import make_book, make_opening

pytestmark = pytest.mark.django_db


def new_worker(**options):
    worker = WorkerOptions(**options).worker(uuid.uuid4())
    Worker.objects.renew([worker])
    return worker


def queue_book(openings, turns=None, reader="builtin"):
    book = make_book()
    read = [make_opening(book, scan="scan.png") for _ in range(openings)]
    return start_run(book, read=read, reader=ReaderChoice(reader), turns=turns)


def read(job):
    with states.doing(job), states.finishing():
        job.run.documents.add(Document.objects.create(opening=job.opening, content=b""))


def claim_now(worker):
    Job.objects.update(not_before=timezone.now() - timedelta(seconds=1))
    return states.claim(worker)


def test_a_new_book_gets_every_other_turn_beside_a_backlog():
    worker, turns = new_worker(queues=("gpu",)), fair_turns()
    backlog = [queue_book(5, turns) for _ in range(4)]
    assert [states.claim(worker).run for _ in range(7)] == [backlog[0]] * 5 + [backlog[1]] * 2
    upload = queue_book(3)
    assert [states.claim(worker).run for _ in range(6)] == [backlog[1], upload] * 3


def test_a_correction_goes_before_everything_and_only_to_the_cpu_queue():
    run = queue_book(2)
    refresh([make_book().pk])
    assert states.claim(new_worker(queues=("gpu",))).run == run
    assert states.claim(new_worker()).queue == "cpu"
    assert states.claim(new_worker(queues=("cpu",))) is None


def test_three_tries_and_the_book_goes_on_without_the_opening():
    run, worker = queue_book(2), new_worker()
    states.fail(states.claim(worker), "killed")
    read(states.claim(worker))  # the other one, while the first has its pause
    for _ in range(2):
        states.fail(claim_now(worker), "killed")
    failed = Job.objects.get(state="failed")
    assert (failed.tries, failed.cause) == (3, "killed (3 tries)")
    assert (claim_now(worker).queue, Run.objects.get().state) == ("cpu", "working")
    assert retry(run.jobs.all()) == 1
    assert (claim_now(worker).opening, Run.objects.first().reader) == (failed.opening, "builtin")


def test_an_expired_lease_frees_the_job_and_the_late_result_is_refused():
    queue_book(1)
    silent, other = new_worker(), new_worker()
    job = states.claim(silent)
    states.requeue_expired()
    assert claim_now(other) is None
    Worker.objects.filter(pk=silent.pk).update(seen=timezone.now() - timedelta(minutes=5))
    states.requeue_expired()
    again = claim_now(other)
    with pytest.raises(states.JobLostError):
        read(job)
    read(again)
    assert Document.objects.count() == 1


def test_stopping_a_worker_costs_its_job_no_try():
    queue_book(1)
    states.claim(worker := new_worker())
    states.dismiss(worker)
    assert Job.objects.values_list("state", "tries").get() == ("waiting", 0)


def test_cancelling_stops_waiting_and_running_jobs():
    run = queue_book(3)
    job = states.claim(worker := new_worker())
    with pytest.raises(RunError, match="being processed"):
        reprocess(run.book)
    assert states.cancel(run)
    with pytest.raises(states.JobLostError):
        read(job)
    assert states.claim(worker) is None
    assert not states.cancel(run)


def test_a_reader_that_cannot_be_loaded_fails_the_run_and_no_other_stands_in():
    queue_book(2, reader="/no/such/reader")
    work_here()
    assert all("/no/such/reader" in job.cause and job.tries == 1 for job in Job.objects.all())
    assert (Run.objects.get().state, Document.objects.count()) == ("failed", 0)


def test_time_left_follows_the_pace():
    run, worker = queue_book(12), new_worker()
    assert progress_of(run).left is None
    read(states.claim(worker))
    read(states.claim(worker))
    Job.objects.filter(state="done").update(started=timezone.now() - timedelta(minutes=20))
    progress = progress_of(run)
    assert (progress.stage, progress.read, progress.total) == ("Reading", 2, 12)
    assert in_words(progress.left) == "about 2 hours"


def test_a_worker_leaves_the_jobs_of_a_reader_that_it_lacks_to_one_that_has_it(admin_client):
    special, plain = queue_book(2, reader="/only/on/the/gpu"), queue_book(1)
    refresh([special.book_id])
    lacking = new_worker()
    assert states.claim(lacking).queue == "cpu"
    execute(states.claim(lacking), WorkerOptions())
    assert (states.claim(lacking).run, states.claim(lacking)) == (plain, None)
    assert list(special.jobs.values_list("state", "tries")) == [("waiting", 0)] * 2
    assert "/only/on/the/gpu" in admin_client.get("/admin/records/book/status/").text

    able = new_worker(queues=("gpu",))
    assert "/only/on/the/gpu" not in admin_client.get("/admin/records/book/status/").text
    execute(states.claim(new_worker(temporary=True)), WorkerOptions())
    assert states.claim(able).run == special

    Worker.objects.update(declined=timezone.now() - timedelta(hours=1))
    states.requeue_expired()
    assert states.claim(lacking).run == special


def test_a_waiting_command_is_told_when_no_worker_can_load_its_reader():
    run = queue_book(2, reader="/no/such/reader")
    serving, waiting = new_worker(), new_worker(temporary=True)
    for worker in (waiting, serving):
        execute(states.claim(worker), WorkerOptions())
    execute(states.claim(waiting), WorkerOptions())
    work_here([run.book_id])
    assert list(run.jobs.values_list("state", flat=True)) == ["failed"] * 2


def test_a_new_kind_of_job_is_one_function_and_one_call(monkeypatch):
    calls, book = [], make_book()

    def adapt(*args, **kwargs):
        calls.append((args, kwargs))
        assert len(calls) > 1

    monkeypatch.setattr("extraction.tasks.adapt", adapt, raising=False)
    monkeypatch.setattr(states, "MAX_TRIES", 1)
    async_task("extraction.tasks.adapt", 3, book_id=book.pk, masking=0.5, cluster="gpu", timeout=9000)
    work_here()
    refresh([book.pk])
    assert retry(book.jobs.all()) == 1
    work_here()
    assert calls == [((3,), {"book_id": book.pk, "masking": 0.5})] * 2
    job = book.jobs.latest("pk")
    assert (str(job), job.state, job.queue, job.timeout) == (f"adapt {book}", "done", "gpu", 9000)


def test_a_run_is_published_after_its_last_job_of_any_kind():
    run, worker = queue_book(1), new_worker()
    async_task("extraction.tasks.adapt", book_id=run.book_id, run_id=run.pk)
    read(states.claim(worker))
    with states.doing(states.claim(worker)):
        assert states.claim(worker) is None
    assert str(states.claim(worker)) == f"interpreting {run.book}"
