"""Vector tiles, as GDAL decodes them, and their polygons against a count of ring crossings."""

import json
import subprocess
from random import Random

import psycopg
import pytest
import shapely

from support.database import column, value
from support.shared import geometry_rows

EXTENT = 4096


def decoded(folder, tile):
    """The features of the only layer. GDAL counts Y upwards in a tile whose place is unknown."""
    (folder / "tile.pbf").write_bytes(tile)
    command = ["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", folder / "tile.pbf", "-oo", "CLIP=NO"]
    layer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    for feature in layer["features"]:
        shape = shapely.geometry.shape(feature["geometry"])
        feature["shape"] = shapely.transform(shape, lambda points: points * (1, -1) + (0, EXTENT))
    return layer["name"], layer["features"]


def test_properties_of_every_type(module_database, tmp_path):
    query = """SELECT ST_AsMVT(t, 'città', 4096, 'place', 'number') FROM (
        SELECT 7 AS number, 'POINT(25 17)'::geometry AS place, 'Zürich' AS name, '' AS blank, -3::int2 AS small,
               9007199254740993 AS large, 0.5::float4 AS single, 0.1::float8 AS double, true AS truth,
               1.50 AS price, NULL AS nothing, '{"a": 1.0, "b": -2.5, "c": [1], "name": "Zurich"}'::jsonb) t"""
    name, [feature] = decoded(tmp_path, value(module_database, query))
    assert (name, feature["shape"].wkt) == ("città", "POINT (25 17)")
    assert feature["properties"] == {
        "mvt_id": 7, "name": "Zurich", "blank": "", "small": -3, "large": 9007199254740993, "single": 0.5,
        "double": 0.1, "truth": True, "price": "1.50", "a": 1, "b": -2.5,
    }  # fmt: skip


def test_shapes_come_back_whichever_way_their_rings_run(module_database, tmp_path):
    shapes = [
        "MULTIPOINT(5 7,-3 2)",
        "MULTILINESTRING((2 2,2 10,10 10),(1 1,3 5))",
        "POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,2 1,2 2,1 1))",
        "MULTIPOLYGON(((0 0,0 9,9 9,9 0,0 0),(1 1,2 1,2 2,1 1)),((20 20,30 20,30 30,20 20)))",
    ]
    query = "SELECT ST_AsMVT(t) FROM (SELECT unnest(%s::text[])::geometry) t"
    _, features = decoded(tmp_path, value(module_database, query, [*shapes, None, "POINT EMPTY"]))
    assert len(features) == len(shapes)
    assert all(shapely.equals([each["shape"] for each in features], shapely.from_wkt(shapes)))


def test_countries_in_a_parallel_plan(database, tmp_path):
    database.execute("CREATE TABLE countries (id serial, name text, geom geometry)")
    with database.cursor().copy("COPY countries (name, geom) FROM STDIN") as copy:
        for row in geometry_rows("countries"):
            copy.write_row((row["name"], row["wkb"]))
    features = "(SELECT id, name, ST_AsMVTGeom(geom, 'BOX(-30 0,60 90)') AS geom FROM countries) t"
    drawn = database.execute(
        f"SELECT id, name, ST_AsText(geom) FROM {features} WHERE ST_IsValid(geom)"
    ).fetchall()
    database.execute("SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0")
    query = f"SELECT ST_AsMVT(t, 'countries', 4096, 'geom', 'id') FROM {features}"
    assert "Partial Aggregate" in "".join(column(database, f"EXPLAIN {query}"))
    found = {
        each["properties"]["mvt_id"]: each for each in decoded(tmp_path, value(database, query))[1]
    }
    assert len(found) == len(drawn) > 100
    for id, name, text in drawn:
        assert found[id]["properties"]["name"] == name
        assert found[id]["shape"].equals(shapely.from_wkt(text))


def scribble(random, size):
    def ring():
        points = [
            (random.randint(-2, size + 2), random.randint(-2, size + 2))
            for _ in range(random.randint(3, 9))
        ]
        return shapely.Polygon(points)

    return [ring() for _ in range(random.randint(1, 4))]


@pytest.mark.parametrize("size", [3, 8, 40, 300])
def test_any_rings_give_valid_polygons_of_what_an_odd_number_enclose(module_database, size, long):
    random = Random(size)
    cases = [scribble(random, size) for _ in range(20_000 if long else 150)]
    query = f"""SELECT ST_AsText(ST_AsMVTGeom(ST_Scale(g::geometry, 1, -1), 'BOX(0 -{size},{size} 0)', {size}, 0))
                FROM unnest(%s::text[]) g"""
    results = column(module_database, query, [shapely.MultiPolygon(rings).wkt for rings in cases])
    window = shapely.box(0, 0, size, size)
    for rings, text in zip(cases, results, strict=True):
        result = shapely.from_wkt(text or "POLYGON EMPTY")
        assert result.is_valid and (result.is_empty or window.covers(result.envelope)), text
        assert all(part.is_empty or part.exterior.is_ccw for part in shapely.get_parts(result))
        outlines = shapely.MultiLineString([ring.exterior for ring in [*rings, window]])
        places = shapely.points(
            [(random.uniform(0, size), random.uniform(0, size)) for _ in range(20)]
        )
        places = places[shapely.distance(places, outlines) > 1.5]
        odd = sum(shapely.intersects(ring, places).astype(int) for ring in rings) % 2
        assert list(shapely.intersects(result, places)) == list(odd == 1), text


@pytest.mark.parametrize(
    ("call", "sqlstate"),
    [
        ("ST_AsMVT(1)", "42804"),
        ("ST_AsMVT(ROW(1))", "22023"),
        ("ST_AsMVT(ROW(ST_Point(1, 2)), 'a', 0)", "22023"),
        ("ST_AsMVT(ROW(ST_Point(1, 2)), 'a', 1, 'gem')", "22023"),
        ("ST_AsMVT(ROW(ST_Point(1, 2), 'x'::text), 'a', 1, NULL, 'f2')", "22023"),
        ("ST_AsMVT(ROW(ST_Point(1e10, 2)))", "54000"),
        ("ST_AsMVTGeom(ST_Point(1, 2), 'BOX(0 0,0 1)')", "22023"),
        ("ST_AsMVTGeom(ST_Point(1e9, 2), 'BOX(0 0,1 1)', 1, 0, false)", "54000"),
        ("ST_TileEnvelope(1, 2, 0)", "22023"),
        ("ST_SquareGrid(1e-4, ST_MakeEnvelope(0, 0, 100, 100))", "54000"),
        ("ST_EstimatedExtent('missing', 'geom')", "42P01"),
    ],
)
def test_refusals(module_database, call, sqlstate):
    with pytest.raises(psycopg.Error) as raised:
        module_database.execute(f"SELECT {call}")
    assert raised.value.sqlstate == sqlstate


def test_estimated_extent_tells_only_of_rows_that_the_user_may_read(database):
    query = "SELECT ST_EstimatedExtent('whole', 'geom')::text"
    database.execute(
        """CREATE TABLE whole (id int, geom geometry) PARTITION BY HASH (id);
           CREATE TABLE part PARTITION OF whole FOR VALUES WITH (MODULUS 1, REMAINDER 0);
           INSERT INTO whole VALUES (1, 'POINT(1 2)'), (2, NULL), (3, 'LINESTRING(3 4,5 9)')"""
    )
    assert value(database, query) is None
    database.execute("ANALYZE whole; SET ROLE pg_monitor")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        value(database, query)
    database.execute("RESET ROLE; GRANT SELECT (geom) ON whole TO pg_monitor; SET ROLE pg_monitor")
    assert value(database, query) == "BOX(1 2,5 9)"
    database.execute("RESET ROLE; ALTER TABLE whole ENABLE ROW LEVEL SECURITY; SET ROLE pg_monitor")
    assert value(database, query) is None


def test_extents_of_a_geography_column(database):
    database.execute("CREATE TABLE t AS SELECT 'LINESTRING(1 2,3 4)'::geography AS g; ANALYZE t")
    query = "SELECT ST_EstimatedExtent('t', 'g')::text, ST_FindExtent('t', 'g')::text"
    assert database.execute(query).fetchone() == ("BOX(1 2,3 4)", "BOX(1 2,3 4)")
