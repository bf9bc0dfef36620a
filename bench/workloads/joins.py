"""Spatial joins in the plain SQL of a PostGIS user, beside the libraries chosen for their speed."""

from pathlib import Path

import numpy
import shapely

from bench.context import Context
from bench.model import OURS, Query, Table, Workload
from bench.postgres import Sql
from bench.worker import Worker, python_peer
from bench.workloads import SEED, write
from bench.workloads.geometry import real

POINTS = 1_000_000
VISITS = 100_000
PLOTS = 100_000
TABLES = ("countries", "points", "visits", "places", "counties", "rivers", "plots", "homes")


def generate_join_inputs(folder: Path, scale: float) -> None:
    """A file for each table: id and hex WKB."""
    random = numpy.random.default_rng(SEED)

    def scattered(count: int, low: tuple[int, int], high: tuple[int, int]) -> numpy.ndarray:
        return numpy.asarray(shapely.points(random.uniform(low, high, (int(count * scale), 2))))

    world, states = ((-180, -60), (180, 80)), ((-125, 25), (-67, 49))
    counties = real("counties")
    tables = {
        "countries": shapely.make_valid(real("countries")),
        "points": scattered(POINTS, *world),
        "visits": scattered(VISITS, *world),
        "places": real("places"),
        "counties": counties[shapely.is_valid(counties)],
        "rivers": real("rivers"),
        "plots": shapely.buffer(scattered(PLOTS, *states), 0.03, quad_segs=2),
        "homes": scattered(POINTS // 2, *states),
    }
    for name, geometries in tables.items():
        rows = enumerate(shapely.to_wkb(geometries, hex=True))
        write(folder / f"{name}.tsv", (f"{id}\t{wkb}\n" for id, wkb in rows))


def load_script(schema: str, inputs: Path) -> list[str]:
    script = [f"CREATE SCHEMA {schema}"]
    for table in TABLES:
        script += [
            f"CREATE TABLE {table} (id int PRIMARY KEY, geom geometry)",
            f"COPY {table} FROM '{inputs}/{table}.tsv'",
            f"CREATE INDEX ON {table} USING gist (geom)",
        ]
    return [*script, "CREATE TABLE unindexed_points AS TABLE points"]


def counted(areas: str, points: str) -> str:
    return f"""SELECT a.id, count(*) FROM {areas} a JOIN {points} p ON ST_Contains(a.geom, p.geom)
               GROUP BY a.id"""


def pairs(one: str, other: str, condition: str) -> str:
    return f"SELECT count(*) FROM {one} a JOIN {other} b ON {condition}"


def nearest(targets: str, count: int) -> dict[str, str]:
    total = "SELECT sum(ST_Distance(v.geom, n.geom)) FROM visits v"
    lateral = f"""{total} CROSS JOIN LATERAL
                  (SELECT geom FROM {targets} t ORDER BY t.geom <-> v.geom LIMIT {count}) n"""
    sedona = f"tg {total} JOIN {targets} n ON ST_KNN(v.geom, n.geom, {count}, false)"
    return {OURS: lateral, "PostGIS": lateral, "SedonaDB": sedona}


def everywhere(sql: str, library: str = "tg") -> dict[str, str]:
    """With no index PostGIS would test every pair, and run out of time."""
    texts = {OURS: sql, "SedonaDB": f"{library} {sql.replace('unindexed_', '')}"}
    return texts if "unindexed" in sql else texts | {"PostGIS": sql}


# The name, the texts in SQL, the method of bench/peers/shapely_joins.py, and any ratio to reach.
QUERIES = [
    ("points in countries", everywhere(counted("countries", "points"), "geos"),
     "counts countries contains points", 2, "Shapely"),
    ("points in countries, no index", everywhere(counted("countries", "unindexed_points"), "geos"),
     "counts countries contains points", 2, "SedonaDB"),
    ("nearest place", nearest("places", 1), "nearest visits places", 1, "Shapely"),
    ("counties that intersect",
     everywhere(pairs("counties", "counties", "ST_Intersects(a.geom, b.geom)")),
     "pairs counties intersects counties", 1, "SedonaDB"),
    ("counties that touch", everywhere(pairs("counties", "counties", "ST_Touches(a.geom, b.geom)"), "geos"),
     "pairs counties touches counties", 2, "PostGIS"),
    ("points in counties", everywhere(counted("counties", "homes")),
     "counts counties contains homes", None, "SedonaDB"),
    ("points in small polygons", everywhere(pairs("plots", "homes", "ST_Intersects(a.geom, b.geom)")),
     "pairs plots intersects homes", None, "SedonaDB"),
    ("small polygons in counties",
     everywhere(pairs("counties", "plots", "ST_Contains(a.geom, b.geom)")),
     "pairs counties contains plots", None, "SedonaDB"),
    ("rivers through countries",
     everywhere(pairs("countries", "rivers", "ST_Intersects(a.geom, b.geom)")),
     "pairs countries intersects rivers", None, "SedonaDB"),
    ("points near points", everywhere(pairs("points", "visits", "ST_DWithin(a.geom, b.geom, 0.2)")),
     "pairs visits dwithin points 0.2", None, "SedonaDB"),
    ("points near rivers",
     everywhere(pairs("rivers", "points", "ST_DWithin(a.geom, b.geom, 0.2)"), "geos"),
     "pairs rivers dwithin points 0.2", None, "SedonaDB"),
    ("points in no country", everywhere("""SELECT count(*) FROM points p
        LEFT JOIN countries c ON ST_Intersects(c.geom, p.geom) WHERE c.geom IS NULL""", "geos"),
     "unmatched countries intersects points", None, "SedonaDB"),
    ("five nearest places", nearest("places", 5), None, None, "SedonaDB"),
    ("nearest river", nearest("rivers", 1), "nearest visits rivers", None, "SedonaDB"),
]  # fmt: skip


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_join_inputs, context.scale)
    queries = [
        Query(name, texts | ({"Shapely": method} if method else {}), target=target, rival=rival)
        for name, texts, method, target, rival in QUERIES
    ]
    return Workload(
        f"Natural Earth's 258 countries, 7,322 places and 1,454 rivers, and the valid US counties. "
        f"{POINTS:,} random points cover the world, and {VISITS:,} others search for what is "
        f"nearest. {POINTS // 2:,} points and {PLOTS:,} octagons cover the United States. Shapely "
        "and SedonaDB hold the tables in memory, and build their trees within each query.",
        [
            Sql(context, OURS, "ours", "graticule", load_script("ours", inputs)),
            Sql(context, "PostGIS", "theirs", "postgis", load_script("theirs", inputs)),
            Worker(context, "Shapely", python_peer("shapely", "shapely_joins"), inputs),
            Worker(context, "SedonaDB", python_peer("sedonadb"), inputs),
        ],
        Table("Spatial joins", queries).both_ways(),
    )
