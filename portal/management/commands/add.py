"""`muutto add` for the whole site: boundary files go to `analysis`, and the rest to `extraction`."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from extraction.management.commands import add
from extraction.pipeline.inputs.listing import count

BOUNDARY_SUFFIXES = {".geojson", ".gpkg", ".shp"}
SHAPEFILE_PARTS = {".dbf", ".shx", ".prj", ".cpg", ".qmd", ".sbn", ".sbx"}


class Command(add.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        paths = [Path(path) for path in options["paths"]]
        boundaries = [path for path in paths if path.suffix.lower() in BOUNDARY_SUFFIXES]
        if not boundaries:
            return super().handle(*args, **options)
        refused = sum(not self._take_boundaries(path, options["dry_run"]) for path in boundaries)
        if rest := [path for path in paths if path.suffix.lower() not in BOUNDARY_SUFFIXES | SHAPEFILE_PARTS]:
            super().handle(*args, **options | {"paths": rest})
        if refused:
            raise CommandError(f"{count(refused, 'file')} refused.")

    def _take_boundaries(self, path: Path, dry_run: bool) -> bool:
        if dry_run:
            self.stdout.write(f"Would take boundaries from {path}.")
            return True
        from analysis.boundaries import files  # GeoPandas takes a second to load, and books do not need it

        try:
            self.stdout.write(files.add_boundaries(path))
        except files.BoundaryError as error:
            self.stderr.write(f"Refused {path}: {error}")
            return False
        return True
