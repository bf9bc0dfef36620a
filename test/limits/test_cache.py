"""A full block cache keeps to its size, and keeps what is in use."""

from collections.abc import Iterator

import pytest

from support.database import Connection, connect_again, value

SCAN = "g.E().inV().count()"
CACHE_BYTES = "SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name = 'graph blocks'"


@pytest.fixture(scope="module")
def loaded(module_database: Connection) -> Connection:
    module_database.execute("""
        SELECT graph_create('g');
        SELECT graph_load_query('g', 'SELECT generate_series(0, 19999) AS "~id"');
        SELECT graph_load_query('g', $$
            SELECT n % 20000 AS "~from", hashint4(n) & 16383 AS "~to", 'e' AS "~label"
            FROM generate_series(1, 200000) n $$)""")
    return module_database


@pytest.fixture
def backend(loaded: Connection) -> Iterator[Connection]:
    with connect_again(loaded) as connection, connection.transaction():
        yield connection


def blocks_read(backend: Connection, query: str) -> int:
    scans = "SELECT idx_scan FROM pg_stat_xact_user_tables WHERE relid = 'g.blocks'::regclass"
    before = value(backend, scans)
    backend.execute("SELECT graticule.gremlin('g', %s)", [query])
    return int(value(backend, scans) - before)


def test_scan_of_a_little_more_than_fits(backend: Connection) -> None:
    cold = blocks_read(backend, SCAN)
    size = int(value(backend, CACHE_BYTES) * 9 // 10 // 1024)
    backend.execute(f"SET graticule.cache_size = {size}")
    for _ in range(4):
        assert blocks_read(backend, SCAN) < cold / 2
        assert value(backend, CACHE_BYTES) < (size + 16) * 1024


def test_rows_in_use_outlast_a_scan(backend: Connection) -> None:
    point = "g.V(1, 5000, 10000, 15000).out('e').label()"
    backend.execute("SET graticule.cache_size = '700kB'")
    assert blocks_read(backend, point) > 0
    assert blocks_read(backend, point) == 0
    blocks_read(backend, SCAN)
    assert blocks_read(backend, SCAN) > 0
    assert blocks_read(backend, point) == 0
