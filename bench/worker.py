"""Peers that are libraries. Each runs in a program of bench/peers, and times itself there.

The program reads a JSON request a line, and writes a JSON reply a line:
    {"load": [argument...]}                         {"seconds", "version"}
    {"calls": [[text, arguments]...], "answer"}     {"seconds", "answers"}
Either request also has "cpu", which chooses the clock, and either reply may be {"error"}.
The program may use as many threads as the variable PEER_THREADS says.
"""

import json
import os
import select
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from bench.context import Context
from bench.model import (
    LOAD_TIMEOUT_SECONDS,
    TIMEOUT_SECONDS,
    Arguments,
    Engine,
    NoAnswer,
    folder_bytes,
    solutions,
)
from support import Missing

PEERS = Path(__file__).parent / "peers"


def python_peer(
    module: str, program: str = "", arguments: Sequence[str] = ()
) -> Callable[[], list[str]]:
    """By default, the program has the name of the package that it runs."""

    def command() -> list[str]:
        if find_spec(module) is None:
            raise Missing(f"{module} is not installed: run scripts/setup bench")
        return [sys.executable, "-m", f"bench.peers.{program or module}", *arguments]

    return command


class Worker(Engine):
    def __init__(
        self,
        context: Context,
        name: str,
        command: Callable[[], list[str]],
        inputs: Path,
        store: Path | None = None,
    ) -> None:
        self.context, self.name, self.command = context, name, command
        self.inputs, self.store = inputs, store
        self.process: subprocess.Popen[bytes] | None = None

    def ask(self, request: dict[str, Any], timeout: float) -> dict[str, Any]:
        assert self.process and self.process.stdin and self.process.stdout
        line = json.dumps(request | {"cpu": self.context.clock.cpu}) + "\n"
        self.process.stdin.write(line.encode())
        self.process.stdin.flush()
        ready, _, _ = select.select([self.process.stdout], [], [], timeout)
        reply = self.process.stdout.readline() if ready else b""
        if not reply:
            self.close()
            raise NoAnswer("failed", "the program ended") if ready else NoAnswer("timed out")
        fields: dict[str, Any] = json.loads(reply)
        if "error" in fields:
            raise NoAnswer("failed", fields["error"])
        return fields

    def load(self) -> float:
        threads = len(self.context.cores) if self.parallel else 1
        cores = ",".join(map(str, self.context.cores_for(self.parallel)))
        self.process = subprocess.Popen(
            ["taskset", "--cpu-list", cores, *self.command()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PEER_THREADS": str(threads)},
        )
        self.pid = self.process.pid
        places = [str(path) for path in (self.inputs, self.store) if path]
        reply = self.ask({"load": places}, LOAD_TIMEOUT_SECONDS)
        self.version = reply["version"]
        return float(reply["seconds"])

    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        if self.process is None:  # ended by an earlier query that ran out of time
            self.load()
        calls = [[Template(text).safe_substitute(each), each] for each in arguments]
        reply = self.ask({"calls": calls, "answer": answer}, TIMEOUT_SECONDS)
        return reply["seconds"], reply["answers"]

    def set_parallel(self, parallel: bool) -> None:
        """Libraries size their pools of threads as they start, so it starts again."""
        self.parallel = parallel
        self.close()
        self.load()

    def disk_bytes(self) -> int | None:
        return folder_bytes(self.store) if self.store else None

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None
        if self.store:
            shutil.rmtree(self.store, ignore_errors=True)


class SparqlWorker(Worker):
    """Its answers are SPARQL JSON documents."""

    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        seconds, documents = super().run(text, arguments, answer)
        return seconds, [solutions(document) for document in documents]
