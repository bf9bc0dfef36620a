"""A point query through the gateway, beside the same in SQL, through Gremlin Server and through Neo4j.

The clients are bare sockets that send requests encoded beforehand, as the SQL client is bare libpq.
"""

import json
import subprocess
import tempfile
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random
from typing import Any
from urllib.parse import quote

from gremlin_python.driver.request import RequestMessage
from gremlin_python.driver.serializer import GraphBinarySerializersV1
from gremlin_python.process.graph_traversal import __
from psycopg import pq

from bench.context import Context
from bench.model import OURS, Arguments, Engine, NoAnswer, Query, Table, Workload, solutions
from bench.postgres import Sql
from support import CHECKOUT, wire
from support.cluster import free_port
from support.database import Connection
from support.gateway import READER, Gateway, add_roles
from support.peers import java_command

PEOPLE = 100_000
CALLS = 200

LOAD = """
SELECT graph_create('people'), graph_load_query('people', $$
    SELECT 'person' AS "~label", 'p' || i AS name, i % 90 AS age FROM generate_series(1, {count}) AS i $$)
"""
GREMLIN = "g.V().has('person', 'name', name).values('age')"
CYPHER = "MATCH (p:person {name: $name}) RETURN p.age"
SPARQL = 'SELECT ?age {{ ?p a :person; :name "{name}"; :age ?age }}'

GRAPHBINARY = GraphBinarySerializersV1()


def gremlin_request(name: str) -> bytes:
    bytecode = __.V().has("person", "name", name).values("age").bytecode
    message = RequestMessage(
        "traversal", "bytecode", {"gremlin": bytecode, "aliases": {"g": "people"}}
    )
    return wire.frame(GRAPHBINARY.serialize_message(str(uuid.uuid4()), message))


def gremlin_ages(answer: bytes) -> list[int]:
    return [each.object for each in GRAPHBINARY.deserialize_message(answer[2:])["result"]["data"]]


def bolt_ages(answer: bytes) -> list[int]:
    messages = []
    while answer:
        size = int.from_bytes(answer[:2])
        messages.append(wire.unpack(iter(answer[2 : 2 + size])))
        answer = answer[size + 4 :]
    return [message[1][0] for message in messages if message[0] == wire.RECORD]


def sparql_request(name: str) -> bytes:
    target = f"/people/sparql?query={quote(SPARQL.format(name=name))}"
    return wire.http_request("GET", target, wire.authorization(READER))


def sparql_ages(document: str) -> list[int]:
    return [int(age or "") for (age,) in solutions(document)]


@dataclass(frozen=True)
class Protocol:
    encode: Callable[[str], bytes]
    is_whole: Callable[[bytes], bool]
    decode: Callable[[bytes], list[int]]


PROTOCOLS = {
    "Gremlin": Protocol(
        gremlin_request, lambda got: len(got) > 2 and len(got) == got[1] + 2, gremlin_ages
    ),
    "Cypher": Protocol(
        lambda name: wire.bolt_query("people", CYPHER, name=name),
        lambda got: b"t_last" in got and got.endswith(b"\0\0"),
        bolt_ages,
    ),
    "SPARQL": Protocol(
        sparql_request,
        lambda got: got.endswith(b"]}}\n"),
        lambda got: sparql_ages(got.partition(b"\r\n\r\n")[2].decode()),
    ),
}


class Server(Engine):
    """A query's text is the name of its protocol."""

    def __init__(self, context: Context, name: str, count: int) -> None:
        self.context, self.name, self.count = context, name, count
        self.cleanup = ExitStack()
        self.clients: dict[str, wire.Socket] = {}

    def read_clock(self) -> float:
        return self.context.clock.read(self.pid)

    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        protocol, client = PROTOCOLS[text], self.clients[text].socket
        requests, answers = [protocol.encode(each["name"]) for each in arguments], []
        client.settimeout(None)  # with one, Python polls before each call
        started = self.read_clock()
        for request in requests:
            client.send(request)
            got = client.recv(4096)
            while not protocol.is_whole(got):
                if not got or b"Neo." in got or got.startswith((b"HTTP/1.1 4", b"HTTP/1.1 5")):
                    raise NoAnswer("failed", repr(got))
                got += client.recv(4096)
            answers.append(got)
        seconds = self.read_clock() - started
        return seconds, list(map(protocol.decode, answers)) if answer else []

    def close(self) -> None:
        for client in self.clients.values():
            client.close()
        self.cleanup.close()


class OurGateway(Server):
    def load(self) -> float:
        cluster = self.context.cluster
        add_roles(cluster)
        cluster.listen_on_loopback()
        with cluster.connect() as connection:
            connection.execute("CREATE EXTENSION graticule")
            started = self.context.clock.read(connection.info.backend_pid)
            connection.execute(LOAD.format(count=self.count))
            seconds = self.context.clock.read(connection.info.backend_pid) - started
            connection.execute("SELECT graph_grant('people', 'reader', 'read')")
        gateway = self.cleanup.enter_context(Gateway(cluster))
        self.pid = gateway.process.pid
        self.version = subprocess.check_output([gateway.command[0], "--version"], text=True).strip()
        self.clients = {
            "Gremlin": wire.WebSocket(gateway.port, READER),
            "Cypher": wire.Bolt(gateway.bolt_port, READER),
            "SPARQL": wire.Http(gateway.port),
        }
        self.run("SPARQL", [{"name": "p1"}], False)  # a client must not stay silent at first
        return seconds

    def read_clock(self) -> float:
        clock = self.context.clock
        return clock.read(self.pid) + (
            clock.read(self.context.cluster.postmaster_pid()) if clock.cpu else 0
        )


class JavaServer(Server):
    """Its load includes the start of the JVM."""

    PEERS = {
        "Gremlin Server": ("GremlinServerPeer.java", "server/pom.xml", "Gremlin", wire.WebSocket),
        "Neo4j": ("Neo4jPeer.java", "neo4j/pom.xml", "Cypher", wire.Bolt),
    }

    def load(self) -> float:
        source, manifest, protocol, connect = self.PEERS[self.name]
        command = java_command(
            CHECKOUT / "bench/peers" / source, "-Xms2g", "-Xmx2g", manifest=manifest
        )
        folder = self.cleanup.enter_context(tempfile.TemporaryDirectory())
        port = free_port()
        process = self.cleanup.enter_context(
            subprocess.Popen(
                [*command, str(port), str(self.count), folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        self.pid = process.pid
        started = self.read_clock()
        assert process.stdout
        self.version = process.stdout.readline().strip()
        if not self.version:
            raise NoAnswer("failed", "the server did not start")
        self.clients[protocol] = connect(port)
        return self.read_clock() - started


class InSql(Sql):
    """Each language's usual function, as the same role."""

    def __init__(self, context: Context, name: str, host: str) -> None:
        super().__init__(context, name, "people", "graticule", [])
        self.host = host

    def connect(self) -> Connection:
        return self.context.cluster.connect(host=self.host, user=READER[0], password=READER[1])

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        if text == "SPARQL":
            return "SELECT sparql_document('people', $1, 'json')", [SPARQL.format(**arguments)]
        query = GREMLIN if text == "Gremlin" else CYPHER
        return f"SELECT {text.lower()}('people', $1, $2)", [query, json.dumps(arguments)]

    def rows(self, result: pq.abc.PGresult) -> list[Any]:
        [row] = super().rows(result)
        return (
            sparql_ages(row)
            if isinstance(row, str)
            else [row["p.age"] if isinstance(row, dict) else row]
        )


def workload(context: Context) -> Workload:
    count = int(PEOPLE * context.scale)

    def arguments(run: int) -> list[Arguments]:
        return [{"name": f"p{number}"} for number in Random(run).sample(range(1, count + 1), CALLS)]

    def query(name: str, protocol: str, *peers: str) -> Query:
        return Query(
            name,
            dict.fromkeys([OURS, "SQL", "SQL over TCP", *peers], protocol),
            arguments,
            target=0.5,
        )

    return Workload(
        f"One person's age, found by name among {count:,}. The first column is through the gateway. "
        "SQL is the same query without it, on a Unix socket, or on TCP as the gateway's clients are. "
        "The aim is at most twice the time in SQL, and less than either server takes.",
        [
            OurGateway(context, OURS, count),
            InSql(context, "SQL", str(context.cluster.folder)),
            InSql(context, "SQL over TCP", "127.0.0.1"),
            JavaServer(context, "Gremlin Server", count),
            JavaServer(context, "Neo4j", count),
        ],
        [
            Table(
                "Point queries",
                [
                    query("Gremlin bytecode, in GraphBinary", "Gremlin", "Gremlin Server"),
                    query("Cypher, over Bolt", "Cypher", "Neo4j"),
                    query("SPARQL, over HTTP", "SPARQL"),
                ],
                {"SQL": 0.5, "SQL over TCP": 0.5, "Gremlin Server": 1, "Neo4j": 1},
            )
        ],
    )
