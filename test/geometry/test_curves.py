"""Curves and surfaces are kept exactly, found by an index, and refused by name in a graph."""

import math

import psycopg
import pytest

from support.database import column, value
from support.geometries import curved_pairs


@pytest.fixture(scope="module")
def db(module_database):
    pairs = curved_pairs(seed=3, count=200)
    module_database.execute(
        """CREATE TABLE curves AS SELECT ST_SetSRID(a::geometry, 0) AS a, ST_SetSRID(b::geometry, 0) AS b
           FROM unnest(%s::text[], %s::text[]) AS p(a, b)""",
        [[a for a, _ in pairs], [b for _, b in pairs]],
    )
    return module_database


@pytest.mark.parametrize(
    "trip",
    [
        "a::text::geometry",
        "a::bytea::geometry",
        "ST_GeomFromText(ST_AsText(a, 30))",
        "ST_Reverse(ST_Reverse(a))",
    ],
)
def test_round_trips(db, trip):
    assert value(db, f"SELECT count(*) FROM curves WHERE {trip} <> a") == 0


def test_only_curves_and_surfaces_have_the_second_format(db):
    db.execute(
        "CREATE FUNCTION pg_temp.bytes(geometry) RETURNS bytea LANGUAGE internal AS 'byteasend'"
    )
    query = """SELECT DISTINCT get_byte(pg_temp.bytes(g), 0) & 15, ST_AsText(g) ~ 'CURVE|CIRC|SURF|TIN|TRIANGLE'
               FROM curves, unnest(ARRAY[a, ST_ForceSFS(a), ST_GeometryN(a, 1)]) g WHERE g IS NOT NULL ORDER BY 1"""
    assert db.execute(query).fetchall() == [(1, False), (2, True)]


def test_an_index_finds_the_bulge_of_an_arc(database):
    database.execute(
        """CREATE TABLE arcs (geom geometry(MultiCurve, 3857));
           CREATE INDEX ON arcs USING gist (geom);
           INSERT INTO arcs VALUES ('CIRCULARSTRING(-3 4,-4 3,3 4)'), ('CIRCULARSTRING(0 -7,1 -7.5,2 -7)');
           SET enable_seqscan = off"""
    )
    place = "ST_Point(0, -5.5, 3857)"
    assert column(
        database, f"SELECT ST_XMax(geom) FROM arcs WHERE ST_DWithin(geom, {place}, 0.6)"
    ) == [5]
    assert column(database, f"SELECT geom <-> {place} FROM arcs ORDER BY 1") == [0.5, 1.5]


def test_measures_of_arcs_are_the_limits_of_those_of_segments(db):
    fine = "ST_CurveToLine({}, 1e-6, 1)".format
    rows = db.execute(
        f"""SELECT ST_Distance(a, b), ST_Distance({fine("a")}, {fine("b")}),
                   ST_Length(a) + ST_Perimeter(a), ST_Length({fine("a")}) + ST_Perimeter({fine("a")}),
                   ST_YMax(a) - ST_XMin(a), ST_YMax({fine("a")}) - ST_XMin({fine("a")})
            FROM curves WHERE NOT ST_IsEmpty(a) AND NOT ST_IsEmpty(b)"""
    ).fetchall()
    assert len(rows) > 100
    assert [
        r for r in rows if not all(math.isclose(r[i], r[i + 1], abs_tol=1e-4) for i in (0, 2, 4))
    ] == []


@pytest.mark.parametrize(
    "call",
    [
        "ST_Simplify(g, 1)",
        "ST_AsGeoJSON(g)",
        "gremlin('p', 'g.addV().property(\"at\", geometry(text))', jsonb_build_object('text', ST_AsText(g)))",
        "gremlin('p', 'g.addV().property(\"at\", place)', jsonb_build_object('place', g))",
        """graph_load_query('p', format('SELECT 1 AS "~id", %L::geometry AS at', g))""",
    ],
)
def test_refusals_name_the_type(database, call):
    database.execute("SELECT graph_create('p', 'property')")
    with pytest.raises(psycopg.Error, match="CircularString is not supported"):
        database.execute(
            f"SELECT {call} FROM geometry('GEOMETRYCOLLECTION(CIRCULARSTRING(0 0,1 1,2 0))'::text) g"
        )
