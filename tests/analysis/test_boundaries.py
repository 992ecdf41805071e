import json

import geopandas
import pytest
import shapely
from django.core.management import CommandError, call_command

from analysis.boundaries.files import BoundaryError, add_boundaries
from analysis.models import ParishArea
from records.models import Parish


def around(parish, degrees=0.1):
    point = Parish.objects.get(pk=parish).point
    return shapely.Point(point.x, point.y).buffer(degrees, cap_style="square")


def shapes(crs=4326, **columns):
    parishes = ["pielavesi", "pyhajarvi-ol", "porvoo"]
    return geopandas.GeoDataFrame(columns, geometry=[around(p) for p in parishes], crs=4326).to_crs(crs)


def real():
    return dict(ParishArea.objects.exclude(source="").values_list("parish", "source"))


def area_at(lon, lat):
    return list(
        ParishArea.objects.filter(shape__contains=f"SRID=4326;POINT({lon} {lat})").values_list(
            "pk", flat=True
        )
    )


def test_every_parish_starts_with_an_approximate_area_on_land(db):
    assert not real()
    assert not Parish.objects.exclude(kind="abroad").filter(area=None).exists()
    assert area_at(26.76, 63.24) == ["pielavesi"]
    assert area_at(31.0, 69.3) == ["petsamo"]
    assert area_at(32.3, 62.1) == ["suojarvi"]
    assert area_at(20.0, 62.0) == area_at(33.0, 64.0) == []  # the Gulf of Bothnia; Russia


@pytest.mark.parametrize(("name", "crs"), [("a.geojson", 4326), ("a.gpkg", 3067), ("a.shp", 2393)])
def test_a_file_in_any_system_is_matched_by_names_in_either_language(db, tmp_path, name, crs):
    shapes(crs, code=["1", "2", "3"], nimi=["PIELAVESI", "Pyhäjärvi", "Borgå"]).to_file(tmp_path / name)
    assert add_boundaries(tmp_path / name) == "Loaded the boundaries of 3 parishes."
    assert real() == {"pielavesi": "a", "pyhajarvi-ol": "a", "porvoo": "a"}
    stored = ParishArea.objects.get(pk="pielavesi").shape
    assert stored.extent == pytest.approx(around("pielavesi").bounds, abs=1e-4)
    assert area_at(*stored.centroid.coords) == ["pielavesi"]


def test_the_add_command_takes_boundaries(db, tmp_path, capsys):
    shapes(3067, id=["pielavesi", "pyhajarvi-ol", "porvoon-msrk"]).to_file(tmp_path / "a.shp")
    call_command("add", *tmp_path.iterdir())
    assert "boundaries of 3 parishes" in capsys.readouterr().out
    assert "porvoon-msrk" in real()


def test_without_names_a_polygon_needs_exactly_one_centre(db, tmp_path):
    shapes().to_file(tmp_path / "a.geojson")
    assert "Left out feature 3: it matches no parish." in add_boundaries(tmp_path / "a.geojson")
    assert set(real()) == {"pielavesi", "pyhajarvi-ol"}  # Porvoo's also holds its rural parish


def test_each_feature_that_is_left_out_is_named(db, tmp_path):
    geometries = [around("akaa"), None, shapely.Point(26, 63), shapely.Polygon(), shapely.box(2, 48, 3, 49)]
    names = ["Akaa", "Kuopio", "Keitele", "Ii", "Paris"]
    geopandas.GeoDataFrame({"nimi": names}, geometry=geometries, crs=4326).to_file(tmp_path / "a.geojson")
    assert add_boundaries(tmp_path / "a.geojson").splitlines() == [
        "Loaded the boundaries of 1 parish.",
        "Left out feature 2 ('Kuopio'): it has no polygon.",
        "Left out feature 3 ('Keitele'): it has no polygon.",
        "Left out feature 4 ('Ii'): it has no polygon.",
        "Left out feature 5 ('Paris'): it matches no parish.",
    ]


def test_a_feature_of_a_misspelt_type_is_not_lost(db, tmp_path):
    content = json.loads(shapes(nimi=["Pielavesi", "Pyhäjärvi", "Porvoo"]).to_json())
    content["features"][0]["type"] = "feature"
    content["features"].append(None)
    (tmp_path / "a.geojson").write_text(json.dumps(content))
    assert add_boundaries(tmp_path / "a.geojson").splitlines() == [
        "Loaded the boundaries of 3 parishes.",
        "Left out feature 4: it has no polygon.",
    ]


def test_bad_files_are_refused_with_the_cause(db, tmp_path):
    def geojson(geometry, **more):
        feature = {"type": "Feature", "properties": {}, "geometry": shapely.geometry.mapping(geometry)}
        return json.dumps({"type": "FeatureCollection", "features": [feature], **more})

    shapes(3067).to_file(tmp_path / "no-prj.shp")
    (tmp_path / "no-prj.prj").unlink()
    cases = {
        "no-prj.shp": (None, ".prj"),
        "cut.geojson": (geojson(around("akaa"))[:60], "cannot be read"),
        "text.gpkg": ("hello", "not a GPKG"),
        "points.geojson": (geojson(shapely.Point(26, 63)), "no polygons"),
        "metres.geojson": (geojson(shapes(3067).geometry[0]), "degrees"),
        "paris.geojson": (geojson(shapely.box(2, 48, 3, 49)), "no polygon matches"),
        "link.geojson": (geojson(around("akaa"), crs={"type": "link", "properties": {}}), "as a link"),
    }
    for name, (text, cause) in cases.items():
        if text:
            (tmp_path / name).write_text(text)
        with pytest.raises(BoundaryError, match=cause):
            add_boundaries(tmp_path / name)
    assert not real()


def test_fetching_loads_the_published_boundaries(db, shared_data, publisher):
    call_command("fetch_boundaries", url=f"{publisher(shared_data / 'boundaries')}/polygons1909_2009.rda")
    known = geopandas.read_file(shared_data / "boundaries" / "municipalities_1909.geojson")
    known = known[known.valid_in_1909].set_index("id").representative_point()
    loaded = {
        area.pk: shapely.from_wkb(bytes(area.shape.wkb)) for area in ParishArea.objects.exclude(source="")
    }
    agreeing = [
        parish for parish, point in known.items() if parish in loaded and loaded[parish].contains(point)
    ]
    assert len(agreeing) >= 0.98 * max(len(known), len(loaded))
    assert ParishArea.objects.filter(pk="helsinki", source="").exists()  # it has no boundary in the file


def test_fetching_refuses_another_file_or_none(db, publisher, tmp_path):
    (tmp_path / "other.rda").write_bytes(b"RDX3")
    address = publisher(tmp_path)
    for name, cause in (("other.rda", "checksum"), ("none.rda", "404")):
        with pytest.raises(CommandError, match=cause):
            call_command("fetch_boundaries", url=f"{address}/{name}")
