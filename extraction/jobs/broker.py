"""django-q2's broker, which stores each call of `async_task` as a row of the job table."""

from django_q.brokers import Broker
from django_q.signing import SignedPackage

from extraction.jobs.turns import fair_turns
from extraction.models import Job, Queue


class JobBroker(Broker):
    def enqueue(self, task: str) -> int:
        """Store a dotted name and JSON, not the pickle, so that workers need not share the signing key."""
        package = SignedPackage.loads(task)
        if not isinstance(package["func"], str):
            raise TypeError("Give async_task the function's dotted name.")
        kwargs = package["kwargs"]
        return Job.objects.create(
            function=package["func"],
            queue=Queue(package.get("cluster", Queue.CPU)),
            timeout=package.get("timeout"),
            turn=kwargs.pop("turn") if "turn" in kwargs else next(fair_turns()),
            **{name: kwargs.pop(name, None) for name in Job.SUBJECTS},
            args=package["args"],
            kwargs=kwargs,
        ).pk

    def set_stat(self, key: str, value: str, timeout: int) -> None:
        """Skip the status that django-q2 writes twice a second: the Worker table has it."""
