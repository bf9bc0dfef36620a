"""An index on up to four dimensions changes no answer, and distances in space are as constructed."""

import math

import pytest

from support.database import column, value
from support.geometries import random_pairs

CONDITIONS = [
    "g &&& q", "g ~~ q", "g @@ q", "g ~~= q", "ST_3DDWithin(g, q, 0.7)", "ST_3DIntersects(q, g)",
    "ST_3DDFullyWithin(g, q, 6)", "ST_Intersects(g, q)", "ST_Contains(q, g)", "ST_DWithin(g, q, 0.5)",
]  # fmt: skip


@pytest.fixture(scope="module")
def db(module_database):
    module_database.execute(
        """CREATE TABLE shapes AS SELECT n, ST_SetSRID(text::geometry, 0) AS g
           FROM unnest(%s::text[]) WITH ORDINALITY AS t(text, n) WHERE ST_IsValid(text::geometry)""",
        [[text for pair in random_pairs(4, 500) for text in pair]],
    )
    module_database.execute(
        """CREATE TABLE tracks AS
               SELECT n, ST_AddMeasure(ST_RemoveRepeatedPoints(ST_Force2D(g)), n % 7, n % 7 + 2) AS g
               FROM shapes WHERE ST_GeometryType(g) = 'ST_LineString';
           DELETE FROM tracks WHERE NOT ST_IsValidTrajectory(g) OR ST_IsEmpty(g);
           CREATE INDEX ON shapes USING gist (g gist_geometry_ops_nd) WITH (fillfactor = 10);
           CREATE INDEX ON tracks USING gist (g gist_geometry_ops_nd) WITH (fillfactor = 10)"""
    )
    return module_database


def with_and_without_index(db, table, subquery):
    query = f"SELECT ARRAY({subquery}) FROM (SELECT g AS q FROM {table} WHERE NOT ST_IsEmpty(g) LIMIT 25) s"
    answers = []
    for plan, others in (("Index", ["seqscan"]), ("Seq", ["indexscan", "bitmapscan"])):
        with db.transaction(force_rollback=True):
            db.execute(
                "; ".join(f"SET LOCAL enable_{each} = off" for each in others)
                + "; SET LOCAL jit = off"
            )
            assert ("_idx" in "".join(column(db, f"EXPLAIN {query}"))) == (plan == "Index")
            answers.append(column(db, query))
    assert any(answers[0])
    return answers


@pytest.mark.parametrize("condition", CONDITIONS)
def test_searches(db, condition):
    found, scanned = with_and_without_index(
        db, "shapes", f"SELECT n FROM shapes WHERE {condition} ORDER BY n"
    )
    assert found == scanned


@pytest.mark.parametrize(("table", "operator"), [("shapes", "<<->>"), ("tracks", "|=|")])
def test_nearest_first(db, table, operator):
    found, scanned = with_and_without_index(
        db, table, f"SELECT g {operator} q FROM {table} ORDER BY 1 LIMIT 40"
    )
    assert found == scanned


CUBE = "'BOX3D(0 0 0,4 4 4)'::box3d"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (f"ST_3DDistance({CUBE}, 'POINT(2 2 3)')", 1),
        (f"ST_3DDistance({CUBE}, 'LINESTRING(2 2 2,9 2.5 2.5)')", 0),
        (f"ST_3DDistance({CUBE}, 'LINESTRING(6 4 -9,4 6 9)')", math.sqrt(2)),
        (
            "ST_3DDistance('POLYGON((0 0 0,9 0 0,9 0 9,0 0 9,0 0 0),(1 0 1,7 0 1,7 0 7,1 0 7,1 0 1))', 'POINT(4 4 4)')",
            5,
        ),
        (
            f"ST_3DMaxDistance({CUBE}, ST_Segmentize('LINESTRING(0 0 0,-4 -4 -4)'::geometry, 0.01))",
            math.sqrt(192),
        ),
        ("'POINT ZM(0 0 0 0)'::geometry <<->> 'LINESTRING ZM(-1 1 0 0,1 1 0 4)'", math.sqrt(5)),
        (
            "ST_ZMax('BOX3D(1 2 3,4 5 6)') + ST_XMin('POINT(1 2)') + ST_YMax('BOX(0 0,1 2)'::box2d)",
            9,
        ),
    ],
)
def test_distances(db, expression, expected):
    assert value(db, f"SELECT {expression}") == pytest.approx(expected)
