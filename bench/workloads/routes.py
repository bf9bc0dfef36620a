"""Routes through Porto beside pgRouting and igraph, and whole-graph algorithms beside igraph."""

import csv
import gzip
from pathlib import Path

import numpy

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.postgres import Sql
from bench.worker import Worker, python_peer
from bench.workloads import SEED, formatted, skewed_edges, write
from support import Missing
from support.database import Connection, column, value
from support.shared import shared_path

PAGES = 250_000
LINKS = 1_500_000
ROUTES = 20
MATRIX_SIDE = 100
SAMPLES = 20

WEIGHTS = "'cost', 'reverse_cost'"
EDGES = "'SELECT id, source, target, cost, reverse_cost FROM roads'"


def porto(name: str) -> list[dict[str, str]]:
    with gzip.open(shared_path(f"data/porto-roads/{name}.tsv.gz"), "rt") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def generate_networks(folder: Path, scale: float) -> None:
    """Only the links are scaled."""
    write(folder / "junctions.csv", ["~id\n"], (f"{row['id']}\n" for row in porto("vertices")))
    write(
        folder / "roads.csv",
        ["~id,~from,~to,cost:Double,reverse_cost:Double\n"],
        ("{id},{source},{target},{cost},{reverse_cost}\n".format(**row) for row in porto("edges")),
    )
    pages = int(PAGES * scale)
    links = skewed_edges(numpy.random.default_rng(SEED), pages, int(LINKS * scale))
    write(folder / "pages.csv", ["~id\n"], formatted("%d\n", numpy.arange(pages)))
    write(folder / "links.csv", ["~from,~to\n"], formatted("%d,%d\n", *links))


class PgRouting(Sql):
    def install(self, connection: Connection) -> str:
        if not column(connection, "SELECT 1 FROM pg_available_extensions WHERE name = 'pgrouting'"):
            raise Missing("pgRouting is not installed: see scripts/setup routing")
        super().install(connection)
        connection.execute("CREATE EXTENSION pgrouting SCHEMA postgis")
        return str(value(connection, "SELECT pgr_version()"))


def route_queries() -> list[Query]:
    known = [row for row in porto("routes") if row["cost"] != "\\N"]
    pairs: list[Arguments] = [
        {end: int(row[end]) for end in ("source", "target")} for row in known[:ROUTES]
    ]
    ends: Arguments = {
        f"{end}s": "{" + ",".join(sorted({row[end] for row in known})[:MATRIX_SIDE]) + "}"
        for end in ("source", "target")
    }
    route = {
        OURS: f"SELECT max(total) FROM graph_route('porto', $1, $2, {WEIGHTS})",
        "pgRouting": f"SELECT max(agg_cost) FROM pgr_dijkstra({EDGES}, $1::bigint, $2::bigint)",
        "igraph": "route",
    }
    over_tables = {
        **route,
        OURS: route[OURS].replace(
            "'porto', $1, $2", "'streets', 'junction:' || $1, 'junction:' || $2"
        ),
    }
    matrix = {
        OURS: f"""SELECT count(*), sum(total) FROM graph_cost_matrix('porto', $1, $2, {WEIGHTS})
                  WHERE source <> target""",
        "pgRouting": f"""SELECT count(*), sum(agg_cost)
                         FROM pgr_dijkstraCost({EDGES}, $1::bigint[], $2::bigint[])""",
        "igraph": "matrix",
    }
    return [
        Query("route over a stored graph", route, lambda run: pairs, target=30),
        Query("route over tables", over_tables, lambda run: pairs, target=1),
        Query(f"{MATRIX_SIDE} by {MATRIX_SIDE} matrix", matrix, lambda run: [ends], target=3),
    ]


def algorithm_queries() -> list[Query]:
    count = "SELECT count(*) FROM graph_components('web', {}) WHERE vertex = component"
    texts = {
        "PageRank": ("SELECT max(score) FROM graph_pagerank('web')", "pagerank"),
        "weak components": (count.format("false"), "components weak"),
        "strong components": (count.format("true"), "components strong"),
        f"betweenness from {SAMPLES} sources": (
            f"SELECT max(score) FROM graph_betweenness('web', {SAMPLES})",
            f"betweenness {SAMPLES}",
        ),
    }
    return [
        Query(name, {OURS: ours, "igraph": theirs}, target=1)
        for name, (ours, theirs) in texts.items()
    ]


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_networks, context.scale)
    ours = ["SELECT graph_create('porto'), graph_create('web')"] + [
        f"SELECT graph_load_file('{graph}', '{inputs}/{name}.csv')"
        for graph, names in (("porto", ("junctions", "roads")), ("web", ("pages", "links")))
        for name in names
    ]
    ours += [
        "SELECT graph_create('streets', 'tables')",
        "CREATE TABLE junctions (id int PRIMARY KEY)",
        "CREATE TABLE streets (id int PRIMARY KEY, source int, target int, cost float8, reverse_cost float8)",
        f"COPY junctions FROM '{inputs}/junctions.csv' (FORMAT csv, HEADER)",
        f"COPY streets FROM '{inputs}/roads.csv' (FORMAT csv, HEADER)",
        "CREATE INDEX ON streets (source); CREATE INDEX ON streets (target)",
        "SELECT graph_map_vertices('streets', 'junction', 'junctions')",
        "SELECT graph_map_edges('streets', 'road', 'streets', 'junction', '{source}', 'junction', '{target}')",
    ]
    theirs = [
        "CREATE SCHEMA theirs",
        "CREATE TABLE roads (id int, source int, target int, cost float8, reverse_cost float8)",
        f"COPY roads FROM '{inputs}/roads.csv' (FORMAT csv, HEADER)",
    ]
    return Workload(
        f"The roads of Porto, from OpenStreetMap's contributors: 63,788 junctions and 84,800 edges. A "
        f"route is averaged over {ROUTES} random pairs. The algorithms run on a skewed graph of "
        f"{PAGES:,} vertices and {LINKS:,} edges.",
        [
            Sql(context, OURS, "porto", "graticule", ours),
            PgRouting(context, "pgRouting", "theirs", "postgis", theirs),
            Worker(context, "igraph", python_peer("igraph"), inputs),
        ],
        [Table("Routes", route_queries()), Table("Algorithms", algorithm_queries())],
    )
