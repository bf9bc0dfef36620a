"""Distances and areas of shapes as large as the earth."""

import random

import psycopg
import pytest

from support.database import value

EARTH_AREA = 510_065_621_724_088  # of WGS 84's ellipsoid, in square metres
AMBIGUOUS_BOXES = [
    (-180, -90, 180, 90),
    (-180, -85, 180, 85),
    (-180, 60, 180, 90),
    (-180, -10, 180, 10),
    (-179, -89, 179, 89),
    (-90, -60, 90, 60),
    (0, -90, 360, 90),
    (0, 10, 180, 20),
]
ANTARCTICA = "POLYGON((-180 -90,180 -90,180 -70,90 -70,0 -70,-90 -70,-180 -70,-180 -90))"
ARCTIC = "POLYGON((-180 70,-90 70,0 70,90 70,180 70,-180 70))"
FIJI = "POLYGON((177 -19,-178 -19,-178 -16,177 -16,177 -19))"
WAVY_NORTH = "POLYGON((0 -20,60 50,120 50,180 -20,240 50,300 50,0 -20))"


@pytest.mark.parametrize("function", ["ST_DistanceSphere", "ST_DistanceSpheroid"])
@pytest.mark.parametrize(
    "shape",
    [f"ST_MakeEnvelope{box}" for box in AMBIGUOUS_BOXES]
    + ["'LINESTRING(-180 0,180 0)'", "'LINESTRING(10 20,-170 -20)'"],
)
def test_an_edge_that_could_run_either_way_is_refused(module_database, function, shape):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="either way"):
        value(module_database, f"SELECT {function}(ST_Point(10, 10), {shape})")


@pytest.mark.parametrize("box", [*AMBIGUOUS_BOXES, (-170, -80, 100, 90), (-180, -90, 180, 30)])
def test_short_edges_hold_what_they_hold_on_the_map(module_database, box):
    west, south, east, north = box
    generator = random.Random(1)
    query = f"SELECT ST_DistanceSphere(ST_Segmentize(ST_MakeEnvelope{box}, 1), ST_Point(%s, %s))"
    for _ in range(40):
        x, y = generator.uniform(-180, 180), generator.uniform(-90, 90)
        inside = (west < x < east or west < x + 360 < east) and south < y < north
        assert (value(module_database, query, x, y) == 0) == inside, (x, y)


@pytest.mark.parametrize(
    "polygon, inside, outside",
    [
        (ANTARCTICA, "POINT(10 -85)", "POINT(10 85)"),
        (ARCTIC, "POINT(0 90)", "POINT(10 -85)"),
        (FIJI, "POINT(180 -17)", "POINT(0 -17)"),
        (WAVY_NORTH, "POINT(0 -10)", "POINT(90 30)"),
    ],
)
def test_rings_may_cross_the_antimeridian(module_database, polygon, inside, outside):
    query = "SELECT ST_DistanceSphere(%s::geometry, %s::geometry)"
    assert value(module_database, query, polygon, inside) == 0
    assert value(module_database, query, polygon, outside) > 100_000


@pytest.mark.parametrize(
    "function, shape, expected",
    [
        ("metricArea", "ST_MakeEnvelope(-180, -90, 180, 90)", EARTH_AREA),
        ("metricArea", "ST_MakeEnvelope(-180, 0, 180, 90)", EARTH_AREA / 2),
        ("metricArea", "ST_MakeEnvelope(-135, -90, 135, 90)", EARTH_AREA * 3 / 4),
        ("metricArea", "ST_MakeEnvelope(0, 0, 90, 90)", EARTH_AREA / 8),
        ("metricLength", "'LINESTRING(-180 0,180 0)'::geometry", 40_075_016.686),
    ],
)
def test_geosparql_measures_the_world(database, function, shape, expected):
    wkt = value(database, f"SELECT ST_AsText({shape})")
    database.execute("SELECT graph_create('r', 'rdf')")
    query = f"""SELECT (<http://www.opengis.net/def/function/geosparql/{function}>(
        "{wkt}"^^<http://www.opengis.net/ont/geosparql#wktLiteral>) AS ?m) {{}}"""
    measured = value(database, "SELECT * FROM sparql_rows('r', %s) AS (m float8)", query)
    assert measured == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("radius", [0, -6371000])
def test_a_sphere_has_a_positive_radius(module_database, radius):
    query = "SELECT ST_DistanceSphere(ST_Point(0, 0, 4326), ST_Point(1, 1, 4326), %s)"
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="radius"):
        module_database.execute(query, [radius])
