"""Neo4j's Python driver, unchanged, and the parts of Bolt that it does not show."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest
import pytz
from neo4j import exceptions
from neo4j.spatial import CartesianPoint, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

from support import wire
from support.database import value
from support.gateway import READER, WRITER, Gateway, eventually

ENDLESS = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"


@pytest.fixture
def driver(gateway):
    with neo4j.GraphDatabase.driver(gateway.bolt, auth=WRITER) as connected:
        yield connected


@pytest.fixture
def session(driver):
    with driver.session(database="people") as opened:
        yield opened


def count(session, pattern="()"):
    return session.run(f"MATCH {pattern} RETURN count(*)").single()[0]


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_both_kinds_of_address(gateway, scheme):
    with neo4j.GraphDatabase.driver(
        f"{scheme}://127.0.0.1:{gateway.bolt_port}", auth=READER
    ) as driver:
        driver.verify_connectivity()
        records, summary, keys = driver.execute_query(
            "MATCH (p:person) WHERE p.age > $age RETURN p.name AS name, p.age",
            age=30,
            database_="people",
            routing_="r",
        )
    assert (keys, [record.values() for record in records]) == (["name", "p.age"], [["ann", 31]])
    assert (summary.database, summary.query_type) == ("people", "r")


def test_values_come_back_as_they_went(session):
    paris, ahead = pytz.timezone("Europe/Paris"), pytz.FixedOffset(-210)
    values = [
        None, True, "", "naïve \U0001f30d \"'\\\n", "x" * 70000, [], {}, [1, [2.0, {"@type": "g:Int32", "@value": 1}]],
        *(sign * 2**bits + step for bits in (4, 7, 15, 31, 62) for sign in (1, -1) for step in (-1, 0)),
        -(2**63), 1.0, 0.1, 1e308, 5e-324, math.inf, list(range(300)), {str(key): key for key in range(20)},
        Date(1, 1, 1), Date(1969, 12, 31), Time(23, 59, 59, 999999999), Time(1, 2, 3, tzinfo=ahead),
        DateTime(1969, 12, 31, 23, 59, 59, 5), DateTime(2024, 2, 29, 12, 0, 0, 1, tzinfo=ahead),
        paris.localize(DateTime(2024, 7, 1, 12)), paris.localize(DateTime(2024, 1, 1, 12)),
        Duration(months=14, days=-3, seconds=5, nanoseconds=6), Duration(seconds=-1, nanoseconds=-500), Duration(),
        CartesianPoint((1.5, -2)), CartesianPoint((1, 2, 3)), WGS84Point((4.83, 45.76)), WGS84Point((1, 2, 3)),
    ]  # fmt: skip
    for given in values:
        returned = session.run("RETURN $x", x=given).single()[0]
        assert (returned, type(returned)) == (given, type(given))
    record = session.run(
        "RETURN $x, $y, toString($z)",
        x=-0.0,
        y=math.nan,
        z=paris.localize(DateTime(2024, 7, 1, 12)),
    ).single()
    assert list(map(str, record)) == ["-0.0", "nan", "2024-07-01T12:00:00+02:00[Europe/Paris]"]


def test_elements_and_paths(session):
    query = "MATCH p = (b {name: 'bob'})<-[k]-(a) RETURN a, k, p, id(a), geometry('LINESTRING(0 0,1 1)')"
    ann, knows, path, number, line = session.run(query).single()
    assert (ann.labels, dict(ann), ann.element_id) == (
        {"person"},
        {"name": "ann", "age": 31},
        str(number),
    )
    assert (knows.type, dict(knows), knows.start_node) == ("knows", {"since": 2020}, ann)
    assert [node["name"] for node in path.nodes] == ["bob", "ann"]
    assert path.relationships[0].start_node == ann
    assert line == "LINESTRING(0 0,1 1)"


def test_counters_and_columns_without_rows(session):
    summary = session.run("CREATE (:a:b {x: 1})-[:r {y: 2}]->()").consume()
    assert (summary.query_type, summary.counters.contains_updates) == ("w", True)
    counters = summary.counters
    assert (counters.nodes_created, counters.relationships_created) == (2, 1)
    assert (counters.labels_added, counters.properties_set) == (2, 2)
    counters = session.run("MATCH (n:a) REMOVE n:b WITH n DETACH DELETE n").consume().counters
    assert (counters.nodes_deleted, counters.relationships_deleted, counters.labels_removed) == (
        1,
        1,
        1,
    )
    result = session.run("MATCH (n:none) RETURN n, 1 AS one")
    assert (list(result.keys()), list(result)) == (["n", "one"], [])
    assert not result.consume().counters.contains_updates


def test_transactions(driver, session):
    with driver.session(database="people") as other:
        with session.begin_transaction() as transaction:
            transaction.run("CREATE (:new)")
            assert (count(transaction, "(:new)"), count(other, "(:new)")) == (1, 0)
            transaction.rollback()
        with pytest.raises(exceptions.ClientError), session.begin_transaction() as transaction:
            transaction.run("CREATE (:new)")
            transaction.run("RETURN 1 / 0").consume()
        assert count(other, "(:new)") == 0
        session.execute_write(lambda transaction: transaction.run("CREATE (:new)").consume())
        assert count(other, "(:new)") == 1


def test_several_results_are_open_in_a_transaction(driver):
    with driver.session(database="people", fetch_size=7) as session:
        with session.begin_transaction() as transaction:
            for (number,) in transaction.run("UNWIND range(1, 50) AS i RETURN i"):
                transaction.run("CREATE (:new {i: $i})", i=number)
        assert session.run("MATCH (n:new) RETURN sum(n.i)").single()[0] == 1275


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("RETRUN 1", "Statement.SyntaxError"),
        ("RETURN $missing", "Statement.ParameterMissing"),
        ("UNWIND [1, 0] AS n RETURN 1 / n", "Statement.ArithmeticError"),
        ("MATCH (n) RETURN n.name.first", "Statement.TypeError"),
        ("MATCH (n) DELETE n", "Schema.ConstraintValidationFailed"),
        ("MATCH (n) \0 DETACH DELETE n", "Statement.ArgumentError"),
        (neo4j.Query(ENDLESS, timeout=0.05), "Transaction.TransactionTimedOut"),
    ],
)
def test_errors_have_neo4js_codes(session, query, code):
    with pytest.raises(exceptions.ClientError) as caught:
        list(session.run(query))
    assert caught.value.code == f"Neo.ClientError.{code}"
    assert count(session) == 2


def test_privileges_modes_and_names(gateway, driver):
    with pytest.raises(exceptions.Forbidden):
        driver.execute_query("CREATE ()", database_="people", auth_=READER)
    with pytest.raises(exceptions.ClientError, match="AccessMode"):
        driver.execute_query("CREATE ()", database_="people", routing_="r")
    reading = driver.session(database="people", default_access_mode="READ")
    with reading, pytest.raises(exceptions.ClientError, match="AccessMode"):
        reading.run("CREATE ()")
    with pytest.raises(exceptions.ClientError, match="DatabaseNotFound"):
        driver.execute_query("RETURN 1", database_="peeple")
    with pytest.raises(exceptions.Forbidden):
        driver.execute_query("RETURN 1", database_="people", impersonated_user_="admin")
    assert driver.execute_query("CREATE ()", database_="people").summary.counters.nodes_created == 1


def test_the_default_graph(server, sql):
    with (
        Gateway(server, "--default-graph=people", "--anonymous=visitor") as gateway,
        neo4j.GraphDatabase.driver(gateway.bolt.replace("bolt", "neo4j")) as driver,
    ):
        assert driver.execute_query("MATCH (n) RETURN count(n)").records[0][0] == 2


def test_the_driver_retries_a_deadlock(gateway):
    both_hold_one, attempts = threading.Barrier(2, timeout=30), []
    increment = "MATCH (p {name: $name}) SET p.age = p.age + 1"

    def work(transaction, first, second):
        attempts.append(first)
        transaction.run(increment, name=first).consume()
        if attempts.count(first) == 1:
            both_hold_one.wait()
        transaction.run(increment, name=second).consume()

    def write(names):
        with driver.session(database="people", initial_retry_delay=0.05) as session:
            session.execute_write(work, *names)

    with (
        neo4j.GraphDatabase.driver(gateway.bolt, auth=WRITER) as driver,
        ThreadPoolExecutor() as pool,
    ):
        list(pool.map(write, [("ann", "bob"), ("bob", "ann")]))
        assert (
            driver.execute_query("MATCH (p) RETURN sum(p.age)", database_="people").records[0][0]
            == 62
        )
    assert len(attempts) > 2


def test_pull_takes_as_many_as_it_asks_for(gateway):
    with wire.Bolt(gateway.bolt_port, READER) as bolt:
        assert bolt.ask(wire.RUN, "UNWIND [1, 2, 3, 4] AS i RETURN i", {}, {"db": "people"})[1][
            "fields"
        ] == ["i"]
        assert bolt.ask(wire.PULL, {"n": 1}) == (wire.RECORD, [1])
        assert bolt.receive() == (wire.SUCCESS, {"has_more": True})
        assert bolt.ask(wire.DISCARD, {"n": 2}) == (wire.SUCCESS, {"has_more": True})
        assert bolt.ask(wire.PULL, {"n": 1}) == (wire.RECORD, [4])
        assert "has_more" not in bolt.receive()[1]


def test_messages_are_ignored_between_a_failure_and_a_reset(gateway):
    with wire.Bolt(gateway.bolt_port, READER) as bolt:
        assert bolt.ask(wire.PULL, {"n": 1})[1]["code"] == "Neo.ClientError.Request.Invalid"
        assert bolt.ask(wire.RUN, "RETURN 1", {}, {}) == (wire.IGNORED,)
        assert bolt.ask(wire.RESET) == (wire.SUCCESS, {})
        assert bolt.rows("people", "RETURN 1") == [[1]]


def test_reset_interrupts_a_query_and_rolls_back(gateway, sql):
    running = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'writer' AND state = 'active'"
    with wire.Bolt(gateway.bolt_port, WRITER) as bolt:
        bolt.ask(wire.BEGIN, {"db": "people"})
        bolt.rows("people", "CREATE ()")
        bolt.write(wire.bolt_query("people", ENDLESS))
        eventually(lambda: value(sql, running))
        assert bolt.ask(wire.RESET)[1]["code"] == "Neo.ClientError.Transaction.Terminated"
        assert [bolt.receive(), bolt.receive()] == [(wire.IGNORED,), (wire.SUCCESS, {})]
        assert bolt.rows("people", "MATCH (n) RETURN count(n)") == [[2]]
        eventually(lambda: not value(sql, running))
