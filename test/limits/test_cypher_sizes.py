"""The large Cypher that programs generate runs to the end, with the right answers.

At these sizes, work that grew with the square of a request would take minutes.
"""

import pytest

from support.database import column, value
from support.graphs import cypher

NODES = 50_000


def many(count, text, separator=" "):
    """Repeats text, with a number for each # and the next number for each @."""
    return separator.join(text.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def only(connection, query, graph="g", **parameters):
    [row] = cypher(connection, graph, query, **parameters)
    [result] = row.values()
    return result


@pytest.fixture(scope="module")
def chain(module_database):
    """A chain that MERGE builds in an empty graph, beside a hub that has an edge to each link."""
    value(module_database, "SELECT graph_create('g')")
    rows = [{"id": i, "name": f"N{i}"} for i in range(NODES)]
    merge = """UNWIND $rows AS row
        MERGE (hub:Hub) MERGE (hub)-[:HAS]->(a:Link {kind: 'link', id: row.id}) SET a.name = row.name
        WITH a MATCH (b:Link {id: a.id + 1}) MERGE (a)-[:NEXT]->(b)"""
    cypher(module_database, "g", merge, rows=rows)
    return module_database


QUERIES = {
    "nodes": ("MATCH (n) RETURN count(n)", NODES + 1),
    "IN": (f"MATCH (n) WHERE n.id + 0 IN [{many(40_000, '#.0', ',')}] RETURN count(*)", 40_000),
    "IN, by the index": (f"MATCH (n) WHERE n.id IN [{many(40_000, '#', ',')}] RETURN count(*)", 40_000),
    "IN what was collected": ("MATCH (n:Link) WITH collect(n) AS all MATCH (m:Link)-->(o) "
                              "WHERE NOT o IN all RETURN count(*)", 0),
    "a collected key": ("MATCH (n:Link) WITH collect(n.id) AS all UNWIND all AS i "
                        "WITH all, i % 2 AS odd, count(*) AS c RETURN sum(c)", NODES),
    "OR": (f"MATCH (n:Link {{id: 7}}) WHERE {many(40_000, 'n.id = #', ' OR ')} RETURN count(*)", 1),
    "AND": (f"MATCH (n:Link {{id: 7}}) WHERE {many(2000, 'n.id <> -@', ' AND ')} RETURN count(*)", 1),
    "UNION": (f"CALL {{ {many(2000, 'MATCH (n {id: #}) RETURN n', ' UNION ')} }} RETURN count(*)", 2000),
    "WITH": (f"WITH 0 AS v0 {many(2000, 'WITH v# + 1 AS v@')} RETURN v2000", 2000),
    "a long pattern": (f"MATCH (v0 {{id: 0}}){many(100, '-[:NEXT]->(v@)', '')} RETURN v100.id", 100),
    "a long path": ("MATCH p = ({id: 0})-[:NEXT*]->(b) RETURN max(length(p))", NODES - 1),
    "a long shortest path": (f"MATCH p = shortestPath(({{id: 0}})-[:NEXT*]-({{id: {NODES - 1}}})) "
                             "RETURN size(nodes(p))", NODES),
    "all that can be reached": ("MATCH ({id: 0})-[*]-(b) RETURN count(DISTINCT b)", NODES + 1),
    "a join of properties": ("MATCH (a:Link), (b:Link) WHERE a.id = b.id + 1 RETURN count(*)", NODES - 1),
    "a join of results": ("MATCH (a:Link), (b:Link) WHERE toLower(a.name) = 'n' + (b.id + 1) "
                          "RETURN count(*)", NODES - 1),
    "reduce": ("RETURN size(reduce(all = [], i IN range(1, 12000) | all + i))", 12_000),
    "a range that is no list": ("UNWIND range(1, 1000000000000) AS i RETURN count(*)", 10**12),
}  # fmt: skip


@pytest.mark.parametrize("name", QUERIES)
def test_a_large_query(chain, name):
    query, expected = QUERIES[name]
    assert only(chain, query) == expected


WRITES = {
    "one CREATE": (f"CREATE (v0), {many(20_000, '(v#)-[:T]->(v@ {id: #})', ',')}", 20_001),
    "many CREATEs": (f"CREATE (v0) {many(20_000, 'CREATE (v#)-[:T]->(v@)')}", 20_001),
    "many MERGEs": (f"MERGE (v0) {many(2000, 'MERGE (v@ {id: #}) MERGE (v#)-[:T]->(v@)')}", 2001),
    "many statements": (many(10_000, "CREATE ({id: #})", ";"), 10_000),
    "MERGE of a list": ("UNWIND range(1, 30000) AS i MERGE ({key: [1, i]})", 30_000),
    "MERGE of a float": ("UNWIND range(1, 30000) AS i MERGE ({key: i / 7.0})", 30_000),
    "DELETE": ("CREATE (a) FOREACH (i IN range(1, 30000) | CREATE (a)-[:T]->()) "
               "WITH a MATCH (a)-[r]->(b) DELETE a, b, r", 0),
}  # fmt: skip


@pytest.mark.parametrize("name", WRITES)
def test_a_large_write(module_database, name):
    query, nodes = WRITES[name]
    with module_database.transaction(force_rollback=True):
        value(module_database, "SELECT graph_create('new')")
        cypher(module_database, "new", query)
        assert only(module_database, "MATCH (n) RETURN count(*)", "new") == nodes


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("WITH DISTINCT i % 150000 * 1.0 AS k, 'x' AS other RETURN sum(k)", 149_999 * 75_000),
        ("WITH i % 150000 AS k, count(*) AS c RETURN sum(k * c)", 149_999 * 150_000),
        ("WITH i ORDER BY -i SKIP 299999 RETURN i", 0),
    ],
    ids=["DISTINCT", "grouping", "ORDER BY"],
)
def test_rows_spill_to_disk(chain, clause, expected):
    query = f"UNWIND range(0, 299999) AS i {clause}"
    with chain.transaction(force_rollback=True):
        chain.execute("SET LOCAL graticule.memory_limit = '4MB'")
        assert only(chain, query) == expected
        assert "on disk" in "".join(
            column(chain, "SELECT cypher_explain('g', %s, run => true)", query)
        )


PATHS = """MATCH p = ({id: 0})-[:NEXT*..2]->()<-[:HAS]-(:Hub)-[:HAS*1..2]-()
           WITH p, [n IN nodes(p) | n.id] AS ids"""


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("WHERE ids[-1] % 2 = 0 RETURN count(p)", NODES - 1),
        ("RETURN sum(size(ids))", (NODES - 1) * (4 + 5)),
        ("ORDER BY reduce(s = 0, i IN ids | s + coalesce(i, 0)) LIMIT 1 RETURN ids", [0, 1, None, 0]),
    ],
    ids=["filtered", "aggregated", "the best"],
)  # fmt: skip
def test_paths_need_not_fit_in_memory(chain, rest, expected):
    with chain.transaction(force_rollback=True):
        chain.execute("SET LOCAL graticule.memory_limit = '16MB'")
        assert only(chain, f"{PATHS} {rest}") == expected
