"""Geography on real data, in the same plain SQL for PostGIS and for us."""

from pathlib import Path

import numpy
import shapely

from bench.context import Context
from bench.model import OURS, Query, Table, Workload
from bench.postgres import Sql
from bench.workloads import SEED, write
from bench.workloads.geometry import real

POINTS = 100_000
LOOKED_UP_POINTS = 1_000
TABLES = ("countries", "points", "places", "rivers", "counties")


def generate(folder: Path, scale: float) -> None:
    """A file for each table, of ids and hex WKB. The points are spread evenly over the sphere."""
    random = numpy.random.default_rng(SEED)
    count = int(POINTS * scale)
    counties = real("counties")
    latitudes = numpy.degrees(numpy.arcsin(random.uniform(-1, 1, count)))
    tables = {
        "countries": real("countries"),
        "points": shapely.points(random.uniform(-180, 180, count), latitudes),
        "places": real("places"),
        "rivers": real("rivers"),
        "counties": counties[shapely.is_valid(counties)],
    }
    for name, geometries in tables.items():
        rows = enumerate(shapely.to_wkb(random.permutation(geometries), hex=True))
        write(folder / f"{name}.tsv", (f"{id}\t{wkb}\n" for id, wkb in rows))


def load_script(schema: str, inputs: Path) -> list[str]:
    script = [f"CREATE SCHEMA {schema}"]
    for table in TABLES:
        script += [
            f"CREATE TABLE {table} (id int PRIMARY KEY, geog geography)",
            f"COPY {table} FROM '{inputs}/{table}.tsv'",
            f"CREATE INDEX ON {table} USING gist (geog)",
        ]
    return [
        *script,
        "CREATE TABLE flat_countries AS SELECT id, geog::geometry AS geom FROM countries",
        "CREATE TABLE legs AS SELECT a.geog AS a, b.geog AS b FROM points a JOIN points b ON b.id = a.id + 1",
    ]


def country_of_each_point(predicate: str) -> str:
    return f"""SELECT p.id, (SELECT min(c.id) FROM countries c WHERE {predicate}(c.geog, p.geog))
               FROM points p WHERE p.id < {LOOKED_UP_POINTS}"""


def points_near(table: str, metres: int, rows: int) -> str:
    return f"""SELECT q.id, (SELECT count(*) FROM points p WHERE ST_DWithin(p.geog, q.geog, {metres}))
               FROM {table} q WHERE q.id < {rows}"""


def nearest(table: str, count: int, rows: int) -> str:
    return f"""SELECT q.id, (SELECT sum(d) FROM (SELECT t.geog <-> q.geog FROM {table} t ORDER BY 1 LIMIT {count}) n(d))
               FROM places q WHERE q.id < {rows}"""


# The name, the ratio to reach, and the SQL. Buffers, intersections and centroids differ slightly
# from PostGIS's, so only their number is compared.
QUERIES = [
    ("country of each point", 10, country_of_each_point("ST_Intersects")),
    ("country of each point, by ST_Covers", 10, country_of_each_point("ST_Covers")),
    ("points counted per country", 10,
     """SELECT c.id, (SELECT count(*) FROM points p WHERE ST_Intersects(c.geog, p.geog))
        FROM countries c WHERE c.id < 60"""),
    ("points within 50 km of each place", 1.5, points_near("places", 50_000, 8000)),
    ("points within 500 km of each place", 1.5, points_near("places", 500_000, 1000)),
    ("points within 50 km of each river", 1.5, points_near("rivers", 50_000, 500)),
    ("within 1,000 km, no index", 1.5, "SELECT count(*) FROM legs WHERE ST_DWithin(a, b, 1e6)"),
    ("nearest point", 1.5, nearest("points", 1, 4000)),
    ("20 nearest points", 1.5, nearest("points", 20, 2000)),
    ("nearest river", 1.5, nearest("rivers", 1, 500)),
    ("counties that meet", 0.9,
     """SELECT count(*) FROM counties a JOIN counties b
        ON a.id < 1000 AND a.id < b.id AND ST_DWithin(a.geog, b.geog, 1)"""),
    ("boxes that meet", 0.9, "SELECT count(*) FROM counties a JOIN counties b ON a.geog && b.geog"),
    ("boxes that meet, no index", 0.9,
     """SELECT count(*) FROM counties a JOIN counties b
        ON a.id < 100 AND (a.geog && b.geog) IS DISTINCT FROM false"""),
    ("distance between points", 0.9, "SELECT sum(ST_Distance(a, b)) FROM legs"),
    ("ST_DistanceSphere between countries", 0.9,
     """SELECT a.id, ST_DistanceSphere(a.geom, b.geom)
        FROM flat_countries a JOIN flat_countries b ON b.id = a.id + 1 WHERE a.id < 100"""),
    ("area", 0.9, "SELECT sum(ST_Area(geog)) FROM counties"),
    ("length", 0.9, "SELECT sum(ST_Length(geog)) FROM rivers"),
    ("azimuth and projection", 0.9,
     "SELECT sum(abs(ST_Y(ST_Project(a, 1000, ST_Azimuth(a, b))::geometry))) FROM legs"),
    ("segmentize", 0.9, "SELECT sum(ST_NPoints(ST_Segmentize(geog, 2000)::geometry)) FROM rivers"),
    ("centroid", 0.9, "SELECT count(ST_Centroid(geog)) FROM counties"),
    ("buffer of points", 0.9, "SELECT count(ST_Buffer(geog, 1000)) FROM places WHERE id < 2000"),
    ("buffer of rivers", 0.9, "SELECT count(ST_Buffer(geog, 5000)) FROM rivers WHERE id < 200"),
    ("intersection", 0.9,
     """SELECT count(ST_Intersection(r.geog, c.geog))
        FROM rivers r JOIN counties c ON ST_Intersects(r.geog, c.geog) WHERE r.id < 300"""),
    ("WKB in", 0.9, "SELECT count(ST_GeogFromWKB(ST_AsBinary(geog))) FROM rivers"),
    ("GiST build", 0.9,
     "DO $$ BEGIN CREATE INDEX built ON points USING gist (geog); DROP INDEX built; END $$"),
    ("inserts with an index", 0.9,
     """DO $$ BEGIN CREATE TABLE t (geog geography); CREATE INDEX ON t USING gist (geog);
        INSERT INTO t SELECT geog FROM places; DROP TABLE t; END $$"""),
]  # fmt: skip


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate, context.scale)
    queries = [
        Query(name, {OURS: sql, "PostGIS": sql}, target=target) for name, target, sql in QUERIES
    ]
    return Workload(
        "Natural Earth's 258 countries, its 7,322 places and its 1,454 rivers; the "
        f"valid US counties; and {POINTS:,} random points, of which {LOOKED_UP_POINTS:,} are looked "
        "up by a subquery each.",
        [
            Sql(context, OURS, "ours", "graticule", load_script("ours", inputs)),
            Sql(context, "PostGIS", "theirs", "postgis", load_script("theirs", inputs)),
        ],
        [Table("Geography", queries)],
    )
