"""One cluster and one gateway for most of these tests. Each test has new graphs."""

from collections.abc import Iterator

import pytest

from support.cluster import Cluster
from support.database import Connection
from support.gateway import Gateway, add_roles, gateway_program

GRAPHS = """
SELECT graph_drop(name::text) FROM graphs;
SELECT graph_create('people'), graph_create('facts', 'rdf');
SELECT graph_grant(name::text, 'writer', 'write'), graph_grant(name::text, 'reader', 'read'),
       graph_grant(name::text, 'visitor', 'read')
FROM graphs;
SELECT cypher('people', $$
    CREATE (:person {name: 'ann', age: 31})-[:knows {since: 2020}]->(:person {name: 'bob', age: 27}) $$);
SELECT sparql_update('facts', $$
    INSERT DATA { <urn:ann> <urn:name> "Ann" . GRAPH <urn:g> { <urn:bob> <urn:name> "Bob"@en } } $$);
"""


@pytest.fixture(scope="package")
def server() -> Iterator[Cluster]:
    gateway_program()
    with Cluster() as cluster:
        with cluster.initialize(deadlock_timeout="50ms").start().connect() as connection:
            connection.execute("CREATE EXTENSION graticule")
        add_roles(cluster)
        yield cluster


@pytest.fixture(scope="package")
def shared_gateway(server: Cluster) -> Iterator[Gateway]:
    with Gateway(server) as running:
        yield running


@pytest.fixture
def sql(server: Cluster) -> Iterator[Connection]:
    """A superuser's connection, to a database with the graphs people and facts."""
    with server.connect() as connection:
        connection.execute(GRAPHS)
        yield connection


@pytest.fixture
def gateway(shared_gateway: Gateway, sql: Connection) -> Gateway:
    """With default options."""
    return shared_gateway
