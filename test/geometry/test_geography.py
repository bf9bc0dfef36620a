"""Geography gives the same answers anywhere on the earth, with or without an index or the cache."""

import math

import psycopg
import pytest

from support.database import column, value
from support.geometries import random_pairs
from support.shared import geometry_rows

RADIUS = 6371008.771415059

# Each turns the sphere so that (4 4), the middle of the random shapes, lands on a hard place.
TURNS = {
    "antimeridian": "+o_lat_p=90 +lon_0=184",
    "north pole": "+o_lat_p=4 +lon_0=184",
    "south pole": "+o_lat_p=-4 +lon_0=4",
}

SAME_ANYWHERE = [
    "ST_Intersects(a, b)",
    "ST_Covers(a, b)",
    "ST_DWithin(a, b, 123456, false)",
    "ST_Distance(a, b, false)",
    "a <-> b",
    "ST_Area(a, false) / 1e6",
    "ST_Perimeter(a, false) + ST_Length(a, false)",
    "ST_Distance(ST_Centroid(a, false), b, false)",
    "ST_Area(ST_Intersection(a, b), false) / 1e6",
]


@pytest.fixture(scope="module")
def db(module_database):
    pairs = random_pairs(5, 250)
    module_database.execute(
        """CREATE TABLE pairs AS
           SELECT id, ST_Force2D(a::geometry)::geography AS a, ST_Force2D(b::geometry)::geography AS b
           FROM unnest(%s::text[], %s::text[]) WITH ORDINALITY AS p(a, b, id)
           WHERE ST_IsValid(a::geometry) AND ST_IsValid(b::geometry)""",
        list(map(list, zip(*pairs, strict=True))),
    )
    module_database.execute("CREATE TABLE turned (place text, id int, a geography, b geography)")
    for place, turn in TURNS.items():
        move = f"""ST_Transform({{}}::geometry, '+proj=longlat +R=1',
                                '+proj=ob_tran +o_proj=longlat +R=1 +o_lon_p=0 {turn}')"""
        module_database.execute(
            f"INSERT INTO turned SELECT %s, id, {move.format('a')}, {move.format('b')} FROM pairs",
            [place],
        )
    return module_database


def test_the_turns_reach_the_hard_places(db):
    query = "SELECT count(*) FROM turned WHERE place = %s AND ST_Intersects(a, %s::geography)"
    places = ["LINESTRING(180 0,180 8)", "POINT(0 90)", "POINT(0 -90)"]
    assert all(value(db, query, *each) > 10 for each in zip(TURNS, places, strict=True))


@pytest.mark.parametrize("place", TURNS)
@pytest.mark.parametrize("call", SAME_ANYWHERE)
def test_turning_the_earth_changes_nothing(db, call, place):
    # PROJ moves a vertex near a pole by centimetres, so shapes that just touch are left out.
    clear = "id IN (SELECT id FROM pairs WHERE ST_AsText(a) ~ '[.]' AND a <-> b IS NOT NULL)"
    plain = column(db, f"SELECT {call} FROM pairs WHERE {clear} ORDER BY id")
    turned = column(
        db, f"SELECT {call} FROM turned WHERE {clear} AND place = %s ORDER BY id", place
    )
    assert len(plain) > 50
    assert turned == pytest.approx(plain, rel=1e-6, abs=0.1)


@pytest.mark.parametrize(
    "condition",
    [
        "ST_Intersects(t.a, q.b)",
        "ST_Covers(t.a, q.b)",
        "ST_CoveredBy(t.a, q.b)",
        "ST_DWithin(q.b, t.a, 150000)",
        "ST_DWithin(t.a, q.b, 19900000, false)",
        "t.a && q.b",
    ],
)
def test_an_index_finds_what_a_scan_does(db, condition):
    query = f"""SELECT (SELECT count(*) FROM turned t WHERE {condition}) FROM turned q
                WHERE id % 9 = 0 ORDER BY place, id"""
    assert_same_with_index(db, query)


def test_an_index_finds_the_nearest(db):
    query = """SELECT ARRAY(SELECT t.a <-> q.b FROM turned t ORDER BY t.a <-> q.b LIMIT 400)
               FROM turned q WHERE id % 30 = 0 ORDER BY place, id"""
    assert_same_with_index(db, query)


def assert_same_with_index(db, query):
    """One index is built by sorting, and the other by inserting."""
    expected = column(db, query)
    assert any(expected)
    for buffering in ("auto", "on"):
        with db.transaction(force_rollback=True):
            db.execute(f"CREATE INDEX ON turned USING gist (a) WITH (buffering = {buffering})")
            db.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
            assert "turned_a_idx" in " ".join(column(db, f"EXPLAIN {query}"))
            assert column(db, query) == expected


def test_within_a_distance_means_no_farther_than_it(db):
    query = """SELECT count(*) FROM turned, ST_Distance(a, b) AS d
               WHERE NOT ST_DWithin(a, b, d) OR d > 0 AND ST_DWithin(a, b, d - 1e-6)"""
    assert value(db, query) == 0


def test_a_shape_covers_itself_and_what_it_shares(db):
    query = """SELECT id FROM (SELECT id, a, b FROM turned UNION ALL TABLE pairs) AS t, ST_Intersection(a, b) AS shared
               WHERE NOT ST_IsEmpty(a::geometry) AND NOT ST_Covers(a, ST_Segmentize(a, 50000))
                  OR ST_Intersects(a, b) <> (ST_Covers(a, shared) AND ST_Covers(b, shared))"""
    assert column(db, query) == []


SQUARE = "POLYGON((0 0,9 0,9 9,0 9,0 0))"
HOLE = "(3 3,6 3,6 6,3 6,3 3)"
FRAME = f"POLYGON((0 0,9 0,9 9,0 9,0 0),{HOLE})"
HALVES = "GEOMETRYCOLLECTION(POLYGON((0 0,5 0,5 9,0 9,0 0)),POLYGON((5 0,9 0,9 9,5 9,5 0)))"
STRIPS = """GEOMETRYCOLLECTION(POLYGON((-1 -1,10 -1,10 4,-1 4,-1 -1)),POLYGON((-1 5,10 5,10 10,-1 10,-1 5)),
                               POLYGON((-2 -2,4 -2,4 11,-2 11,-2 -2)),POLYGON((5 -2,11 -2,11 11,5 11,5 -2)))"""


@pytest.mark.parametrize(
    "outer, inner, expected",
    [
        (SQUARE, FRAME, True),
        (FRAME, SQUARE, False),
        (FRAME, f"POLYGON({HOLE})", False),
        (FRAME, f"LINESTRING{HOLE}", True),
        (FRAME, "LINESTRING(1 4,8 4)", False),
        (SQUARE, "LINESTRING(0 2,0 7,4 0)", True),
        (HALVES, "POLYGON((1 1,8 1,8 8,1 1))", True),
        (STRIPS, SQUARE, False),
        ("LINESTRING(0 0,9 0,9 9,0 9,0 0)", SQUARE, False),
        ("MULTILINESTRING((0 0,4 0),(4 0,9 0))", "LINESTRING(1 0,8 0)", True),
        ("MULTILINESTRING((0 0,4 0),(4.1 0,9 0))", "LINESTRING(1 0,8 0)", False),
        ("POINT(180 10)", "POINT(-180 10)", True),
        ("POINT(10 90)", "MULTIPOINT(0 90,-120 90)", True),
        ("POLYGON((0 80,180 80,90 70,0 80))", "POINT(0 10)", False),
    ],
)
def test_covers(db, outer, inner, expected):
    assert value(db, "SELECT ST_Covers(%s::geography, %s::geography)", outer, inner) == expected


@pytest.mark.parametrize(
    "a, b, expected",
    [
        ("LINESTRING(3 1,3 10)", "LINESTRING(3 5,20 0)", "POINT(3 5)"),
        ("LINESTRING(3 1,3 10)", "LINESTRING(3 5,3 20)", "LINESTRING(3 5,3 10)"),
        ("POLYGON((7 1,7 9,1 5,7 1))", "POLYGON((7 3,9 4,7 6,7 3))", "LINESTRING(7 3,7 6)"),
        ("LINESTRING(170 7,180 9)", "LINESTRING(-180 9,-170 7)", "POINT(180 9)"),
        ("MULTIPOINT(3 2,4 2)", "LINESTRING(3 1,3 10)", "POINT(3 2)"),
    ],
)
def test_shapes_that_only_touch_share_just_that(db, a, b, expected):
    query = """SELECT GeometryType(shared) = GeometryType(e) AND ST_Covers(shared, e) AND ST_Covers(e, shared)
               FROM ST_Intersection(%s::geography, %s::geography) AS shared, CAST(%s AS geography) AS e"""
    assert value(db, query, a, b, expected) and value(db, query, b, a, expected)


@pytest.mark.parametrize(
    "expression, expected",
    [
        ("ST_Area('POLYGON((0 0,90 0,0 90,0 0))', false)", math.pi * RADIUS**2 / 2),
        ("ST_Length('LINESTRING(0 0,0 90)'::geography)", 10_001_965.729313),
        ("ST_Distance('POINT(0 0)', 'POINT(180 0)', false)", math.pi * RADIUS),
        ("ST_Y(ST_Centroid('POLYGON((0 0,90 0,0 90,0 0))', false)::geometry)", 35.264389682755),
        ("ST_X(ST_Centroid('POLYGON((7 7,7.000003 7,7 7.000003,7 7))', true)::geometry)", 7.000001),
    ],
)
def test_known_measures(db, expression, expected):
    assert value(db, f"SELECT {expression}") == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    "shape",
    [
        "POINT(179.99 60)",
        "POINT(0 90)",
        "LINESTRING(170 60,-170 70,10 85)",
        "LINESTRING(-74 41,104 1)",
        "MULTIPOINT(0 0,120 0,-120 0,0 -90)",
        "POLYGON((160 -10,-160 -10,180 30,160 -10))",
    ],
)
@pytest.mark.parametrize("metres", [20_000, 400_000])
def test_a_buffer_is_as_wide_everywhere(db, shape, metres):
    query = """SELECT ST_Covers(area, g), min(d), max(d)
               FROM CAST(%s AS geography) AS g, ST_Buffer(g, %s) AS area,
                    ST_DumpPoints(area::geometry) AS p, ST_Distance(g, p.geom::geography) AS d
               GROUP BY 1"""
    [(covers, least, greatest)] = db.execute(query, [shape, metres])
    assert covers and 0.985 * metres < least <= greatest < 1.002 * metres


@pytest.mark.parametrize(
    "expression, sqlstate",
    [
        ("'POINT(30 100)'::geography", "22023"),
        ("'CIRCULARSTRING(0 0,1 1,2 0)'::geography", "0A000"),
        ("'SRID=4326;TRIANGLE((0 0,1 1,2 0,0 0))'::geometry::geography", "0A000"),
        ("'POINT(NaN 1)'::geography", "22023"),
        ("'LINESTRING(0 0,180 0)'::geography", "22023"),
        ("'SRID=3857;POINT(0 0)'::geography", "22023"),
        ("ST_Point(0, 0, 987654)::geography", "22023"),
        ("NULL::geography(Point, 3857)", "22023"),
        ("ST_Distance('POINT(0 0)'::geography, 'SRID=4267;POINT(0 0)')", "22023"),
        ("ST_DWithin('POINT(0 0)'::geography, 'POINT(0 0)', -1)", "22023"),
        ("ST_Buffer('POINT(0 0)'::geography, 1e7)", "54000"),
        ("ST_Buffer('LINESTRING(0 0,120 0,-120 0,0 0)'::geography, 1e5)", "54000"),
        ("ST_Segmentize('LINESTRING(0 0,90 0)'::geography, 0.001)", "54000"),
    ],
)
def test_refusals(db, expression, sqlstate):
    with pytest.raises(psycopg.Error) as raised:
        value(db, f"SELECT {expression}")
    assert raised.value.sqlstate == sqlstate


@pytest.mark.parametrize(
    "call, expected",
    [
        ("ST_Length('LINESTRING(0 0,3 4)')", 5),
        ("ST_Distance('POINT(0 0)', 'POINT(3 4)')", 5),
        ("ST_SRID(ST_SetSRID('POINT(500 500)', 3857))", 3857),
        ("ST_AsText(ST_AsBinary(ST_Point(500, 500)))", "POINT(500 500)"),
        ("round(ST_Distance('POINT(0 0)'::geography, ST_Point(1, 0)))", 111319),
    ],
)
def test_a_value_is_geometry_unless_something_says_geography(db, call, expected):
    assert value(db, f"SELECT {call}") == expected


def test_countries_hold_what_they_hold_on_the_map(database):
    """Edges are cut short first, and places within a kilometre of a border are left out."""
    database.execute(
        """CREATE TABLE countries AS
           SELECT geom, ST_Segmentize(geom, 0.1)::geography AS geog, ST_Boundary(geom) AS border
           FROM unnest(%b::text[]) AS wkb, ST_SetSRID(wkb::geometry, 4326) AS geom
           WHERE ST_YMin(geom) < -50 OR ST_XMin(geom) < -179""",
        [[row["wkb"] for row in geometry_rows("countries")]],
    )
    query = """SELECT count(*) FILTER (WHERE ST_Intersects(geom, p)),
                      count(*) FILTER (WHERE ST_Intersects(geom, p) <> ST_Intersects(geog, p::geography)
                                         AND NOT ST_DWithin(border, p, 0.01))
               FROM countries, generate_series(-179.5, 180, %s) AS x, generate_series(-89.5, 90, 2.9) AS y,
                    ST_Point(x, y, 4326) AS p"""
    [(inside, wrong)] = database.execute(query, [3])
    assert inside > 1000 and wrong == 0
    database.execute("SET graticule.geometry_cache_size = '1MB'")
    assert database.execute(query, [359]).fetchone()[1] == 0


def test_values_that_the_cache_cannot_tell_apart_by_their_samples(db):
    query = """SELECT ST_Intersects(line, 'POINT(1 5)'::geography), ST_Distance(line, other) = 0
               FROM generate_series(1, 6) AS round,
                    LATERAL (SELECT ST_MakeLine(ST_Point(i, CASE i WHEN 1 THEN round % 2 * 5 ELSE y END))::geography,
                                    ST_MakeLine(ST_Point(i, CASE i WHEN 1 THEN 1 ELSE y END))::geography
                             FROM generate_series(0, 40) AS i, CAST((i = 2)::int * 9 AS int) AS y) AS l(line, other)"""
    assert db.execute(query).fetchall() == [(True, True), (False, True)] * 3


def test_the_extent_of_a_column_comes_from_its_statistics(database):
    database.execute(
        """CREATE TABLE t AS SELECT ST_Point(i, i / 2.0)::geography AS g FROM generate_series(-9, 9) AS i;
           CREATE INDEX ON t USING gist (g); ANALYZE t"""
    )
    assert value(database, "SELECT ST_EstimatedExtent('t', 'g')::text") == "BOX(-9 -4.5,9 4.5)"
