"""The output of shp2pgsql and ogr2ogr loads, in a database without PostGIS."""

import json
import shutil
import subprocess

import pytest

from support import Missing
from support.database import program, value

SQUARE = [[0, 0, 1], [0, 2, 1], [2, 2, 5], [2, 0, 1], [0, 0, 1]]
FEATURES = {
    "type": "FeatureCollection",
    "features": [
        {
            "type": "Feature",
            "properties": {"name": "O'Neil's field"},
            "geometry": {"type": "Polygon", "coordinates": [SQUARE]},
        }
    ],
}
COLUMNS = """SELECT f_table_schema, f_table_name, f_geometry_column, coord_dimension, srid, type
             FROM geometry_columns"""


def run(*command, script=None):
    if shutil.which(command[0]) is None:
        raise Missing(f"{command[0]} is not installed")
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def load(connection, script):
    run(program("psql"), "-X", "-v", "ON_ERROR_STOP=1", connection.info.dbname, script=script)


@pytest.fixture
def shapefile(tmp_path):
    (tmp_path / "fields.geojson").write_text(json.dumps(FEATURES))
    run("ogr2ogr", "-a_srs", "EPSG:4326", tmp_path / "fields.shp", tmp_path / "fields.geojson")
    return tmp_path / "fields.shp"


def assert_loaded(connection, table, geometry):
    assert value(connection, f"SELECT name FROM {table}") == "O'Neil's field"
    assert value(connection, f"SELECT ST_Area({geometry}) FROM {table}") == 4
    assert value(connection, "SELECT count(*) FROM pg_indexes WHERE indexdef ~ 'USING gist'") == 1


@pytest.mark.parametrize(
    ("options", "dimensions"), [((), 4), (("-D", "-t", "2D"), 2), (("-w", "-t", "3DZ"), 3)]
)
def test_shp2pgsql(database, shapefile, options, dimensions):
    load(database, run("shp2pgsql", "-I", "-s", "4326", *options, shapefile, "fields"))
    load(database, run("shp2pgsql", "-d", "-I", "-s", "4326", *options, shapefile, "fields"))
    assert_loaded(database, "fields", "geom")
    assert database.execute(COLUMNS).fetchall() == [
        ("public", "fields", "geom", dimensions, 4326, "MULTIPOLYGON")
    ]


def test_shp2pgsql_reprojects(database, shapefile):
    load(database, run("shp2pgsql", "-s", "4326:3857", shapefile, "fields"))
    assert value(database, "SELECT ST_XMax(geom) FROM fields") == pytest.approx(222638.98)


@pytest.mark.parametrize(
    ("options", "dimensions", "kind"),
    [
        ((), 3, "POLYGON"),
        (("-dim", "XYM", "--config", "PG_USE_COPY", "YES"), 3, "POLYGONM"),
        (("-dim", "XY", "-nlt", "GEOMETRY"), 2, "GEOMETRY"),
    ],
)
def test_ogr2ogr(database, shapefile, options, dimensions, kind):
    load(
        database,
        run("ogr2ogr", "-f", "PGDump", "/vsistdout/", shapefile, "-lco", "SCHEMA=farm", *options),
    )
    assert_loaded(database, "farm.fields", "wkb_geometry")
    assert database.execute(COLUMNS).fetchall() == [
        ("farm", "fields", "wkb_geometry", dimensions, 4326, kind)
    ]


def exported_geometry(connection):
    query = "SELECT graticule.ST_AsBinary('POINT(1 2)'::graticule.geometry) AS wkb_geometry"
    source = f"PG:dbname={connection.info.dbname}"
    output = run("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", source, "-sql", query)
    return json.loads(output)["features"][0]["geometry"]


def test_ogr2ogr_exports_binary(database):
    assert exported_geometry(database) == {"type": "Point", "coordinates": [1, 2]}


def test_ogr2ogr_exports_binary_beside_postgis(postgis_database):
    assert exported_geometry(postgis_database) == {"type": "Point", "coordinates": [1, 2]}
