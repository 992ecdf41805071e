"""Reviewers' verdicts on life courses. They name persons, whose ids outlive reprocessing."""

from collections.abc import Collection
from itertools import combinations

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from records.linking import tables
from records.linking.links import settle
from records.linking.timeline import Appearance, births_differ, by_id, cannot_be_one
from records.models import Verdict
from records.store.locks import lock_records

MOST_ENTRIES = 100  # of one person


class VerdictError(Exception):
    """Its message is for the reviewer."""


@transaction.atomic
def confirm(persons: Collection[int], author: User) -> Verdict:
    """Says that all these are one person, which joins the courses that they are in."""
    lock_records()
    for a, b in combinations(_current(persons), 2):
        if a.household == b.household:
            raise VerdictError(_("Two of these moved together, so they are two people."))
        if births_differ(a, b):
            raise VerdictError(_("The dates of birth differ. If one is misread, correct that entry first."))
        if cannot_be_one(a, b):
            raise VerdictError(
                _("They would be in two places at once. Correct any misread date or place first.")
            )
    return _give(Verdict(persons=sorted(persons), author=author))


@transaction.atomic
def part(persons: Collection[int], others: Collection[int], author: User) -> Verdict:
    lock_records()
    if not persons or not others:
        raise VerdictError(_("Tick some of the entries, but not all."))
    _current({*persons, *others})
    return _give(Verdict(persons=sorted(persons), others=sorted(others), author=author))


@transaction.atomic
def undo(verdict: Verdict, author: User) -> None:
    lock_records()
    Verdict.objects.filter(pk=verdict.pk, undone=None).update(undone=timezone.now(), undone_by=author)
    settle([*verdict.persons, *verdict.others])


def _current(persons: Collection[int]) -> list[Appearance]:
    if not 2 <= len(persons) <= MOST_ENTRIES:
        raise VerdictError(_("That takes from 2 to %(most)s entries.") % {"most": MOST_ENTRIES})
    found = by_id(tables.appearances(persons))
    if len(found) < len(persons):
        raise VerdictError(_("These entries have changed. Look at them again."))
    return list(found.values())


def _give(verdict: Verdict) -> Verdict:
    verdict.save()
    settle([*verdict.persons, *verdict.others])
    return verdict
