"""Parallel workers give the answer that the leader would, whatever its session has done."""

import json
import threading
import time
from collections import Counter
from random import Random

import psycopg
import pytest

from support.database import column, connect_again, force_parallel, value
from support.graphs import cypher, sparql
from support.workers import rows_for_workers, with_workers

PEOPLE = 600
PAIRS = "MATCH (a:P)-[e:K]->(b:P)"
WALKS = "MATCH (a:P)-[:K]->(b)-[:K]->(c) WHERE a.n < c.n"
ENDLESS = "MATCH (a:P)-[:K*..40]->(b) RETURN count(*)"


def fill(database, ids):
    random = Random(0)
    value(database, "SELECT graph_create('g')")
    people = "".join(f"{ids(i)},P,{i},S{i % 7},{i % 9 / 4}\n" for i in range(PEOPLE))
    edges = "".join(
        f"{ids(random.randrange(PEOPLE))},{ids(int(PEOPLE * random.random() ** 2))},K\n"
        for _ in range(8 * PEOPLE)
    )
    for text in (f"~id,~label,n:Int,s,x:Double\n{people}", f"~from,~to,~label\n{edges}"):
        value(database, "SELECT graph_load('g', %s, 'csv')", text)


@pytest.fixture(scope="module")
def people(module_database):
    fill(module_database, str)
    return module_database


def answer(database, language, query):
    rows = {"cypher": cypher, "sparql": sparql}[language](database, "g", query)
    return Counter(json.dumps(row, sort_keys=True) for row in rows)


def assert_shared(database, query, language="cypher"):
    expected = answer(database, language, query)
    assert expected
    for leader in ("on", "off"):
        with with_workers(database, leader):
            assert answer(database, language, query) == expected
    with with_workers(database):
        assert rows_for_workers(database, language, query) > 0


@pytest.mark.parametrize(
    "query",
    [
        f"{WALKS} RETURN count(*)",
        f"{WALKS} RETURN a.s, sum(c.n), avg(c.x), min(c.s), max(c.n), count(c.none), count(*)",
        f"{PAIRS} RETURN a.n % 3, count(CASE WHEN b.n > 9 THEN 1 END), avg(CASE WHEN b.n < 5 THEN -b.n END)",
        f"{PAIRS} RETURN sum(CASE b.n % 2 WHEN 0 THEN b.n ELSE 0.5 END), sum(a.none)",
        f"{PAIRS} RETURN avg(9000000000000000000 - b.n), avg(-9000000000000000000 + b.n)",
        f"{PAIRS} RETURN sum(duration({{days: b.n}})), avg(duration({{seconds: 4800 * b.n}}))",
        f"{PAIRS} RETURN count(DISTINCT b), sum(DISTINCT a.n), percentileDisc(b.n, 0.3)",
        f"{PAIRS} RETURN toLower(a.s) + b.s AS k, max(toUpper(b.s) + a.n), count(DISTINCT [b.s, a.x])",
        f"{PAIRS} RETURN {{s: [a.s, b.n % 2], at: point({{x: a.x, y: 1}})}} AS k, count(*)",
        f"{PAIRS} RETURN datetime({{year: 2000 + b.n % 5, timezone: 'Europe/Oslo'}}) AS k, count(*)",
        f"{PAIRS} WHERE b.n = 0 RETURN [a, e] AS k, count(*)",
        "MATCH p = (a:P)-[:K*2]->(b {n: 7}) WHERE a.n < 50 RETURN p, count(*)",
        f"{PAIRS} RETURN a.s + b.n AS k ORDER BY k DESC SKIP 3 LIMIT 10",
        f"{WALKS} AND c.n < 9 RETURN a.n, c.n ORDER BY a.n, c.n",
        f"{PAIRS} MATCH (b)-[:K]->(c)-[:K]->(a) RETURN count(*)",
        f"{PAIRS} WITH b, count(*) AS n WHERE n > 9 RETURN b.n ORDER BY b.n LIMIT 3",
    ],
)  # fmt: skip
def test_cypher(people, query):
    assert_shared(people, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?s (SUM(?n / 4) AS ?sum) (AVG(?x) AS ?mean) (MIN(?x) AS ?least) (COUNT(?none) AS ?c)"
        "{ ?a :s ?s; :K ?b . ?b :n ?n; :x ?x } GROUP BY ?s",
        "SELECT ?s (SUM(1 / ?n) AS ?sum) (MAX(?none) AS ?most) { ?a :s ?s; :K ?b . ?b :n ?n FILTER(?n < 3) }"
        " GROUP BY ?s",
        "SELECT ?k (COUNT(DISTINCT ?b) AS ?c) { ?a :s ?s; :K ?b BIND(STRLANG(LCASE(?s), 'en') AS ?k) }"
        " GROUP BY ?k",
        "SELECT ?k (COUNT(*) AS ?c) { ?a :s ?s; :K ?b BIND(TRIPLE(<urn:a>, <urn:b>, CONCAT(?s, '!')) AS ?k) }"
        " GROUP BY ?k",
        "SELECT ?k { ?a :s ?s; :K ?b . ?b :n ?n BIND(IRI(CONCAT('urn:', ?s, STR(?n))) AS ?k) }"
        " ORDER BY ?k LIMIT 9",
    ],
)  # fmt: skip
def test_sparql(people, query):
    assert_shared(people, query, "sparql")


@pytest.mark.parametrize(
    "query",
    [
        f"{PAIRS} RETURN collect(b.n)",
        f"{PAIRS} WHERE rand() < 2 RETURN count(*)",
        f"{PAIRS} RETURN b.n",
        f"{PAIRS} SET a.seen = true RETURN count(*)",
    ],
)
def test_what_depends_on_order_or_chance_is_not_shared(people, query):
    with with_workers(people):
        assert rows_for_workers(people, "cypher", query) == 0


def test_groups_keep_the_order_of_an_earlier_sort(people):
    query = "MATCH (a:P) WITH a ORDER BY a.n DESC MATCH (a)-[:K]->(b) RETURN a.n, sum(b.n)"
    expected = cypher(people, "g", query)
    with with_workers(people):
        assert cypher(people, "g", query) == expected


def test_default_settings_start_none_for_a_short_query(people):
    plan = column(people, "SELECT cypher_explain('g', %s, run => true)", f"{PAIRS} RETURN sum(b.n)")
    assert not any("Split" in line or "Gather" in line for line in plan)


@pytest.mark.parametrize(
    "setting",
    ["temp_file_limit = 0", "graticule.cache_size = '1MB'", "transaction_read_only = on"],
)
def test_with_little_room(people, setting):
    with people.transaction():
        people.execute(f"SET LOCAL {setting}")
        assert_shared(people, f"{WALKS} RETURN c.s, sum(a.n)")


@pytest.mark.parametrize("aggregate", ["sum(b.n)", "count(DISTINCT b)"])
def test_groups_that_spill(people, aggregate):
    walks = "MATCH (a:P)-[:K]->(b)-[:K]->(c)-[:K]->(d)"
    groups = f"{walks} WITH a, c, d, {aggregate} AS n RETURN count(*), sum(n)"
    with people.transaction():
        people.execute("SET LOCAL graticule.memory_limit = '6MB'")
        assert_shared(people, groups)
        plan = column(people, "SELECT cypher_explain('g', %s, run => true)", groups)
        assert "Group [on disk]" in "".join(plan)


def test_the_leader_does_all_if_no_worker_is_free(people):
    query = f"{WALKS} RETURN count(*)"
    expected = answer(people, "cypher", query)
    with with_workers(people):
        people.execute("SET LOCAL max_parallel_workers = 0")
        assert answer(people, "cypher", query) == expected
        assert rows_for_workers(people, "cypher", query) == 0


def test_inside_larger_sql(people):
    call = f"cypher_read('g', '{WALKS} RETURN c.s AS s, count(*) AS n') AS t(s text, n int)"
    expected = value(people, f"SELECT sum(n) FROM {call}")
    with with_workers(people):
        people.execute("CREATE TEMP TABLE counts (s text, n int)")
        people.execute(f"INSERT INTO counts SELECT * FROM {call}")
        assert value(people, "SELECT sum(n) FROM counts") == expected
        force_parallel(people)
        assert value(people, f"SELECT sum(n) FROM {call}") == expected


def test_a_workers_error_is_the_querys(people):
    with pytest.raises(psycopg.errors.DivisionByZero) as caught, with_workers(people):
        cypher(people, "g", f"{PAIRS} RETURN sum(1 / b.n)")
    assert "Cypher at" in caught.value.diag.context
    assert "parallel worker" in caught.value.diag.context
    assert_shared(people, f"{PAIRS} RETURN sum(b.n)")


def workers_of(connection, leader):
    query = "SELECT pid FROM pg_stat_activity WHERE leader_pid = %s"
    return column(connection, query, leader.info.backend_pid)


def test_a_cancel_stops_the_workers(people):
    with pytest.raises(psycopg.errors.QueryCanceled), with_workers(people):
        people.execute("SET LOCAL statement_timeout = 300")
        cypher(people, "g", ENDLESS)
    assert workers_of(people, people) == []


def test_a_lost_worker_is_an_error(people):
    def terminate():
        with connect_again(people) as other:
            while not (workers := workers_of(other, people)):
                time.sleep(0.01)
            value(other, "SELECT pg_terminate_backend(%s)", workers[0])

    killer = threading.Thread(target=terminate)
    killer.start()
    with pytest.raises(psycopg.OperationalError), with_workers(people):
        cypher(people, "g", ENDLESS)
    killer.join()
    assert workers_of(people, people) == []


def add_person(connection, name):
    cypher(connection, "g", "MATCH (b {n: 1}) CREATE (:P {s: $name, n: 0})-[:K]->(b)", name=name)


def test_workers_see_what_the_leader_sees(database):
    """The leader meets two new terms in the other order than their rows have."""
    fill(database, lambda i: f"person{i}")
    query = f"{WALKS} RETURN a.s, count(*)"
    with connect_again(database) as first, connect_again(database) as second:
        with first.transaction():
            add_person(first, "first")
            add_person(second, "second")
            assert_shared(database, query)
        assert_shared(database, query)
        with database.transaction():
            database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            add_person(database, "own")
            add_person(second, "unseen")
            assert_shared(database, query)
            assert {row["a.s"] for row in cypher(database, "g", query)} >= {"first", "own"}


def test_a_cursor_keeps_its_view(database):
    fill(database, str)
    call = f"cypher_read('g', '{PAIRS} RETURN sum(b.n) AS n') AS t(n int)"
    expected = value(database, f"SELECT n FROM {call}")
    with with_workers(database):
        database.execute(f"DECLARE totals CURSOR FOR SELECT n FROM {call}")
        add_person(database, "later")
        assert value(database, "FETCH totals") == expected
        assert value(database, f"SELECT n FROM {call}") == expected + 1
