"""What an administrator does to a graph's tables works as it does for any table, or is refused."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

from recovery import fill
from support.database import column, connect_again, fresh_database, program, psql, value
from support.graphs import gremlin, problems, sparql


def dump(connection, *options):
    target = ["--host", connection.info.host, "--dbname", connection.info.dbname]
    return subprocess.check_output([program("pg_dump"), *target, *options], text=True)


def make_both(connection):
    connection.execute("SELECT graph_create('p'), graph_create('r', 'rdf')")


def write_both(connection):
    gremlin(connection, "p", "g.addV('a')")
    connection.execute("SELECT sparql_update('r', 'INSERT DATA { [] <urn:p> 1 }')")


def sizes(connection):
    return connection.execute(
        "SELECT model, coalesce(vertices, quads) FROM graphs ORDER BY name"
    ).fetchall()


def wait_until_waiting(connection, pid):
    while not value(connection, "SELECT pg_blocking_pids(%s) <> '{}'", pid):
        time.sleep(0.01)


def test_writes_during_and_after_a_cancelled_reindex(database):
    make_both(database)
    with (
        connect_again(database) as old,
        connect_again(database) as admin,
        ThreadPoolExecutor(1) as pool,
    ):
        old.execute("BEGIN")
        write_both(old)
        reindex = pool.submit(admin.execute, "REINDEX TABLE CONCURRENTLY r.recent")
        wait_until_waiting(database, admin.info.backend_pid)
        write_both(database)
        admin.cancel()
        with pytest.raises(errors.QueryCanceled):
            reindex.result()
        old.execute("COMMIT")
    assert (
        value(database, "SELECT count(*) FROM pg_index WHERE indrelid = 'r.recent'::regclass") == 2
    )
    write_both(database)
    database.execute("SELECT graph_pack('r')")
    database.execute("REINDEX TABLE CONCURRENTLY r.recent")
    assert sizes(database) == [("property", 3), ("rdf", 3)]
    assert problems(database, "r") == []


def test_empty_tables_are_an_empty_graph_of_the_same_model(database):
    make_both(database)
    write_both(database)
    database.execute("SELECT graph_pack('p'), graph_pack('r')")
    with fresh_database(graticule=False) as copy:
        psql(copy, dump(database, "--schema-only"))
        database.execute(
            "TRUNCATE p.recent, p.dictionary, p.blocks, r.recent, r.dictionary, r.blocks"
        )
        for connection in (database, copy):
            assert sizes(connection) == [("property", 0), ("rdf", 0)]
            write_both(connection)
            connection.execute("SELECT graph_pack('p'), graph_pack('r')")
            assert sizes(connection) == [("property", 1), ("rdf", 1)]


def test_rows_can_be_restored_into_new_graphs(database):
    fill(database)
    graphs = database.execute("SELECT name, model FROM graphs").fetchall()
    with fresh_database() as copy:
        for graph in graphs:
            copy.execute("SELECT graph_create(%s, %s)", graph)
        assert {size for _, size in sizes(copy)} == {0}
        psql(copy, dump(database, "--data-only", *(f'--schema="{name}"' for name, _ in graphs)))
        for name, _ in graphs:
            export = "SELECT graph_export(%s, 'nquads')"
            assert column(copy, export, name) == column(database, export, name) != []


def test_a_restore_over_deleted_rows_is_noticed(database):
    make_both(database)
    write_both(database)
    rows = dump(database, "--data-only", "--schema=p")
    write_both(database)
    psql(database, f"DELETE FROM p.recent;{rows}")
    assert sizes(database) == [("property", 1), ("rdf", 2)]


def test_a_published_graph_needs_its_replica_identity(database):
    make_both(database)
    database.execute("CREATE PUBLICATION everything FOR TABLES IN SCHEMA p")
    database.execute("ALTER TABLE p.blocks REPLICA IDENTITY NOTHING")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="replica identity"):
        gremlin(database, "p", "g.addV()")
    database.execute("ALTER TABLE p.blocks REPLICA IDENTITY DEFAULT")
    gremlin(database, "p", "g.addV()")


def test_an_unlogged_table_is_refused(database):
    make_both(database)
    database.execute("CREATE TABLE plain (n int); ALTER TABLE plain SET UNLOGGED")
    with pytest.raises(errors.InvalidTableDefinition, match="unlogged"):
        database.execute("ALTER TABLE p.blocks SET UNLOGGED")

    # As release 0.1.0 allowed.
    database.execute("SET session_replication_role = replica; ALTER TABLE p.blocks SET UNLOGGED")
    database.execute("RESET session_replication_role")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="unlogged"):
        gremlin(database, "p", "g.addV()")
    database.execute("ALTER TABLE p.blocks SET LOGGED")
    gremlin(database, "p", "g.addV()")


@pytest.fixture
def roles(database):
    ann, bob = (f"{database.info.dbname}_{name}" for name in ("ann", "bob"))
    database.execute(f"CREATE ROLE {bob} LOGIN; CREATE ROLE {ann} LOGIN IN ROLE {bob}")
    database.execute(f"GRANT CREATE ON DATABASE {database.info.dbname} TO {ann}")
    yield ann, bob
    database.execute(f"RESET ROLE; DROP OWNED BY {ann}, {bob}; DROP ROLE {ann}, {bob}")


def test_a_graph_is_handed_over_whole(database, roles):
    ann, bob = roles
    database.execute(f"SET ROLE {ann}; SELECT graph_create('p'); ALTER SCHEMA p OWNER TO {bob}")
    assert value(database, "SELECT owner FROM graphs") == ann
    database.execute(f"ALTER SCHEMA p OWNER TO {ann}")
    database.execute("SELECT graph_set_owner('p', %s)", [bob])
    assert value(database, "SELECT owner FROM graphs") == bob
    database.execute(f"SET ROLE {bob}")
    gremlin(database, "p", "g.addV()")
    with pytest.raises(errors.InsufficientPrivilege):
        database.execute("SELECT graph_set_owner('p', 'postgres')")
    database.execute("SELECT graph_drop('p')")


@pytest.mark.parametrize(
    "options", ["", "-c graticule.max_memory_limit=-1", "-c graticule.max_memory_limit="]
)
def test_a_user_cannot_pass_the_cap_on_memory(database, roles, options):
    database.execute("SELECT graph_create('p'), graph_grant('p', %s, 'read')", [roles[0]])
    database.execute(f"ALTER ROLE {roles[0]} SET graticule.max_memory_limit = '1MB'")
    large = "g.inject(0).repeat(math('_ + 1')).emit().times(300000).fold().count()"
    assert gremlin(database, "p", large) == [1]
    with connect_again(database, user=roles[0], options=options) as user:
        user.execute("SET graticule.max_memory_limit = '9GB'; SET graticule.memory_limit = '9GB'")
        with pytest.raises(errors.OutOfMemory):
            gremlin(user, "p", large)
        with pytest.raises(errors.InsufficientPrivilege):
            user.execute("SET graticule.max_memory_limit = -1")


def test_generated_ids_stay_clear_of_keys(database):
    make_both(database)
    database.execute("SELECT graph_load('p', E'~id\\n1', 'csv')")
    [note] = gremlin(database, "p", "g.addV('note').id()")
    assert 10**14 <= note < 2**53
    assert gremlin(database, "p", "g.mergeV([(T.id): 3]).label()") == ["vertex"]
    gremlin(database, "p", "g.addV('taken').property(T.id, next)", next=note + 10)
    assert min(gremlin(database, "p", "g.inject(1, 2).addV().id()")) > note + 10


def replicate(publisher, subscriber):
    position = value(publisher, "SELECT pg_current_wal_lsn()")
    while not (
        value(subscriber, "SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel")
        and value(publisher, "SELECT bool_and(replay_lsn >= %s) FROM pg_stat_replication", position)
    ):
        time.sleep(0.02)


def test_logical_replication_makes_a_copy(cluster):
    cluster.stop()
    cluster.configure(
        wal_level="logical",
        wal_retrieve_retry_interval=50,
        max_sync_workers_per_subscription=3,
        wal_receiver_status_interval=1,
        wal_writer_delay=10,
    ).start()
    with cluster.connect() as publisher, cluster.connect() as slow:
        publisher.execute("CREATE DATABASE copy")
        with cluster.connect("copy") as subscriber:
            subscriber.execute("CREATE EXTENSION graticule")
            make_both(subscriber)
            make_both(publisher)
            write_both(publisher)
            publisher.execute("CREATE PUBLICATION graphs FOR TABLES IN SCHEMA p, r")
            publisher.execute("SELECT pg_create_logical_replication_slot('graphs', 'pgoutput')")
            subscriber.execute(
                f"CREATE SUBSCRIPTION graphs CONNECTION 'host={cluster.folder} dbname=postgres "
                "user=postgres' PUBLICATION graphs WITH (create_slot = false)"
            )
            for step in ("SELECT 1", "SELECT graph_pack('p'), graph_pack('r')"):
                replicate(publisher, subscriber)

                # The first of these rows reaches the subscriber last.
                slow.execute("BEGIN")
                write_both(slow)
                write_both(publisher)
                publisher.execute(step)
                replicate(publisher, subscriber)
                assert sizes(subscriber) == sizes(publisher)
                slow.execute("COMMIT")
                replicate(publisher, subscriber)
                assert sizes(subscriber) == sizes(publisher)
            assert sizes(subscriber) == [("property", 5), ("rdf", 5)]
            assert problems(subscriber, "p") == problems(subscriber, "r") == []
            with pytest.raises(errors.ReadOnlySqlTransaction, match="subscription"):
                gremlin(subscriber, "p", "g.addV()")
            subscriber.execute("DROP SUBSCRIPTION graphs")
            write_both(subscriber)
            assert len(sparql(subscriber, "r", "SELECT DISTINCT ?s { ?s ?p ?o }")) == 6
