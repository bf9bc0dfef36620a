"""What a connection keeps of a graph between queries changes no answer, whoever writes to it."""

from collections import Counter
from random import Random

import pytest

from support.database import column, connect_again, value
from support.graphs import cypher

PEOPLE = 150
TWO_HOPS = "MATCH (a:Person)-[:KNOWS]-(b:Person)-[:KNOWS]-(c:Person)"
QUERIES = [
    "MATCH (a)-->(b) RETURN count(*), count(DISTINCT b.n)",
    "MATCH (:Person)-[:LIKES]->(:Tag) RETURN count(*)",
    "MATCH (a:Person)-[:KNOWS]->(b:Person) WHERE a.n < b.n RETURN count(*), sum(b.n)",
    "MATCH (a:Person)-[:KNOWS]->(:Person)-[:KNOWS]->(:Person)-[:KNOWS]->(a) RETURN count(*)",
    "MATCH (:Person)-[:KNOWS|LIKES]->(b:Person) RETURN count(*)",
    "MATCH (:Person)-[:LIKES|IN]-(b:Tag) RETURN count(*)",
    "MATCH (a:Person)-[:KNOWS]->(b) WHERE NOT (b)-[:KNOWS]->(a) RETURN count(*)",
    f"{TWO_HOPS}-[:LIKES]->(:Tag) WHERE a <> c RETURN count(*)",
    f"{TWO_HOPS} WHERE a <> c AND NOT (a)-[:KNOWS]-(c) RETURN count(*)",
    f"{TWO_HOPS} WHERE a <> c AND b <> c AND NOT (c)-[:KNOWS]->(a) RETURN sum(a.id * c.id)",
    "MATCH (a:Person) OPTIONAL MATCH (a)-[:IN]->(c) MATCH (a)-[:KNOWS]->(b) WHERE b <> c RETURN count(*)",
    "MATCH (a:Person) OPTIONAL MATCH (a)-[:IN]->(c) MATCH (a)-[:KNOWS]->(b) "
    "WHERE NOT (c)--(b) RETURN count(*)",
    "MATCH (a:Person)-[:KNOWS]->(b) RETURN a.n + b.n AS sum ORDER BY sum DESC LIMIT 3",
    "MATCH (a:Person)-[:KNOWS]->(b) RETURN (a.id % 9) * (b.id % 3 - 1.0) AS x, a.id AS i "
    "ORDER BY x, i LIMIT 200",
]
CHANGES = [
    "MATCH (a {id: 0}) CREATE (a)-[:LIKES]->(:Film)",
    "MATCH (a {id: 1}) CREATE (a)-[:KNOWS]->(a)",
    "MATCH (a {id: 2}) REMOVE a:Person SET a.n = 'a word'",
    "MATCH (a {id: 3}) SET a.n = 1000.5",
    "MATCH (a {id: 4}) DETACH DELETE a",
]


@pytest.fixture
def people(database):
    """Has parallel edges, and no loops."""
    random = Random(1)
    value(database, "SELECT graph_create('g')")
    cypher(
        database, "g", f"UNWIND range(0, {PEOPLE - 1}) AS i CREATE (:Person {{id: i, n: i % 7}})"
    )
    cypher(database, "g", "UNWIND range(1000, 1019) AS i CREATE (:Tag {id: i})")
    for kind, count, first, size in (
        ("KNOWS", 500, 0, PEOPLE), ("LIKES", 300, 1000, 20), ("IN", 40, 0, PEOPLE),
    ):  # fmt: skip
        pairs = [
            [int(PEOPLE * random.random() ** 2), first + int(size * random.random() ** 2)]
            for _ in range(count)
        ]
        match = "UNWIND $pairs AS p MATCH (a {id: p[0]}), (b {id: p[1]}) WHERE a <> b"
        cypher(database, "g", f"{match} CREATE (a)-[:{kind}]->(b)", pairs=pairs)
    return database


def answers(database, optimize):
    database.execute(f"SET graticule.optimize = {optimize}")
    return [Counter(map(str, cypher(database, "g", query))) for query in QUERIES]


def test_answers_follow_every_change(people):
    before = answers(people, "off")
    assert answers(people, "on") == answers(people, "on") == before
    with connect_again(people) as other:
        for change in CHANGES:
            with people.transaction(force_rollback=True):
                cypher(people, "g", change)
                changed = answers(people, "off")
                assert answers(people, "on") == changed != before, change
            assert answers(people, "on") == before, change
            value(other, "SELECT count(*) FROM graticule.cypher('g', %s)", change)
            assert answers(people, "on") == changed, change
            before = changed


def test_an_implied_label_is_not_tested_until_an_edge_breaks_the_rule(people):
    def plan(query):
        return "".join(column(people, "SELECT cypher_explain('g', %s)", query))

    assert plan(QUERIES[1]).count("Scan") == 1
    cypher(people, "g", CHANGES[0])
    assert plan(QUERIES[1]).count("Scan") == 2
    assert "Difference" in plan(QUERIES[8])


WHOLE_SCANS = [
    "MATCH (a)-[:K]->(b) RETURN a.n, b.n",
    "MATCH (a)-[e:K]-(b) RETURN e.n, b.n",
    "MATCH ()-[e:K|L]->() RETURN sum(e.n)",
    "MATCH ()-[:K]->(b) RETURN b.n, count(*)",
    "UNWIND [1, 2, 3] AS i MATCH (a)-[:L]->() RETURN i, a.n, count(*)",
    "MATCH (c)<-[:L]-(a)-[:K]->(b)-[:L]->(c) RETURN a.n, count(*)",
    "MATCH (a)-[:L]->(c) OPTIONAL MATCH (a)-[:K]->(b) WHERE b.n < 99 RETURN a.n, b.n, c.n",
    "MATCH (a)-[:K]->(b) RETURN sum(a.n * b.n * 3), sum(a.n * 1000000000 * b.n)",
]


@pytest.mark.parametrize("spacing", [1, 1000003])
def test_edges_that_were_read_whole_are_walked_in_a_copy(database, spacing):
    random = Random(2)
    value(database, "SELECT graph_create('g')")
    nodes = "".join(f"{i * spacing},N,{i - 9}\n" for i in range(900))
    edges = "".join(
        f"{random.randrange(900) * spacing},{random.randrange(ends) * spacing},{kind},{i}\n"
        for kind, ends in (("K", 900), ("L", 20))
        for i in range(2500)
    )
    for text in (f"~id,~label,n:Int\n{nodes}", f"~from,~to,~label,n:Int\n{edges}"):
        value(database, "SELECT graph_load('g', %s, 'csv')", text)
    for query in WHOLE_SCANS:
        database.execute("SET graticule.optimize = off")
        expected = Counter(map(str, cypher(database, "g", query)))
        database.execute("RESET graticule.optimize")
        for _ in range(2):
            assert Counter(map(str, cypher(database, "g", query))) == expected, query
        plan = column(database, "SELECT cypher_explain('g', %s, run => true)", query)
        assert "[from a copy]" in "".join(plan), query
