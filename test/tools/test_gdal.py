"""ogr2ogr and pgsql2shp work over a live connection, in a database without PostGIS."""

import json
import shutil
import subprocess

import pytest

from support import Missing
from support.database import column, value

SQUARE = {"type": "Polygon", "coordinates": [[[0, 50], [0, 52], [2, 52], [2, 50], [0, 50]]]}
FIELD = {"type": "Feature", "properties": {"name": "O'Neil's field"}, "geometry": SQUARE}
OWN_SYSTEM = "+proj=laea +lat_0=51.5 +lon_0=1.25 +x_0=1000 +datum=WGS84 +units=m"


def run(*command):
    """GDAL reports some failed statements without failing itself, so nothing may be reported."""
    if shutil.which(command[0]) is None:
        raise Missing(f"{command[0]} is not installed")
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def source(database):
    return f"PG:dbname={database.info.dbname}"


@pytest.fixture
def fields(tmp_path):
    path = tmp_path / "fields.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": [FIELD]}))
    return path


def exported(*arguments):
    features = json.loads(run("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", *arguments))["features"]
    return [(feature["properties"]["name"], feature["geometry"]) for feature in features]


@pytest.mark.parametrize("kind", ["geometry", "geography"])
def test_import_append_overwrite_and_export(database, source, fields, kind):
    creating = ["-lco", f"GEOM_TYPE={kind}", "-lco", "GEOMETRY_NAME=shape"]
    run("ogr2ogr", source, fields, *creating)
    run("ogr2ogr", "-append", source, fields, "--config", "PG_USE_COPY", "NO")
    assert column(database, "SELECT ST_Area(shape::geometry) FROM fields") == [4, 4]
    run("ogr2ogr", "-overwrite", source, fields, *creating)
    assert value(database, "SELECT count(*) FROM pg_indexes WHERE indexdef ~ 'USING gist'") == 1
    described = f"SELECT (upper(type), srid)::text FROM {kind}_columns"
    assert value(database, described) == "(POLYGON,4326)"
    assert exported(source, "fields") == [("O'Neil's field", SQUARE)]
    assert exported(source, "-sql", "SELECT name, shape FROM fields") == [
        ("O'Neil's field", SQUARE)
    ]
    assert len(exported(source, "fields", "-spat", "1", "51", "3", "53")) == 1
    assert exported(source, "fields", "-spat", "10", "51", "13", "53") == []
    assert "Extent: (0.000000, 50.000000) - (2.000000, 52.000000)" in run(
        "ogrinfo", "-so", source, "fields"
    )


def test_a_system_of_its_own(database, source, fields):
    run("ogr2ogr", source, fields, "-t_srs", OWN_SYSTEM)
    run("ogr2ogr", source, fields, "-t_srs", OWN_SYSTEM, "-nln", "again")
    srid = value(database, "SELECT srid FROM user_reference_systems")
    assert column(database, "SELECT srid FROM geometry_columns") == [srid, srid]
    back = "SELECT ST_Transform(wkb_geometry, 4326) FROM fields"
    square = "ST_MakeEnvelope(0, 50, 2, 52, 4326)"
    assert value(database, f"SELECT ST_HausdorffDistance(({back}), {square})") < 1e-7
    assert "Lambert Azimuthal Equal Area" in run("ogrinfo", "-so", source, "fields")


@pytest.mark.parametrize("kind", ["geometry", "geography"])
def test_pgsql2shp(database, tmp_path, kind):
    database.execute(f"CREATE TABLE fields (name text, shape {kind}(Polygon, 4326))")
    database.execute(
        "INSERT INTO fields VALUES ('Acre', ST_GeomFromGeoJSON(%s::text))", [json.dumps(SQUARE)]
    )
    for what in ("fields", "SELECT name, shape FROM fields"):
        run("pgsql2shp", "-k", "-f", tmp_path / "out", database.info.dbname, what)
        assert exported(tmp_path / "out.shp") == [("Acre", SQUARE)]
    if kind == "geometry":
        assert "WGS" in (tmp_path / "out.prj").read_text()
