"""Readers, writers and compactions at once. Transfers between accounts must keep the total."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg

from support.database import connect_again
from support.graphs import gremlin, problems

ACCOUNTS = 600
BALANCE = 100
LEVELS = ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"]
ADD = "g.V(v).property('balance', union(values('balance'), constant(amount)).sum())"


def transfer(connection, rng):
    """Returns whether it committed. Some transfers are abandoned half done."""
    payer, payee = rng.sample(range(ACCOUNTS), 2)
    amount = rng.randrange(50)
    try:
        with connection.transaction():
            connection.execute(f"SET TRANSACTION ISOLATION LEVEL {rng.choice(LEVELS)}")
            gremlin(connection, "bank", ADD, v=payer, amount=-amount)
            if rng.random() < 0.1:
                raise psycopg.Rollback
            gremlin(
                connection,
                "bank",
                ADD + ".addE('from').to(V(payer))",
                v=payee,
                amount=amount,
                payer=payer,
            )
            return True
    except (psycopg.errors.SerializationFailure, psycopg.errors.DeadlockDetected):
        pass
    return False


def write(database, seed, count):
    rng = random.Random(seed)
    with connect_again(database) as connection:
        connection.execute(f"SET graticule.fold_threshold = {rng.choice([10, 100])}")
        connection.execute("SET deadlock_timeout = '20ms'")
        return sum(transfer(connection, rng) for _ in range(count))


def audit(database, done, cache_size):
    with connect_again(database) as connection:
        connection.execute(f"SET graticule.cache_size = '{cache_size}'")
        while not done.is_set():
            assert gremlin(connection, "bank", "g.V().values('balance').sum()") == [
                ACCOUNTS * BALANCE
            ]


def maintain(database, done):
    with connect_again(database) as connection:
        while not done.wait(0.1):
            connection.execute("SELECT graph_pack('bank')")
            connection.execute("VACUUM bank.blocks, bank.recent")
            assert problems(connection, "bank") == []


def test_transfers_keep_the_total(database, long):
    database.execute("SELECT graph_create('bank')")
    accounts = f'SELECT i AS "~id", {BALANCE} AS balance FROM generate_series(0, {ACCOUNTS - 1}) i'
    database.execute("SELECT graph_load_query('bank', %s)", [accounts])
    done = threading.Event()

    with ThreadPoolExecutor(6) as pool:
        watchers = [pool.submit(audit, database, done, size) for size in ("64kB", "64MB")]
        watchers.append(pool.submit(maintain, database, done))
        writers = [pool.submit(write, database, seed, 20000 if long else 300) for seed in range(3)]
        try:
            committed = sum(writer.result() for writer in writers)
        finally:
            done.set()
        for watcher in watchers:
            watcher.result()

    assert committed > 0
    assert gremlin(database, "bank", "g.E().count()") == [committed]
    assert problems(database, "bank") == []


def test_a_long_write_is_not_starved_by_short_ones(database):
    """It reads every vertex, so each new one conflicts with it."""
    database.execute("SELECT graph_create('p')")
    slow = "g.V().count().as('n').sideEffect(repeat(math('_ + 1')).times(300000)).addV('total')"

    def keep_adding(total):
        with connect_again(database) as connection:
            while not total.done():
                gremlin(connection, "p", "g.addV()")

    database.execute("SET statement_timeout = '60s'")
    with ThreadPoolExecutor(3) as pool:
        total = pool.submit(gremlin, database, "p", slow)
        for adder in [pool.submit(keep_adding, total) for _ in range(2)]:
            adder.result()
    assert len(total.result()) == 1
    assert gremlin(database, "p", "g.V().hasLabel('total').count()") == [1]
