"""Clients that are slow, malformed, many or gone, and a server that restarts."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import quote

import pytest

from support import wire
from support.cluster import Cluster
from support.database import value
from support.gateway import READER, WRITER, Gateway, add_roles, eventually
from support.process import memory

DIGITS = " ".join(f"VALUES ?{name} {{0 1 2 3 4 5 6 7 8 9}}" for name in "abcde")
BUSY = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'graticule-gateway' AND state <> 'idle'"
PEOPLE = "MATCH (n) RETURN count(n)"


def sparql(query, login=READER, **headers):
    return wire.http_request(
        "GET", f"/facts/sparql?query={quote(query)}", wire.authorization(login) | headers
    )


def still_serves(gateway):
    with wire.Bolt(gateway.bolt_port, READER) as bolt:
        return bolt.rows("people", PEOPLE) == [[2]]


def health(gateway):
    with wire.Http(gateway.port) as http:
        return http.exchange(wire.http_request("GET", "/health", {}))[0]


def test_a_client_that_goes_away_cancels_its_write(gateway, sql):
    endless = " ".join(DIGITS.replace("?", f"?{prefix}") for prefix in "xyz")
    update = f"CLEAR ALL; INSERT {{ <urn:a> <urn:b> ?n }} WHERE {{ SELECT (SUM(RAND()) AS ?n) {{ {endless} }} }}"
    headers = wire.authorization(WRITER) | {"Content-Type": "application/sparql-update"}
    for client, message in [
        (wire.Http(gateway.port), wire.http_request("POST", "/facts/update", headers, update.encode())),
        (wire.WebSocket(gateway.port, WRITER),
         wire.gremlin_request(gremlin="g.addV().V().repeat(both()).until(has('x'))", aliases={"g": "people"})),
        (wire.Bolt(gateway.bolt_port, WRITER),
         wire.bolt_query("people", "CREATE () WITH range(1, 99999) AS r UNWIND r AS a UNWIND r AS b RETURN sum(a%b)")),
    ]:  # fmt: skip
        with client:
            client.write(message)
            eventually(
                lambda: value(
                    sql,
                    BUSY
                    + " AND query LIKE '%%graticule.%%' AND clock_timestamp() - query_start > '50ms'",
                )
            )
        eventually(lambda: not value(sql, BUSY))
    assert still_serves(gateway)
    assert value(sql, "SELECT sparql('facts', 'ASK { <urn:ann> ?p ?o }')")


def test_a_pooled_connection_keeps_nothing(server, sql):
    with Gateway(server, "--pool-size=1") as gateway:
        for extra in [{}, {"mode": "r", "tx_timeout": 1}]:
            with wire.Bolt(gateway.bolt_port, WRITER) as bolt:
                bolt.ask(wire.BEGIN, {"db": "people"} | extra)
                with suppress(RuntimeError):
                    bolt.rows("people", "CREATE ()")
        with wire.Bolt(gateway.bolt_port, WRITER) as bolt:
            assert bolt.rows("people", "CREATE () WITH 1 AS one MATCH (n) RETURN count(n)") == [[3]]


def test_messages_that_are_too_large_or_too_deep(server, sql):
    large = "x" * 2**20
    with Gateway(server, "--max-message=1") as gateway:
        with wire.Http(gateway.port) as http:
            assert http.exchange(sparql("ASK {}", **{"Content-Length": str(2**40)}))[0] == 413
        with wire.Http(gateway.port) as http:
            head = wire.http_request("POST", "/facts/sparql", wire.authorization(READER))
            body = f"100000\r\n{large}\r\n" * 2 + "0\r\n\r\n"
            assert (
                http.exchange(
                    head.replace(b"Content-Length: 0", b"Transfer-Encoding: chunked")
                    + body.encode()
                )[0]
                == 413
            )
        with wire.Http(gateway.port) as http:
            assert http.exchange(sparql("ASK {}#" + "x" * 60000))[0] == 200
        with wire.WebSocket(gateway.port, READER) as socket:
            socket.write(wire.frame(wire.GRAPHSON + b"[" * 100000))
            assert "nest at most" in socket.receive()["status"]["message"]
            socket.write(wire.frame(large.encode() * 2)[:100])
            assert socket.receive_frame() == (8, (1009).to_bytes(2))
        with wire.Bolt(gateway.bolt_port, READER) as bolt:
            for parameter, words in [
                (b"\x91" * 100000, "nest at most"),
                (b"\xd6\x00\x0f\x00\x00" + bytes(0xF0000), "once it is decoded"),
            ]:
                assert words in bolt.ask(wire.RUN, "RETURN $x", {"x": parameter}, {})[1]["message"]
                bolt.ask(wire.RESET)
            with suppress(OSError):
                bolt.write(wire.bolt_query("people", large))
            bolt.wait_for_close()
        assert "at most 1024 kB" in gateway.log()
        assert still_serves(gateway)


def test_malformed_messages_harm_no_other_client(gateway):
    with wire.Bolt(gateway.bolt_port, READER) as bystander:
        for port in (gateway.port, gateway.bolt_port):
            with wire.Socket(port) as stranger:
                stranger.write(b"\xff not a protocol at all\r\n\r\n")
                stranger.socket.shutdown(1)
                stranger.wait_for_close()
        with wire.WebSocket(gateway.port, READER) as socket:
            for payload in [
                b"",
                b"\x21",
                wire.GRAPHSON + b"{",
                wire.GRAPHSON + b"[]",
                b"\x05\xff\xfe\xfd\xfc\xfb{}",
            ]:
                socket.write(wire.frame(payload))
                assert socket.receive()["status"]["code"] == 498
            socket.write(wire.frame(b"still there?", opcode=9))
            assert socket.receive_frame() == (10, b"still there?")
            socket.write(b"\x82\x00")
            assert socket.receive_frame() == (8, (1002).to_bytes(2))
        with wire.Bolt(gateway.bolt_port, READER) as bolt:
            for fields in [
                (b"\xd2\xff\xff\xff\xff", {}, {}),
                (1, 2, 3),
                ("RETURN $x", {"x": b"\x81\xff"}, {"db": "people"}),
                (),
            ]:
                assert bolt.ask(wire.RUN, *fields)[0] == wire.FAILURE
                bolt.ask(wire.RESET)
        assert bystander.rows("people", PEOPLE) == [[2]]


def test_idle_clients_are_dismissed(server, sql):
    with (
        Gateway(server, "--idle-timeout=2", "--transaction-timeout=1") as gateway,
        wire.Bolt(gateway.bolt_port, WRITER) as writer,
    ):
        writer.ask(wire.BEGIN, {"db": "people"})
        writer.rows("people", "CREATE ()")
        with wire.Http(gateway.port) as halting, wire.WebSocket(gateway.port) as silent:
            halting.write(b"GET /heal")
            assert [client.wait_for_close() for client in (writer, halting, silent)] == [b""] * 3
        assert "--transaction-timeout has passed" in gateway.log()
        assert still_serves(gateway)


def test_a_client_that_stops_reading_yields_its_backend(server, sql):
    with Gateway(server, "--pool-size=1") as gateway, wire.Http(gateway.port) as stalled:
        stalled.write(sparql(f"SELECT * {{ {DIGITS} {DIGITS.replace('?', '?x')} }}"))
        assert stalled.read_head()[0] == 200
        assert still_serves(gateway)
        assert "stalled while others waited" in gateway.log()


def test_the_limit_on_clients(server, sql):
    with Gateway(server, "--max-clients=2") as gateway, ExitStack() as clients:
        first = clients.enter_context(wire.Bolt(gateway.bolt_port, READER))
        lurker = clients.enter_context(wire.WebSocket(gateway.port))
        clients.enter_context(wire.Bolt(gateway.bolt_port, READER))
        assert lurker.wait_for_close() == b""
        for protocol, port in [(wire.Bolt, gateway.bolt_port), (wire.WebSocket, gateway.port)]:
            with pytest.raises(OSError):
                protocol(port, READER)
        assert first.rows("people", PEOPLE) == [[2]]


def test_memory_stays_flat_on_large_results(server, sql):
    wide = "x" * 1000
    with Gateway(server) as gateway:
        assert still_serves(gateway)
        before = memory(gateway.process.pid, "VmHWM")
        with wire.Http(gateway.port) as http:
            http.write(sparql(f"SELECT * {{ {DIGITS} BIND('{wide}' AS ?w) }}", Connection="close"))
            time.sleep(0.2)
            assert len(http.wait_for_close()) > 10**8
        with wire.WebSocket(gateway.port, READER) as socket:
            socket.ask("people", "g.inject(1..64000).unfold().constant(w)", bindings={"w": wide})
            assert [b'"code":200' in socket.receive_frame()[1] for _ in range(999)][-2:] == [
                False,
                True,
            ]
        with wire.Bolt(gateway.bolt_port, READER) as bolt:
            bolt.write(wire.bolt_query("people", "UNWIND range(1, 64000) AS i RETURN $w", w=wide))
            assert sum(bolt.receive_bytes()[1] == wire.RECORD for _ in range(64002)) == 64000
        assert memory(gateway.process.pid, "VmHWM") - before < 8 * 2**20


def test_it_outlives_a_restart_and_serves_a_standby(cluster):
    add_roles(cluster)
    with cluster.connect() as connection:
        connection.execute(
            "SELECT graph_create('people'), graph_grant('people', 'writer', 'write')"
        )
    with (
        Gateway(cluster) as gateway,
        wire.Bolt(gateway.bolt_port, WRITER) as idle,
        wire.Bolt(gateway.bolt_port, WRITER) as busy,
    ):
        busy.ask(wire.BEGIN, {"db": "people"})
        busy.rows("people", "CREATE (:lost)")
        idle.rows("people", "CREATE (:kept)")
        cluster.stop()
        assert health(gateway) == 503
        assert idle.ask(wire.RUN, PEOPLE, {}, {"db": "people"})[1]["code"].startswith(
            "Neo.TransientError"
        )
        idle.ask(wire.RESET)
        cluster.start()
        assert health(gateway) == 200
        assert busy.ask(wire.RUN, PEOPLE, {}, {})[1]["code"].startswith("Neo.TransientError")
        assert idle.rows("people", "MATCH (n) RETURN labels(n)") == [[["kept"]]]
        cluster.stop()
        cluster.start()
        assert idle.rows("people", PEOPLE) == [[1]]
    with (
        Cluster() as standby,
        Gateway(standby.follow(cluster).start()) as gateway,
        wire.Bolt(gateway.bolt_port, WRITER) as bolt,
    ):
        assert bolt.rows("people", PEOPLE) == [[1]]
        assert bolt.ask(wire.RUN, "CREATE ()", {}, {"db": "people"})[1]["code"].endswith(
            "AccessMode"
        )


def test_sigterm_lets_a_transaction_finish(server, sql):
    with (
        Gateway(server) as gateway,
        wire.Bolt(gateway.bolt_port, WRITER) as writer,
        wire.WebSocket(gateway.port, READER) as idle,
    ):
        writer.ask(wire.BEGIN, {"db": "people"})
        gateway.process.terminate()
        eventually(lambda: "stopping" in gateway.log())
        assert idle.ask("people", "g.V()")["status"]["code"] == 596
        writer.rows("people", "CREATE ()")
        assert writer.ask(wire.COMMIT)[0] == wire.SUCCESS
        assert gateway.process.wait(30) == 0
    assert value(sql, "SELECT gremlin('people', 'g.V().count()')") == 3


def test_two_hundred_clients(server, sql, long):
    """Each connects, reads, writes and fails in turn. The first round only warms the gateway up."""

    def bolt_round():
        with wire.Bolt(gateway.bolt_port, WRITER) as bolt:
            for _ in range(10):
                assert bolt.rows("people", "MATCH (p {name: $name}) RETURN p.age", name="ann") == [
                    [31]
                ]
            bolt.ask(wire.BEGIN, {"db": "people"})
            bolt.rows("people", "CREATE (:visit)")
            assert bolt.ask(wire.COMMIT)[0] == wire.SUCCESS
        return 11

    def gremlin_round():
        with wire.WebSocket(gateway.port, WRITER) as socket:
            for _ in range(10):
                assert socket.ask("people", "g.V().has('age', 27).values('name')")["result"][
                    "data"
                ]["@value"] == ["bob"]
            assert socket.ask("people", "g.typo()")["status"]["code"] == 597
        return 11

    def sparql_round():
        with wire.Http(gateway.port) as http:
            for _ in range(10):
                assert http.exchange(
                    sparql("SELECT ?o { ?s ?p ?o }", WRITER, Accept="text/csv")
                ) == (200, b"o\r\nAnn\r\n")
        return 10

    def run(seconds):
        def client(number):
            count = 0
            while count == 0 or time.monotonic() < deadline:
                count += (bolt_round, gremlin_round, sparql_round)[number % 3]()
            return count

        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(200) as pool:
            requests = sum(pool.map(client, range(200)))
        eventually(lambda: len(os.listdir(f"/proc/{gateway.process.pid}/task")) == 2)
        return (
            requests,
            memory(gateway.process.pid),
            len(os.listdir(f"/proc/{gateway.process.pid}/fd")),
        )

    with Gateway(server) as gateway:
        _, warm, _ = run(10 if long else 1)
        requests, grown, files = run(60 if long else 1)
    print(
        f"{requests:,} requests; {warm / 2**20:.1f} MB before, {grown / 2**20:.1f} MB after; {files} files open"
    )
    assert grown - warm < 4 * 2**20 and files < 40
