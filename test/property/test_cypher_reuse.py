"""A plan that an earlier call left gives what a new one would, whatever has happened since."""

from collections import Counter
from random import Random

import psycopg
import pytest

from support.database import column, connect_again, value
from support.graphs import cypher, problems

PEOPLE = 60
ONE = "(a:Person {id: $id})"
READS = [
    f"MATCH {ONE} RETURN a.n, a.name, a.late",
    "MATCH (a {name: $name}) RETURN a.id",
    "MATCH (a:Person) WHERE a.n = $any RETURN a.id",
    "MATCH (a:Person) WHERE a.n IN $list AND a.id < $id RETURN a.id",
    f"MATCH {ONE}-[:KNOWS]->(b:Person) RETURN b.name ORDER BY b.id DESC, b.name LIMIT $few",
    f"MATCH {ONE}-[:KNOWS]-(b) WHERE b.name <> $name AND b.n + $few < 9007199254740993 RETURN b.id",
    f"MATCH {ONE}-[e]-(b) RETURN type(e), count(*), count(DISTINCT toUpper(b.name))",
    f"MATCH {ONE}-[:LATE]->(b:Late) RETURN b.late",
    f"MATCH {ONE} OPTIONAL MATCH (a)-[:KNOWS]->(b) WHERE b.n > $few + 1 RETURN count(b), max(b.name)",
    f"MATCH {ONE}-[:KNOWS]-(b)-[:KNOWS]-(c) WHERE a <> c AND NOT (a)-[:KNOWS]-(c) RETURN count(*)",
    f"MATCH {ONE}-[:KNOWS]->(b)-[:KNOWS]->(c)<-[:KNOWS]-(a) RETURN b.id, c.id",
    f"MATCH {ONE}-[:KNOWS]->(b) WHERE EXISTS {{ (b)-[:KNOWS]->(c) WHERE c.n = $few }} RETURN b.id",
    f"MATCH p = {ONE}-[:KNOWS]->(b) RETURN DISTINCT [n IN nodes(p) | n.name + $name]",
    "MATCH (a:Person)-[:KNOWS]->(b:Person) WHERE a.id + $few IN $list RETURN count(*), sum(b.n)",
    "UNWIND $list + [$name, 'new'] AS x WITH DISTINCT x MATCH (a) WHERE a.name = x RETURN a.id",
    f"MATCH {ONE} RETURN a.n AS x UNION MATCH {ONE}--(b) RETURN b.n AS x",
]
WRITES = [
    f"MERGE {ONE} SET a.n = coalesce(a.n, 0) % 5 + 1 RETURN a.n",
    f"MATCH {ONE} SET a.name = $name",
    f"MATCH {ONE} REMOVE a:Person",
    f"MATCH {ONE}, (b:Person {{id: $few}}) CREATE (a)-[:KNOWS]->(b)",
    f"MATCH {ONE} MERGE (a)-[:LATE]->(b:Late {{late: $name}}) SET a.late = true",
    f"MATCH {ONE} WHERE $few = 0 DETACH DELETE a RETURN count(a)",
    f"MATCH {ONE}-[e:KNOWS]->(b {{n: $few}}) DELETE e RETURN type(e)",
]
CONTENTS = """MATCH (a) OPTIONAL MATCH (a)-[e]->(b)
              RETURN labels(a), a {.id, .n, .name, .late}, type(e), b.id, b.late"""
KEPT = "SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'Cypher statement'"


def fill(database, graph, seed):
    random = Random(seed)
    value(database, "SELECT graph_create(%s)", graph)
    person = "(:Person {id: i, n: i % 5, name: 'p' + toString(i % 20)})"
    cypher(database, graph, f"UNWIND range(0, {PEOPLE - 1}) AS i CREATE {person}")
    pairs = [[int(PEOPLE * random.random() ** 2) for _ in "ab"] for _ in range(4 * PEOPLE)]
    match = "UNWIND $pairs AS p MATCH (a {id: p[0]}), (b {id: p[1]}) WHERE a <> b"
    cypher(database, graph, f"{match} CREATE (a)-[:KNOWS]->(b)", pairs=pairs)


def choose_parameters(random):
    return {
        "id": int((PEOPLE + 5) * random.random() ** 2),
        "few": random.choice([0, 1, 2, 2, 2, 3]),
        "name": random.choice([f"p{random.randrange(20)}", f"q{random.randrange(99)}", "new"]),
        "any": random.choice([1, 2, 2, 2.0, 2.5, "p1", None, [1]]),
        "list": random.sample(range(30), random.choice([0, 2, 12, 12, 12])),
    }


def rows(database, graph, query, parameters, optimize="on"):
    """Without optimizing, no plan is taken or left."""
    database.execute(f"SET graticule.optimize = {optimize}")
    return Counter(map(str, cypher(database, graph, query, **parameters)))


def check_reads(database, random, graphs):
    for query in random.sample(READS, 4):
        for _ in range(3):
            call = (database, random.choice(graphs), query, choose_parameters(random))
            assert rows(*call) == rows(*call, "off"), call


def test_reads_follow_parameters_writers_rollbacks_and_compactions(database, long):
    random = Random(1)
    fill(database, "g", 1)
    fill(database, "h", 2)
    with connect_again(database) as other:
        for step in range(3000 if long else 120):
            write = ("g", random.choice(WRITES), choose_parameters(random))
            if step % 3 == 0:
                with database.transaction(force_rollback=True):
                    rows(database, *write)
                    check_reads(database, random, ["g"])
            else:
                rows(random.choice([database, other]), *write)
            if step % 25 == 24:
                value(random.choice([database, other]), "SELECT graticule.graph_pack('g')")
            check_reads(database, random, ["g"] * 9 + ["h"])
    assert value(database, KEPT) >= len(READS) // 2


def test_writes_leave_the_same_graph(database, long):
    random = Random(2)
    fill(database, "kept", 1)
    fill(database, "anew", 1)
    for step in range(5000 if long else 400):
        query, parameters = random.choice(WRITES), choose_parameters(random)
        with database.transaction(force_rollback=random.random() < 0.3):
            if random.random() < 0.1:
                value(database, "SELECT graph_lock('kept')")
            expected = rows(database, "anew", query, parameters, "off")
            assert rows(database, "kept", query, parameters) == expected, (query, parameters)
        if step % 100 == 99:
            assert rows(database, "kept", CONTENTS, {}) == rows(database, "anew", CONTENTS, {})
            value(database, "SELECT graph_pack('kept')")
    assert problems(database, "kept") == []


def test_a_name_that_was_rolled_back_may_give_its_id_to_another(database):
    value(database, "SELECT graph_create('g')")
    cypher(database, "g", "CREATE ()")
    for _ in range(3):
        with database.transaction(force_rollback=True):
            cypher(database, "g", "CREATE (:First)")
            assert cypher(database, "g", "MATCH (a:First) RETURN count(a) AS n") == [{"n": 1}]
    cypher(database, "g", "CREATE (:Second)")
    assert cypher(database, "g", "MATCH (a:First) RETURN count(a) AS n") == [{"n": 0}]
    cypher(database, "g", "CREATE (:First)")
    labels = cypher(database, "g", "MATCH (a) UNWIND labels(a) AS label RETURN label")
    assert Counter(row["label"] for row in labels) == {"First": 1, "Second": 1}


def test_a_plan_outlasts_a_call_that_is_cut_short_but_not_one_that_fails(database):
    fill(database, "g", 1)
    query = "MATCH (a:Person) WHERE a.id >= $id RETURN 100 / a.id AS n ORDER BY n"
    first = "SELECT n FROM cypher_rows('g', %s, jsonb_build_object('id', %s)) AS t(n int) LIMIT 1"
    assert [value(database, first, query, 1) for _ in range(3)] == [1, 1, 1]
    assert value(database, KEPT) == 1
    with pytest.raises(psycopg.errors.DivisionByZero):
        value(database, first, query, 0)
    assert value(database, KEPT) == 0
    assert value(database, first, query, 1) == 1
    with pytest.raises(psycopg.errors.InvalidParameterValue, match='no "id"'):
        cypher(database, "g", query)


@pytest.mark.parametrize(("limit", "kept"), [("512kB", 0), ("1MB", 1)])
def test_no_plan_is_kept_that_could_count_against_a_low_limit(database, limit, kept):
    value(database, "SELECT graph_create('g')")
    database.execute(f"SET graticule.memory_limit = '{limit}'")
    assert [cypher(database, "g", "RETURN $n AS n", n=n)[0]["n"] for n in range(3)] == [0, 1, 2]
    assert value(database, KEPT) == kept


def test_calls_of_one_text_may_be_open_together(database):
    fill(database, "g", 1)
    call = "cypher_rows('g', %s, jsonb_build_object('id', {})) AS {}(id int)"
    friends = f"MATCH {ONE}-[:KNOWS]->(b) RETURN b.id AS id"
    both = f"SELECT count(*) FROM {call.format(3, 'b')}, {call.format('b.id', 'c')}"
    walks = f"MATCH {ONE}-[:KNOWS]->(b) MATCH (b)-[:KNOWS]->() RETURN count(*) AS n"
    [expected] = cypher(database, "g", walks, id=3)
    for _ in range(3):
        assert column(database, both, friends, friends) == [expected["n"]]
