"""Damaged input in any format is refused, or gives a value that every function can take."""

import random

import psycopg
import pytest

from support.database import column

SAMPLES = [
    "SRID=4326;POINT ZM (1 2 3 4)",
    "MULTIPOINT(1 2,(3 4),EMPTY)",
    "POLYGON((0 0,9 0,9 9,0 9,0 0),(1 1,2 1,2 2,1 1))",
    "MULTIPOLYGON Z (((0 0 1,1 0 1,1 1 1,0 0 1)),EMPTY)",
    "GEOMETRYCOLLECTION(LINESTRING(0 0,1.5 -2e3),GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 4,0 0))))",
]
USES = [
    "g::text::geometry",
    "g::jsonb",
    "ST_AsText(g)",
    "ST_IsValidReason(g)",
    "ST_MakeValid(g)",
    "ST_Distance(g, other)",
    "ST_Covers(g, other)",
    "ST_Relate(other, g)",
    "ST_Intersection(g, other)",
]
REFUSALS = {"22P02", "0A000"}


def damage(generator, text):
    place = generator.randrange(len(text))
    length = generator.choice([0, 1, 1, 2, 8])
    source = generator.randrange(len(text))
    patch = generator.choice(["", text[source : source + length], "F" * length, "0" * length])
    return text[:place] + patch + text[place + length :]


def attempt(connection, query, parameter):
    """The SQLSTATE, or None for success."""
    try:
        connection.execute(query, [parameter], prepare=False)
    except psycopg.Error as error:
        return error.sqlstate or "the connection was lost"
    return None


@pytest.mark.parametrize("writer", ["ST_AsEWKT", "ST_AsHEXEWKB", "ST_AsGeoJSON"])
def test_damaged_input(module_database, long, writer):
    generator = random.Random(writer)
    query = f"SELECT {writer}(wkt::geometry) FROM unnest(%s::text[]) AS wkt"
    texts = column(module_database, query, SAMPLES)
    operands = """geometry(%s::text) AS g,
                  ST_SetSRID('POLYGON((0 0,3 0,3 3,0 0))', ST_SRID(g)) AS other"""
    outcomes = set()
    for _ in range(20_000 if long else 300):
        text = damage(generator, generator.choice(texts))
        refusal = attempt(module_database, "SELECT geometry(%s::text)", text)
        outcomes.add(refusal)
        assert refusal is None or refusal in REFUSALS, text
        for use in USES if refusal is None else []:
            failure = attempt(module_database, f"SELECT {use} FROM {operands}", text)
            assert failure in (None, "22023", "22000"), (use, text)
    assert {None, "22P02"} <= outcomes


CURVES = [
    "MULTISURFACE(CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,2 2,4 0),(4 0,0 0))),((5 5,6 5,6 6,5 5)))",
    "GEOMETRYCOLLECTION(TIN(((0 0,4 0,0 3,0 0))),MULTICURVE(CIRCULARSTRING(0 0,2 0,0 0),(1 1,2 2)))",
]


@pytest.mark.parametrize(
    ("writer", "reader", "samples"),
    [
        ("ST_AsEWKT(g)", "geometry(%s::text)", CURVES),
        ("ST_AsHEXEWKB(g)", "geometry(%s::text)", CURVES),
        ("ST_AsKML(g)", "ST_GeomFromKML(%s)", SAMPLES),
        (
            "encode(ST_AsTWKB(g, 1, 1, 1, true, true), 'hex')",
            "ST_GeomFromTWKB(decode(%s, 'hex'))",
            SAMPLES,
        ),
        ("ST_AsEncodedPolyline(ST_Points(g))", "ST_LineFromEncodedPolyline(%s)", SAMPLES),
    ],
)
def test_damaged_curves_and_encodings(module_database, long, writer, reader, samples):
    generator = random.Random(writer)
    query = f"SELECT {writer} FROM unnest(%s::text[]) AS wkt, ST_SetSRID(wkt::geometry, 4326) AS g"
    texts = column(module_database, query, samples)
    uses = f"""SELECT g::text::geometry, ST_Length(g), ST_Distance(g, ST_Reverse(g)), ST_IsClosed(g),
                      ST_IsValidReason(ST_ForceSFS(g)), ST_Summary(g) FROM {reader} AS g"""
    count = 20_000 if long else 200
    outcomes = {
        attempt(module_database, uses, damage(generator, generator.choice(texts)))
        for _ in range(count)
    }
    assert {None, "22P02"} <= outcomes <= {None, "22P02", "22023", "54000"}


@pytest.mark.parametrize("copy_format", ["text", "binary"])
def test_irregular_values_survive_copy(database, copy_format):
    paths = {
        "LineString": "[[1,2]]",
        "Polygon": "[[[0,0],[4,0],[4,4],[0,4]],[[1,1],[2,2]]]",
        "MultiLineString": '[[["NaN",0],[1,"Infinity"]]]',
    }
    database.execute("CREATE TABLE source (g geometry); CREATE TABLE target (g geometry)")
    for kind, coordinates in paths.items():
        text = f'{{"type": "{kind}", "coordinates": {coordinates}}}'
        database.execute("INSERT INTO source VALUES (ST_GeomFromGeoJSON(%s::text))", [text])
    with database.cursor().copy(f"COPY source TO STDOUT (FORMAT {copy_format})") as copy:
        data = b"".join(copy)
    with database.cursor().copy(f"COPY target FROM STDIN (FORMAT {copy_format})") as copy:
        copy.write(data)
    same = "SELECT count(*) FROM source JOIN target USING (g)"
    assert column(database, same) == [len(paths)]
