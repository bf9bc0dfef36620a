"""The method: answers compared first, then a warm-up, then interleaved runs and their medians."""

import json
import math
import re
import signal
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from bench.model import Engine, NoAnswer, Query, Workload
from bench.report import describe_load, describe_row
from support import Missing

TURN_SECONDS = 0.04
# A slow engine takes fewer turns: (seconds a run, turns).
TURNS = [(0.25, 5), (2.0, 3), (math.inf, 1)]
RELATIVE_TOLERANCE = 1e-6


def agree(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return one == other or len(one) == len(other) and all(map(agree, one, other))
    if isinstance(one, int | float) and isinstance(other, int | float):
        whole = one == int(one) and other == int(other)
        return one == other if whole else math.isclose(one, other, rel_tol=RELATIVE_TOLERANCE)
    return bool(one == other)


def in_order(rows: list[Any]) -> list[Any]:
    """Sorted by a text in which 1 and 1.0 are alike."""
    return sorted(rows, key=lambda row: re.sub(r"\.0\b", "", json.dumps(row, sort_keys=True)))


@dataclass
class Trial:
    """One engine's runs of one query."""

    engine: Engine
    query: Query
    runs: Iterator[int] = field(default_factory=count)
    first_seconds: float = 0
    samples: list[float] = field(default_factory=list)  # seconds a call, for each turn
    failure: NoAnswer | None = None

    def run(self, answer: bool = False) -> tuple[float, list[Any]]:
        arguments = self.query.arguments(next(self.runs))
        return self.engine.run(self.query.texts[self.engine.name], arguments, answer)

    def answers(self) -> list[Any]:
        with self.engine.watching_memory():
            self.first_seconds, answers = self.run(answer=True)
        return answers if self.query.ordered else [in_order(rows) for rows in answers]

    def warm_up(self) -> None:
        spent = self.first_seconds
        enough = self.engine.warm_up_seconds(self.query.texts[self.engine.name])
        while spent < enough:
            spent += max(self.run()[0], 0.001)

    def take_turn(self) -> None:
        if len(self.samples) < next(turns for limit, turns in TURNS if self.first_seconds < limit):
            times: list[float] = []
            while sum(times) < TURN_SECONDS and len(times) < 50:
                times.append(self.run()[0])
            self.samples.append(statistics.median(times) / len(self.query.arguments(0)))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except NoAnswer as failure:
            self.failure = failure

    def cell(self) -> dict[str, Any]:
        if self.failure:
            return {"status": self.failure.status, "detail": self.failure.detail}
        return {"seconds": statistics.median(self.samples), "samples": self.samples}


def compare_answers(trials: list[Trial]) -> None:
    """Fails the engines that differ from the answer which most give; in a tie, from a peer's."""
    answers = []
    for trial in trials:
        with trial.guarded():
            answers.append((trial, trial.answers()))
    votes = [sum(agree(mine, other) for _, other in answers) for _, mine in answers]
    for trial, mine in answers:
        _, common = answers[max(range(len(votes)), key=lambda index: (votes[index], index))]
        if not agree(mine, common):
            trial.failure = NoAnswer("differs", f"{str(mine)[:140]} against {str(common)[:140]}")


def time_in_rotation(trials: list[Trial]) -> None:
    for step in [Trial.warm_up, *[Trial.take_turn] * TURNS[0][1]]:
        for trial in trials:
            if not trial.failure:
                with trial.guarded():
                    step(trial)


@contextmanager
def profiling(pid: int, output: Path | None) -> Iterator[None]:
    if output is None:
        yield
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    with subprocess.Popen(["perf", "record", "-q", "-p", str(pid), "-o", output]) as perf:
        yield
        perf.send_signal(signal.SIGINT)


def measure_query(
    query: Query, engines: list[Engine], profile: Path | None = None
) -> dict[str, Any]:
    trials = [Trial(engine, query) for engine in engines if engine.name in query.texts]
    compare_answers(trials)
    time_in_rotation(trials)
    if profile and not trials[0].failure:
        with profiling(trials[0].engine.pid, profile / re.sub(r"\W+", "-", query.name)):
            spent = 0.0
            while spent < 2:
                spent += max(trials[0].run()[0], 0.001)
    return {trial.engine.name: trial.cell() for trial in trials}


def measure_load(engine: Engine) -> dict[str, Any]:
    try:
        with engine.watching_memory():
            seconds = engine.load()
        return {"seconds": seconds, "version": engine.version, "disk": engine.disk_bytes()}
    except Missing as missing:
        return {"status": "missing", "detail": str(missing)}
    except NoAnswer as failure:
        return {"status": failure.status, "detail": failure.detail}


def measure_workload(workload: Workload, pattern: str, profile: Path | None) -> dict[str, Any]:
    """The results as they are stored. Progress is printed as it comes."""
    loads, tables = {}, []
    with ExitStack() as engines:
        for engine in workload.engines:
            engines.callback(engine.close)
            loads[engine.name] = measure_load(engine)
            print(describe_load(engine.name, loads[engine.name]), flush=True)
        loaded = [engine for engine in workload.engines if "status" not in loads[engine.name]]
        first = workload.tables[0].queries[0]
        for engine in loaded:
            if not pattern and engine.name in first.texts:
                with Trial(engine, first).guarded():
                    seconds = engine.first_query(first.texts[engine.name], first.arguments(0)[0])
                    loads[engine.name]["first query"] = seconds
        for table in workload.tables:
            print(f"-- {table.title}", flush=True)
            for engine in loaded:
                asked = any(engine.name in query.texts for query in table.queries)
                if asked and engine.parallel != table.parallel:
                    engine.set_parallel(table.parallel)
            rows = []
            for query in (query for query in table.queries if re.search(pattern, query.name)):
                cells = measure_query(query, loaded, profile)
                cells = {
                    name: cells.get(name, loads[name]) for name in loads if name in query.texts
                }
                aim = {"target": query.target, "rival": query.rival}
                rows.append({"name": query.name, **aim, "cells": cells})
                print(describe_row(rows[-1]), flush=True)
            heading = {"title": table.title, "parallel": table.parallel, "targets": table.targets}
            tables.append(heading | {"rows": rows})
        for engine in loaded:
            loads[engine.name]["memory"] = engine.peak_memory
    return {"description": workload.description, "loads": loads, "tables": tables}
