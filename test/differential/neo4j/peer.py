"""Neo4j, embedded in a Java process of its own."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from support.peers import java_command

Rows = list[dict[str, Any]]  # of typed JSON


class PeerError(Exception):
    """Neo4j threw an exception."""


class Neo4j:
    """One graph at a time. Use it in a with statement."""

    def __enter__(self) -> "Neo4j":
        options = ["-Xms1g", "-Xmx1g", "-XX:+UseSerialGC"]
        source = Path(__file__).with_name("Peer.java")
        command = java_command(source, *options, manifest="neo4j/pom.xml")
        self.folder = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen(
            [*command, self.folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()
        self.folder.cleanup()

    def ask(self, **request: Any) -> list[Rows]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise PeerError(reply["error"])
        return list(reply["results"])

    def load(self, creation: str) -> None:
        self.ask(query="MATCH (n) DETACH DELETE n", then=[creation], commit=True)

    def run(self, queries: Sequence[str]) -> list[Rows]:
        """In one transaction, which is rolled back."""
        return self.ask(query=queries[0], then=queries[1:])
