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


def test_a_row_that_takes_the_id_of_one_lost_in_a_crash(cluster):
    """An older prepared transaction keeps the standby from learning that the first is gone."""
    cluster.configure(max_prepared_transactions=1).stop()
    with cluster.start().connect() as primary, Cluster() as follower:
        primary.execute("SELECT graph_create('g')")
        gremlin(primary, "g", "g.addV('first')")
        follower.follow(cluster, wal_retrieve_retry_interval=50).start()
        with follower.connect() as standby:
            primary.execute("BEGIN; SELECT pg_current_xact_id(); PREPARE TRANSACTION 'old'")
            lost = cluster.connect()
            lost.execute("BEGIN; SELECT gremlin('g', 'g.addV()')")
            primary.execute("CREATE TABLE flushes ()")
            catch_up(primary, standby)
            assert gremlin(standby, "g", "g.V().label()") == ["first"]
            cluster.stop("immediate")
            lost.close()
            with cluster.start().connect() as restarted:
                gremlin(restarted, "g", "g.addV('second')")
                catch_up(restarted, standby)
            with follower.connect() as fresh:
                for reader in (standby, fresh):
                    assert gremlin(reader, "g", "g.V().label()") == ["first", "second"]
