"""A graph over tables whose partitions are on two other servers."""

import re
from contextlib import ExitStack

import pytest

from support import Missing
from support.cluster import Cluster
from support.database import column
from support.graphs import GEOSPARQL, cypher, gremlin, sparql

PEOPLE = 20000
COLUMNS = {"person": "id int, name text, geom geometry(Point, 4326)", "knows": "a int, b int"}
BOX = "POLYGON((2.5 2.5, 4.5 2.5, 4.5 3.5, 2.5 3.5, 2.5 2.5))"

# Each server has the odd people or the even ones, and the edges from them to 3n + 1 to 3n + 3.
SHARD = f"""
CREATE EXTENSION graticule; SET search_path = public, graticule;
CREATE TABLE person ({COLUMNS["person"]}, PRIMARY KEY (id)); CREATE TABLE knows ({COLUMNS["knows"]});
INSERT INTO person SELECT i, 'p' || i, ST_Point(i % 160, i / 160 % 80 + i / 12800 * 0.2, 4326)
FROM generate_series({{rest}}, {PEOPLE - 1}, 2) i;
INSERT INTO knows SELECT id, 3 * id + n FROM person, generate_series(1, 3) n;
CREATE INDEX ON knows (a); CREATE INDEX ON knows (b); CREATE INDEX ON person USING gist (geom); ANALYZE;
"""


@pytest.fixture(scope="module")
def shards(module_database):
    if not column(
        module_database, "SELECT 1 FROM pg_available_extensions WHERE name = 'postgres_fdw'"
    ):
        raise Missing("postgres_fdw is not installed")
    module_database.execute("CREATE EXTENSION postgres_fdw")
    for (table, columns), key in zip(COLUMNS.items(), ("id", "a"), strict=True):
        module_database.execute(f"CREATE TABLE {table} ({columns}) PARTITION BY LIST (({key} % 2))")
    with ExitStack() as stack:
        servers = [
            stack.enter_context(Cluster()).initialize(log_statement="all").start() for _ in range(2)
        ]
        for rest, server in enumerate(servers):
            with server.connect() as remote:
                remote.execute(SHARD.format(rest=rest))
                module_database.execute(
                    f"""CREATE SERVER s{rest} FOREIGN DATA WRAPPER postgres_fdw
                        OPTIONS (host '{remote.info.host}', port '{remote.info.port}', dbname
                            'postgres', extensions 'graticule');
                        CREATE USER MAPPING FOR CURRENT_USER SERVER s{rest} OPTIONS (user '{remote.info.user}')"""
                )
            for table in COLUMNS:
                module_database.execute(
                    f"""CREATE FOREIGN TABLE {table}{rest} PARTITION OF {table} FOR VALUES IN ({rest})
                        SERVER s{rest} OPTIONS (table_name '{table}')"""
                )
        module_database.execute(
            """SELECT graph_create('g', 'tables'), graph_map_vertices('g', 'person', 'person', '{id}'),
                      graph_map_edges('g', 'knows', 'knows', 'person', '{a}', 'person', '{b}')"""
        )
        yield servers


def watched(shards, ask):
    """The answer, and the queries that each server was sent for it."""
    starts = [server.log.stat().st_size for server in shards]
    answer = ask()
    return answer, [
        re.findall(r"CURSOR FOR\s+(SELECT.*)", server.log.read_text()[start:])
        for server, start in zip(shards, starts, strict=True)
    ]


@pytest.mark.parametrize(
    ("language", "query"),
    [
        (gremlin, "g.V('person:1').repeat(out()).times(5).values('name')"),
        (cypher, "MATCH (:person {id: 1})-[:knows*5]->(b) RETURN b.name"),
        (cypher, "MATCH (:person {id: 1})-->()-->()-->()-->()-->(b) RETURN b.name"),
        (sparql, "SELECT ?n { v:person:1 :knows/:knows/:knows/:knows/:knows/:name ?n }"),
    ],
)
def test_a_traversal_sends_its_keys_in_batches(module_database, shards, language, query):
    names, sent = watched(shards, lambda: language(module_database, "g", query))
    assert sorted(map(int, re.findall(r"p(\d+)", str(names)))) == list(range(364, 607))
    for queries in sent:
        assert 0 < len(queries) <= 25
        assert all("WHERE" in text for text in queries)


@pytest.mark.parametrize(
    ("language", "query"),
    [
        (gremlin, f"g.V().has('geom', geoWithin('{BOX}')).values('name')"),
        (cypher, f"MATCH (p:person) WHERE geo.within(p.geom, geometry('{BOX}')) RETURN p.name"),
        (
            sparql,
            f"{GEOSPARQL} SELECT ?n {{ ?p :geom ?g; :name ?n FILTER(geof:sfWithin(?g, '{BOX}'^^geo:wktLiteral)) }}",
        ),
    ],
)
def test_a_spatial_filter_is_pushed_down(module_database, shards, language, query):
    names, sent = watched(shards, lambda: language(module_database, "g", query))
    assert sorted(re.findall(r"p\d+", str(names))) == ["p13283", "p13284", "p483", "p484"]
    for queries in sent:
        assert any("&&" in text for text in queries)
        assert all("WHERE" in text for text in queries)
