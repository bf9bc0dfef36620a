"""Every function answers or refuses absurd arguments, with no crash, hang or internal error."""

from itertools import product
from random import Random

import psycopg
import pytest

from support.database import value
from support.process import memory

HUGE = "1.7e308"
UNUSUAL_SHAPES = [
    "POINT EMPTY",
    "POLYGON Z EMPTY",
    "GEOMETRYCOLLECTION EMPTY",
    "MULTIPOINT(EMPTY,(1 1))",
    "MULTILINESTRING(EMPTY,(0 0,3 3))",
    "MULTIPOLYGON(EMPTY,((0 0,4 0,4 4,0 0)))",
    "GEOMETRYCOLLECTION(POLYGON EMPTY,LINESTRING(0 0,1 2),POINT EMPTY,MULTIPOINT EMPTY)",
    "GEOMETRYCOLLECTION(" * 199 + "POINT(9 9),MULTIPOLYGON(((0 0,4 0,4 4,0 0)))" + ")" * 199,
    "GEOMETRYCOLLECTION(" * 199
    + "MULTISURFACE(CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,2 0,0 0))))"
    + ")" * 199,
    f"MULTICURVE(CIRCULARSTRING EMPTY,CIRCULARSTRING(0 0,1 1e-300,2 0,2 0,2 0,{HUGE} 1,1 {HUGE},NaN 1,0 0))",
    "GEOMETRYCOLLECTION Z (TIN Z (EMPTY,((0 0 0,0 0 0,0 0 NaN,0 0 0))),TRIANGLE EMPTY,COMPOUNDCURVE EMPTY)",
    "POLYHEDRALSURFACE Z (((0 0 0,0 0 1,0 1 0,0 0 0)),((0 0 0,0 1 0,1 0 0,0 0 0)))",
    "010A000000020000000108000000020000" + "00" * 33 + "010900000001000000010200000000000000",
    "POLYGON((-180 -90,180 -90,180 -70,0 -70,-180 -70,-180 -90))",
    "LINESTRING(0 90,90 90,0 0,120 0,-120 0,0 0,0 -90)",
    "POINT(NaN 1)",
    "POINT(Infinity -Infinity)",
    "LINESTRING(0 0,NaN NaN,1 1)",
    "POLYGON((0 0,Infinity 0,1 1,0 0))",
    "POLYGON ZM ((0 0 NaN 1,4 0 Infinity NaN,4 4 1e308 1,0 0 NaN 1))",
    '{"type":"LineString","coordinates":[[1,2]]}',
    '{"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4]],[[1,1]]]}',
    "LINESTRING(1 1,1 1,1 1)",
    "POLYGON((1 1,1 1,1 1,1 1))",
    "POLYGON((0 0,1 1,2 2,0 0))",
    "POLYGON((0 0,2 2,2 0,0 2,0 0),(5 5,6 5,6 6,5 5))",
    "POLYGON((0 0,1 0,1 1e-13,0 1e-13,0 0))",
    f"POINT({HUGE} -{HUGE})",
    f"LINESTRING(-{HUGE} -{HUGE},{HUGE} {HUGE},0 {HUGE},1 -{HUGE})",
    f"POLYGON((-{HUGE} -{HUGE},{HUGE} -{HUGE},0 {HUGE},-{HUGE} -{HUGE}))",
    "POLYGON((-1e99 -1e99,1e99 -1e99,1 1,1e99 1e99,0 1e99,-1e99 -1e99))",
    "POLYGON((0 0,5e-324 0,1e-323 1e-323,5e-324 2e-323,0 5e-324,0 0))",
    "MULTIPOINT(0 0,1e-200 0,0 1e-200,1 1,1e90 3)",
    "POLYGON((1e15 1e15,1000000000000000.2 1e15,1000000000000000.2 1000000000000000.2,1e15 1e15))",
]
USUAL_SHAPES = [
    "POINT(1 1)",
    "LINESTRING(0 0,3 1,1 4,2 -1,5 5,6 5,7 9)",
    "POLYGON((0 0,9 0,9 9,5 4,0 9,0 0),(1 1,2 1,2 2,1 1))",
    "MULTIPOINT(0 0,4 1,2 5,3 3,7 7,8 1)",
]
SHAPES = USUAL_SHAPES + UNUSUAL_SHAPES

# By type: a usual value, and then the unusual ones.
VALUES = {
    "double precision": f"0.5 0 -1 NaN Infinity -Infinity {HUGE} -{HUGE} 1e99 1e-12 1e-200 5e-324".split(),
    "integer": ["1", "0", "-1", "5", "2147483647", "-2147483648"],
    "boolean": ["true", "false"],
    "text": ["", "quad_segs=1e9", "join=mitre mitre_limit=1e308", "side=left", "method=structure"],
    "box2d": ["BOX(1 1,3 3)", "BOX(1 1,1 1)", "BOX(1 0,1 9)", "BOX(-inf -inf,inf 2)", "BOX(0 0,5e-324 1)"],
    "box3d": ["BOX3D(1 1 1,3 3 3)", "BOX3D(1 1,1 1)", "BOX3D(-inf 0 -inf,inf 5e-324 inf)"],
    "cstring": ["xy", "", "zm", "xyz"],
    "bigint[]": ["{1,-9223372036854775808}", "{}", "{NULL,1}"],
    "spheroid": ['SPHEROID["a",1,0]', f'SPHEROID["a",{HUGE},1.0000001]', 'SPHEROID["a",5e-324,inf]'],
}  # fmt: skip

FUNCTIONS = """
    SELECT proname, prokind, proargtypes::regtype[]::text[] FROM pg_proc
    WHERE pronamespace = 'graticule'::regnamespace AND proname ~ '^st_'
      AND proargtypes::oid[]
          && ARRAY['geometry', 'geography', 'geometry[]', 'box2d', 'box3d', 'float8']::regtype[]::oid[]
    ORDER BY oid"""

# Each once crashed GEOS 3.11, or filled the memory.
FATAL = [
    f"ST_Buffer('MULTIPOINT(0 0,4 1,2 5,3 3,7 7,8 1)'::geometry, {HUGE}, 'quad_segs=100')",
    "ST_MaximumInscribedCircle(ST_MakeEnvelope(0, 0, 1, 1e-13))",
    "ST_MaximumInscribedCircle(ST_MakeEnvelope(1e15, 0, 1e15 + 1, 0.001))",
    "ST_MaximumInscribedCircle(ST_MakeEnvelope(1e15, 1e15, 1e15 + 0.25, 1e15 + 0.25))",
    "ST_LargestEmptyCircle(ST_MakeEnvelope(0, 0, 1, 1e-13))",
    "ST_LargestEmptyCircle(ST_MakeEnvelope(0, 0, 1e-323, 2e-323), 1, ST_MakeEnvelope(0, 0, 1, 1))",
    "ST_MaximumInscribedCircle('POLYGON((0 0,9 0,9 1e-13,0 0),(1 1,2 1,2 2,1 1))')",
    "ST_UnaryUnion(ST_Collect(ST_Point(1, 1), ST_MakeEnvelope(0, 0, 9, 9)), 5e-324)",
]


def statement(name, kind, types):
    """Aggregates, window functions and arrays get two geometries."""
    arguments = [f"%s::text::{each}" for each in types]
    if types[0] == "geometry[]":
        arguments[0] = "ARRAY[%s::text::geometry, %s::text::geometry]"
    if kind == "f":
        return f"SELECT {name}({', '.join(arguments)})"
    call = f"{name}({', '.join(['g', *arguments[1:]])}){' OVER ()' * (kind == 'w')}"
    return f"WITH t(g) AS (VALUES (%s::text::geometry), (%s::text::geometry)) SELECT {call} FROM t"


def argument_lists(kind, types):
    """All pairs of shapes; and each unusual value of another argument, with fewer shapes."""
    types = [each.replace("geography", "geometry") for each in types]
    if kind != "f" or types[0] == "geometry[]":
        types = ["geometry", "geometry", *types[1:]]
    choices = [
        SHAPES
        if each == "geometry"
        else [f"{{{s}}}" for s in ("LINESTRING EMPTY", "NULL")]
        if each == "geometry[]"
        else VALUES[each]
        for each in types
    ]
    shapes = [place for place, each in enumerate(types) if each == "geometry"]
    usual = [values[:1] for values in choices]

    def varying(places, base):
        return product(*(choices[i] if i in places else base[i] for i in range(len(types))))

    yield from varying(shapes[:2], usual)
    few = [USUAL_SHAPES[1:3] if i in shapes else usual[i] for i in range(len(types))]
    for place in set(range(len(types))) - set(shapes[:2]):
        yield from varying([*shapes[:1], place], few)


def outcome(connection, query, arguments=None):
    """None for an answer, or the SQLSTATE of a proper refusal."""
    try:
        connection.execute(query, arguments)
    except psycopg.Error as error:
        assert (error.sqlstate or "lost")[:2] in ("22", "54", "0A"), (query, arguments)
        return error.sqlstate
    return None


def test_extreme_arguments(module_database, long):
    module_database.execute("SET statement_timeout = '2min'; SET client_min_messages = error")
    random = Random(1)
    outcomes = {outcome(module_database, f"SELECT {call}") for call in FATAL}
    for name, kind, types in module_database.execute(FUNCTIONS).fetchall():
        query = statement(name, kind, types)
        calls = list(argument_lists(kind, types))
        for arguments in calls if long else random.sample(calls, min(len(calls), 40)):
            outcomes.add(outcome(module_database, query, arguments))
    assert {None, "22023", "54000"} <= outcomes


@pytest.mark.parametrize("call", ["ST_RemoveRepeatedPoints(g)", "ST_Subdivide(g, 1000000)"])
def test_nesting_does_not_multiply_memory(database, call):
    """The line takes 2 MB, and a copy at each level would take 400."""
    line = f"LINESTRING({','.join(f'{i} {i % 2}' for i in range(120_000))})"
    nested = "GEOMETRYCOLLECTION(" * 199 + line + ")" * 199
    query = f"SELECT ST_NPoints({call}) FROM geometry(%s::text) AS g"
    before = memory(database.info.backend_pid, "VmHWM")
    assert value(database, query, nested) == 120_000
    assert memory(database.info.backend_pid, "VmHWM") - before < 100_000_000
