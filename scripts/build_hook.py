"""Compiles the translations, and packs the site's files inside `portal`, where settings look for them."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SITE_FOLDERS = ("templates", "static", "locale")


class SiteFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for catalogue in Path(self.root).glob("locale/*/LC_MESSAGES/*.po"):
            polib.pofile(str(catalogue)).save_as_mofile(str(catalogue.with_suffix(".mo")))
        if version != "editable":
            build_data["force_include"].update({name: f"portal/{name}" for name in SITE_FOLDERS})
