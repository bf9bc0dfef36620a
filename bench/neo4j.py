"""Neo4j's Community Edition, embedded in a worker."""

import subprocess
from pathlib import Path
from typing import Any

from bench.context import Context
from bench.model import NEO4J, TIMEOUT_SECONDS, Arguments, NoAnswer, folder_bytes
from bench.worker import PEERS, Worker
from support.peers import java_command

# The JIT compiles what all queries share during the first, and then what each one adds.
FIRST_WARM_UP_SECONDS = 15.0
WARM_UP_SECONDS = 3.0


class Neo4j(Worker):
    """The script is the options of Neo4j's importer, and then statements to run after it.

    It runs a query on one thread, however many cores there are. So one process serves both kinds
    of table, and a query that has run out of time in one is not tried in the other.
    """

    def __init__(self, context: Context, script: list[str], inputs: Path) -> None:
        def command() -> list[str]:
            options = ["-Xms4g", "-Xmx4g", "-XX:+UseSerialGC"]
            source = PEERS / "Neo4jEmbeddedPeer.java"
            return [*java_command(source, *options, manifest="neo4j/pom.xml"), *script]

        self.home = context.cluster.folder / "neo4j"
        super().__init__(context, NEO4J, command, inputs, self.home)
        self.warm: set[str] = set()
        self.too_slow: set[str] = set()

    def load(self) -> float:
        self.home.mkdir()
        self.warm.clear()
        return super().load()

    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        if text in self.too_slow:
            raise NoAnswer("timed out")
        if self.process is None:
            self.load()
        calls = [[text, each] for each in arguments]
        request = {"calls": calls, "answer": answer, "limit": TIMEOUT_SECONDS}
        # It stops a query itself, which keeps the data loaded and the JIT warm.
        reply = self.ask(request, TIMEOUT_SECONDS + 10)
        if "timed out" in reply:
            self.too_slow.add(text)
            raise NoAnswer("timed out")
        return reply["seconds"], reply["answers"]

    def warm_up_seconds(self, text: str) -> float:
        if text in self.warm:
            return 0
        self.warm.add(text)
        return FIRST_WARM_UP_SECONDS if len(self.warm) == 1 else WARM_UP_SECONDS

    def set_parallel(self, parallel: bool) -> None:
        self.parallel = parallel
        cores = ",".join(map(str, self.context.cores_for(parallel)))
        if self.process:
            command = ["taskset", "--all-tasks", "--pid", "--cpu-list", cores, str(self.pid)]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def disk_bytes(self) -> int:
        return folder_bytes(self.home / "data/databases/neo4j")
