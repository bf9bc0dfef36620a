"""A streaming standby answers reads while the primary writes and compacts."""

import time

import psycopg
import pytest

from recovery import contents, fill
from support.cluster import Cluster
from support.database import value
from support.graphs import gremlin, sparql

ROUNDS = 40


def catch_up(primary, standby):
    position = value(primary, "SELECT pg_current_wal_flush_lsn()")
    deadline = time.monotonic() + 60
    while not value(standby, "SELECT pg_last_wal_replay_lsn() >= %s", position):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_standby_reads(cluster):
    with cluster.connect() as primary, Cluster() as follower:
        fill(primary)
        # Feedback keeps the primary from pruning rows under a read, which would cancel it.
        follower.follow(cluster, hot_standby_feedback="on").start()
        with follower.connect() as standby:
            catch_up(primary, standby)
            assert contents(standby) == contents(primary)

            primary.execute("SET graticule.fold_threshold = 20")
            seen = 0
            for _ in range(ROUNDS):
                gremlin(primary, "roads", "g.addV('pair').addV('pair')")
                primary.execute(
                    "SELECT sparql_update('facts', 'INSERT DATA { [] <urn:pair> 1, 2 }')"
                )
                [count] = gremlin(standby, "roads", "g.V().hasLabel('pair').count()")
                assert count % 2 == 0 and count >= seen
                seen = count
                assert len(sparql(standby, "facts", "SELECT * { ?s <urn:pair> ?o }")) % 2 == 0

            catch_up(primary, standby)
            assert contents(standby) == contents(primary)
            with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
                gremlin(standby, "roads", "g.addV()")
