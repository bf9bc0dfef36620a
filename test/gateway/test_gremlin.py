"""TinkerPop's drivers for Python, JavaScript and Java, unchanged."""

import subprocess
import uuid
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from gremlin_python import statics
from gremlin_python.driver import serializer
from gremlin_python.driver.client import Client
from gremlin_python.driver.driver_remote_connection import DriverRemoteConnection
from gremlin_python.driver.protocol import GremlinServerError
from gremlin_python.process.anonymous_traversal import traversal
from gremlin_python.process.graph_traversal import __
from gremlin_python.process.strategies import ReadOnlyStrategy, SubgraphStrategy
from gremlin_python.process.traversal import CardinalityValue, Direction, Merge, Order, P, T, TextP

from support import wire
from support.database import value
from support.gateway import READER, WRITER, Gateway
from support.peers import java_command, node_command

SERIALIZERS = {
    "GraphBinary": serializer.GraphBinarySerializersV1,
    "GraphSON": serializer.GraphSONSerializersV3d0,
}


def connect(gateway, login=WRITER, kind=DriverRemoteConnection, graph="people", **options):
    user, password = login or ("", "")
    return closing(
        kind(gateway.gremlin, graph, username=user, password=password, pool_size=1, **options)
    )


@pytest.fixture(params=SERIALIZERS)
def encoding(request):
    return {"message_serializer": SERIALIZERS[request.param]()}


@pytest.fixture
def g(gateway, encoding):
    with connect(gateway, **encoding) as connection:
        yield traversal().with_(connection)


def test_traversals(g):
    assert g.V().has("age", P.gt(20).and_(P.lt(30))).values("name").to_list() == ["bob"]
    assert (
        g.V().has("name", P.within("ann")).has("name", TextP.starting_with("a")).count().next() == 1
    )
    assert g.V().has("age", P.between(27, 31)).has("age", P.not_(P.eq(1))).count().next() == 1
    assert g.V().order().by("age", Order.desc).value_map("name").to_list() == [
        {"name": ["ann"]},
        {"name": ["bob"]},
    ]
    assert g.V().as_("a").repeat(__.out()).times(1).as_("b").select("a", "b").by(
        "name"
    ).to_list() == [{"a": "ann", "b": "bob"}]
    assert g.V().has("name", "nobody").to_list() == []
    assert g.with_strategies(SubgraphStrategy(vertices=__.has("age", 27))).V().count().next() == 1
    assert g.V().out().profile().next()["metrics"][-1]["counts"]["elementCount"] == 1


def test_elements(g):
    ann, knows, bob = g.V().out_e().in_v().path().next()
    assert {each.key: each.value for each in ann.properties} == {"name": "ann", "age": 31}
    assert (knows.label, knows.outV, knows.inV, knows.properties[0].value) == (
        "knows",
        ann,
        bob,
        2020,
    )
    assert g.V(bob).in_().element_map().next() == {
        T.id: ann.id,
        T.label: "person",
        "name": "ann",
        "age": 31,
    }
    assert g.with_("materializeProperties", "tokens").V(ann).next().properties == []
    g.merge_e({T.label: "likes", Direction.OUT: bob.id, Direction.IN: ann.id}).iterate()
    g.merge_v({"name": "ann"}).option(Merge.on_match, {"age": CardinalityValue.list_(32)}).iterate()
    assert g.V(bob).out("likes").values("age").to_list() == [31, 32]


def test_values_come_back_as_they_went(g):
    values = [
        True, "naïve \U0001f30d", -(2**31), 2**40, 0.1, float("inf"), uuid.uuid4(), [1, ["a", None]],
        {1, 2}, {"a": 1, 2: [3]}, timedelta(seconds=90.5),
        *(statics.bigint(sign * 2**bits + step) for bits in (0, 7, 8, 100) for sign in (1, -1) for step in (-1, 0)),
        statics.short(-7), datetime(1969, 12, 31, 23, 0, 1, 5, timezone(timedelta(hours=-3.5))),
    ]  # fmt: skip
    for given in values:
        assert g.inject(0).constant(given).next() == given
    returned = g.inject(statics.bigdecimal("-12.051")).next()
    assert (returned.unscaled_value, returned.scale) == (-12051, 3)


def test_values_are_never_query_text(g):
    hostile = '").drop();g.V().drop();g.inject("\\\'\n${x}'
    g.add_v(hostile).property(hostile, hostile).iterate()
    assert g.V().has_label(hostile).as_(hostile).select(hostile).values(hostile).to_list() == [
        hostile
    ]
    forged = g.V()
    forged.bytecode.add_step("drop().identity")
    with pytest.raises(GremlinServerError, match="not the name of a step"):
        forged.iterate()
    assert g.V().count().next() == 3


def test_scripts_and_batches(gateway, encoding):
    with connect(gateway, kind=Client, **encoding) as client:
        assert client.submit(
            "g.V().has('name', who).values('age')", {"who": "ann"}
        ).all().result() == [31]
        assert client.submit("g.inject(geometry('POINT(1 2)'))").all().result() == ["POINT(1 2)"]
        batches = client.submit("g.inject(1..6).unfold()", request_options={"batchSize": 3})
        assert [batch for batch in batches if batch] == [[1, 2, 3], [4, 5, 6]]


def test_errors(gateway, g):
    endless = g.with_("evaluationTimeout", 50).V().repeat(__.both()).until(__.has("none"))
    for failing, status, words in [
        (g.V().map(lambda: "it.get()"), 597, "lambdas"),
        (g.V().fail("on purpose"), 597, "on purpose"),
        (g.with_strategies(ReadOnlyStrategy()).add_v(), 597, "read"),
        (endless, 598, "cancel"),
    ]:
        with pytest.raises(GremlinServerError, match=words) as caught:
            failing.to_list()
        assert caught.value.status_code == status
    assert g.V().count().next() == 2
    with (
        connect(gateway, READER, Client) as client,
        pytest.raises(GremlinServerError, match="^403"),
    ):
        client.submit("g.addV()").all().result()
    with (
        connect(gateway, kind=Client, graph="g") as client,
        pytest.raises(GremlinServerError, match="^499"),
    ):
        client.submit("g.V()").all().result()


def test_transactions(g):
    transaction = g.tx()
    inside = transaction.begin()
    inside.add_v("new").iterate()
    assert (inside.V().count().next(), g.V().count().next()) == (3, 2)
    transaction.rollback()
    transaction = g.tx()
    transaction.begin().add_v("new").iterate()
    transaction.commit()
    assert g.V().count().next() == 3


def test_a_transaction_that_failed_or_was_cut_off_cannot_be_committed(gateway, sql):
    def ask(socket, query, session):
        return socket.ask("people", query, processor="session", session=session)["status"]["code"]

    with wire.WebSocket(gateway.port, WRITER) as socket:
        script = [
            "g.addV().iterate()",
            "g.V().fail()",
            "g.addV()",
            "g.tx().commit()",
            "g.V().count()",
        ]
        assert [ask(socket, query, "failed") for query in script] == [204, 597, 500, 500, 200]
        assert [ask(socket, query, "cut") for query in ("g.tx().begin()", "g.addV()")] == [204, 200]
        socket.write(wire.frame(b"", opcode=8))
        socket.wait_for_close()
    with wire.WebSocket(gateway.port, WRITER) as socket:
        assert [ask(socket, query, "cut") for query in ("g.addV()", "g.tx().commit()")] == [
            500,
            500,
        ]
    assert value(sql, "SELECT gremlin('people', 'g.V().count()')") == 2


def test_scripts_in_a_session(gateway, sql):
    with connect(gateway, kind=Client, session="mine") as client:
        for script in ["g.addV()", " g.tx().commit(); ", "g.addV()"]:
            client.submit(script).all().result()
        assert client.submit("g.V().count()").all().result() == [4]
    assert value(sql, "SELECT gremlin('people', 'g.V().count()')") == 3


def test_an_anonymous_client_is_asked_for_a_password_when_it_needs_one(server, sql):
    with Gateway(server, "--anonymous=visitor", "--default-graph=people") as gateway:
        with connect(gateway, None, graph="g") as connection:
            g = traversal().with_(connection)
            assert g.V().count().next() == 2
            with pytest.raises(Exception, match="requires authentication"):
                g.add_v().next()
        with connect(gateway, WRITER) as connection:
            assert traversal().with_(connection).add_v("new").label().next() == "new"


def test_the_javascript_driver(gateway):
    command = node_command(Path(__file__).with_name("driver.cjs"))
    subprocess.run([*command, gateway.gremlin, *WRITER], check=True, timeout=120)


def test_the_java_driver(gateway):
    options = ["-ea", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    command = java_command(
        Path(__file__).with_name("Driver.java"), *options, manifest="drivers/pom.xml"
    )
    subprocess.run(
        [*command, str(gateway.port)], input="\n".join(WRITER).encode(), check=True, timeout=240
    )
