"""A graph's spatial index, beside a PostGIS table with a GiST index."""

from pathlib import Path

import numpy
import shapely

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.postgres import Gremlin, Sql
from bench.workloads import SEED, formatted, write

POINTS = 1_000_000
POLYGONS = 20


def generate_sites(folder: Path, scale: float) -> None:
    count = int(POINTS * scale)
    x, y = numpy.random.default_rng(SEED).uniform((-180, -90), (180, 90), (count, 2)).T
    rows = formatted("%d,site,POINT(%.6f %.6f)\n", numpy.arange(count), x, y)
    write(folder / "sites.csv", ["~id,~label,location:Geometry\n"], rows)


def workload(context: Context) -> Workload:
    sites = context.inputs(generate_sites, context.scale) / "sites.csv"
    centres = numpy.random.default_rng(SEED + 1).uniform((-170, -80), (170, 80), (POLYGONS, 2))
    discs = shapely.to_wkt(shapely.buffer(shapely.points(centres), 1.5, quad_segs=4), 4)
    arguments: list[Arguments] = [{"outline": wkt} for wkt in discs]
    graph = ["SELECT graph_create('map')", f"SELECT graph_load_file('map', '{sites}')"]
    table = [
        "CREATE SCHEMA theirs",
        "CREATE TABLE sites (id int, label text, location geometry)",
        f"COPY sites FROM '{sites}' (FORMAT csv, HEADER)",
        "CREATE INDEX ON sites USING gist (location)",
    ]
    texts = {
        OURS: "g.V().has('location', geoWithin(geometry(outline))).id()",
        "PostGIS": "SELECT id FROM sites WHERE ST_Within(location, ST_GeomFromText($1))",
    }
    query = Query("vertices in a small polygon", texts, lambda run: arguments, target=0.5)
    return Workload(
        f"{POINTS:,} random points, as vertices and as rows. Each of {POLYGONS} polygons holds "
        "about a hundred.",
        [
            Gremlin(context, OURS, "map", "graticule", graph),
            Sql(context, "PostGIS", "theirs", "postgis", table),
        ],
        [Table("Geometry in a graph", [query])],
    )
