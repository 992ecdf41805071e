"""A parish's study as one HTML file that needs no server and no network."""

import re
from base64 import b64encode
from pathlib import Path

from django.template.loader import render_to_string

from analysis.assets import own_scripts, plotly_source
from analysis.boundaries.basemap import layers, static_file
from analysis.study.page import gather
from analysis.study.subject import ParishStudy
from records.models import Book

STYLESHEETS = ["site/base.css", "site/components.css", "analysis/study.css"]


def report(study: ParishStudy) -> str:
    context = gather(study)
    context["data"]["basemap"] = layers()
    names = own_scripts("parish-map" if study.by_year else "")
    scripts = [plotly_source().decode(), *(static_file(name).read_text("utf-8") for name in names)]
    context |= {
        "styles": "\n".join(_with_fonts(static_file(name)) for name in STYLESHEETS),
        # Inside a script element, either of these would change where the element ends.
        "scripts": [re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE) for script in scripts],
        "parish": study.id,
        "books": Book.objects.filter(parish=study.id).order_by("first_year", "title"),
    }
    return render_to_string("analysis/report.html", context)


def _with_fonts(stylesheet: Path) -> str:
    def inline(address: re.Match[str]) -> str:
        font = b64encode((stylesheet.parent / address[1]).read_bytes()).decode()
        return f'url("data:font/woff2;base64,{font}")'

    return re.sub(r'url\("([^"]+\.woff2)"\)', inline, stylesheet.read_text("utf-8"))
