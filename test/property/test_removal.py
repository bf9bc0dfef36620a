"""Elements that are dropped together leave the graph that dropping them one by one leaves."""

from contextlib import contextmanager
from random import Random

import psycopg
import pytest

from support.database import column, value
from support.graphs import cypher, gremlin, problems, sparql

CONTENTS = [
    "g.V().project('id', 'values').by(id).by(properties().valueMap(true).count())",
    "g.E().elementMap()",
    "g.V().properties().properties().value()",
]


def fill(database, graph):
    """Has loops, parallel edges, ids that are text, and properties of properties."""
    random = Random(1)
    value(database, "SELECT graph_create(%s)", graph)
    ids = [i if i % 2 else f"v{i}" for i in range(40)]
    steps = [
        f".addV('P').property(id, {id!r}).property('n', {n % 3}, 'why', 'note {n}')"
        for n, id in enumerate(ids)
    ]
    gremlin(database, graph, "g" + "".join(steps))
    for n in range(150):
        start, end = random.choices(ids, k=2)
        edge = f".property(id, {1000 + n if n % 2 else f'e{n}'!r}).property('n', {n % 3})"
        gremlin(database, graph, f"g.addE('K').from(V({start!r})).to(V({end!r})){edge}")


def contents(database, graph):
    assert problems(database, graph) == []
    return [sorted(map(str, gremlin(database, graph, query))) for query in CONTENTS]


@pytest.fixture(scope="module")
def twins(module_database):
    for graph in ("together", "singly"):
        fill(module_database, graph)
    return module_database


@pytest.mark.parametrize("threshold", [1, 8192])
@pytest.mark.parametrize(
    "start",
    [
        "g.E()",
        "g.V()",
        "g.V().has('n', 1)",
        "g.E().has('n', gt(0))",
        "g.V().has('n', 1).bothE().has('n', lt(2))",
    ],
)
def test_drop(twins, start, threshold):
    with twins.transaction(force_rollback=True):
        twins.execute(f"SET LOCAL graticule.fold_threshold = {threshold}")
        before = contents(twins, "together")
        gremlin(twins, "together", f"{start}.drop().iterate()")
        gremlin(twins, "singly", f"{start}.sideEffect(drop()).iterate()")
        assert contents(twins, "together") == contents(twins, "singly") != before


@pytest.mark.parametrize("threshold", [1, 8192])
@pytest.mark.parametrize(
    "query",
    [
        "MATCH ()-[r]-() DELETE r",
        "MATCH (a {n: 1}) OPTIONAL MATCH (a)-[r]-() DELETE a, r",
        "MATCH (a {n: 1})-[r]->(b) DETACH DELETE r, a, b",
        "MATCH (a {n: 1}) DELETE a WITH a DETACH DELETE a",
        "MATCH (a {n: 1}) DELETE a WITH a MATCH (a)-[r]-() DELETE r",
        "MATCH p = (a {n: 1})-[r]-(b) DELETE p WITH * DETACH DELETE a, r, b",
        "MATCH (a {n: 1}) DETACH DELETE a WITH a DELETE a",
    ],
)
def test_delete_and_its_counts(twins, query, threshold):
    def counts(graph, optimize):
        twins.execute(f"SET LOCAL graticule.optimize = {optimize}")
        lines = column(twins, "SELECT cypher_explain(%s, %s, '{}', true)", graph, query)
        return [line for line in lines if "deleted" in line.lower()]

    with twins.transaction(force_rollback=True):
        twins.execute(f"SET LOCAL graticule.fold_threshold = {threshold}")
        assert counts("together", "on") == counts("singly", "off") != []
        assert contents(twins, "together") == contents(twins, "singly")


@pytest.mark.parametrize("threshold", [1, 8192])
@pytest.mark.parametrize(
    "query",
    [
        "MATCH (a)-[r {n: 1}]-() DELETE r RETURN type(r), id(startNode(r)), r:K, a.n",
        "MATCH (a {n: 1})-[r]->(b {n: 2}) DETACH DELETE a RETURN id(a), id(endNode(r)), b.n",
        "MATCH (a {n: 1})-[r]-() DELETE r, a RETURN properties(a), properties(r), type(r)",
        "MATCH ()-[r {n: 1}]->()-[s {n: 2}]->() DELETE r WITH * DELETE s RETURN type(r), type(s)",
        "MATCH ()-[r {n: 1}]->()-[s {n: 2}]->() DELETE r RETURN s.n",
        "MATCH ()-[r]->() DELETE r RETURN r.n",
        "MATCH (a)-[r]->() DETACH DELETE a RETURN r.n",
        "MATCH (a) DETACH DELETE a RETURN labels(a)",
        "MATCH (a) DETACH DELETE a SET a.n = 1",
        "MATCH (a) DETACH DELETE a CREATE (a)-[:K]->()",
        "MATCH (a {n: 1})-[r]->() DELETE a, r",
    ],
)
def test_what_is_read_afterwards(twins, query, threshold):
    def outcome(optimize):
        try:
            with twins.transaction(force_rollback=True):
                twins.execute(f"SET LOCAL graticule.fold_threshold = {threshold}")
                twins.execute(f"SET LOCAL graticule.optimize = {optimize}")
                return sorted(map(str, cypher(twins, "together", query)))
        except psycopg.Error as error:
            return error.sqlstate

    assert outcome("on") == outcome("off") not in ([], "42601")


EDGES, VERTICES = 240_000, 60_000
ALL = [(n % VERTICES, n * 7 % (VERTICES - 1), n % 10) for n in range(EDGES)]


@pytest.fixture(scope="module")
def large(module_database):
    """In both models, with a text for each edge's id. Its few edges of kind 0 are to be kept."""
    files = {
        "large": [
            "~id,~label\n" + "".join(f"{n},{'P' if n % 10 else 'Kept'}\n" for n in range(VERTICES)),
            "~id,~from,~to,~label\n"
            + "".join(f"e{n},{a},{b},{'K' if k else 'kept'}\n" for n, (a, b, k) in enumerate(ALL)),
        ],
        "quads": ["".join(f"<urn:{a}> <urn:p> <urn:{b}> {'<urn:g>' * (k > 0)}.\n" for a, b, k in ALL)],
    }  # fmt: skip
    for (graph, texts), model, format in zip(
        files.items(), ("property", "rdf"), ("csv", "nquads"), strict=True
    ):
        value(module_database, "SELECT graph_create(%s, %s)", graph, model)
        for text in texts:
            value(module_database, "SELECT graph_load(%s, %s::text, %s)", graph, text, format)
    return module_database


@contextmanager
def little_memory(database):
    with database.transaction(force_rollback=True):
        database.execute("SET LOCAL graticule.memory_limit = '12MB'")
        yield


def edges_of(database):
    query = "MATCH (a)-->(b) RETURN count(*) AS n, sum(id(a) * id(b)) AS ends"
    return cypher(database, "large", query)[0]


def totals(edges):
    return {"n": len(edges), "ends": sum(a * b for a, b, _ in edges)}


KEPT = [edge for edge in ALL if edge[2] == 0]
BETWEEN_KEPT = [edge for edge in KEPT if edge[1] % 10 == 0]


@pytest.mark.parametrize(
    ("language", "query", "answer", "left"),
    [
        (cypher, "MATCH ()-[r:K]-() DELETE r", [], KEPT),
        (cypher, "MATCH ()-[r:K]->() DELETE r RETURN sum(id(endNode(r))) AS n",
         [{"n": sum(b for _, b, k in ALL if k)}], KEPT),
        (cypher, "MATCH (a:P) DETACH DELETE a", [], BETWEEN_KEPT),
        (cypher, "MATCH (a:P)-[r]-() DELETE a, r", [], BETWEEN_KEPT),
        (gremlin, "g.E().hasLabel('K').drop()", [], KEPT),
        (gremlin, "g.E().drop().iterate()", [], []),
        (gremlin, "g.V().hasLabel('P').drop()", [], BETWEEN_KEPT),
    ],
    ids=["DELETE", "read later", "DETACH", "nodes too", "edges", "all edges", "vertices"],
)  # fmt: skip
def test_a_large_drop_keeps_to_a_small_memory_limit(large, language, query, answer, left):
    with little_memory(large):
        assert language(large, "large", query) == answer
        assert edges_of(large) == totals(left)
        assert problems(large, "large") == []
    assert edges_of(large) == totals(ALL)


@pytest.mark.parametrize("update", ["DELETE WHERE { GRAPH ?g { ?s ?p ?o } }", "CLEAR NAMED"])
def test_a_large_update_keeps_to_a_small_memory_limit(large, update):
    def counts():
        query = "SELECT (COUNT(*) AS ?n) {{ {} }}".format
        patterns = "?s ?p ?o", "GRAPH ?g { ?s ?p ?o }"
        return [sparql(large, "quads", query(pattern))[0]["n"] for pattern in patterns]

    with little_memory(large):
        assert value(large, "SELECT sparql_update('quads', %s)", update) == EDGES - len(KEPT)
        assert counts() == [len(KEPT), 0]
        assert problems(large, "quads") == []
    assert counts() == [len(KEPT), EDGES - len(KEPT)]


def test_more_than_fits_in_memory_is_removed_and_erased(database):
    value(database, "SELECT graph_create('g')")
    rows = "".join(
        f"{n % 999},{n % 1000},{'kept' if n % 9 == 0 else 'secret'}\n" for n in range(80_000)
    )
    vertices = "~id,~label\n" + "".join(f"{n},P\n" for n in range(1000))
    for text in (vertices, "~from,~to,~label\n" + rows):
        value(database, "SELECT graph_load('g', %s::text, 'csv')", text)
    database.execute("SET maintenance_work_mem = '1MB'")

    def secrets():
        value(database, "SELECT graph_pack('g')")
        return value(
            database,
            "SELECT count(*) FROM g.dictionary WHERE position('secret' IN data::bytea) > 0",
        )

    assert secrets() == 1
    cypher(database, "g", "MATCH ()-[r:secret]->() DELETE r")
    assert gremlin(database, "g", "g.E().groupCount().by(label)") == [{"kept": 8889}]
    assert problems(database, "g") == []
    assert secrets() == 0
