"""Fuzzes the gateway's decoders under the sanitizers. A crash, a leak or a hang is a finding.

Corpora grow from run to run in build/fuzz/gateway/TARGET; findings and logs land beside them.
"""

import argparse
import hashlib
import os
import shlex
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from gremlin_python import statics
from gremlin_python.driver import serializer
from gremlin_python.driver.request import RequestMessage
from gremlin_python.process.anonymous_traversal import traversal
from gremlin_python.process.graph_traversal import __
from gremlin_python.process.strategies import SubgraphStrategy
from gremlin_python.process.traversal import Bindings, CardinalityValue, Merge, P, T, TextP
from gremlin_python.structure.graph import Edge, Graph, Vertex

from support import CHECKOUT, wire
from support.database import column, fresh_database

KEPT = CHECKOUT / "build/fuzz/gateway"
CHECKS = "-g -O1 -fsanitize=address,undefined,fuzzer -fno-sanitize=pointer-overflow -fno-sanitize-recover=all"

ELEMENTS = "CREATE p = (a:x {n: 1, t: datetime()})-[r:y {d: duration('P1DT1.5S')}]->() "
CYPHER_VALUES = [
    "p, a, r", "[1.5, {a: null}], point({x: 1, y: 2, z: 3})", "date(), time(), localtime(), localdatetime()",
    "datetime('2020-01-01T00:00[Europe/Paris]'), duration('P1M')",
]  # fmt: skip
TRAVERSALS = [
    "g.V().outE().inV().path()", "g.V().out().tree()", "g.E().subgraph('s').cap('s')", "g.V().profile()",
    "g.V().elementMap()", "g.inject([1b, 1s, -300n, 1.50m, 1f, NaN, UUID(), {true}])",
]  # fmt: skip


def requests(encoding: Any) -> Iterator[bytes]:
    g, vertex = traversal().with_(Graph()), Vertex(1)
    values = [
        statics.bigint(-300),
        statics.bigdecimal("1.5"),
        0.5,
        uuid.UUID(int=1),
        {1},
        None,
        timedelta(1),
    ]
    for steps in [
        g.V(vertex, Edge(2, vertex, "e", vertex)).as_("a").where(P.neq("a")).by(T.id).profile(),
        g.inject(
            *values, datetime(2020, 1, 1, tzinfo=UTC), statics.SingleChar("é"), Bindings.of("x", 1)
        ),
        g.with_("a", 1).with_strategies(SubgraphStrategy(vertices=__.out())).V(),
        g.V().has("a", P.between(1, 2).or_(P.within(3))).has("b", TextP.regex("c")),
        g.merge_v({T.label: "a"}).option(Merge.on_match, {"b": CardinalityValue.set_([__.out()])}),
    ]:
        message = RequestMessage(
            "traversal", "bytecode", {"gremlin": steps.bytecode, "bindings": {"a": [1]}}
        )
        yield encoding.serialize_message(str(uuid.UUID(int=1)), message)


def rows(function: str, queries: list[str]) -> Iterator[bytes]:
    with fresh_database() as connection:
        connection.execute("SELECT graph_create('g'), cypher('g', %s)", [ELEMENTS])
        for query in queries:
            yield from map(
                str.encode, column(connection, f"SELECT {function}('g', %s)::text", query)
            )


def bolt_messages() -> Iterator[bytes]:
    yield wire.bolt_query(
        "g", "RETURN $x", x=[1, {"a": b"\xc0"}, b"\xc1" + bytes(8), b"\x93\x01\xc3\x81a"]
    )
    for tag in b"DTtIidEXY":
        yield wire.bolt_query(
            "g", "", x=bytes([0xB4, tag]) + b"".join(map(wire.pack, [1, 2, 3, 4]))
        )


SEEDS: dict[str, Callable[[], Any]] = {
    "bolt": bolt_messages,
    "graphbinary": lambda: requests(serializer.GraphBinarySerializersV1()),
    "graphson": lambda: (m[len(wire.GRAPHSON) :] for m in requests(serializer.GraphSONSerializersV3d0())),
    "gremlin-rows": lambda: (b"\x03" + row for row in rows("gremlin_graphson", TRAVERSALS)),
    "cypher-rows": lambda: rows("cypher_stream", [f"{ELEMENTS} RETURN {each}" for each in CYPHER_VALUES]),
    "http": lambda: [
        b"text/*;q=0.5, */*", b"query=ASK+%7B%7D&default", b"YTpi",
        b'x; boundary="b"\n--b\r\nContent-Type: text/turtle\r\nContent-Disposition: x; filename=a.nt\r\n\r\nx\r\n--b--',
    ],
}  # fmt: skip


def build() -> None:
    folder = CHECKOUT / "gateway"
    flags = subprocess.check_output(
        ["make", "-s", "-C", folder, "source-flags", "link-flags"], text=True
    )
    sources = [CHECKOUT / "test/fuzz/gateway.c", *sorted(folder.glob("*/*.c"))]
    KEPT.mkdir(parents=True, exist_ok=True)
    options = [*CHECKS.split(), "-DBLOCK_SIZE=0", f"-I{folder}", *shlex.split(flags)]
    subprocess.run(["clang", *sources, *options, "-o", KEPT / "fuzzer"], check=True)


def fuzz(name: str, seconds: int) -> bool:
    (corpus := KEPT / name).mkdir(exist_ok=True)
    for seed in SEEDS[name]():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-timeout=10", f"-artifact_prefix={corpus}-"]
    with (KEPT / f"{name}.log").open("w+", errors="replace") as log:
        run = subprocess.run(
            [KEPT / "fuzzer", corpus, *options], env=os.environ | {"FUZZ_TARGET": name}, stderr=log
        )
        log.seek(0)
        ending = [line.strip() for line in log if "\tDONE" in line]
    print(f"{name}: {ending[0] if run.returncode == 0 else f'failed; see {log.name}'}", flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/python -m fuzz.gateway", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(SEEDS))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(SEEDS):
        parser.error(f"no such target: {', '.join(unknown)}")
    build()
    return sum(not fuzz(name, arguments.seconds) for name in arguments.targets or SEEDS)


if __name__ == "__main__":
    sys.exit(main())
