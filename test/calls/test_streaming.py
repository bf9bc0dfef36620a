"""A call that reads does no more work than its rows need, and keeps to its snapshot meanwhile."""

import itertools
import random
import time

import psycopg
import pytest

from support.database import column, connect_again, fresh_database, value
from support.graphs import gremlin, problems

# Every vertex leads to every vertex, so a walk from one of them can go on for ever.
COMPLETE = """
    SELECT graph_create('p');
    SELECT graph_load_query('p', $$ SELECT i AS "~id", 'town number ' || i AS name FROM generate_series(1, 30) i $$);
    SELECT graph_load_query('p', $$
        SELECT 'e' AS "~label", i AS "~from", j AS "~to" FROM generate_series(1, 30) i, generate_series(1, 30) j $$)"""

WALKS = f"$$g.V(1){'.out()' * 12}.path().by('name').count(local)$$"
CHAINS = f"$$SELECT ?v12 {{ {' . '.join(f'?v{i} :e ?v{i + 1}' for i in range(12))} }}$$"
ENDLESS = [
    f"gremlin('p', {WALKS})",
    f"* FROM gremlin('p', {WALKS})",
    f"* FROM gremlin_graphson('p', {WALKS}) WITH ORDINALITY",
    f"t FROM gremlin_rows('p', {WALKS}) AS t(n int)",
    f"* FROM gremlin_read('p', {WALKS}) AS t(n int) WHERE n > 0",
    "gremlin('p', $$g.V(1).repeat(out()).emit().path().count(local)$$)",
    "cypher('p', 'MATCH p = ()-[*]->() RETURN size(nodes(p))')",
    "* FROM cypher_read('p', 'UNWIND range(1, 1000000000000) AS n RETURN n') AS t(n int)",
    f"sparql('p', {CHAINS})",
    f"* FROM sparql('p', {CHAINS})",
    f"* FROM sparql_rows('p', {CHAINS}) AS t(v12 text)",
]


@pytest.fixture
def db(database):
    database.execute(COMPLETE)
    database.execute("SET statement_timeout = '20s'; SET temp_file_limit = '50MB'")
    return database


@pytest.fixture(scope="module")
def shared(module_database):
    module_database.execute(COMPLETE)
    module_database.execute("SET statement_timeout = '20s'; SET temp_file_limit = '50MB'")
    return module_database


def open_calls(connection):
    query = "SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'graph query'"
    return value(connection, query)


@pytest.mark.parametrize("call", ENDLESS)
def test_a_limit_or_a_cursor_stops_the_work(shared, call):
    assert len(shared.execute(f"SELECT {call} LIMIT 5").fetchall()) == 5
    assert value(shared, f"SELECT EXISTS (SELECT {call})")
    with shared.transaction():
        shared.execute(f"DECLARE c CURSOR FOR SELECT {call}")
        assert [shared.execute(f"FETCH {n} c").rowcount for n in (1, 3000)] == [1, 3000]
        assert open_calls(shared) == 1
        shared.execute("CLOSE c")
        assert open_calls(shared) == 0


def test_the_first_call_of_a_connection_streams(shared):
    with connect_again(shared, options="-c statement_timeout=20s") as connection:
        assert value(connection, f"SELECT * FROM gremlin('p', {WALKS}) LIMIT 1") == 13


def test_nothing_is_done_for_a_row_that_is_not_asked_for(shared):
    call = "gremlin('p', 'g.inject(1, 2, 3, 4).choose(is(4), fail())')"
    assert column(shared, f"SELECT * FROM {call} LIMIT 3") == [1, 2, 3]
    with pytest.raises(psycopg.DataError):
        shared.execute(f"SELECT * FROM {call} LIMIT 4")


@pytest.mark.parametrize("start", ["V().out()", "V(1).out().out()", "E().hasLabel('e').inV()"])
def test_first_rows_come_before_a_large_graph_is_read(database, start):
    database.execute(
        """SELECT graph_create('p');
           SELECT graph_load_query('p', $$ SELECT i AS "~id", i AS n FROM generate_series(1, 20000) i $$);
           SELECT graph_load_query('p', $$
               SELECT 'e' AS "~label", source AS "~from", i AS "~to"
               FROM generate_series(1, 20000) i, unnest(ARRAY[1, i]) source $$)"""
    )

    def blocks_read(limit):
        fetched = "SELECT pg_stat_get_xact_tuples_fetched('p.blocks_pkey'::regclass)"
        with connect_again(database) as cold, cold.transaction():
            cold.execute(f"SELECT gremlin('p', $$g.{start}.values('n')$$) LIMIT {limit}")
            return value(cold, fetched)

    assert blocks_read(5) * 4 < blocks_read("ALL")


def test_a_function_or_a_loop_that_returns_early(shared):
    shared.execute(
        f"""CREATE FUNCTION first_walk() RETURNS jsonb LANGUAGE plpgsql AS $f$
            DECLARE walk jsonb;
            BEGIN
                FOR walk IN SELECT * FROM gremlin('p', {WALKS}) LOOP RETURN walk; END LOOP;
            END $f$;
            CREATE FUNCTION walks() RETURNS SETOF jsonb LANGUAGE sql STABLE SET jit = off
            AS $f$ SELECT sparql('p', {CHAINS}) LIMIT 2 $f$"""
    )
    assert column(shared, "SELECT first_walk() FROM walks()") == [13, 13]
    assert open_calls(shared) == 0


ADD_THREE = "'g.inject(1, 2, 3).addV(\"new\").id()'"


@pytest.mark.parametrize(
    ("query", "calls"),
    [
        (f"SELECT gremlin('p', {ADD_THREE}) LIMIT 1", 1),
        (f"SELECT * FROM gremlin('p', {ADD_THREE}) LIMIT 1", 1),
        (f"DECLARE c CURSOR FOR SELECT * FROM gremlin('p', {ADD_THREE}); FETCH 1 c", 1),
        (
            f"""DECLARE c SCROLL CURSOR FOR SELECT * FROM gremlin('p', {ADD_THREE});
                FETCH 2 c; MOVE ABSOLUTE 0 c; FETCH ALL c; FETCH BACKWARD ALL c""",
            1,
        ),
        (
            f"""SELECT (SELECT count(*) FROM gremlin('p', {ADD_THREE}) v WHERE v::bigint > i)
                FROM generate_series(1, 9) i""",
            1,
        ),
        (
            f"""SET LOCAL enable_material = off;
                SELECT FROM generate_series(1, 9) i LEFT JOIN gremlin('p', {ADD_THREE}) v ON v::bigint > i""",
            1,
        ),
        (
            f"""CREATE TABLE same AS SELECT '{{}}'::jsonb AS params FROM generate_series(1, 100);
                ANALYZE same;
                SELECT count(*) FROM same, gremlin('p', {ADD_THREE}, params)""",
            100,
        ),
    ],
)
def test_a_call_that_writes_runs_to_its_end_once(shared, query, calls):
    with shared.transaction(force_rollback=True):
        shared.execute(query)
        assert gremlin(shared, "p", "g.V().hasLabel('new').count()") == [3 * calls]


def test_a_call_that_writes_a_file_runs_to_its_end(shared, server_folder):
    file = server_folder / "p.json"
    shared.execute(
        "SELECT gremlin('p', %s) LIMIT 1",
        [f"g.inject(1, 2).choose(is(2), constant(g.io('{file}').write().toList()))"],
    )
    assert file.stat().st_size > 0
    with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
        shared.execute("SELECT * FROM gremlin_read('p', %s) t(v text)", [f"g.io('{file}').write()"])


def test_a_scan_is_read_again_from_where_it_had_got_to(shared):
    query = """SELECT (SELECT max(v::int) FROM (SELECT v FROM gremlin('p', 'g.inject(1, 2, 3, 4)') v LIMIT n) s)
               FROM unnest('{2, 1, 3, 9, 1}'::int[]) n"""
    assert column(shared, query) == [2, 1, 3, 4, 1]


def test_a_cursor_scrolls_as_over_a_table(shared):
    generator = random.Random(1)
    moves = ["NEXT", "PRIOR", "FORWARD 3", "BACKWARD 2", "ABSOLUTE 2", "RELATIVE 0", "FIRST", "ABSOLUTE 9"]  # fmt: skip
    for _ in range(40):
        with shared.transaction():
            shared.execute(
                """DECLARE ours CURSOR FOR SELECT v::int, n, t::text
                   FROM gremlin('p', 'g.inject(5, 6, 7, 8, 9)') WITH ORDINALITY t(v, n);
                   DECLARE theirs CURSOR FOR SELECT v, n, t::text
                   FROM generate_series(5, 9) WITH ORDINALITY t(v, n)"""
            )
            for move in generator.choices(moves, k=8):
                ours, theirs = (shared.execute(f"FETCH {move} {c}") for c in ("ours", "theirs"))
                assert ours.fetchall() == theirs.fetchall()


READS = [
    "SELECT gremlin('p', $$g.V().out().values('name')$$)",
    "SELECT * FROM gremlin_rows('p', $$g.V().has('name', regex('r .')).both().valueMap('name')$$) t(name text)",
    "SELECT * FROM gremlin_read('p', $$g.E().inV().has('name', gt('a')).values('name')$$) t(name text)",
    "SELECT * FROM sparql_rows('p', 'SELECT ?name { ?a :e ?b . ?b :name ?name }') t(name text)",
    "SELECT sparql('p', 'SELECT ?b ?name { ?a :e+ ?b OPTIONAL { ?b :name ?name } }')",
]


class Interleaving:
    """Cursors, each with the rows that it still owes, among all else that a transaction can do."""

    def __init__(self, connection, seed):
        self.db, self.random = connection, random.Random(seed)
        self.levels = [{}]  # the cursors that were declared under each savepoint
        self.numbers = itertools.count()

    def cursors(self):
        return [pair for level in self.levels for pair in level.items()]

    def declare(self):
        query, name = self.random.choice(READS), f"c{next(self.numbers)}"
        self.levels[-1][name] = self.db.execute(query).fetchall()
        self.db.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {query}")
        # A volatile function takes its snapshot when it starts, and a stable one with the cursor.
        if "gremlin(" in query or "gremlin_rows(" in query:
            self.fetch_from(name, self.levels[-1][name], 1)

    def fetch_from(self, name, owed, count):
        assert self.db.execute(f"FETCH {count} {name}").fetchall() == owed[:count]
        del owed[:count]

    def fetch(self):
        for name, owed in self.cursors():
            if self.random.random() < 0.5:
                self.fetch_from(name, owed, self.random.choice([1, 7, 150]))

    def close(self):
        if level := self.random.choice(self.levels):
            self.db.execute(f"CLOSE {level.popitem()[0]}")

    def write(self):
        name, vertex = f"renamed, as number {next(self.numbers)}", self.random.randint(1, 30)
        query = "g.V(v).property('name', name).outE().limit(2).drop(); g.V(v).addE('e').to(__.V(1))"
        gremlin(self.db, "p", query, v=vertex, name=name)

    def pack(self):
        self.db.execute("SELECT graph_pack('p')")

    def churn_caches(self):
        self.db.execute("SELECT count(*) FROM graph_export('large', 'graphson')")
        self.db.execute(
            """SELECT gremlin('p', format($$g.inject('a').is(regex('%s'))$$, i))
               FROM generate_series(1, 200) i"""
        )

    def save(self):
        self.db.execute("SAVEPOINT s")
        self.levels.append({})

    def release(self):
        if len(self.levels) > 1:
            self.db.execute("RELEASE s")
            self.levels[-2].update(self.levels[-1])
            self.levels.pop()

    def roll_back(self):
        if len(self.levels) > 1:
            with pytest.raises(psycopg.DataError):
                self.db.execute("SELECT gremlin('p', 'g.V().fail()')")
            self.db.execute("ROLLBACK TO s; RELEASE s")
            self.levels.pop()

    def run(self):
        actions = [self.declare, self.fetch, self.fetch, self.close, self.write, self.write, self.pack,
                   self.churn_caches, self.save, self.save, self.release, self.roll_back]  # fmt: skip
        for action in self.random.choices(actions, k=120):
            action()
        for name, owed in self.cursors():
            self.fetch_from(name, owed, len(owed) + 1)


@pytest.mark.parametrize("seed", range(3))
def test_open_calls_keep_their_snapshots(db, seed):
    db.execute(
        """SET graticule.cache_size = '64kB'; SET graticule.fold_threshold = 20;
           SELECT graph_create('large');
           SELECT graph_load_query('large', $$
               SELECT i AS "~id", repeat(md5(i::text), 9) AS text FROM generate_series(1, 500) i $$)"""
    )
    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    with db.transaction():
        Interleaving(db, seed).run()
    assert (problems(db, "p"), notices, open_calls(db)) == ([], [], 0)


def test_a_call_outlives_the_rollback_of_writes_that_it_saw(db):
    db.execute("SET graticule.cache_size = '64kB'")
    with db.transaction():
        db.execute(
            "DECLARE c CURSOR FOR SELECT gremlin('p', $$g.V().values('name')$$); SAVEPOINT s"
        )
        db.execute(
            """SELECT graph_load_query('p', $$
                   SELECT i AS "~id", repeat(md5(i::text), 9) AS name FROM generate_series(2001, 4000) i $$)"""
        )
        db.execute("FETCH 1 c; ROLLBACK TO s")
        assert db.execute("FETCH ALL c").rowcount == 2029


@pytest.mark.parametrize("query", READS)
def test_other_sessions_do_not_disturb_an_open_call(db, query):
    expected = db.execute(query).fetchall()
    with db.transaction(), connect_again(db) as other:
        db.execute(f"DECLARE c CURSOR FOR {query}")
        first = db.execute("FETCH 1 c").fetchall()
        gremlin(other, "p", "g.V().drop()")
        other.execute("SELECT graph_pack('p')")
        other.execute("VACUUM p.blocks, p.dictionary, p.recent")
        assert gremlin(db, "p", "g.V().count()") == [0]
        assert first + db.execute("FETCH ALL c").fetchall() == expected


def test_a_graph_cannot_be_dropped_under_an_open_call(db):
    with pytest.raises(psycopg.errors.ObjectInUse), db.transaction():
        db.execute(f"DECLARE c CURSOR FOR {READS[0]}; FETCH 1 c; SELECT graph_drop('p')")


def test_each_open_call_has_its_own_memory_limit(db):
    greedy = "gremlin('p', $$g.V().out().out().out().out().path().dedup()$$)"
    db.execute("SET graticule.memory_limit = '8MB'")
    with db.transaction(force_rollback=True):
        db.execute(f"DECLARE greedy NO SCROLL CURSOR FOR SELECT {greedy}; FETCH 1 greedy")
        db.execute(
            f"DECLARE modest NO SCROLL CURSOR FOR SELECT gremlin('p', {WALKS}); FETCH 1 modest"
        )
        with pytest.raises(psycopg.errors.OutOfMemory), db.transaction():
            db.execute("MOVE ALL greedy")
        assert db.execute("FETCH 2000 modest").rowcount == 2000


def test_a_call_that_is_cut_short_removes_its_temporary_files(db):
    query = "SELECT sparql('p', 'SELECT * { ?a :e ?b . ?b :e ?c . ?c :name ?n } ORDER BY ?n ?a')"
    files = "SELECT count(*) FROM pg_ls_tmpdir() WHERE name ~ ('tmp' || pg_backend_pid() || '[.]')"
    db.execute("SET graticule.memory_limit = '1MB'")
    with db.transaction():
        db.execute(f"DECLARE c NO SCROLL CURSOR FOR {query}; SAVEPOINT s; FETCH 1 c; ROLLBACK TO s")
        assert db.execute("FETCH 5000 c").rowcount == 5000
        assert value(db, files) > 0
        db.execute("CLOSE c")
        assert value(db, files) == 0


def test_many_open_calls_leave_nothing_behind(db):
    contexts = "SELECT count(*) FROM pg_backend_memory_contexts WHERE name ~ '^graph'"
    with db.transaction():
        db.execute(";".join(f"DECLARE c{i} CURSOR FOR {READS[0]}; MOVE c{i}" for i in range(300)))
        assert db.execute("FETCH ALL c0").rowcount == 899
    gremlin(db, "p", "g.V(1)")
    assert value(db, contexts) < 80


def test_calls_within_calls_meet_the_limit_on_depth(db):
    db.execute(
        """CREATE FUNCTION again(n int) RETURNS boolean RETURN true;
           CREATE DOMAIN deep AS int CHECK (again(VALUE));
           CREATE OR REPLACE FUNCTION again(n int) RETURNS boolean LANGUAGE plpgsql AS $$
           BEGIN
               RETURN n = 0 OR (
                   SELECT v < n FROM gremlin_read('p', 'g.inject(n)', jsonb_build_object('n', n - 1)) t(v deep));
           END $$"""
    )
    assert value(db, "SELECT again(20)")
    with pytest.raises(psycopg.errors.StatementTooComplex):
        db.execute("SELECT again(-1)")
    assert value(db, "SELECT again(20)")


def test_a_call_streams_in_single_user_mode(cluster):
    cluster.stop()
    script = "SELECT graph_create('p'); SELECT gremlin('p', 'g.inject(6).math(\"_ * 7\")')\n"
    assert 'gremlin = "42' in cluster.run("postgres", "--single", "postgres", stdin=script)


def test_a_session_can_be_ended_while_a_call_runs(db):
    with fresh_database() as bystander, pytest.raises(psycopg.errors.AdminShutdown):
        db.execute("CREATE DOMAIN fatal AS int CHECK (pg_terminate_backend(pg_backend_pid()))")
        try:
            db.execute(f"SELECT * FROM gremlin_read('p', {WALKS}) t(n fatal)")
        finally:
            assert value(bystander, "SELECT 1") == 1


@pytest.mark.parametrize(
    "update",
    [
        "UPDATE t SET n = n + v::int FROM gremlin('p', 'g.inject(10, 20)') v WHERE v::int = id * 20",
        "UPDATE t SET n = n + (SELECT max(v::int) FROM gremlin('p', 'g.inject(10, 20)') v WHERE n > -5)",
    ],
)
def test_a_row_is_rechecked_after_a_concurrent_update(db, update):
    db.execute("CREATE TABLE t AS SELECT 1 AS id, 0 AS n")
    waiting = f"SELECT cardinality(pg_blocking_pids({db.info.backend_pid})) > 0"
    with connect_again(db) as other:
        with other.transaction():
            other.execute("UPDATE t SET n = 1")
            db.pgconn.send_query(update.encode())
            while not value(other, waiting):
                time.sleep(0.01)
        while db.pgconn.get_result():
            pass
    assert value(db, "SELECT n FROM t") == 21
