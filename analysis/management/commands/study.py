from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import Q
from django.utils import translation

from analysis.places import Places
from analysis.report import report
from analysis.study.subject import TOWNS, UNITS, ParishStudy
from records.filters.parameters import BadParameters
from records.models import Parish


class Command(BaseCommand):
    help = "Write the study of one parish as a single HTML file. It holds only what the public may see."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("parish", help="a gazetteer id or a name, such as elimaki or Elimäki")
        parser.add_argument("--out", type=Path, help="the file to write (default: PARISH.html)")
        parser.add_argument("--years", default="", metavar="FIRST-LAST", help="such as 1875-1922")
        parser.add_argument("--measure", choices=list(UNITS), default="persons", help="what to count")
        parser.add_argument(
            "--towns", choices=list(TOWNS), default="joined", help="a town and its rural parish"
        )
        parser.add_argument("--language", choices=[code for code, _ in settings.LANGUAGES], default="en")

    def handle(self, *args: Any, parish: str, out: Path | None, years: str, **options: Any) -> None:
        parish_id = _parish_id(parish)
        first, dash, last = years.replace("–", "-").partition("-")
        parameters = {"year_min": first, "year_max": last if dash else first}
        parameters |= {name: options[name] for name in ("measure", "towns")}
        with translation.override(options["language"]):
            try:
                study = ParishStudy(parish_id, parameters, None, Places(), settings.PUBLIC_URL or None)
            except BadParameters:
                raise CommandError(
                    f"--years takes a year or a span such as 1875-1922, not {years!r}"
                ) from None
            if not study.by_year:
                raise CommandError(
                    f"{study.name} has no public records with a year and a direction"
                    + (f" in {years}." if years else ". Add its books with `muutto add`.")
                )
            text = report(study)
        out = out or Path(f"{parish_id}.html")
        try:
            out.write_text(text, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}") from None
        self.stdout.write(f"Wrote {out}")


def _parish_id(given: str) -> str:
    if Parish.objects.filter(pk=given).exists():
        return given
    named = Q(pk__iexact=given) | Q(name_fi__iexact=given) | Q(name_sv__iexact=given)
    found = list(Parish.objects.filter(named).values_list("pk", flat=True))
    if len(found) == 1:
        return found[0]
    close = found or Parish.objects.filter(pk__startswith=given[:4].lower()).values_list("pk", flat=True)[:8]
    hint = f" Did you mean {', '.join(close)}?" if close else ""
    raise CommandError(f"No one parish is called {given!r}.{hint}")
