"""Long geometry calls stop when cancelled, with PostGIS loaded before or after this extension."""

import threading

import pytest
from psycopg.errors import Error, QueryCanceled

from support.database import connect_again, use, value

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
