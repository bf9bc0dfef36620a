"""Calls whose crossings make them long stop on time, and keep to graticule.memory_limit."""

import os
import socket
import time
from pathlib import Path

import pytest
from psycopg.errors import DataException, Error, InvalidParameterValue, OutOfMemory, QueryCanceled

from support.database import connect_again, value
from support.process import children, cpu_seconds, memory

# What a busy machine may add to the time of a call. Its time on a core is held to a second.
PATIENCE = 8

SHAPES = """
    SELECT setseed(0.1);
    CREATE FUNCTION scribble(n int) RETURNS geometry RETURN
        ST_MakeLine(ARRAY(SELECT ST_Point(random(), random()) FROM generate_series(1, n)));
    CREATE FUNCTION fill(line geometry) RETURNS geometry RETURN
        ST_MakePolygon(ST_MakeLine(line, ST_StartPoint(line)));
    CREATE TABLE shapes AS SELECT
        scribble(3000) AS line, fill(scribble(3000)) AS knot, scribble(30000) AS long_line,
        rows, ST_FlipCoordinates(rows) AS columns,
        ST_Collect(array_fill('LINESTRING(0 0,1 1)'::geometry, '{100}')) AS copies
    FROM ST_Collect(ARRAY(SELECT ST_MakeEnvelope(0, i, 3000, i + 0.5)
                          FROM generate_series(0, 2999) AS i)) AS rows"""

LONG_CALLS = [
    "ST_Relate(rows, columns)",
    "ST_Relate(ST_ForceCollection(line), rows)",
    "ST_Contains(long_line, ST_Reverse(long_line))",
    "ST_Intersection(rows, columns)",
    "ST_SymDifference(rows, columns, 0.25)",
    "ST_Union(ARRAY[rows, columns])",
    "ST_UnaryUnion(line)",
    "ST_Node(line)",
    "ST_ReducePrecision(knot, 1e-6)",
    "ST_MakeValid(knot)",
    "ST_MakeValid(knot, 'method=structure')",
    "ST_ClipByBox2D(knot, 'BOX(0.1 0.1,0.9 0.9)')",
    "ST_SharedPaths(line, line)",
    "ST_Buffer(line, 0.0001)",
    "ST_Buffer(copies, 1, 1000)",
    "ST_OffsetCurve(line, 0.001)",
    "ST_MaximumInscribedCircle(ST_Rotate(rows, 1))",
]


@pytest.fixture(scope="module")
def shapes(module_database):
    module_database.execute(SHAPES)
    return module_database


@pytest.fixture
def connection(shapes):
    with connect_again(shapes) as connection:
        connection.execute("SET statement_timeout = '20s'")
        yield connection


def wait_until_gone(*pids):
    deadline = time.monotonic() + PATIENCE
    while any(Path(f"/proc/{pid}").exists() for pid in pids):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_for_child(pid):
    deadline = time.monotonic() + PATIENCE
    while not (found := children(pid)):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found[0]


@pytest.mark.parametrize("call", LONG_CALLS)
def test_a_timeout_stops_it(connection, call):
    pid, start = connection.info.backend_pid, time.monotonic()
    connection.execute("SET statement_timeout = '150ms'")
    with pytest.raises(QueryCanceled):
        connection.execute(f"SELECT {call} FROM shapes")
    assert cpu_seconds(pid) < 1 and time.monotonic() - start < PATIENCE


@pytest.mark.parametrize(
    "call",
    [
        "ST_Relate(line, ST_Reverse(line))",
        "ST_Intersection(line, ST_FlipCoordinates(line))",
        "ST_Union(ARRAY[rows, columns])",
        "ST_UnaryUnion(line)",
        "ST_Node(line)",
        "ST_ReducePrecision(knot, 1e-6)",
        "ST_MakeValid(knot)",
        "ST_ClipByBox2D(knot, 'BOX(0.1 0.1,0.9 0.9)')",
        "ST_Buffer(copies, 1, 1000)",
    ],
)
def test_the_memory_limit_stops_it(connection, call):
    pid = connection.info.backend_pid
    assert value(connection, "SELECT ST_IsValid(copies) FROM shapes")
    before = memory(pid, "VmHWM")
    connection.execute("SET graticule.memory_limit = '16MB'")
    with pytest.raises(OutOfMemory, match=r"graticule\.memory_limit"):
        connection.execute(f"SELECT {call} FROM shapes")
    assert memory(pid, "VmHWM") - before < 64_000_000
    assert value(connection, "SELECT ST_NPoints(ST_Buffer(ST_Point(0, 0), 1))") == 33


def test_sparql_does_not_take_the_limit_for_a_type_error(connection):
    connection.execute("SELECT graph_create('r', 'rdf'); SET graticule.memory_limit = '16MB'")
    query = """SELECT g FROM shapes, sparql_rows('r', $$
        PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
        SELECT (geof:union(?a, ?b) AS ?g) {
            BIND(STRDT(?text, <http://www.opengis.net/ont/geosparql#wktLiteral>) AS ?a)
            BIND(?a AS ?b) } $$, jsonb_build_object('text', ST_AsText(line))) AS t(g text)"""
    with pytest.raises(OutOfMemory, match="geometry function"):
        connection.execute(query)


def test_a_transaction_timeout_stops_it(connection):
    if connection.info.server_version < 170000:
        pytest.skip("transaction_timeout came with PostgreSQL 17")
    pid = connection.info.backend_pid
    connection.execute("SET transaction_timeout = '300ms'")
    start = time.monotonic()
    with pytest.raises(Error, match="transaction timeout"):
        connection.execute("SELECT ST_Relate(rows, columns) FROM shapes")
    wait_until_gone(pid)
    assert time.monotonic() - start < PATIENCE


def test_a_lost_client_stops_it(connection):
    pid = connection.info.backend_pid
    connection.execute("SET client_connection_check_interval = '50ms'")
    connection.pgconn.send_query(b"SELECT ST_MakeValid(knot) FROM shapes")
    child = wait_for_child(pid)
    with socket.socket(fileno=os.dup(connection.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)
    wait_until_gone(pid, child)
    connection.close()


def test_a_client_that_stays_changes_no_answer(connection):
    query = "SELECT ST_NPoints(ST_Union(ST_Buffer(ST_Point(i, i % 7), 2))) FROM generate_series(1, 500) i"
    expected = value(connection, query)
    connection.execute("SET client_connection_check_interval = '1ms'")
    assert value(connection, query) == expected


def child_faults(connection):
    """Grows whenever a child of the backend ends."""
    return int(Path(f"/proc/{connection.info.backend_pid}/stat").read_text().split()[10])


def test_many_points_alone_start_no_process(connection):
    connection.execute("""
        SELECT ST_Union(a, b), ST_Relate(a, b), ST_IsValid(a), ST_Buffer(a, 1), ST_MakeValid(a)
        FROM ST_Buffer(ST_Point(0, 0), 1, 2500) AS a, ST_Translate(a, 1, 0) AS b""")
    assert child_faults(connection) == 0


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("ST_Relate(a, b)", "212101212"),
        ("ST_Relate(a, b, '2*2***2**')", True),
        ("ST_Area(ST_Intersection(a, b))", 100 * 100 / 4),
    ],
)
def test_a_child_gives_the_answer(connection, call, expected):
    query = f"""SELECT {call} FROM ST_Collect(ARRAY(
        SELECT ST_MakeEnvelope(-1, i, 100, i + 0.5) FROM generate_series(0, 99) AS i)) AS a,
        ST_FlipCoordinates(a) AS b"""
    assert value(connection, query) == expected
    assert child_faults(connection) > 0


def test_a_child_hands_back_its_errors(connection):
    with pytest.raises(InvalidParameterValue, match="NaN") as raised:
        connection.execute("SELECT ST_Node(ST_MakeLine(line, ST_Point('NaN', 0))) FROM shapes")
    assert "ST_MakeValid" in raised.value.diag.message_hint
    assert child_faults(connection) > 0
    with pytest.raises(DataException, match="GEOS failed: IllegalArgument"):
        connection.execute("SELECT ST_SharedPaths(line, knot) FROM shapes")
