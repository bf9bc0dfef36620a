"""Graticule alone: on ten times the data, after many small writes, and with two readers."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import numpy

from bench.context import Context
from bench.measure import measure_query
from bench.model import OURS, Arguments, NoAnswer, Query
from bench.postgres import Sparql, Sql
from bench.workloads import SEED, gremlin, sparql

FACTOR = 10
EDGES_A_TRANSACTION = 5
READING_SECONDS = 2

Comparison = dict[str, Any]


def milliseconds(engine: Sql, query: Query) -> float:
    cell = measure_query(query, [engine])[OURS]
    if "status" in cell:
        raise NoAnswer(f"{query.name} {cell['status']}: {cell['detail']}")
    return float(1000 * cell["seconds"])


def one_fact_write(engine: Sql) -> Query:
    if isinstance(engine, Sparql):
        text = f"{sparql.PREFIX} INSERT DATA {{ :person$n :visits $visit }}"
    else:
        text = "g.V(n).property('visits', visit).iterate()"
    return Query(
        "one-fact write",
        {OURS: text},
        lambda run: [{"n": n, "visit": run} for n in range(0, 500, 25)],
    )


def costs(engine: Sql, point: Query) -> dict[str, float]:
    with engine.watching_memory():
        seconds = engine.load()
    return {
        "load, s": seconds,
        "memory of the load, MB": engine.peak_memory / 1e6,
        "point query, ms": milliseconds(engine, point),
        "one-fact write, ms": milliseconds(engine, one_fact_write(engine)),
    }


def tenfold(context: Context) -> Iterator[Comparison]:
    limits = {"load, s": 12, "point query, ms": 2, "one-fact write, ms": 2}
    by_size = []
    for factor in (1, FACTOR):
        inputs = context.inputs(gremlin.generate_property_graph, context.scale * factor)
        triples = context.inputs(sparql.generate_rdf_graph, context.scale * factor)
        with (
            closing(gremlin.our_engine(context, inputs, f"social{factor}")) as graph,
            closing(sparql.our_engine(context, triples, f"triples{factor}")) as store,
        ):
            by_size.append(
                {
                    "property graph": costs(graph, gremlin.queries(inputs)[0]),
                    "RDF graph": costs(store, sparql.queries([])[0]),
                }
            )
    small, large = by_size
    for model, figures in small.items():
        for name, before in figures.items():
            limit = {"most": limits[name]} if name in limits else {}
            label = f"{model} ten times as large: {name}"
            yield {"name": label, "before": before, "after": large[model][name]} | limit


def change_one_percent(engine: Sql, scale: float) -> None:
    """Adds edges between random vertices, a few to a transaction."""
    transactions = int(gremlin.EDGES * scale / 100 / EDGES_A_TRANSACTION)
    ends = numpy.random.default_rng(SEED).integers(
        0, int(gremlin.VERTICES * scale), (transactions, 2 * EDGES_A_TRANSACTION)
    )
    text = ";".join(
        f"g.V(v{2 * n}).addE('knows').to(V(v{2 * n + 1})).property('weight', 1).iterate()"
        for n in range(EDGES_A_TRANSACTION)
    )
    arguments: list[Arguments] = [
        {f"v{n}": id for n, id in enumerate(row)} for row in ends.tolist()
    ]
    engine.run(text, arguments, answer=False)


def throughput(context: Context, readers: list[Sql], query: Query) -> float:
    """Queries a second, with each reader and its client on a core of their own if there is one."""

    def read(number: int) -> float:
        reader, arguments = readers[number], query.arguments(0)
        reader.run(query.texts[OURS], arguments, answer=False)
        for pid in (0, reader.pid):
            os.sched_setaffinity(pid, [context.cores[-1 - number % len(context.cores)]])
        calls, started = 0, time.perf_counter()
        while (spent := time.perf_counter() - started) < READING_SECONDS:
            reader.run(query.texts[OURS], arguments, answer=False)
            calls += len(arguments)
        return calls / spent

    with ThreadPoolExecutor(len(readers)) as pool:
        return sum(pool.map(read, range(len(readers))))


def under_use(context: Context) -> Iterator[Comparison]:
    """Works on the smaller graph that tenfold has loaded."""
    inputs = context.inputs(gremlin.generate_property_graph, context.scale)
    queries = {query.name: query for query in gremlin.queries(inputs)}
    with (
        closing(gremlin.our_engine(context, inputs, "social1")) as engine,
        closing(gremlin.our_engine(context, inputs, "social1")) as other,
    ):
        yield {
            "name": "one reader, then two: triangle queries a second",
            "before": throughput(context, [engine], queries["triangles"]),
            "after": throughput(context, [engine, other], queries["triangles"]),
            "least": 1.7,
        }
        engine.session().execute("SELECT graph_pack('social1')")
        names = ("lookup by property", "one hop", "three hops", "edge scan")
        before = {name: milliseconds(engine, queries[name]) for name in names}
        change_one_percent(other, context.scale)
        for name in names:
            label, after = f"1% of the edges new: {name}, ms", milliseconds(engine, queries[name])
            yield {"name": label, "before": before[name], "after": after, "most": 2}


def measure(context: Context) -> dict[str, Any]:
    return {
        "description": "The graphs of the Gremlin and SPARQL workloads. The new edges come "
        f"{EDGES_A_TRANSACTION} to a transaction, and nothing is packed by hand afterwards.",
        "comparisons": [*tenfold(context), *under_use(context)],
    }
