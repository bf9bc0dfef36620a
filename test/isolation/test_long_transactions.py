"""Writers beside a batch that stays open wait for just the changes that touch what they read."""

import pytest
from psycopg import errors

from support.database import connect_again, value
from support.graphs import gremlin, problems

ROWS_READ = "SELECT pg_stat_get_xact_tuples_fetched('g.recent_pkey'::regclass)"
ADD = "g.mergeV([(T.label): 'item', name: name, n: n]).property('at', geometry(at))"
BATCH = 300


def age(connection):
    for _ in range(70):
        connection.execute("SELECT pg_current_xact_id()")


def add(connection, number):
    gremlin(connection, "g", ADD, name=f"item {number}", n=number, at=f"POINT({number} 0)")


@pytest.fixture(params=["packed", "recent"])
def batch(database, request):
    database.execute("SELECT graph_create('g'); SET lock_timeout = 50")
    add(database, -1)
    if request.param == "packed":
        database.execute("SELECT graph_pack('g')")
    with connect_again(database) as connection:
        connection.execute("BEGIN")
        for number in range(BATCH):
            add(connection, number)
        age(database)
        add(database, -2)
        yield connection


def test_unrelated_writers_do_not_read_the_batch_again(database, batch):
    add(database, -3)
    with database.transaction():
        before = value(database, ROWS_READ)
        for number in range(BATCH, BATCH + 10):
            add(database, number)
        assert 0 < value(database, ROWS_READ) - before < BATCH
    batch.execute("COMMIT")
    assert gremlin(database, "g", "g.V().count()") == [BATCH + 13]
    assert problems(database, "g") == []


@pytest.mark.parametrize(
    "search",
    [
        "V().has('name', 'item 7')",
        "V().has('n', 299L)",
        "V().has('n', between(100.5, 101.5))",
        "V().has('name', endingWith('77'))",
        "V().has('at', geoWithin(geometry('POLYGON((4.5 -1, 5.5 -1, 5.5 1, 4.5 1, 4.5 -1))')))",
        "V().hasLabel('item').count().is(gt(9))",
    ],
)
def test_related_writers_wait(database, batch, search):
    with pytest.raises(errors.LockNotAvailable):
        gremlin(database, "g", f"g.inject(0).not({search}).addV()")
    batch.execute("COMMIT")
    assert gremlin(database, "g", f"g.inject(0).not({search}).addV()") == []


def test_rows_added_after_a_rollback_are_checked(database, batch):
    batch.execute("SAVEPOINT later")
    add(batch, 1000)
    age(database)
    with database.transaction(force_rollback=True):
        add(database, -3)
    batch.execute("ROLLBACK TO later")
    add(batch, 2000)
    add(database, 1000)
    with pytest.raises(errors.LockNotAvailable):
        add(database, 2000)
