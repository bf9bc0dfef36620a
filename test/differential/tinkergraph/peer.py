"""TinkerGraph in a Java process of its own."""

import json
import subprocess
from pathlib import Path
from select import select

from support.graphson import Value, parse
from support.peers import java_command

QUERY_SECONDS = 15


class PeerError(Exception):
    """TinkerGraph threw an exception."""


class PeerTimeout(Exception):
    """TinkerGraph gave no answer in time, and has been started again."""


class TinkerGraph:
    """One graph at a time, whose vertex and edge ids are Integers. Use it in a with statement."""

    def __init__(self) -> None:
        self.graphson = ""
        self.start()

    def __enter__(self) -> "TinkerGraph":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        options = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        command = java_command(Path(__file__).with_name("Peer.java"), *options)
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def ask(self, seconds: float | None, **request: str) -> list[Value]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        if not select([self.process.stdout], [], [], seconds)[0]:
            # Some of its endless loops cannot be interrupted.
            self.stop()
            self.start()
            self.load(self.graphson)
            raise PeerTimeout
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise PeerError(reply["error"])
        return [parse(text) for text in reply["results"]]

    def load(self, graphson: str) -> None:
        self.graphson = graphson
        self.ask(None, graphson=graphson)

    def run(self, query: str) -> list[Value]:
        return self.ask(QUERY_SECONDS, query=query)
