"""A search skips the types of number that a key has none of, but only while that is so."""

import psycopg
import pytest

from support.database import connect_again, value
from support.graphs import cypher, gremlin


@pytest.fixture
def integers(database):
    value(database, "SELECT graph_create('g')")
    cypher(database, "g", "UNWIND range(1, 9) AS k CREATE ({k: k})")
    assert sevens(database) == 1
    return database


def sevens(connection):
    [count] = gremlin(connection, "g", "g.V().has('k', 7).count()")
    assert cypher(connection, "g", "MATCH (a {k: 7}) RETURN count(*) AS n") == [{"n": count}]
    return count


@pytest.mark.parametrize("seven", ["7.0d", "7.0f", "7.0m"])
def test_a_first_value_of_a_type_is_found(integers, seven):
    add = f"g.addV('new').property('k', {seven})"
    with integers.transaction(force_rollback=True):
        assert gremlin(integers, "g", f"{add}.V().has('k', 7).count()") == [2]
        assert sevens(integers) == 2
    assert sevens(integers) == 1
    with connect_again(integers) as other:
        gremlin(other, "g", add)
    assert sevens(integers) == 2
    value(integers, "SELECT graph_pack('g')")
    with integers.transaction(force_rollback=True):
        gremlin(integers, "g", "g.V().hasLabel('new').drop()")
        assert sevens(integers) == 1
    assert sevens(integers) == 2


def test_a_writer_waits_for_one_who_adds_such_a_value(integers):
    with connect_again(integers) as other, other.transaction():
        cypher(other, "g", "CREATE ({k: 10.0})")
        integers.execute("SET lock_timeout = '50ms'")
        with pytest.raises(psycopg.errors.LockNotAvailable):
            cypher(integers, "g", "MERGE ({k: 10})")
