"""Runs random traversals here and on TinkerGraph, and prints those whose results differ.

Ours run three times: as loaded, with graticule.optimize off, and after graph_pack. A traversal that
writes is also judged by the graph it leaves.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from random import Random

import psycopg

from differential.tinkergraph.graphs import random_graph
from differential.tinkergraph.peer import PeerError, PeerTimeout, TinkerGraph
from differential.tinkergraph.traversals import Generator
from support import Missing
from support.conformance import is_refusal
from support.database import Connection, fresh_database
from support.graphson import Value, traverse

TRAVERSALS_PER_GRAPH = 50
SHARE_OF_WRITES = 0.15
OUR_WAYS = {
    "as loaded": ("fresh", "on"),
    "unoptimized": ("fresh", "off"),
    "packed": ("packed", "on"),
}

# Everything in a graph but the ids, which each engine chooses for itself.
CONTENT = (
    "project('label', 'has').by(label).by(properties().group().by(key).by(value().groupCount()))"
)
STATE = [
    f"g.V().{CONTENT}",
    "g.V().properties().project('value', 'meta').by(value).by(valueMap())",
    f"g.E().project('edge', 'from', 'to').by({CONTENT}).by(outV().{CONTENT}).by(inV().{CONTENT})",
]

# A rewrite must not change an answer, so where TinkerGraph's do, its plain answer is the right one.
PEER_REWRITES = (
    "AdjacentToIncident ByModulatorOptimization Count EarlyLimit FilterRanking IdentityRemoval "
    "IncidentToAdjacent InlineFilter LazyBarrier MatchPredicate PathRetraction RepeatUnroll"
)
WITHOUT_REWRITES = ", ".join(f"{name}Strategy" for name in PEER_REWRITES.split())

# Unless a step reads the whole path, TinkerGraph also merges equal neighbours on it.
PLAIN_PEER = f"g.withoutStrategies({WITHOUT_REWRITES}){{}}.sideEffect(path())"

PEER_FAULTS = {
    r"where\(\)-traversal must have": "TinkerGraph refuses where(where(a, P)) as having no label",
    r'NullPointerException: .*getClass.* "s" is null': "TinkerGraph cannot unfold a null",
    r"Illegal initial capacity": "TinkerGraph fails to skip past the end of a map",
    r"NumberFormatException: Character [IN] ": "TinkerGraph fails on an infinity beside a big number",
    r"cannot be cast to class java.lang.Comparable": "TinkerGraph cannot sort collections locally",
}

DECIMAL = re.compile(r"(?<=BigDecimal\()[^)]+")

Answer = list[Counter[Value]] | str


def answer(run: Callable[[str], list[Value]], query: str, writes: bool) -> Answer:
    """The bags of results and of the graph's state, or the text of an error."""
    try:
        return [Counter(run(each)) for each in [query, *(STATE if writes else [])]]
    except PeerError as error:
        return f"error: {error}"
    except psycopg.Error as error:
        refused = is_refusal(error) and not isinstance(error, psycopg.errors.SyntaxError)
        return f"{'error' if refused else 'fault'}: {error.diag.message_primary or error}"


def agree(ours: Answer, theirs: Answer) -> bool:
    if isinstance(ours, str) and isinstance(theirs, str):
        return ours.startswith("error")
    return ours == theirs


def describe(one: Answer, other: Answer) -> str:
    if isinstance(one, str):
        return one
    others = [Counter()] * len(one) if isinstance(other, str) else other
    return str([dict(mine - theirs) for mine, theirs in zip(one, others, strict=True)])


def normal_decimal(match: re.Match[str]) -> str:
    return str(Fraction(match[0]))


def known_cause(text: str, ours: Answer, theirs: Answer) -> str | None:
    """Names those differences that have a known cause on TinkerGraph's side."""
    if ours == "error: division by zero" and re.search(r"withSack\([\d.-]+m\).*sack\(div\)", text):
        return "TinkerGraph takes a BigDecimal divided by zero for 0"
    if isinstance(ours, str):
        return None
    if "('').substring(-" in text and "/ by zero" in str(theirs):
        return "TinkerGraph cannot count back from the end of an empty string"
    if isinstance(theirs, str):
        return next((cause for sign, cause in PEER_FAULTS.items() if re.search(sign, theirs)), None)
    mine, peers = describe(ours, theirs), describe(theirs, ours)
    if (
        mine == "[{Double(nan): 1}]"
        and "-Infinity" in text
        and re.search(r"\bInfinity", text.replace("-Inf", ""))
    ):
        return "TinkerGraph takes the NaN of adding both infinities for a zero"
    if "E+" in peers and DECIMAL.sub(normal_decimal, mine) == DECIMAL.sub(normal_decimal, peers):
        return "a BigDecimal has no negative scale here"
    return None


class Trial:
    """One graph, in both engines."""

    def __init__(self, connection: Connection, peer: TinkerGraph, graphson: str) -> None:
        self.connection, self.peer, self.graphson = connection, peer, graphson
        peer.load(graphson)
        for graph in ("fresh", "packed"):
            connection.execute("SELECT graph_drop(%s, true), graph_create(%s)", [graph, graph])
            connection.execute("SELECT graph_load(%s, %s, 'graphson')", [graph, graphson])
        connection.execute("SELECT graph_pack('packed')")

    def theirs(self, query: str, writes: bool) -> Answer:
        result = answer(self.peer.run, query, writes)
        if writes:
            self.peer.load(self.graphson)
        return result

    def ours(self, query: str, writes: bool, graph: str, optimize: str) -> Answer:
        with self.connection.transaction(force_rollback=True):
            self.connection.execute(f"SET LOCAL graticule.optimize = {optimize}")
            return answer(partial(traverse, self.connection, graph), query, writes)

    def judge(self, text: str, writes: bool, title: str) -> str:
        ours = {way: self.ours("g" + text, writes, *how) for way, how in OUR_WAYS.items()}
        try:
            return self.compare_with_peer(ours, text, writes, title)
        except PeerTimeout:
            if all(agree(each, ours["as loaded"]) for each in ours.values()):
                return "not compared: TinkerGraph gives no answer in time"
        print(f"{title}: our own answers differ: g{text}", flush=True)
        return "different"

    def compare_with_peer(
        self, ours: dict[str, Answer], text: str, writes: bool, title: str
    ) -> str:
        theirs = self.theirs("g" + text, writes)
        if all(agree(each, theirs) for each in ours.values()):
            if isinstance(theirs, str):
                return "an error in both"
            return "the same results" if theirs[0] else "no results in both"
        theirs = self.theirs(PLAIN_PEER.format(text), writes)
        wrong = [way for way, each in ours.items() if not agree(each, theirs)]
        if not wrong:
            return "the same as TinkerGraph without its rewrites"
        causes = {known_cause(text, each, theirs) for each in ours.values()}
        if len(causes) == 1 and None not in causes:
            return f"explained: {causes.pop()}"
        without_local = self.theirs(PLAIN_PEER.format(text.replace("local(", "flatMap(")), writes)
        if all(agree(each, without_local) for each in ours.values()):
            return "explained: TinkerGraph's local() runs once on no input"
        print(f"{title}, {' and '.join(wrong)}: g{text}")
        print(f"    only ours:   {describe(ours[wrong[0]], theirs)[:300]}")
        print(f"    only theirs: {describe(theirs, ours[wrong[0]])[:300]}", flush=True)
        return "different"


def compare(seed: int, numbers: range) -> Counter[str]:
    tally: Counter[str] = Counter()
    with fresh_database() as connection, TinkerGraph() as peer:
        connection.execute("SET statement_timeout = '30s'")
        for number in numbers:
            if number == numbers[0] or number % TRAVERSALS_PER_GRAPH == 0:
                graphson = random_graph(Random(f"{seed} graph {number // TRAVERSALS_PER_GRAPH}"))
                trial = Trial(connection, peer, graphson)
            random = Random(f"{seed} traversal {number}")
            writes = random.random() < SHARE_OF_WRITES
            tally[trial.judge(Generator(random).traversal(writes), writes, f"#{number}")] += 1
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(prog="differential.tinkergraph", description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help="how many traversals to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first traversal")
    arguments = parser.parse_args()
    tally = compare(arguments.seed, range(arguments.first, arguments.first + arguments.cases))
    for outcome, count in tally.most_common():
        print(f"{count:7,} {outcome}")
    return 1 if tally["different"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Missing as missing:
        sys.exit(str(missing))
