"""Clients run random transactions while the server is killed, and a serial model must agree.

Each transaction also adds a receipt, so any snapshot shows which transactions it holds. Two calls
that affect each other end in the order of their effect, since the second waits for a commit.
"""

import itertools
import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import psycopg
from psycopg import errors

from isolation.history import Model, Operation, create_graphs
from support.cluster import Cluster
from support.database import column, value
from support.graphs import gremlin, problems

CLIENTS = 6
LEVELS = ["READ COMMITTED"] * 4 + ["REPEATABLE READ", "SERIALIZABLE"]
SETTINGS = {"max_prepared_transactions": 10, "deadlock_timeout": "20ms", "wal_keep_size": "1GB"}
COMPACTING = """SELECT pid FROM pg_stat_activity WHERE state = 'active' AND pid <> pg_backend_pid()
                AND (query LIKE 'compacting graph%' OR query LIKE '%graph_pack(%')"""


@dataclass
class History:
    clock: itertools.count = field(default_factory=itertools.count)
    calls: dict = field(default_factory=dict)  # by receipt: (time, operation, result)
    outcomes: dict = field(default_factory=dict)  # by receipt, where the client heard one
    snapshots: list = field(default_factory=list)  # (receipts, model)
    done: threading.Event = field(default_factory=threading.Event)

    def replay(self, receipts):
        model = Model()
        for _, operation, result in sorted(c for each in receipts for c in self.calls[each]):
            assert model.apply(operation) == result, operation
        return model


def is_crash(error):
    return error.sqlstate is None or error.sqlstate[:3] == "57P"


def until_done(cluster, history, work):
    """Calls work again and again, on a new connection after each crash."""
    try:
        while not history.done.is_set():
            try:
                with cluster.connect() as connection:
                    while not history.done.is_set():
                        work(connection)
            except psycopg.OperationalError as error:
                if not is_crash(error):
                    raise
    finally:
        history.done.set()


def attempt(connection, history, rng, level):
    """A few calls under a savepoint. Returns those that stand."""
    calls = []
    connection.execute("SAVEPOINT attempt")
    try:
        if rng.random() < 0.1:
            connection.execute("SET LOCAL statement_timeout = 1")
        for operation in (Operation.random(rng) for _ in range(rng.choice([1, 1, 2]))):
            if result := operation.run(connection):
                calls.append((next(history.clock), operation, result))
        connection.execute("SET LOCAL statement_timeout = 0")
        if rng.random() < 0.9:
            return calls
    except (errors.QueryCanceled, errors.DeadlockDetected):
        pass
    except errors.SerializationFailure:
        assert level != "READ COMMITTED"
    connection.execute("ROLLBACK TO attempt")
    return []


def transact(connection, history, rng, client):
    receipt, level = next(history.clock), rng.choice(LEVELS)
    connection.execute(f"SET graticule.fold_threshold = {rng.choice([20, 100, 100, 8192])}")
    try:
        connection.execute(f"BEGIN ISOLATION LEVEL {level}")
        if rng.random() < 0.02:
            connection.execute("SELECT graph_lock('g')")
        history.calls[receipt] = [
            call
            for _ in range(rng.choice([1, 1, 3]))
            for call in attempt(connection, history, rng, level)
        ]
        gremlin(connection, "g", "g.addV('receipt').property('receipt', r)", r=receipt)
        ending = rng.choice(["COMMIT"] * 5 + ["ROLLBACK"])
        if rng.random() < 0.1:
            connection.execute(f"PREPARE TRANSACTION '{client}'")
            time.sleep(rng.choice([0, 0.01, 0.01, 0.3]))
            connection.execute(f"{ending} PREPARED '{client}'")
        else:
            connection.execute(ending)
        history.outcomes[receipt] = ending
    except (errors.QueryCanceled, errors.DeadlockDetected, errors.SerializationFailure) as error:
        assert level != "READ COMMITTED" or error.sqlstate != "40001"
        connection.execute("ROLLBACK")
        history.outcomes[receipt] = "ROLLBACK"


def write(cluster, history, client):
    rng = random.Random(client)

    def work(connection):
        if column(connection, "SELECT 1 FROM pg_prepared_xacts WHERE gid = %s", str(client)):
            connection.execute(f"{rng.choice(['COMMIT', 'ROLLBACK'])} PREPARED '{client}'")
        transact(connection, history, rng, client)

    until_done(cluster, history, work)


def snapshot(connection):
    return set(gremlin(connection, "g", "g.V().values('receipt')")), Model.read(connection)


def watch(cluster, history):
    """Reads a snapshot twice, the second time after compactions, and from the tables anew."""

    def work(connection):
        with suppress(errors.SerializationFailure), connection.transaction():  # a recovery conflict
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            first = snapshot(connection)
            history.snapshots.append(first)
            time.sleep(0.1)
            assert problems(connection, "g") == problems(connection, "r") == []
            receipts, model = snapshot(connection)
            assert receipts == first[0] and vars(model) == vars(first[1])

    until_done(cluster, history, work)


def maintain(cluster, history):
    def work(connection):
        time.sleep(0.3)
        with suppress(errors.DeadlockDetected):
            connection.execute("SELECT graph_pack('g')")
            connection.execute("SELECT graph_pack('r')")
        connection.execute("VACUUM g.recent, g.blocks, g.dictionary, r.recent")

    until_done(cluster, history, work)


def kill_a_compaction(cluster, history):
    """Losing a backend makes the postmaster stop all the others, and recover from the WAL."""
    with cluster.connect() as connection, suppress(psycopg.OperationalError):
        while not history.done.is_set():
            for victim in column(connection, COMPACTING)[:1]:
                with suppress(ProcessLookupError):
                    os.kill(victim, signal.SIGKILL)
                    while True:
                        value(connection, "SELECT pg_sleep(0.01)")


def wait_for_commits(history, count):
    goal = len(history.outcomes) + count
    while len(history.outcomes) < goal and not history.done.wait(0.01):
        pass


def test_history_is_serial(cluster, long):
    history = History()
    cluster.stop()
    with cluster.configure(**SETTINGS).start().connect() as connection:
        create_graphs(connection)
    with Cluster() as standby, ThreadPoolExecutor(CLIENTS + 3) as pool:
        standby.follow(cluster, hot_standby_feedback="on", wal_retrieve_retry_interval=50).start()
        threads = [pool.submit(write, cluster, history, client) for client in range(CLIENTS)]
        threads += [pool.submit(watch, each, history) for each in (cluster, standby)]
        threads.append(pool.submit(maintain, cluster, history))
        try:
            for _ in range(200 if long else 6):
                wait_for_commits(history, 60)
                kill_a_compaction(cluster, history)
        finally:
            history.done.set()
            with cluster.connect() as connection:
                while not all(thread.done() for thread in threads) or column(
                    connection, "SELECT 1 FROM pg_prepared_xacts"
                ):
                    for name in column(
                        connection,
                        "SELECT gid FROM pg_prepared_xacts WHERE prepared < now() - interval '1 s'",
                    ):
                        connection.execute(f"COMMIT PREPARED '{name}'")
                    time.sleep(0.05)
        for thread in threads:
            thread.result()

    with cluster.connect() as connection:
        stored, final = snapshot(connection)
        assert problems(connection, "g") == problems(connection, "r") == []
    assert {
        r: "COMMIT" if r in stored else "ROLLBACK" for r in history.outcomes
    } == history.outcomes
    assert vars(history.replay(stored)) == vars(final)
    assert len(history.snapshots) > 2 and len(stored) > 100
    for receipts, model in history.snapshots[:: 1 + len(history.snapshots) // 200]:
        assert receipts <= stored
        assert vars(history.replay(receipts)) == vars(model)
    assert "terminated by signal 11" not in cluster.log.read_text()
