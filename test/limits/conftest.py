"""Small graphs on which a careless query can do an unbounded amount of work."""

from collections.abc import Iterator

import pytest

from support.database import Connection, connect_again

GRAPHS = """
    SELECT graph_create('web'), graph_create('facts', 'rdf');
    SELECT graph_load_query('web', $$
        SELECT n AS "~id", 'page' AS "~label", 'page ' || n AS name, ST_Point(n, n) AS at
        FROM generate_series(1, 30) AS n $$);
    SELECT graph_load_query('web', $$
        SELECT a AS "~from", b AS "~to", 'link' AS "~label"
        FROM generate_series(1, 30) AS a, generate_series(1, 30) AS b $$);
    SELECT graph_load('facts', string_agg(format('<urn:%s> <urn:p> <urn:%s>, "%s".', n, n + 1, n), ''), 'turtle')
    FROM generate_series(1, 1000) AS n"""


@pytest.fixture(scope="module")
def graphs(module_database: Connection) -> Connection:
    module_database.execute(GRAPHS)
    return module_database


@pytest.fixture
def backend(graphs: Connection) -> Iterator[Connection]:
    """A new connection to them, whose memory no other test has used."""
    with connect_again(graphs, options="-c jit=off -c statement_timeout=10min") as connection:
        yield connection
