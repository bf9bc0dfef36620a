"""Calls every function in every way that SQL can, and compares that with separate plain calls.

A new function needs nothing here, and at most a line in arguments.py.
"""

import re
from collections import defaultdict

import psycopg
import pytest

from calls.arguments import FILES, RANDOM, REFUSING
from calls.functions import FIXTURE, STATE, prepare, state_of
from support.cluster import make_server_folder
from support.database import column, connect_again, force_parallel, value

NO_RESULT = re.compile(r"\(,*\)")
NOT_IN_THIS_GEOS = "0A000"


@pytest.fixture(scope="module")
def folder():
    folder = make_server_folder()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    yield folder
    for name in FILES:
        (folder / name).unlink()
    folder.rmdir()


def new_session(database, folder):
    db = connect_again(database, prepare_threshold=None)
    db.execute(f"SET calls.folder = '{folder}'; SET jit = off; SET client_min_messages = error")
    return db


@pytest.fixture
def db(module_database, folder):
    """Tests leave thousands of plans, which a server with assertions checks at every commit."""
    with new_session(module_database, folder) as db:
        yield db


@pytest.fixture(scope="module")
def functions(module_database, folder):
    with new_session(module_database, folder) as db:
        return prepare(db)


def has_results(f):
    return any(not NO_RESULT.fullmatch(row) for rows in f.results.values() for row in rows)


def is_covered(f):
    if "internal" in f.types or f.name in TRIGGERS:
        # Only PostgreSQL calls it, for the type, index, trigger or function that depends on it.
        return f.has_dependents
    if re.fullmatch(REFUSING, f.name) or set(f.errors.values()) == {NOT_IN_THIS_GEOS}:
        return True
    return len(f.results) >= 2 and (has_results(f) or f.name in SILENT)


# On a sound graph, or in a window of one row, these have nothing to say.
SILENT = {"graph_check", "graph_inconsistencies", "st_coverageinvalidedges"}
# Nor have these in a database without PostGIS.
SILENT |= {"move_from_postgis", "postgis_members", "postgis_move_steps"}

TRIGGERS = {"change_reference_system", "make_way_for_postgis"}


def test_every_function_has_calls_that_succeed(functions):
    assert len(functions) > 400
    assert {f.signature: f.errors for f in functions if not is_covered(f)} == {}


def test_no_plain_call_ends_in_an_internal_error(functions):
    assert [f.signature for f in functions if "XX000" in f.errors.values()] == []


# Each way of calling gives pairs of a call's number and a row of its result.


def rows_of(db, statements):
    """The rows of all the statements."""
    cursor = db.execute(statements)
    rows = []
    while True:
        rows += cursor.fetchall() if cursor.description else []
        if not cursor.nextset():
            return rows


def lateral_query(f):
    return f"SELECT n, {f.row} FROM {f.good_calls} a, {f.source(f.of('a'))}"


def list_query(f):
    """A function that returns undeclared records has no place in a select list."""
    if f.width == 0:
        return lateral_query(f)
    calls = f"SELECT n, {f.call(f.of('a'))} AS r FROM {f.good_calls} a"
    return f"SELECT n, {f.spell('r')} FROM ({calls}) s"


def constant_queries(f):
    return [f"SELECT {n}, {f.row} FROM {f.source(f.calls[n])}" for n in f.results]


def array_of(f, row):
    return f"ARRAY(SELECT {f.row} FROM {f.source(f.of(row))})"


def lateral(db, f):
    return rows_of(db, lateral_query(f))


def select_list(db, f):
    return rows_of(db, list_query(f))


def correlated(db, f):
    return rows_of(db, f"SELECT n, unnest({array_of(f, 'a')}) FROM {f.good_calls} a")


def numbered(db, f, calls, columns):
    rows = rows_of(
        db,
        f"""SELECT n, {f.row}, place FROM {f.good_calls} a,
            ROWS FROM ({calls}) WITH ORDINALITY AS t({", ".join(columns)}, place)""",
    )
    places = by_call((n, place) for n, _, place in rows).values()
    assert all(each == list(range(1, len(each) + 1)) for each in places)
    return [(n, row) for n, row, _ in rows]


def with_ordinality(db, f):
    return numbered(db, f, f.declared(f.of("a")), f.columns)


def rows_from(db, f):
    return numbered(db, f, f"generate_series(1, 0), {f.declared(f.of('a'))}", ["pad", *f.columns])


def scrolled(db, query):
    db.execute(f"DECLARE c SCROLL CURSOR FOR {query}")
    start = rows_of(db, "FETCH 2 c; FETCH BACKWARD 1 c; MOVE ABSOLUTE 0 c")
    rows = rows_of(db, "FETCH ALL c")
    assert start == (rows[:2] + rows[:1])
    assert rows_of(db, "FETCH BACKWARD ALL c; FETCH ALL c; CLOSE c") == rows[::-1] + rows
    return rows


def scrolled_cursor(db, f):
    if not f.returns_set:
        return scrolled(db, lateral_query(f))
    return [row for query in constant_queries(f) for row in scrolled(db, query)]


def generic_plan(db, f):
    parameters = [f"${i + 2}" for i in range(len(f.types))]
    calls = (f"EXECUTE call_{f.number}({', '.join([str(n), *f.calls[n]])})" for n in f.results)
    return rows_of(
        db,
        f"""SET LOCAL plan_cache_mode = force_generic_plan;
            PREPARE call_{f.number}({", ".join(["int", *f.stored_types])}) AS
                SELECT $1, {f.row} FROM {f.source(parameters)};
            {"; ".join(calls)}; DEALLOCATE call_{f.number}""",
    )


def recursive_cte(db, f):
    return rows_of(
        db,
        f"""WITH RECURSIVE done(n, results) AS (
                SELECT 0, '{{}}'::text[]
                UNION ALL
                SELECT step.*
                FROM done, LATERAL (SELECT * FROM {f.good_calls} WHERE n > done.n ORDER BY n LIMIT 1) a,
                     LATERAL (SELECT a.n, array_agg({f.row}) FROM {f.source(f.of("a"))}) step
            ) SELECT n, unnest(results) FROM done""",
    )


def view(db, f):
    return rows_of(db, f"CREATE VIEW v(n, result) AS {lateral_query(f)}; TABLE v")


def trigger(db, f):
    return rows_of(
        db,
        f"""CREATE TEMP VIEW inbox AS SELECT *, NULL::text[] AS results FROM {f.all_calls};
            CREATE FUNCTION answer() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                NEW.results := {array_of(f, "NEW")};
                RETURN NEW;
            END $$;
            CREATE TRIGGER answer INSTEAD OF INSERT ON inbox FOR EACH ROW EXECUTE FUNCTION answer();
            WITH done AS (INSERT INTO inbox TABLE {f.good_calls} RETURNING n, results)
            SELECT n, unnest(results) FROM done""",
    )


def exception_block(db, f):
    """Here the calls that fail take part, between the others."""
    if f.returns_set or f.width == 0:
        work = f"""FOR result IN SELECT {f.row} FROM {f.source(f.of("a"))} LOOP
                       results := results || result;
                   END LOOP"""
    elif f.width:
        work = f"results := {array_of(f, 'a')}"
    else:
        work = f"results := ARRAY[{f.spell(f.call(f.of('a')))}]"
    rows = rows_of(
        db,
        f"""CREATE FUNCTION attempts() RETURNS TABLE (number int, results text[], error text)
            LANGUAGE plpgsql AS $$
            DECLARE a record; result text;
            BEGIN
                FOR a IN TABLE {f.all_calls} LOOP
                    number := a.n; results := '{{}}'; error := NULL;
                    BEGIN {work}; EXCEPTION WHEN OTHERS THEN error := SQLSTATE; END;
                    RETURN NEXT;
                END LOOP;
            END $$;
            SELECT * FROM attempts()""",
    )
    assert {n: error for n, _, error in rows if error} == f.errors
    return [(n, row) for n, results, error in rows if not error for row in results]


def by_call(pairs):
    rows = defaultdict(list)
    for n, row in pairs:
        rows[n].append(row)
    return dict(rows)


def expected(f, limit=None):
    return {n: rows[:limit] for n, rows in f.results.items() if rows}


def callable_functions(functions):
    return [f for f in functions if f.kind == "f" and f.results and f.signature not in RANDOM]


def faults(db, functions, way, limit=None):
    """By function, how a way of calling differs from plain calls."""
    found = {}
    for f in functions:
        try:
            with db.transaction(force_rollback=True):
                assert by_call(way(db, f)) == expected(f, limit)
                assert state_of(db, f) == f.state
        except (AssertionError, psycopg.DatabaseError) as error:
            assert not db.broken, f"{f.signature} ended the connection"
            found[f.signature] = str(error)
    return found


WAYS = [lateral, select_list, correlated, with_ordinality, rows_from, scrolled_cursor, generic_plan,
        recursive_cte, view, trigger, exception_block]  # fmt: skip


@pytest.mark.parametrize("way", WAYS)
def test_functions(db, functions, way):
    assert faults(db, callable_functions(functions), way) == {}


def first_in_from(db, f):
    first = f"SELECT {f.row} FROM {f.source(f.of('a'))} LIMIT 1"
    return rows_of(db, f"SELECT n, s.* FROM {f.good_calls} a, LATERAL ({first}) s")


def first_in_list(db, f):
    first = f"SELECT {f.call(f.of('a'))} AS r LIMIT 1"
    return rows_of(db, f"SELECT n, {f.spell('r')} FROM {f.good_calls} a, LATERAL ({first}) s")


def test_sets_that_are_not_read_to_their_end(db, functions):
    sets = [f for f in callable_functions(functions) if f.returns_set]
    assert faults(db, sets, first_in_from, limit=1) == {}
    assert faults(db, [f for f in sets if f.width != 0], first_in_list, limit=1) == {}


@pytest.mark.parametrize("query", [lateral_query, list_query])
def test_held_cursors(db, functions, query):
    """The commit is implicit: PostgreSQL 15 asserts that no error is caught during a COMMIT."""
    unchanged = value(db, STATE)
    for f in callable_functions(functions):
        rows = rows_of(db, f"DECLARE c NO SCROLL CURSOR WITH HOLD FOR {query(f)}; FETCH 1 c")
        rows += rows_of(db, "FETCH ALL c; CLOSE c")
        state = state_of(db, f)
        if state not in (None, unchanged):
            db.execute(FIXTURE)
        assert (by_call(rows), state) == (expected(f), f.state), f.signature


@pytest.mark.parametrize("query", [lateral_query, list_query])
def test_parallel_workers(db, functions, query):
    """A worker is slow to start, so one serves all the functions."""
    safe = [f for f in callable_functions(functions) if f.parallel_safe]
    union = " UNION ALL ".join(f"SELECT {f.number}, * FROM ({query(f)}) s" for f in safe)
    with db.transaction(force_rollback=True):
        force_parallel(db)
        db.execute("SET LOCAL enable_parallel_append = off")
        assert value(db, f"EXPLAIN (FORMAT JSON) {union}")[0]["Plan"]["Node Type"] == "Gather"
        rows = by_call((number, pair) for number, *pair in db.execute(union))
    assert [f.signature for f in safe if by_call(rows.get(f.number, [])) != expected(f)] == []


# An aggregate over a frame or a group, and which rows b that takes for the row a.
FRAMES = {
    "ORDER BY n": "b.n <= a.n",
    "ORDER BY n RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING": "abs(b.n - a.n) <= 1",
    "ORDER BY n RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING": "b.n > a.n",
    "ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW": "b.n <> a.n",
    "PARTITION BY n % 3 ORDER BY n": "b.n % 3 = a.n % 3 AND b.n <= a.n",
}  # fmt: skip


def plain_aggregates(db, f, condition, form="{}"):
    statements = (
        f"""SELECT a.n, (SELECT {form.format(f.call(f.of("b")))}::text FROM {f.good_calls} b WHERE {condition})
            FROM (SELECT {n} AS n) a"""
        for n in f.results
    )
    return dict(rows_of(db, "; ".join(statements)))


def aggregates(functions):
    return [f for f in functions if f.kind == "a" and f.results]


@pytest.mark.parametrize("frame", FRAMES)
def test_aggregates_in_frames_and_subqueries(db, functions, frame):
    for f in aggregates(functions):
        plain = plain_aggregates(db, f, FRAMES[frame])
        inner = f"{f.call(f.of('b'))}::text FROM {f.good_calls} b WHERE {FRAMES[frame]}"
        for query in (
            f"SELECT n, ({f.call(f.of('a'))} OVER ({frame}))::text FROM {f.good_calls} a",
            f"SELECT n, (SELECT {inner}) FROM {f.good_calls} a",
            f"SELECT n, s.* FROM {f.good_calls} a, LATERAL (SELECT {inner}) s",
        ):
            assert dict(rows_of(db, query)) == plain, query


PARALLEL = """parallel_setup_cost = 0; cpu_tuple_cost = 1; min_parallel_table_scan_size = 0;
    parallel_leader_participation = off; enable_sort = off"""


@pytest.mark.parametrize("settings", ["enable_sort = off", "enable_hashagg = off", PARALLEL])
def test_aggregates_in_groups(db, functions, settings):
    """Calls with one transition function share a state, which no final function may spoil."""
    for f in aggregates(functions):
        # Each worker makes a union of its own, after which a ring may start at another corner.
        form = "ST_Normalize({})" if (settings, f.name) == (PARALLEL, "st_union") else "{}"
        plain = plain_aggregates(db, f, "(b.n > 4) = (a.n > 4)", form)
        kin = [other for other in aggregates(functions) if other.calls == f.calls]
        calls = ", ".join([*(k.call(f.of("a")) for k in kin), form.format(f.call(f.of("a")))])
        query = f"SELECT n > 4, {calls}::text FROM {f.good_calls} a GROUP BY 1"
        with db.transaction(force_rollback=True):
            db.execute("; ".join(f"SET LOCAL {setting}" for setting in settings.split(";")))
            if settings == PARALLEL:
                assert "Partial" in "".join(column(db, f"EXPLAIN {query}"))
            groups = {row[0]: row[-1] for row in db.execute(query)}
        assert {n: groups[n > 4] for n in plain} == plain, query


def test_window_functions(db, functions):
    """Each takes its whole partition, whatever the frame."""
    for f in (f for f in functions if f.kind == "w" and has_results(f)):
        call = f.call(f.of("a"))
        alone = "SELECT n, ({} OVER ())::text FROM {} a WHERE n / 4 = {}".format
        plain = dict(rows_of(db, "; ".join(alone(call, f.good_calls, i) for i in range(9))))
        for query in (
            f"SELECT n, ({call} OVER (PARTITION BY n / 4 ORDER BY n))::text FROM {f.good_calls} a",
            f"""SELECT n, ({call} OVER (PARTITION BY n / 4 ORDER BY n ROWS CURRENT ROW))::text
                FROM {f.good_calls} a""",
            f"SELECT s.* FROM generate_series(0, 8) i, LATERAL ({alone(call, f.good_calls, 'i')}) s",
        ):
            assert dict(rows_of(db, query)) == plain, query
