"""Dumps, rewrites, renames and prepared transactions keep everything."""

import subprocess

import pytest

from recovery import contents, fill, graph_contents
from support.database import connect_again, fresh_database, program
from support.graphs import gremlin, problems


def run(name, connection, *arguments):
    subprocess.run(
        [program(name), "--dbname", connection.info.dbname, *arguments],
        check=True,
        stdout=subprocess.DEVNULL,
    )


def assert_accepts_a_vertex(connection):
    gremlin(connection, "roads", "g.addV('added')")
    ids = gremlin(connection, "roads", "g.V().id()")
    assert len(set(ids)) == len(ids) == 92
    assert problems(connection, "roads") == []


@pytest.fixture(scope="module")
def source(module_database):
    fill(module_database)
    assert contents(module_database)["problems"] == []
    return module_database


@pytest.mark.parametrize("form", ["plain", "custom", "directory"])
def test_dump_and_restore(source, tmp_path, form):
    jobs = ["--jobs", "2"] if form == "directory" else []
    run("pg_dump", source, "--format", form, "--file", tmp_path / "dump", *jobs)
    with fresh_database(graticule=False) as target:
        if form == "plain":
            run("psql", target, "--set", "ON_ERROR_STOP=1", "--file", tmp_path / "dump")
        else:
            run("pg_restore", target, "--exit-on-error", *jobs, tmp_path / "dump")
        assert contents(target) == contents(source)
        assert_accepts_a_vertex(target)


def test_dump_of_one_graph(source, database, tmp_path):
    run("pg_dump", source, "--schema", "roads", "--format", "custom", "--file", tmp_path / "dump")
    run("pg_restore", database, "--exit-on-error", tmp_path / "dump")
    assert graph_contents(database) == graph_contents(source)
    assert_accepts_a_vertex(database)


def test_older_rows_restored_under_a_live_connection(database, tmp_path):
    fill(database)
    before = graph_contents(database)
    run("pg_dump", database, "--schema", "roads", "--data-only", "--file", tmp_path / "dump")
    gremlin(database, "roads", "g.V().property('name', 'lost')")
    database.execute("SELECT graph_pack('roads')")
    assert gremlin(database, "roads", "g.V().values('name').dedup()") == ["lost"]

    database.execute(
        "DELETE FROM roads.recent; DELETE FROM roads.blocks; DELETE FROM roads.dictionary"
    )
    run("psql", database, "--set", "ON_ERROR_STOP=1", "--file", tmp_path / "dump")
    with connect_again(database) as other:
        assert graph_contents(other) == before
        gremlin(other, "roads", "g.V().property('name', 'kept')")
        other.execute("SELECT graph_pack('roads')")
    assert gremlin(database, "roads", "g.V().values('name').dedup()") == ["kept"]


def test_vacuum_full_and_rename(database):
    fill(database)
    before = contents(database)
    database.execute(
        "VACUUM FULL roads.blocks, roads.recent, roads.dictionary, facts.blocks, shapes"
    )
    assert contents(database) == before
    graph = graph_contents(database)
    database.execute("ALTER SCHEMA roads RENAME TO streets")
    assert graph_contents(database, "streets") == graph


@pytest.mark.parametrize(("ending", "labels"), [("COMMIT", ["one", "two"]), ("ROLLBACK", ["two"])])
def test_prepared_transaction_keeps_others_out_across_a_crash(cluster, ending, labels):
    cluster.configure(max_prepared_transactions=1).stop()
    with cluster.start().connect() as connection:
        connection.execute("SELECT graph_create('g')")
        connection.execute("BEGIN")
        gremlin(connection, "g", "g.addV('one')")
        connection.execute("SELECT graph_pack('g'); PREPARE TRANSACTION 'held'")
        assert gremlin(connection, "g", "g.V()") == []
    cluster.stop("immediate")
    with cluster.start().connect() as connection:
        connection.execute("SET lock_timeout = 20")
        for call in ("gremlin('g', $$g.mergeV([(T.label): 'one'])$$)", "graph_pack('g')"):
            with pytest.raises(Exception, match="lock timeout"):
                connection.execute(f"SELECT {call}")
        connection.execute(f"{ending} PREPARED 'held'")
        assert gremlin(connection, "g", "g.addV('two').V().label().order()") == labels
        assert problems(connection, "g") == []
