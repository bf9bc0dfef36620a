"""Long geometry calls stop when cancelled, with PostGIS loaded before or after this extension."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from psycopg.errors import AdminShutdown, DataException, Error, QueryCanceled

from support.database import connect_again, use, value
from support.process import children

# Every segment crosses most others, so that noding the line takes minutes.
TANGLE = """(SELECT ST_MakeLine(ST_MakePoint(sin(i * i), cos(i * 7.0)))
             FROM generate_series(1, 6000) i)"""
WAVE = """(SELECT ST_MakeLine(ST_MakePoint(i, i * (i % 2))) FROM generate_series(1, 200000) i)"""


def cancelled(connection, call):
    """The error that a call ends with. One that cannot be cancelled ends without any."""
    timer = threading.Timer(0.3, connection.cancel)
    timer.start()
    with pytest.raises(Error) as raised:
        connection.execute(f"SELECT {call}")
    timer.join()
    return raised.value


@pytest.mark.parametrize("order", [("graticule", "postgis"), ("postgis", "graticule")])
def test_both_extensions_cancel_in_either_load_order(postgis_database, order):
    with connect_again(postgis_database) as connection:
        for schema in order:
            use(connection, schema)
            assert value(connection, "SELECT ST_Area(ST_Buffer(ST_MakePoint(0, 0), 1, 1))") == 2
        for schema in order:
            use(connection, schema)
            error = cancelled(connection, f"ST_UnaryUnion({TANGLE})")
            # PostGIS 3.3 reports its own cancel as an internal error.
            assert isinstance(error, QueryCanceled) or (
                schema == "postgis" and "Interrupted" in str(error)
            )
            for other in order:
                use(connection, other)
                assert (
                    value(connection, "SELECT ST_NPoints(ST_Buffer(ST_MakePoint(0, 0), 1))") == 33
                )


@pytest.mark.parametrize(
    "call",
    [
        f"ST_Buffer({TANGLE}, 0.0001)",
        f"ST_Node({TANGLE})",
        f"ST_Simplify({WAVE}, 0.1)",
        f"ST_FrechetDistance({WAVE}, {WAVE})",
    ],
)
def test_statement_timeout(module_database, call):
    module_database.execute("SET statement_timeout = '300ms'")
    with pytest.raises(QueryCanceled):
        module_database.execute(f"SELECT {call}")


# GEOS takes minutes over each of these, and never looks for a cancel.
DISC = "ST_Buffer(ST_Point(0, 0), 1, 50000)"
UNPOLLED = [
    f"ST_DelaunayTriangles({DISC})",
    f"ST_VoronoiPolygons({DISC})",
    f"ST_TriangulatePolygon({DISC})",
    f"ST_ConcaveHull(ST_Points({DISC}), 0.1)",
]


def stop_in_child(connection, call, stop):
    """Stops a call once it has a child process, which must then be gone. Returns the error."""
    pid = connection.info.backend_pid
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(connection.execute, f"SELECT {call}")
        while not children(pid):
            assert not work.done()
            time.sleep(0.005)
        [child] = children(pid)
        stop(child)
        error = work.exception()

    # A backend that is ending reports so before it cleans up.
    while connection.closed and Path(f"/proc/{pid}").exists():
        time.sleep(0.005)
    assert not Path(f"/proc/{child}").exists()
    return error


@pytest.mark.parametrize("call", UNPOLLED)
def test_a_cancel_stops_what_geos_would_not(module_database, call):
    with connect_again(module_database) as connection:
        error = stop_in_child(connection, call, lambda _: connection.cancel_safe())
        assert isinstance(error, QueryCanceled)
        assert value(connection, "SELECT ST_NPoints(ST_Buffer(ST_Point(0, 0), 1))") == 33


def test_ending_the_backend_ends_its_child(module_database):
    with connect_again(module_database) as connection:
        terminate = f"SELECT pg_terminate_backend({connection.info.backend_pid})"
        error = stop_in_child(connection, UNPOLLED[0], lambda _: module_database.execute(terminate))
        assert isinstance(error, AdminShutdown)


def test_the_backend_outlives_its_child(module_database):
    with connect_again(module_database) as connection:
        error = stop_in_child(connection, UNPOLLED[0], lambda pid: os.kill(pid, signal.SIGKILL))
        assert isinstance(error, DataException) and "signal 9" in str(error)
        assert value(connection, "SELECT 1") == 1


@pytest.mark.parametrize(
    "call",
    [
        "ST_VoronoiLines(line)",
        "ST_ConcaveHull(ST_Force2D(line), 0.5)",
        "ST_SimplifyPreserveTopology(line, 0.5)",
    ],
)
def test_a_child_gives_the_answer_of_postgis(postgis_database, call):
    line = """ST_SetSRID(ST_MakeLine(ARRAY(
        SELECT ST_MakePoint(i, 2 * sin(i * 0.01) + 0.1 * sin(i * i), i) FROM generate_series(1, 5000) i)), 3857)"""
    answers = []
    for schema in ("graticule", "postgis"):
        use(postgis_database, schema)
        query = f"SELECT md5(ST_AsEWKB(ST_Normalize({call}))) FROM {line} AS line"
        answers.append(value(postgis_database, query))
    assert answers[0] == answers[1]
