"""Runs random Cypher queries here and on Neo4j, and prints those whose results differ.

Ours run three times: as written, with graticule.optimize off, and after graph_pack. A query that
writes is also judged by the graph it leaves.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import psycopg

from differential.neo4j.causes import choice, detours, failure
from differential.neo4j.graphs import random_graph
from differential.neo4j.peer import Neo4j, PeerError, Rows
from differential.neo4j.queries import Generator, Query
from differential.neo4j.scalars import scalar_query
from support import Missing
from support.conformance import is_refusal
from support.cypher_values import from_typed, without_list_order
from support.database import Connection, column, fresh_database

QUERIES_PER_GRAPH = 50
SHARE_OF_WRITES = 0.15
OUR_WAYS = {
    "as written": ("fresh", "on"),
    "unoptimized": ("fresh", "off"),
    "packed": ("packed", "on"),
}
STATE = ["MATCH (n) RETURN n", "MATCH (a)-[r]->(b) RETURN a, r, b"]

# The bags of rows of a query and of STATE, or the text of an error.
Answer = list[Counter[Any]] | str


def row_values(row: dict[str, Any], bags: frozenset[str]) -> tuple[Any, ...]:
    values = ((name, from_typed(typed)) for name, typed in row.items())
    return tuple((name, without_list_order(it) if name in bags else it) for name, it in values)


def answer(run: Callable[[Sequence[str]], list[Rows]], query: Query) -> Answer:
    try:
        results = run([query.text, *(STATE if query.writes else [])])
    except PeerError as error:
        return f"error: {error}"
    except psycopg.Error as error:
        return f"{'error' if is_refusal(error) else 'fault'}: {error.diag.message_primary or error}"
    tables = [[row_values(row, query.bags) for row in rows] for rows in results]
    return [Counter(enumerate(rows) if query.is_sorted else rows) for rows in tables]


def agree(ours: Answer, theirs: Answer) -> bool:
    if isinstance(ours, str) and isinstance(theirs, str):
        return ours.startswith("error")
    return ours == theirs


def describe(one: Answer, other: Answer) -> str:
    if isinstance(one, str):
        return one
    others = [Counter()] * len(one) if isinstance(other, str) else other
    return str([dict(mine - theirs) for mine, theirs in zip(one, others, strict=True)])


class Trial:
    """One graph, in both engines."""

    def __init__(self, connection: Connection, peer: Neo4j, creation: str) -> None:
        self.connection, self.peer = connection, peer
        peer.load(creation)
        for graph in ("fresh", "packed"):
            connection.execute("SELECT graph_drop(%s, true), graph_create(%s)", [graph, graph])
            connection.execute("SELECT cypher(%s, %s)", [graph, creation])
        connection.execute("SELECT graph_pack('packed')")

    def run_ours(self, graph: str, optimize: str, texts: Sequence[str]) -> list[Rows]:
        call = "SELECT cypher_typed(%s, %s) FROM set_config('graticule.optimize', %s, true)"
        with self.connection.transaction(force_rollback=True) if texts[1:] else nullcontext():
            return [column(self.connection, call, graph, text, optimize) for text in texts]

    def explain(self, query: Query, ours: Answer, theirs: Answer) -> str | None:
        if chosen := choice(query.text, str(ours), str(theirs)):
            return f"explained: {chosen}"
        if isinstance(ours, str):
            return None
        for cause, text in detours(query.text):
            if answer(self.peer.run, replace(query, text=text)) == ours:
                return f"the same once rewritten for Neo4j: {cause}"
        known = failure(theirs) if isinstance(theirs, str) else None
        return known and f"not compared, since Neo4j fails: {known}"

    def judge(self, query: Query, title: str) -> str:
        theirs = answer(self.peer.run, query)
        if isinstance(theirs, str) and re.search("too much work|TimedOut|MemoryPool", theirs):
            return "not compared: too much work for Neo4j"
        ours = {way: answer(partial(self.run_ours, *how), query) for way, how in OUR_WAYS.items()}
        wrong = [way for way, each in ours.items() if not agree(each, theirs)]
        if not wrong:
            if isinstance(theirs, str):
                return "an error in both"
            return "the same results" if theirs[0] else "no results in both"
        mine = ours[wrong[0]]
        if all(agree(each, mine) for each in ours.values()) and (
            cause := self.explain(query, mine, theirs)
        ):
            return cause
        print(f"{title}, {' and '.join(wrong)}: {query.text}")
        print(f"    only ours:   {describe(mine, theirs)[:300]}")
        print(f"    only theirs: {describe(theirs, mine)[:300]}", flush=True)
        return "different"


def compare(seed: int, numbers: range, scalars: bool) -> Counter[str]:
    tally: Counter[str] = Counter()
    with fresh_database() as connection, Neo4j() as peer:
        connection.execute("SET statement_timeout = '30s'; SET synchronous_commit = off")
        for number in numbers:
            if number == numbers[0] or number % QUERIES_PER_GRAPH == 0:
                creation = random_graph(Random(f"{seed} graph {number // QUERIES_PER_GRAPH}"))
                trial = Trial(connection, peer, creation)
            random = Random(f"{seed} query {number}")
            writes = random.random() < SHARE_OF_WRITES
            query = scalar_query(random) if scalars else Generator(random).query(writes)
            tally[trial.judge(query, f"#{number}")] += 1
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(prog="differential.neo4j", description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help="how many queries to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first query")
    parser.add_argument(
        "--scalars", action="store_true", help="try functions and operators instead"
    )
    arguments = parser.parse_args()
    numbers = range(arguments.first, arguments.first + arguments.cases)
    tally = compare(arguments.seed, numbers, arguments.scalars)
    for outcome, count in tally.most_common():
        print(f"{count:7,} {outcome}")
    return 1 if tally["different"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Missing as missing:
        sys.exit(str(missing))
