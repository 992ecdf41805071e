"""`muutto add`: boundaries and populations go to `analysis`, and the rest to `extraction`."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from analysis.populations.files import PopulationError, add_populations, is_population_table
from extraction.management.commands import add
from extraction.pipeline.inputs.listing import count

BOUNDARY_SUFFIXES = {".geojson", ".gpkg", ".shp"}
SHAPEFILE_PARTS = {".dbf", ".shx", ".prj", ".cpg", ".qmd", ".sbn", ".sbx"}


class Command(add.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        paths = [Path(path) for path in options["paths"]]
        own = {path: kind for path in paths if (kind := _kind(path))}
        if not own:
            return super().handle(*args, **options)
        refused = sum(not self._take_table(path, kind, options["dry_run"]) for path, kind in own.items())
        if rest := [path for path in paths if path not in own and path.suffix.lower() not in SHAPEFILE_PARTS]:
            super().handle(*args, **options | {"paths": rest})
        if refused:
            raise CommandError(f"{count(refused, 'file')} refused.")

    def _take_table(self, path: Path, kind: str, dry_run: bool) -> bool:
        if dry_run:
            self.stdout.write(f"Would take {kind} from {path}.")
            return True
        from analysis.boundaries import files  # GeoPandas takes a second to load, and books do not need it

        try:
            self.stdout.write((files.add_boundaries if kind == "boundaries" else add_populations)(path))
        except (files.BoundaryError, PopulationError) as error:
            self.stderr.write(f"Refused {path}: {error}")
            return False
        return True


def _kind(path: Path) -> str:
    if path.suffix.lower() in BOUNDARY_SUFFIXES:
        return "boundaries"
    return "populations" if is_population_table(path) else ""
