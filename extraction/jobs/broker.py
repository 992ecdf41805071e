"""The job table as django-q2's broker, so that `async_task` reaches `muutto worker`."""

from django_q.brokers import Broker
from django_q.signing import SignedPackage

from extraction.jobs.turns import fair_turns
from extraction.models import Job, Queue


class JobBroker(Broker):
    def enqueue(self, task: str) -> int:
        """Only the name is stored, so workers need not share the key that signs tasks."""
        package = SignedPackage.loads(task)
        if package["args"] or package["kwargs"] or not isinstance(package["func"], str):
            raise TypeError("A task is the dotted name of a function that takes no arguments.")
        return Job.objects.create(function=package["func"], queue=Queue.CPU, turn=next(fair_turns())).pk

    def set_stat(self, key: str, value: str, timeout: int) -> None:
        """django-q2 would write its status twice a second. The Worker table has that."""
