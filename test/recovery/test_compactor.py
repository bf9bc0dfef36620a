"""The background worker compacts and erases unasked, and gets in nobody's way."""

import time

from support.database import column, connect, connect_again, fresh_database, value
from support.graphs import gremlin, problems, sparql

TEXTS = """SELECT count(*) FROM (TABLE {0}.recent UNION ALL TABLE {0}.dictionary) AS rows
           WHERE position(%s::text::bytea IN data) > 0"""
WORKERS = """SELECT pid FROM pg_stat_activity
             WHERE backend_type = 'graticule compactor' AND datname = current_database()"""
TURTLE = """@prefix gone: <urn:gone:> . @prefix kept: <urn:kept:> . @prefix inner: <urn:inner:> .
            gone:a kept:p "secret" . kept:a kept:p <<( inner:a kept:p "quoted" )>> .
            inner:a kept:q "quoted" . kept:b kept:p <<( kept:b kept:p "buried" )>> ."""


def within_a_minute(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def holds(connection, graph, text):
    return value(connection, TEXTS.format(graph), text) > 0


def add_vertices(connection, count):
    connection.execute("SELECT gremlin('p', 'g.addV()') FROM generate_series(1, %s)", [count])


def status(connection):
    return connection.execute("SELECT * FROM graph_status WHERE name = 'p'").fetchone()[1:]


def test_deleted_text_leaves_the_rows(cluster):
    with cluster.connect() as connection:
        connection.execute(
            "SELECT graph_create('p'), graph_create('r', 'rdf'), graph_create('e', 'rdf')"
        )
        for graph in "re":
            connection.execute("SELECT graph_load(%s, %s, 'turtle')", [graph, TURTLE])
        add = "g.addV('user').property(T.id, who).property('mail', mail).property('note', 'shared')"
        for who in ("zed", "amy"):
            gremlin(connection, "p", add, who=f"id of {who}", mail=f"{who}@x.test" * 200)
        connection.execute("SELECT graph_pack('p'), graph_pack('r')")
        gremlin(
            connection,
            "p",
            "g.mergeV([mail: 'yan@x.test']).sideEffect(V().has('mail', 'only sought'))",
        )
        gremlin(connection, "p", "g.V().has('mail', without(kept)).drop()", kept="amy@x.test" * 200)
        connection.execute("SELECT sparql_update('e', 'DROP ALL')")
        removals = """DELETE WHERE { <urn:gone:a> ?p ?o }; DELETE WHERE { ?s <urn:kept:q> ?o };
                      DELETE WHERE { <urn:kept:b> ?p ?o }"""
        connection.execute("SELECT sparql_update('r', %s)", [removals])
        assert holds(connection, "p", "zed@x.test") and status(connection)[2]

    # A restart takes the worker away, and any later call brings it back.
    cluster.stop()
    with cluster.start().connect() as connection:
        within_a_minute(
            lambda: not any(column(connection, "SELECT awaits_erasure FROM graph_status"))
        )
        for graph, texts in {
            "p": ["zed", "yan@", "only sought"],
            "r": ["gone", "secret", "buried"],
            "e": ["urn:", "kept", "secret"],
        }.items():
            assert [text for text in texts if holds(connection, graph, text)] == []
            assert problems(connection, graph) == []
        assert gremlin(connection, "p", "g.V('id of amy').values('note')") == ["shared"]
        assert (
            len(sparql(connection, "r", 'SELECT * { ?s ?p <<( <urn:inner:a> ?p "quoted" )>> }'))
            == 1
        )
        exported = "".join(column(connection, "SELECT graph_export('r', 'turtle')"))
        assert "kept:a" in exported and "inner:a" in exported
        within_a_minute(lambda: not column(connection, WORKERS))


def test_a_backlog_is_compacted_after_the_commit(cluster):
    with cluster.connect() as connection:
        connection.execute("SELECT graph_create('p'); SET graticule.fold_threshold = 100")
        add_vertices(connection, 99)
        assert status(connection) == (99, None, False)
        with connection.transaction():
            add_vertices(connection, 50)
            assert status(connection)[0] == 149
        within_a_minute(lambda: status(connection)[0] == 0)
        assert status(connection)[1] is not None


def test_writers_stand_in_where_no_worker_can_start(cluster):
    cluster.stop()
    with cluster.configure(max_worker_processes=0).start().connect() as connection:
        connection.execute("SELECT graph_create('p'); SET graticule.fold_threshold = 10")
        gremlin(connection, "p", "g.addV('secret').drop()")
        add_vertices(connection, 1)
        assert not holds(connection, "p", "secret")
        for _ in range(100):
            add_vertices(connection, 1)
            assert status(connection)[0] < 40
        assert gremlin(connection, "p", "g.V().count()") == [101]


def test_the_worker_leaves_a_database_that_is_wanted():
    with fresh_database() as connection, connect() as admin:
        name = connection.info.dbname
        with connect_again(connection) as writer:
            writer.execute("SELECT graph_create('p')")
            gremlin(writer, "p", "g.addV('a').drop()")
            within_a_minute(lambda: status(writer)[2] and column(writer, WORKERS))
        connection.close()
        admin.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name}")
        admin.execute(f"DROP DATABASE {name}_copy")
