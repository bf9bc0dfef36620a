"""Graticule alone: on more data than before or than its cache, under writes, and when dropping."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from bench.context import Context
from bench.measure import Trial, compare_answers, time_in_rotation
from bench.model import OURS, Arguments, NoAnswer, Query
from bench.postgres import Cypher, Gremlin, Sql
from bench.workloads import SEED, formatted, gremlin, skewed_edges, sparql, write
from support.database import value

FACTOR = 10
EDGES_A_TRANSACTION = 5
READING_SECONDS = 2
LOADS = 3  # of each graph whose load or drop is timed, of which the median counts
WARMING_RUNS = 200  # enough to read nearly every block that a query can need
HUB_EDGES = 450_000
DROPPED_EDGES = 2_000_000
SMALL_MEMORY = {"maintenance_work_mem": "16MB", "work_mem": "4MB", "graticule.cache_size": "4MB"}

Comparison = dict[str, Any]


def side_by_side(name: str, before: Trial, after: Trial, *, most: float = 2) -> Comparison:
    time_in_rotation([before, after])
    if failure := before.failure or after.failure:
        raise NoAnswer(f"{name} {failure.status}: {failure.detail}")
    times = {"before": 1000 * before.cell()["seconds"], "after": 1000 * after.cell()["seconds"]}
    return {"name": f"{name}, ms", "most": most} | times


class Model(NamedTuple):
    generate: Callable[[Path, float], None]
    engine: Callable[[Context, Path, str], Sql]
    people: Callable[[float], int]
    texts: dict[str, str]


MODELS = {
    "property": Model(
        gremlin.generate_property_graph,
        gremlin.our_engine,
        lambda scale: int(gremlin.VERTICES * scale),
        {
            "point query": f"{gremlin.START}.values('age')",
            "one-fact write": "g.V(n).property('visits', visit).iterate()",
        },
    ),
    "RDF": Model(
        sparql.generate_rdf_graph,
        sparql.our_engine,
        sparql.people_at,
        {
            "point query": f"{sparql.PREFIX} SELECT ?age {{ :person$n :age ?age }}",
            "one-fact write": f"{sparql.PREFIX} INSERT DATA {{ :person$n :visits $visit }}",
        },
    ),
}


def about_anyone(engine: Sql, text: str, people: int) -> Trial:
    """Asks of other people on each run, so that the whole graph counts and not a cached corner."""

    def arguments(run: int) -> list[Arguments]:
        chosen = numpy.random.default_rng(run).integers(0, people, 50).tolist()
        return [{"n": n, "who": f"p{n}", "visit": run} for n in chosen]

    return Trial(engine, Query("", {OURS: text}, arguments))


def load_anew(engine: Sql, *, again: bool) -> float:
    """In a new connection, which has no memory to use again."""
    if again:
        value(engine.session(), "SELECT graph_drop(%s)", engine.schema)
        engine.close()
    with engine.watching_memory():
        return engine.load()


def tenfold(context: Context, name: str) -> Iterator[Comparison]:
    model, label = MODELS[name], f"{name} graph ten times as large"
    scales = context.scale, context.scale * FACTOR
    engines = [
        model.engine(context, context.inputs(model.generate, scale), f"{name.lower()}{number}")
        for number, scale in enumerate(scales)
    ]
    rounds = [[load_anew(engine, again=n > 0) for engine in engines] for n in range(LOADS)]
    seconds = [statistics.median(times) for times in zip(*rounds, strict=True)]
    small, large = (engine.peak_memory / 1e6 for engine in engines)
    yield {"name": f"{label}: load, s", "before": seconds[0], "after": seconds[1], "most": 12}
    yield {"name": f"{label}: memory of the load, MB", "before": small, "after": large}
    for work, text in model.texts.items():
        trials = (
            about_anyone(e, text, model.people(s)) for e, s in zip(engines, scales, strict=True)
        )
        yield side_by_side(f"{label}: {work}", *trials)
    for engine in engines:
        engine.close()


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
    inputs = context.inputs(gremlin.generate_property_graph, context.scale)
    queries = {query.name: query for query in gremlin.queries(inputs)}
    with (
        closing(gremlin.our_engine(context, inputs, "still")) as still,
        closing(gremlin.our_engine(context, inputs, "still")) as second,
        closing(gremlin.our_engine(context, inputs, "changed")) as changed,
    ):
        still.load()
        changed.load()
        change_one_percent(changed, context.scale)
        for name in ("lookup by property", "one hop", "three hops", "edge scan"):
            trials = Trial(still, queries[name]), Trial(changed, queries[name])
            yield side_by_side(f"1% of the edges new: {name}", *trials)
        yield {
            "name": "one reader, then two: triangle queries a second",
            "before": throughput(context, [still], queries["triangles"]),
            "after": throughput(context, [still, second], queries["triangles"]),
            "least": 1.7,
        }


def generate_star(folder: Path, scale: float) -> None:
    """Vertex 0 has an edge to every other, and vertex 1 to ten of them."""
    leaves = 2 + numpy.arange(int(HUB_EDGES * scale))
    write(folder / "vertices.csv", ["~id\n0\n1\n"], formatted("%d\n", leaves))
    rows = formatted("0,%d,f\n", leaves), formatted("1,%d,g\n", leaves[:10])
    write(folder / "edges.csv", ["~from,~to,~label\n"], *rows)


def stopping_early(context: Context) -> Iterator[Comparison]:
    inputs = context.inputs(generate_star, context.scale)
    script = [
        "SELECT graph_create('star')",
        *(
            f"SELECT graph_load_file('star', '{inputs}/{name}.csv')"
            for name in ("vertices", "edges")
        ),
    ]
    calls = {
        "Gremlin": "gremlin_rows('star', $$g.V(0).out('f').id()$$) AS t(id int)",
        "SPARQL": "sparql_rows('star', 'SELECT ?o { ?s :f ?o }') AS t(o text)",
    }
    with closing(Sql(context, OURS, "star", "graticule", script)) as engine:

        def trial(source: str) -> Trial:
            return Trial(engine, Query("", {OURS: f"SELECT * FROM {source}"}))

        engine.load()
        for language, call in calls.items():
            name = f"{HUB_EDGES:,} rows of {language}, then LIMIT 5 in SQL"
            yield side_by_side(name, trial(call), trial(f"{call} LIMIT 5"), most=0.1)
        yield side_by_side(
            f"out().hasId() among 10 edges, then {HUB_EDGES:,}",
            trial("gremlin('star', $$g.V(1).out('g').hasId(9)$$)"),
            trial("gremlin('star', $$g.V(0).out('f').hasId(9)$$)"),
        )


def configure(engine: Sql, settings: dict[str, str]) -> None:
    for setting in settings.items():
        engine.session().execute("SELECT set_config(%s, %s, false)", setting)


PERSON = "MATCH (p:person {name: $who})"

# The name, the Gremlin and the Cypher.
BEYOND_THE_CACHE = [
    ("point query", f"{gremlin.START}.values('age')", f"{PERSON} RETURN p.age"),
    ("one hop", f"{gremlin.START}.out('knows').values('name')",
     f"{PERSON}-[:knows]->(f) RETURN f.name"),
    ("two hops", f"{gremlin.START}.out('knows').out('knows').values('age').sum()",
     f"{PERSON}-[:knows]->()-[:knows]->(f) RETURN sum(f.age)"),
    ("filtered hops",
     f"{gremlin.START}.bothE('knows').has('weight', gt(50)).otherV().out('knows').values('name')",
     f"{PERSON}-[k:knows]-()-[:knows]->(f) WHERE k.weight > 50 RETURN f.name"),
    ("edge scan", "g.E().hasLabel('knows').values('weight').sum()",
     "MATCH ()-[k:knows]->() RETURN sum(k.weight)"),
    ("large join",
     "g.V().has('age', lt(30)).outE('knows').has('weight', gt(50)).inV().groupCount().by('city')",
     """MATCH (p:person)-[k:knows]->(f) WHERE p.age < 30 AND k.weight > 50
        RETURN f.city, count(*)"""),
]  # fmt: skip


def beyond_the_cache(context: Context) -> Iterator[Comparison]:
    inputs = context.inputs(gremlin.generate_property_graph, context.scale)
    people = MODELS["property"].people(context.scale)
    with closing(gremlin.our_engine(context, inputs, "cached")) as loader:
        loader.load()
        tenth = f"{loader.disk_bytes() // FACTOR // 1024}kB"
    for name, *texts in BEYOND_THE_CACHE:
        for language, text in zip((Gremlin, Cypher), texts, strict=True):
            with (
                closing(language(context, OURS, "cached", "graticule", [])) as roomy,
                closing(language(context, OURS, "cached", "graticule", [])) as cramped,
            ):
                configure(cramped, {"graticule.cache_size": tenth})
                trials = [
                    about_anyone(engine, text, people)
                    if "who" in text
                    else Trial(engine, Query("", {OURS: text}))
                    for engine in (roomy, cramped)
                ]
                compare_answers(trials)
                for trial in trials * WARMING_RUNS * ("who" in text):
                    trial.run()
                label = f"cache a tenth of the graph: {name}, {language.__name__}"
                yield side_by_side(label, *trials, most=3)


def generate_bare_edges(folder: Path, scale: float) -> None:
    """The same edges in both models."""
    count = int(DROPPED_EDGES * scale)
    ends = skewed_edges(numpy.random.default_rng(SEED), count // 10, count)
    write(folder / "vertices.csv", ["~id\n"], formatted("%d\n", numpy.arange(count // 10)))
    write(folder / "edges.csv", ["~from,~to,~label\n"], formatted("%d,%d,knows\n", *ends))
    write(folder / "edges.nt", formatted("<urn:%d> <urn:knows> <urn:%d> .\n", *ends))


# The function, and its text.
DROPS = {
    "Cypher's DELETE": ("cypher", "MATCH ()-[r]->() DELETE r RETURN count(r)"),
    "Cypher's DETACH DELETE": ("cypher", "MATCH (n) DETACH DELETE n"),
    "Gremlin's drop()": ("gremlin", "g.E().drop()"),
    "SPARQL's DELETE WHERE": ("sparql_update", "DELETE WHERE { ?s <urn:knows> ?o }"),
}


class Dropped(NamedTuple):
    load_seconds: float
    seconds: float
    megabytes: float


def load_and_drop(context: Context, name: str, scale: float, settings: dict[str, str]) -> Dropped:
    """A new connection drops them, so that it has nothing cached and no memory to use again."""
    function, text = DROPS[name]
    inputs, is_rdf = context.inputs(generate_bare_edges, scale), "SPARQL" in name
    script = [
        f"SELECT graph_create('dropped', '{'rdf' if is_rdf else 'property'}')",
        *(
            f"SELECT graph_load_file('dropped', '{inputs / file}')"
            for file in (["edges.nt"] if is_rdf else ["vertices.csv", "edges.csv"])
        ),
    ]
    with closing(Sql(context, OURS, "dropped", "graticule", script)) as loader:
        load_seconds = loader.load()
    with closing(Sql(context, OURS, "dropped", "graticule", [])) as engine:
        configure(engine, settings)
        with engine.watching_memory():
            seconds, _ = engine.run(f"SELECT {function}('dropped', $${text}$$)", [{}], answer=False)
        any_edge = "SELECT count(*) FROM sparql('dropped', $1)"
        pattern = f"SELECT * {{ ?s {'<urn:knows>' if is_rdf else ':knows'} ?o }} LIMIT 1"
        if engine.run(any_edge, [{"query": pattern}], answer=True)[1] != [[0]]:
            raise NoAnswer("differs", f"{name} left some edges")
        value(engine.session(), "SELECT graph_drop('dropped')")
    return Dropped(load_seconds, seconds, engine.peak_memory / 1e6)


def dropping(context: Context) -> Iterator[Comparison]:
    for name in DROPS:
        runs = [load_and_drop(context, name, context.scale, {}) for _ in range(LOADS)]
        load = statistics.median(run.load_seconds for run in runs)
        drop = statistics.median(run.seconds for run in runs)
        label = f"loading {DROPPED_EDGES:,} edges, then {name}, s"
        yield {"name": label, "before": load, "after": drop, "most": 1}
    for name in DROPS:
        small, large = (
            load_and_drop(context, name, scale, SMALL_MEMORY).megabytes
            for scale in (context.scale / FACTOR, context.scale)
        )
        label = f"{name} of {DROPPED_EDGES // FACTOR:,} edges, then {DROPPED_EDGES:,}: memory, MB"
        yield {"name": label, "before": small, "after": large, "most": 2}


def measure(context: Context) -> dict[str, Any]:
    return {
        "description": "The graphs of the Gremlin and SPARQL workloads. The new edges come "
        f"{EDGES_A_TRANSACTION} to a transaction, and nothing is packed by hand afterwards. "
        "Point queries and writes go to random places all over the graph. The rows with "
        f"{HUB_EDGES:,} in their names are of a graph in which one vertex has that many edges. "
        f"The time of a load or a drop is the median of {LOADS}. "
        "A tenth of the graph is a tenth of its tables' size on disk. The memory of dropping is "
        "measured with " + ", ".join(f"`{k}` at {v}" for k, v in SMALL_MEMORY.items()) + ".",
        "comparisons": [
            *under_use(context),
            *stopping_early(context),
            *beyond_the_cache(context),
            *dropping(context),
            *tenfold(context, "property"),
            *tenfold(context, "RDF"),
        ],
    }
