"""Elements that are dropped together leave the graph that dropping them one by one leaves."""

from random import Random

import pytest

from support.database import column, value
from support.graphs import cypher, gremlin, problems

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
    "start", ["g.E()", "g.V()", "g.V().has('n', 1)", "g.V().has('n', 1).bothE().has('n', lt(2))"]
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
