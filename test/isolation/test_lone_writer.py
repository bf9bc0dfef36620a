"""A writer that has the server to itself trusts its cache only as far as it may."""

import psycopg
import pytest

from support.database import connect_again, value
from support.graphs import cypher, problems

ADD = "SELECT graticule.cypher('g', 'MATCH (a:Counter) SET a.n = a.n + 1')"
CURSOR = "DECLARE open CURSOR FOR SELECT cypher('g', 'UNWIND [1, 2] AS i RETURN i'); FETCH open"

# Each follows a write and is followed by one. The number is of its own additions that last.
SCRIPTS = [
    (ADD, 1),
    (f"BEGIN; {ADD}; {ADD}; COMMIT", 2),
    (f"BEGIN; {ADD}; ROLLBACK", 0),
    (f"BEGIN; {ADD}; SAVEPOINT s; {ADD}; ROLLBACK TO s; COMMIT", 1),
    (f"BEGIN; {ADD}; SELECT graph_pack('g'); COMMIT", 1),
    (f"BEGIN; {ADD}; {CURSOR}; {ADD}; CLOSE open; COMMIT", 2),
    (f"BEGIN; {ADD}; PREPARE TRANSACTION '{{name}}'|ROLLBACK PREPARED '{{name}}'", 0),
    (f"BEGIN; {ADD}; PREPARE TRANSACTION '{{name}}'|COMMIT PREPARED '{{name}}'", 1),
]


@pytest.fixture
def counter(database):
    value(database, "SELECT graph_create('g')")
    cypher(database, "g", "CREATE (:Counter {n: 0})")
    database.execute(ADD)
    return database


def count(connection):
    [row] = cypher(connection, "g", "MATCH (a:Counter) RETURN a.n AS n")
    return row["n"]


@pytest.mark.parametrize(("script", "added"), SCRIPTS)
def test_it_sees_what_became_of_its_last_write(counter, script, added):
    for part in script.split("|"):
        counter.execute(part.replace("{name}", counter.info.dbname))
    counter.execute(ADD)
    with connect_again(counter) as other:
        assert count(counter) == count(other) == 2 + added
        assert problems(other, "g") == []


def test_it_sees_a_commit_that_failed(counter):
    counter.execute("CREATE TABLE t (k int UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    with pytest.raises(psycopg.errors.UniqueViolation):
        counter.execute(f"BEGIN; INSERT INTO t VALUES (1), (1); {ADD}; COMMIT")
    assert count(counter) == 1


def test_it_sees_another_who_began_before_its_write_or_after(counter):
    with connect_again(counter) as other:
        other.execute(ADD)
        counter.execute(ADD)
        with other.transaction():
            cypher(other, "g", "CREATE (:Other)")
            cypher(counter, "g", "CREATE (:Other)")
        assert cypher(counter, "g", "MATCH (a:Other) RETURN count(DISTINCT id(a)) AS n") == [
            {"n": 2}
        ]
        assert count(counter) == count(other) == 3
