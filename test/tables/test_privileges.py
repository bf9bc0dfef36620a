"""What the caller may not read of the tables shows in no language, count, estimate or error."""

import secrets
from contextlib import suppress

import psycopg
import pytest

from support.database import column, connect, fresh_database
from support.graphs import cypher, gremlin, sparql

# Person 3 is hidden, and is the only way from 2 to 4.
TABLES = """
CREATE TABLE person (id int PRIMARY KEY, name text, pay int, geom geometry(Point, 4326));
CREATE TABLE knows (a int REFERENCES person, b int REFERENCES person, cost text, PRIMARY KEY (a, b));
CREATE TABLE note (id int PRIMARY KEY, body text, person_id int REFERENCES person);
INSERT INTO person SELECT i, CASE WHEN i = 3 THEN 'secret' ELSE 'p' || i END, 1000 * i, ST_Point(i, 0, 4326)
FROM generate_series(1, 4) i;
INSERT INTO knows VALUES (1, 2, NULL), (2, 3, 'secret'), (3, 4, 'secret');
INSERT INTO note VALUES (1, 'secret', 1);
ALTER TABLE person ENABLE ROW LEVEL SECURITY;
CREATE POLICY shown ON person USING (name <> 'secret');
GRANT SELECT (id, name, geom) ON person TO {role};
GRANT SELECT ON knows TO {role};
SELECT graph_create('g', 'tables'), graph_map_schema('g', 'public'), graph_grant('g', '{role}', 'read');
ANALYZE;
"""


@pytest.fixture(scope="module")
def role():
    name = f"reader_{secrets.token_hex(4)}"
    with connect() as maintenance:
        maintenance.execute(f"CREATE ROLE {name}")
        yield name
        maintenance.execute(f"DROP ROLE {name}")


@pytest.fixture(scope="module")
def tables(role):
    with fresh_database() as connection:
        connection.execute(TABLES.format(role=role))
        yield connection


def sql(connection, graph, query):
    return column(connection, query)


def as_reader(tables, role, language, query, before=""):
    with tables.transaction(force_rollback=True):
        tables.execute(f"{before}; SET LOCAL ROLE {role}")
        return language(tables, "g", query)


@pytest.mark.parametrize(
    ("language", "query", "expected"),
    [
        (cypher, "MATCH (n) RETURN count(*) AS n", [{"n": 3}]),
        (cypher, "MATCH ()-[r]->() RETURN id(r) AS r", [{"r": "knows:1:2"}]),
        (cypher, "MATCH ({id: 1})-[*]-(b) RETURN b.name AS b", [{"b": "p2"}]),
        (cypher, "MATCH (n {id: 1}) RETURN keys(n) AS k", [{"k": ["id", "name", "geom"]}]),
        (cypher, "MATCH (n:person {id: 2}) RETURN COUNT { (n)--() } AS n", [{"n": 1}]),
        (cypher, "MATCH (n:person) WHERE 1 / (n.id - 3) = 1 RETURN n.id AS n", [{"n": 4}]),
        (cypher, "CALL db.labels()", [{"label": "person"}]),
        (gremlin, "g.V().count()", [3]),
        (gremlin, "g.E().count()", [1]),
        (gremlin, "g.V('person:3')", []),
        (gremlin, "g.E('knows:2:3')", []),
        (gremlin, "g.E().values('cost')", []),
        (gremlin, "g.V('person:2').outE().count()", [0]),
        (gremlin, "g.V('person:1').properties().key()", ["id", "name", "geom"]),
        (gremlin, "g.V().has('geom', geoIntersect('POINT(3 0)'))", []),
        (sparql, "SELECT ?s { ?s ?p 'secret' }", []),
        (sparql, "SELECT ?s { ?s ?p 1000 }", []),
        (sparql, "SELECT (COUNT(*) AS ?n) { v:person:1 :knows+ ?b }", [{"n": 1}]),
        (sql, "SELECT vertex FROM graph_route('g', 'person:1', 'person:4')", []),
        (sql, "SELECT count(*) FROM graph_route('g', 'person:2', 'person:4', 'cost')", [0]),
        (sql, "SELECT count(*) FROM graph_pagerank('g')", [3]),
        (sql, "SELECT distance > 0 FROM graph_nearest('g', 'geom', 'POINT(3 0)')", [True]),
        (sql, "SELECT strpos(graph_export('g', 'graphson'), 'secret')", [0, 0, 0]),
        (sql, "SELECT vertices FROM graphs", [None]),
    ],
)
def test_hidden_rows_and_columns_are_absent(tables, role, language, query, expected):
    # The owner goes first, so that the reader meets whatever that call has kept.
    with suppress(psycopg.DataError):
        language(tables, "g", query)
    assert as_reader(tables, role, language, query) == expected


@pytest.mark.parametrize(
    ("language", "query"),
    [
        (cypher, "MATCH (n:person) RETURN n.pay"),
        (cypher, "MATCH (n:person) WHERE n.pay > 0 RETURN 1"),
        (cypher, "MATCH (n:note) RETURN count(*)"),
        (cypher, "MATCH ()-[:person]->() RETURN count(*)"),
        (gremlin, "g.V().values('pay')"),
        (gremlin, "g.V().has('pay', 3000)"),
        (gremlin, "g.V().hasLabel('note').count()"),
        (gremlin, "g.V('note:1')"),
        (gremlin, "g.V('note:2')"),
        (gremlin, "g.V('person:1').in('person')"),
        (sparql, "SELECT * { ?s :body ?o }"),
    ],
)
def test_naming_what_is_forbidden_is_refused(tables, role, language, query):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        as_reader(tables, role, language, query)


def test_a_hidden_vertex_is_refused_like_one_that_is_not_there(tables, role):
    for vertex in ("person:3", "person:9"):
        with pytest.raises(psycopg.Error, match=f'has no vertex "{vertex}"'):
            as_reader(tables, role, sql, f"SELECT graph_route('g', 'person:1', '{vertex}')")


@pytest.mark.parametrize(
    "query",
    [
        "EXPLAIN SELECT * FROM cypher('g', 'MATCH (n:person) RETURN n')",
        "EXPLAIN SELECT * FROM gremlin('g', 'g.V().has(\"name\", \"secret\")')",
        "EXPLAIN SELECT * FROM sparql('g', 'SELECT * { ?s :name \"secret\" }')",
        "SELECT cypher_explain('g', 'MATCH (n {name: \"secret\"})-[*]->(m) RETURN m')",
        "SELECT gremlin_explain('g', 'g.V().has(\"name\", \"secret\").out()')",
        "SELECT sparql_explain('g', 'SELECT * { ?s a :person; :name ?n }')",
    ],
)
def test_hidden_rows_change_no_estimate(tables, role, query):
    more = "INSERT INTO person SELECT i, 'secret' FROM generate_series(10, 5000) i; ANALYZE person"
    assert as_reader(tables, role, sql, query) == as_reader(tables, role, sql, query, more)


def test_the_graph_and_its_mappings_have_privileges_too(tables, role):
    for query in ("graph_unmap('g', 'person')", "graph_map_vertices('g', 'k', 'knows')"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="must be owner"):
            as_reader(tables, role, sql, f"SELECT {query}")
    revoke = f"SELECT graph_grant('g', '{role}', 'none')"
    assert as_reader(tables, role, sql, "SELECT label FROM graph_mappings", revoke) == []
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        as_reader(tables, role, gremlin, "g.V()", revoke)


def test_no_name_binds_to_the_search_path(tables):
    with tables.transaction(force_rollback=True):
        tables.execute(
            """CREATE FUNCTION public.never(int, bigint) RETURNS boolean RETURN 1 / ($1 - $1) = 1;
               CREATE FUNCTION public.never(int, int) RETURNS boolean RETURN 1 / ($1 - $1) = 1;
               CREATE OPERATOR public.= (FUNCTION = never, LEFTARG = int, RIGHTARG = bigint);
               CREATE OPERATOR public.= (FUNCTION = never, LEFTARG = int, RIGHTARG = int);
               CREATE TEMPORARY TABLE person (id int);
               SET LOCAL search_path = public, pg_catalog"""
        )
        assert cypher(tables, "g", "MATCH (:person {id: 1})-->(b) RETURN b.id AS b") == [{"b": 2}]
        assert gremlin(tables, "g", "g.V().has('person', 'id', 1).out().id()") == ["person:2"]
