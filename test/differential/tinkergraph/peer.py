"""TinkerGraph in a Java process of its own."""

import json
import subprocess
from pathlib import Path

from support.graphson import Value, parse
from support.peers import java_command


class PeerError(Exception):
    """TinkerGraph threw an exception."""


class TinkerGraph:
    """One graph at a time, whose vertex and edge ids are Integers. Use it in a with statement."""

    def __init__(self) -> None:
        options = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        command = java_command(Path(__file__).with_name("Peer.java"), *options)
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def __enter__(self) -> "TinkerGraph":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()

    def ask(self, **request: str) -> list[Value]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise PeerError(
                reply["error"].removeprefix("java.util.concurrent.ExecutionException: ")
            )
        return [parse(text) for text in reply["results"]]

    def load(self, graphson: str) -> None:
        self.ask(graphson=graphson)

    def run(self, query: str) -> list[Value]:
        return self.ask(query=query)
