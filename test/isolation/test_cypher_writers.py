"""Two transactions that write in Cypher wait for each other only if they must, and never race."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from support.database import value
from support.graphs import cypher, problems

SETUP = "CREATE (:Hub {n: 0}), (:User {id: 0})-[:KNOWS]->(), (:User {id: 9})-[:KNOWS]->()"


@pytest.fixture
def other(database):
    value(database, "SELECT graph_create('g')")
    cypher(database, "g", SETUP)
    with psycopg.connect(database.info.dsn, autocommit=True) as connection:
        yield connection


@pytest.mark.parametrize(
    "query",
    [
        "MERGE (u:User {id: $i + 1}) WITH u MATCH (h:Hub) MERGE (u)-[:FOLLOWS]->(h)",
        "MERGE (:Tag {name: 'new' + $i})",
        "MATCH (u {id: $i})-->(friend) CREATE (u)-[:LIKES]->(friend)",
        "MATCH (u {id: $i})-[*]->(friend) DETACH DELETE friend",
        "UNWIND range(1, 20) AS n MERGE (:User {id: 100 * $i + n + 10})",
    ],
)
def test_unrelated_writers_do_not_wait(database, other, query):
    other.execute("SET lock_timeout = '2s'")
    with database.transaction():
        cypher(database, "g", query, i=0)
        cypher(other, "g", query, i=9)
    assert problems(database, "g") == []


# What the first writes, what the second then waits to write, and a query that must give 1.
RACES = [
    ("MERGE (:Tag {name: 'new'})", None, "MATCH (t:Tag) RETURN count(t)"),
    ("MERGE ({k: [1, 2]})", "MERGE ({k: [1.0, 2]})", "MATCH (n {k: [1, 2]}) RETURN count(n)"),
    ("MATCH (u {id: 0}), (h:Hub) MERGE (u)-[:F]->(h)", None, "MATCH ()-[r:F]->() RETURN count(r)"),
    ("MATCH (h:Hub) SET h.n = h.n + 0.5", None, "MATCH (h:Hub) RETURN h.n"),
    ("MATCH (h:Hub) WHERE NOT (h)-->() CREATE (h)-[:NEW]->()", None, "MATCH (:Hub)-[r]->() RETURN count(r)"),
    ("MATCH (h:Hub) DELETE h", "MATCH (h:Hub), (u {id: 0}) CREATE (u)-[:F]->(h)",
     "MATCH ({id: 0})-[r]->() RETURN count(r)"),
]  # fmt: skip


@pytest.mark.parametrize("function", ["cypher('g', %s)", "cypher_explain('g', %s, run => true)"])
@pytest.mark.parametrize(("first", "second", "check"), RACES)
def test_the_second_writer_sees_the_first(database, other, function, first, second, check):
    waits = f"SELECT pg_blocking_pids({other.info.backend_pid}) <> '{{}}'"
    with ThreadPoolExecutor(1) as pool:
        with database.transaction():
            cypher(database, "g", first)
            work = pool.submit(other.execute, f"SELECT graticule.{function}", [second or first])
            while not work.done() and not value(database, waits):
                time.sleep(0.002)
        work.result()
    assert cypher(database, "g", f"{check} AS n") == [{"n": 1}]
    assert problems(database, "g") == []
