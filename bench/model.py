"""What a benchmark is made of: engines that answer queries, and workloads that hold both."""

import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from support.process import cpu_seconds, memory

OURS = "Graticule"
NEO4J = "Neo4j"
BEST = "the better peer"  # as a rival: the fastest on each query but Neo4j, which has its own aim
TIMEOUT_SECONDS = 30
LOAD_TIMEOUT_SECONDS = 600
WARM_UP_SECONDS = 0.15
JIT_WARM_UP_SECONDS = {"TinkerGraph": 1.0, "Comunica": 0.5, "Gremlin Server": 40.0, NEO4J: 40.0}

Arguments = dict[str, Any]


class NoAnswer(Exception):
    """An engine's place in a table shows this status instead of a time."""

    def __init__(self, status: str, detail: str = "") -> None:
        super().__init__(status)
        self.status, self.detail = status, detail[:300]


@dataclass(frozen=True)
class Query:
    """One question, as each engine writes it. A run asks it once with each set of arguments."""

    name: str
    texts: dict[str, str]
    arguments: Callable[[int], list[Arguments]] = lambda run: [{}]
    ordered: bool = False
    target: float | None = None  # the ratio to reach against the rival
    rival: str | None = None  # the table's first peer by default


@dataclass(frozen=True)
class Table:
    title: str
    queries: list[Query]
    targets: dict[str, float] = field(default_factory=dict)  # geometric means to reach, by peer
    parallel: bool = False  # every engine has all the cores, with its default settings for them

    def both_ways(self) -> list["Table"]:
        """On one core, and then in parallel."""
        return [
            replace(self, title=f"{self.title}, on one core"),
            replace(self, title=f"{self.title}, in parallel", parallel=True),
        ]


class Clock:
    """Elapsed time; or with cpu, a server's time on a core, which other load hardly disturbs."""

    def __init__(self, cpu: bool) -> None:
        self.cpu = cpu

    def read(self, pid: int) -> float:
        return cpu_seconds(pid) if self.cpu else perf_counter()


class Engine(ABC):
    """A system under measurement. Its methods raise NoAnswer, or Missing if it is not installed."""

    name: str
    version = ""
    pid = 0  # of the process that does the work, once it runs
    peak_memory = 0
    parallel = False

    @abstractmethod
    def load(self) -> float:
        """Starts, loads the workload's data, and returns the seconds that the loading took."""

    @abstractmethod
    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        """The seconds that all the calls took; and, if asked for, the rows that each gave."""

    @abstractmethod
    def close(self) -> None: ...

    def set_parallel(self, parallel: bool) -> None:
        """Gives it all the cores, or one again."""
        raise NotImplementedError(f"{self.name} runs on one core only")

    def warm_up_seconds(self, text: str) -> float:
        """How long a query must now run before it is timed."""
        return JIT_WARM_UP_SECONDS.get(self.name, WARM_UP_SECONDS)

    def disk_bytes(self) -> int | None:
        return None

    def first_query(self, text: str, arguments: Arguments) -> float | None:
        """The seconds that a new connection's first call takes, if there are connections."""
        return None

    @contextmanager
    def watching_memory(self) -> Iterator[None]:
        """Keeps the peak of private resident memory, which leaves out shared buffers and files."""
        done = threading.Event()

        def sample() -> None:
            with suppress(OSError, IndexError):
                self.peak_memory = max(self.peak_memory, memory(self.pid))

        def watch() -> None:
            while not done.wait(0.02):
                sample()

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            sample()


@dataclass(frozen=True)
class Workload:
    description: str
    engines: list[Engine]  # ours first
    tables: list[Table]


def folder_bytes(folder: Path) -> int:
    return sum(os.path.getsize(path) for path in folder.rglob("*") if path.is_file())


def solutions(document: str) -> list[list[str | None]]:
    """The values in a SPARQL JSON document."""
    results = json.loads(document)
    return [
        [row[name]["value"] if name in row else None for name in results["head"]["vars"]]
        for row in results["results"]["bindings"]
    ]
