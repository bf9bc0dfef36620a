"""TinkerPop's scenarios, as bytecode in GraphBinary from its Java driver."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from conformance import tinkerpop
from conformance.tinkerpop.scenario import Scenario, perform
from gateway.suites import database_error
from support.conformance import Suite
from support.database import Connection
from support.gateway import ADMIN, Gateway
from support.graphson import Value, dump, encode, parse
from support.peers import java_command


class RemoteScenario(Scenario):
    relay: "subprocess.Popen[str]"

    def ask(self, query: str, parameters: dict[str, Value]) -> list[Value]:
        assert self.relay.stdin and self.relay.stdout
        bound = {name: dump(encode(it)) for name, it in parameters.items()}
        request = {"graph": self.graph, "query": query, "parameters": bound}
        print(json.dumps(request), file=self.relay.stdin, flush=True)
        reply = json.loads(self.relay.stdout.readline())
        if "sqlstate" in reply:
            raise database_error(reply["sqlstate"], reply["message"])
        return [parse(result) for result in reply["results"]]


def play(pickle: Any, connection: Connection) -> None:
    if pickle["steps"][0]["text"] == "the empty graph":
        connection.execute("SELECT graph_drop('empty'), graph_create('empty')")
    with ExitStack() as cleanup:
        scenario = RemoteScenario(connection, cleanup)
        for step in pickle["steps"]:
            perform(scenario, step)
        scenario.outcome()


@contextmanager
def suite(gateway: Gateway) -> Iterator[Suite]:
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    command = java_command(
        Path(__file__).with_name("Relay.java"), *options, manifest="drivers/pom.xml"
    )
    with subprocess.Popen(
        [*command, str(gateway.port), *ADMIN],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as RemoteScenario.relay:
        yield Suite("tinkerpop", lambda: tinkerpop.cases(play), tinkerpop.prepare)
