"""How to cite a record: the book first, since that is the source, and then where it was seen."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from records.models import Record
from records.pages import wording


def permanent_address(request: HttpRequest, record: Record) -> str:
    path = reverse("record", args=[record.pk])
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def citation(record: Record, address: str) -> str:
    source = [
        *filter(None, (record.book.title, record.book.archive_reference)),
        _("image %(number)s") % {"number": record.opening.number},
    ]
    if record.side:
        source.append(str(wording.SIDES[record.side]))
    if record.number is not None:
        source.append(_("entry %(number)s") % {"number": record.number})
    if record.year:
        source.append(wording.date(record.year, record.month, record.day))
    today = timezone.localdate()
    seen = _("Muutto, record %(id)s, %(address)s (accessed %(date)s).") % {
        "id": record.pk,
        "address": address,
        "date": wording.date(today.year, today.month, today.day),
    }
    name = f": {whole.rstrip('.')}" if (whole := wording.whole_name(record)) else ""
    warning = _("Made-up example, not a historical source.") if record.book.made_up else ""
    return f"{warning} {', '.join(source)}{name}. {seen}".strip()
