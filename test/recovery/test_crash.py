"""The server is killed during loads, writes and compactions."""

import os
import random
import signal
import threading

import psycopg
import pytest

from support.graphs import gremlin, problems

LOAD = """SELECT 'part' AS "~label", {batch} AS batch, {size} AS size, 'part {batch}/' || i AS name
          FROM generate_series(1, {size}) i"""


def write_batch(connection, rng, batch):
    """One transaction that adds a number of vertices, each of which records that number."""
    size = rng.choice([1, 2, 3, 500])
    with connection.transaction():
        if size > 3:
            connection.execute(
                "SELECT graph_load_query('g', %s)", [LOAD.format(batch=batch, size=size)]
            )
        else:
            for _ in range(size):
                gremlin(
                    connection,
                    "g",
                    "g.addV().property('batch', b).property('size', s)",
                    b=batch,
                    s=size,
                )
        if rng.random() < 0.2:
            connection.execute("SELECT graph_pack('g')")


def stored_batches(connection):
    [sizes] = gremlin(connection, "g", "g.V().group().by('batch').by(values('size').max())")
    [counts] = gremlin(connection, "g", "g.V().groupCount().by('batch')")
    assert counts == sizes, "part of a transaction is there"
    return {int(batch) for batch in counts}


def test_kills_lose_nothing_committed(cluster, long):
    rng = random.Random(1)
    committed = set()
    batch = 0
    with cluster.connect() as connection:
        connection.execute("SELECT graph_create('g')")

    for _ in range(100 if long else 5):
        with cluster.connect() as connection:
            connection.execute("SET graticule.fold_threshold = 200")
            # Losing a backend makes the postmaster stop the others and recover from the WAL.
            victim = [connection.info.backend_pid, signal.SIGKILL]
            threading.Timer(rng.uniform(0.02, 0.2), os.kill, victim).start()
            with pytest.raises(psycopg.OperationalError):
                while True:
                    batch += 1
                    write_batch(connection, rng, batch)
                    committed.add(batch)
        cluster.stop("immediate")

        with cluster.start().connect() as connection:
            stored = stored_batches(connection)
            assert stored - {batch} == committed  # the last may have committed unheard
            assert problems(connection, "g") == []
            committed = stored
    assert committed
