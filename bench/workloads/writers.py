"""Many clients writing one graph, beside the same work on indexed tables. pgbench drives both."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from typing import Any

from bench.context import Context
from bench.model import NoAnswer
from support.database import Connection, value

VERTICES = 200_000
EDGES = 2_000_000
CLIENTS = 16
FEW_CLIENTS = 4
WORK_MS = 5
RUN_SECONDS = 20
SUSTAINED_RUNS = 9
SHORT_SECONDS = 5

Comparison = dict[str, Any]

DATA = """
SELECT setseed(0.5);
CREATE TABLE person (id bigserial PRIMARY KEY, name text UNIQUE, visits int);
CREATE TABLE knows (id bigserial PRIMARY KEY, source bigint, target bigint);
INSERT INTO person (name, visits) SELECT 'p' || i, 0 FROM generate_series(1, {vertices}) i;
INSERT INTO knows (source, target)
SELECT 1 + floor(random() * {vertices}), 1 + floor(random() * {vertices})
FROM generate_series(1, {edges});
CREATE INDEX ON knows (source, target);
CREATE INDEX ON knows (target, source);
CREATE EXTENSION graticule;
"""
LOAD = """
SELECT graph_create('social');
SELECT graph_load_query('social', 'SELECT id AS "~id", ''person'' AS "~label", name, visits FROM person');
SELECT graph_load_query('social', 'SELECT source AS "~from", target AS "~to", ''knows'' AS "~label" FROM knows');
"""

# A fifth of the names are new at first.
CHOICES = """\\set who random(1, {vertices} * 5 / 4)
\\set friend random(1, {vertices})
\\set visits random(1, 1000)
"""


@dataclass(frozen=True)
class Store:
    upsert: str
    link: str
    read: str


TABLES = Store(
    upsert="""INSERT INTO person (name, visits) VALUES ('p' || :who, :visits)
              ON CONFLICT (name) DO UPDATE SET visits = excluded.visits;""",
    link="""INSERT INTO knows (source, target) SELECT a.id, b.id FROM person a, person b
            WHERE a.name = 'p' || :who AND b.id = :friend;""",
    read="""SELECT count(*) FROM person p JOIN knows a ON a.source = p.id
            JOIN knows b ON b.source = a.target WHERE p.name = 'p' || :friend;""",
)
GRAPH = Store(
    upsert="""SELECT gremlin('social', $$g.mergeV([(T.label): 'person', name: who])
                  .property(single, 'visits', visits).iterate()$$,
                  jsonb_build_object('who', 'p' || :who, 'visits', :visits::int));""",
    link="""SELECT gremlin('social', $$g.V().has('name', who).addE('knows').to(V(friend)).iterate()$$,
                jsonb_build_object('who', 'p' || :who, 'friend', :friend::int));""",
    read="""SELECT gremlin('social', $$g.V().has('name', who).out('knows').out('knows').count()$$,
                jsonb_build_object('who', 'p' || :friend));""",
)


@dataclass(frozen=True)
class Run:
    latencies: list[float]  # in ms, of the transactions that committed
    failures: int
    seconds: float
    wal_bytes: int

    def rate(self) -> float:
        return len(self.latencies) / self.seconds


@dataclass(frozen=True)
class Bench:
    context: Context
    connection: Connection
    vertices: int

    def run(self, name: str, script: str, clients: int, seconds: float) -> Run:
        cluster = self.context.cluster
        options = f"-n -M prepared -c {clients} -T {seconds:.0f} -f - -l --log-prefix {name}"
        start = value(self.connection, "SELECT pg_current_wal_insert_lsn()")
        cluster.run(
            "pgbench",
            *options.split(),
            "postgres",
            stdin=CHOICES.format(vertices=self.vertices) + script,
        )
        wal = value(self.connection, "SELECT pg_current_wal_insert_lsn() - %s::pg_lsn", start)
        [log] = cluster.folder.glob(f"{name}.*")
        times = [line.split()[2] for line in log.read_text().splitlines()]
        log.unlink()
        latencies = [int(each) / 1000 for each in times if each.isdigit()]
        return Run(latencies, len(times) - len(latencies), round(seconds), int(wal))

    def write(
        self,
        store: Store,
        clients: int,
        seconds: float,
        work_ms: int = WORK_MS,
        level: str = "READ COMMITTED",
    ) -> Run:
        work = f"\\sleep {work_ms} ms\n" * (work_ms > 0)
        script = f"BEGIN ISOLATION LEVEL {level};\n{store.upsert}\n{work}{store.link}\nCOMMIT;\n"
        return self.run("writes", script, clients, seconds)

    def read(self, store: Store) -> Run:
        return self.run("reads", store.read, 1, SHORT_SECONDS)

    def graph_megabytes(self) -> float:
        return float(value(self.connection, "SELECT bytes FROM graphs")) / 1e6

    def edge_counts(self) -> tuple[int, int]:
        return value(self.connection, "SELECT count(*) FROM knows"), value(
            self.connection, "SELECT edges FROM graphs"
        )


def sustained(bench: Bench) -> Iterator[Comparison]:
    """The graph's last runs count, since its first find every leaf without patches."""
    before = bench.edge_counts()
    tables = [bench.write(TABLES, CLIENTS, RUN_SECONDS)]
    graph, sizes = [], []
    for _ in range(SUSTAINED_RUNS):
        graph.append(bench.write(GRAPH, CLIENTS, RUN_SECONDS))
        sizes.append(bench.graph_megabytes())
    tables.append(bench.write(TABLES, CLIENTS, RUN_SECONDS))
    for runs, old, new in zip((tables, graph), before, bench.edge_counts(), strict=True):
        # A transaction that ends as the time runs out may be missing from the log.
        if not 0 <= new - old - sum(len(run.latencies) for run in runs) <= CLIENTS * len(runs):
            raise NoAnswer("differs", "the new edges are not those of the committed transactions")

    def figures(runs: list[Run]) -> list[float]:
        latencies = [each for run in runs for each in run.latencies]
        return [
            statistics.mean(run.rate() for run in runs),
            sum(run.wal_bytes for run in runs) / len(latencies),
            statistics.quantiles(latencies, n=100)[-1],
            max(latencies),
        ]

    aims: dict[str, Comparison] = {
        "transactions a second": {"least": 0.6},
        "bytes of WAL for each": {"most": 3},
        "99th percentile of latency, ms": {"most": 3},
        "worst latency, ms": {},
    }
    for name, theirs, ours in zip(aims, figures(tables), figures(graph[-4:]), strict=True):
        title = f"{CLIENTS} clients, tables then graph: {name}"
        yield {"name": title, "before": theirs, "after": ours} | aims[name]
    yield {
        "name": "size of the graph halfway, then at the end, MB",
        "before": sizes[len(sizes) // 2],
        "after": sizes[-1],
    }
    bench.connection.execute("SELECT graph_pack('social')")
    bench.connection.execute("VACUUM FULL social.recent, social.dictionary, social.blocks")
    yield {
        "name": "its packed size, then its largest, MB",
        "before": bench.graph_megabytes(),
        "after": max(sizes),
        "most": 3,
    }


def read_beside(bench: Bench, read: Store, written: Store, clients: int) -> float:
    with ThreadPoolExecutor(1) as pool:
        writers = pool.submit(bench.write, written, clients, SHORT_SECONDS + 2)
        time.sleep(1)
        reads = bench.read(read)
        writers.result()
    return reads.rate()


def reads_during_writes(bench: Bench) -> Iterator[Comparison]:
    """Many writers leave a reader less than a core, so the last row keeps the load the same."""
    for name, store, aim in (("tables", TABLES, {}), ("graph", GRAPH, {"least": 0.7})):
        alone = bench.read(store).rate()
        for clients in (FEW_CLIENTS, CLIENTS):
            title = f"two-hop reads a second of the {name}: alone, then beside {clients} writers"
            beside = read_beside(bench, store, store, clients)
            yield {"name": title, "before": alone, "after": beside} | aim
    bench.connection.execute(LOAD.replace("social", "other"))
    other = Store(*(text.replace("social", "other") for text in astuple(GRAPH)))
    yield {
        "name": f"the same beside {CLIENTS} writers of another graph, then of its own",
        "before": read_beside(bench, GRAPH, other, CLIENTS),
        "after": read_beside(bench, GRAPH, GRAPH, CLIENTS),
        "least": 0.7,
    }


def other_mixes(bench: Bench) -> Iterator[Comparison]:
    for clients in (1, CLIENTS):
        old, new = (
            bench.write(store, clients, SHORT_SECONDS, work_ms=0).rate()
            for store in (TABLES, GRAPH)
        )
        yield {
            "name": f"clients with no pause: {clients}, tables then graph: transactions a second",
            "before": old,
            "after": new,
        }
    runs = (
        bench.write(store, 8, SHORT_SECONDS, level="REPEATABLE READ") for store in (TABLES, GRAPH)
    )
    old, new = (100 * len(run.latencies) / (len(run.latencies) + run.failures) for run in runs)
    yield {
        "name": "8 clients at repeatable read, tables then graph: % that commit",
        "before": old,
        "after": new,
    }


def measure(context: Context) -> dict[str, Any]:
    vertices, edges = int(VERTICES * context.scale), int(EDGES * context.scale)
    with context.cluster.connect() as connection:
        connection.execute(DATA.format(vertices=vertices, edges=edges) + LOAD)
        connection.execute("VACUUM ANALYZE")
        bench = Bench(context, connection, vertices)
        return {
            "description": f"{vertices:,} people and {edges:,} random edges, as a graph and as two "
            f"indexed tables. A transaction upserts a person by name, pauses for {WORK_MS} ms, and "
            f"adds an edge. The graph is written for {SUSTAINED_RUNS * RUN_SECONDS} seconds, with "
            f"autovacuum on, and its figures are those of the last {4 * RUN_SECONDS}. The server, "
            "its compactor and pgbench share all the cores. No checkpoint falls within a run.",
            "comparisons": [*sustained(bench), *reads_during_writes(bench), *other_mixes(bench)],
        }
