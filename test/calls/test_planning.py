"""What PostgreSQL's planner knows of a graph query: its rows, and that it only reads."""

import psycopg
import pytest

from support.database import column, connect_again, force_parallel, value
from support.graphs import gremlin

# 2,000 people who each know five others, of whom the first also follows all; and 50 towns.
GRAPH = """
    SELECT graph_create('p');
    SELECT graph_load_query('p', $$
        SELECT i AS "~id", 'person' AS "~label", 'n' || i AS name, i % 40 AS age FROM generate_series(1, 2000) i $$);
    SELECT graph_load_query('p', $$ SELECT i AS "~id", 'town' AS "~label" FROM generate_series(3001, 3050) i $$);
    SELECT graph_load_query('p', $$
        SELECT 'knows' AS "~label", i AS "~from", (i * 37 + j * 101) % 2000 + 1 AS "~to"
        FROM generate_series(1, 2000) i, generate_series(1, 5) j
        UNION ALL SELECT 'follows', 1, i FROM generate_series(1, 2000) i $$);
    SELECT graph_create('r', 'rdf');
    SELECT graph_load('r', string_agg(format('<urn:s%s> <urn:p> <urn:s%s> .', i % 300, i / 7), ' '), 'turtle')
    FROM generate_series(1, 2100) i"""

DEFAULT_ROWS = 100


@pytest.fixture(scope="module")
def db(module_database):
    module_database.execute(GRAPH)
    return module_database


def plan(connection, query):
    return value(connection, f"EXPLAIN (FORMAT JSON) {query}")[0]["Plan"]


def estimate(connection, call):
    return plan(connection, f"SELECT * FROM {call}")["Plan Rows"]


@pytest.mark.parametrize(
    "arguments",
    [
        *(
            f"gremlin('p', $${query}$$)"
            for query in (
                "g.V()",
                "g.E()",
                "g.V().hasLabel('town')",
                "g.E().hasLabel('follows').inV()",
                "g.V().has('person', 'name', 'n7')",
                "g.V().has('age', 7).values('name')",
                "g.V().has('age', between(0, 20))",
                "g.V(1).out('follows')",
                "g.V().has('name', 'n1').out()",
                "g.V(2, 3).out('knows').out('knows')",
                "g.V().both('knows').valueMap()",
                "g.V().out('knows').out('knows').dedup()",
                "g.V(5).repeat(out('knows')).times(4).path()",
                "g.V().union(out('knows'), identity())",
                "g.V().local(out('knows').limit(2))",
                "g.V().order().by('age').range(10, 30)",
                "g.V().out().groupCount()",
                "g.V().next()",
                "g.V().count(); g.inject(1, 2, 3)",
            )
        ),
        """gremlin_read('p', 'g.V(v).out()', '{"v": 1}') AS t(v text)""",
        "gremlin_rows('p', $$g.V().has('age', a)$$, (SELECT jsonb_build_object('a', 3))) AS t(v text)",
        "gremlin_graphson('r', 'g.V().out()')",
        *(
            f"cypher('p', $${query}$$)"
            for query in (
                "MATCH (n) RETURN n",
                "MATCH (n:town) RETURN n",
                "MATCH (n:person {age: 7}) RETURN n.name",
                "MATCH (n) WHERE 0 <= n.age < 20 RETURN n",
                "MATCH ({name: 'n7'})-[:knows*2]->(b) RETURN b",
                "MATCH ()-[:knows]->()-[:knows]->(c) RETURN DISTINCT c",
                "MATCH (a)-[:knows]-() RETURN a, count(*)",
                "MATCH (n) RETURN n ORDER BY n.age SKIP 10 LIMIT 20",
            )
        ),
        """cypher_read('p', 'MATCH (n {age: $a + 1}) RETURN n.name LIMIT $a * 1000',
                       (SELECT jsonb_build_object('a', 3))) AS t(name text)""",
        "sparql('r', 'SELECT * { ?s ?p ?o }')",
        "sparql('r', 'SELECT * { <urn:s1> ?p ?o }')",
        "sparql('p', 'SELECT * { ?a :knows ?b . ?b :knows ?c }')",
        """sparql_rows('p', 'SELECT * { ?a :age ?age }', '{"age": 3}') AS t(a text)""",
    ],
)
def test_an_estimate_is_within_a_factor_of_two(db, arguments):
    actual = value(db, f"SELECT count(*) FROM {arguments}")
    assert actual / 2 <= estimate(db, arguments) <= actual * 2


def test_the_select_list_has_estimates_too(db):
    assert plan(db, "SELECT gremlin('p', 'g.E()')")["Plan Rows"] == 12000


def test_planning_runs_nothing(db):
    query = "g.addV('x'); g.V().has('name', g.addV('x').id().next()).constant(g.V().fail().next())"
    estimate(db, f"gremlin('p', $${query}$$)")
    assert gremlin(db, "p", "g.V().hasLabel('x').count()") == [0]


@pytest.mark.parametrize(
    "call",
    [
        "gremlin('missing', 'g.V()')",
        "gremlin('p', 'g.V(')",
        "gremlin('p', 'g.V()', '[]')",
        "gremlin('p', (SELECT 'g.V()'))",
        "sparql('missing', 'ASK {}')",
        "sparql('r', 'SELECT')",
        "sparql(NULL, 'ASK {}')",
    ],
)
def test_a_faulty_call_fails_only_if_it_runs(db, call):
    assert estimate(db, call) == DEFAULT_ROWS
    assert column(db, f"SELECT * FROM {call} WHERE now() IS NULL") == []


@pytest.mark.parametrize("call", ["gremlin('p', 'g.V()')", "sparql('p', 'SELECT * { ?s ?p ?o }')"])
def test_planning_tells_a_stranger_nothing_and_holds_up_nobody(db, call):
    locks = "SELECT count(*) FROM pg_locks WHERE relation = 'p.recent'::regclass"
    with db.transaction(force_rollback=True):
        assert estimate(db, call) > 2000
        assert value(db, locks) == 0
        db.execute("SET LOCAL ROLE pg_monitor")
        assert estimate(db, call) == DEFAULT_ROWS
    with connect_again(db) as other, other.transaction():
        other.execute("LOCK p.recent")
        assert estimate(db, call) == DEFAULT_ROWS


def test_explain_names_the_function(db):
    query = "SELECT v FROM unnest('{1}'::int[]) i, gremlin_read('p', 'g.V(' || i || ')') AS t(v text) WHERE v > ''"
    text = "\n".join(column(db, f"EXPLAIN (ANALYZE, VERBOSE) {query}"))
    assert "Function Call: gremlin_read('p'::text, (('g.V('::text || (i.i)::text)" in text
    assert "Filter: (t.v > ''::text)" in text


# Each gives the number of vertices, as text.
COUNTS = [
    "(SELECT n FROM gremlin_read('p', 'g.V().count()') AS t(n text))",
    "(SELECT n FROM cypher_read('p', 'MATCH (v) RETURN count(v) AS n') AS t(n text))",
    "(SELECT n FROM sparql_rows('p', 'SELECT (COUNT(*) AS ?n) { ?v a ?label }') AS t(n text))",
    "(SELECT sparql('p', 'SELECT (COUNT(*) AS ?n) { ?v a ?label }') ->> 'n')",
    "btrim(sparql_document('p', 'SELECT (COUNT(*) AS ?n) { ?v a ?label }', 'csv'), E'n\\r\\n')",
]


@pytest.mark.parametrize("count", COUNTS)
def test_a_worker_sees_the_transactions_earlier_writes(db, count):
    query = count[1:-1] if count[0] == "(" else f"SELECT {count}"
    with db.transaction(force_rollback=True):
        gremlin(db, "p", "g.addV()")
        force_parallel(db)
        assert plan(db, query)["Node Type"] == "Gather"
        assert value(db, query) == "2051"


@pytest.mark.parametrize("count", COUNTS)
def test_a_stable_call_sees_what_its_statement_does(db, count):
    with db.transaction(force_rollback=True):
        query = f"SELECT {count}, (SELECT gremlin('p', 'g.addV().count()')), {count}"
        assert db.execute(query).fetchall() == [("2050", 1, "2050")]
        assert value(db, f"SELECT {count}") == "2051"


@pytest.mark.parametrize("count", COUNTS)
def test_own_writes_are_seen_on_top_of_later_commits(database, count):
    """The write builds on a commit that the outer statement's snapshot does not have."""
    database.execute("SELECT graph_create('p')")
    with connect_again(database) as other, database.transaction():
        assert value(database, f"SELECT {count}") == "0"
        gremlin(other, "p", "g.addV()")
        database.execute(
            f"""CREATE FUNCTION add_and_count() RETURNS text LANGUAGE plpgsql AS $f$
                BEGIN PERFORM gremlin('p', 'g.addV()'); RETURN {count}; END $f$"""
        )
        assert value(database, "SELECT add_and_count()") == "2"


def test_workers_share_lateral_calls(db):
    query = """SELECT sum(n) FROM ids,
               gremlin_read('p', $$g.V(v).out('knows').count()$$, jsonb_build_object('v', id)) AS t(n int)"""
    with db.transaction(force_rollback=True):
        db.execute(
            """CREATE TABLE ids AS SELECT generate_series(1, 2000) AS id; ANALYZE ids;
               SET LOCAL parallel_setup_cost = 0; SET LOCAL min_parallel_table_scan_size = 0"""
        )
        assert plan(db, query)["Plans"][0]["Plans"][0]["Partial Mode"] == "Partial"
        assert value(db, query) == 10000


def test_a_worker_tells_of_a_graph_that_is_newer_than_the_snapshot(db):
    with pytest.raises(psycopg.errors.UndefinedObject), connect_again(db) as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        db.execute("SELECT graph_create('newer')")
        force_parallel(reader)
        reader.execute("SELECT sparql('newer', 'ASK {}')")


@pytest.mark.parametrize(
    "query", ["g.V(0).drop()", "g.V().count(); g.mergeV([:])", "g.inject(g.addV().id().next())"]
)
def test_gremlin_read_refuses_what_could_write(db, query):
    with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
        db.execute("SELECT * FROM gremlin_read('p', %s) AS t(v text)", [query])
