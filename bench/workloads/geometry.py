"""Geometry on real data, in the same plain SQL for PostGIS and for us."""

from pathlib import Path
from typing import Any

import numpy
import shapely

from bench.context import Context
from bench.model import OURS, Query, Table, Workload
from bench.postgres import Sql
from bench.worker import Worker, python_peer
from bench.workloads import SEED, write
from support.shared import geometry_rows

POINTS = 100_000
LOOKED_UP_POINTS = 1_000  # and a tenth as many with no index
DISCS = 500
TABLES = ("countries", "points", "places", "discs", "grid", "counties", "broken", "rivers")


def real(name: str) -> Any:
    return shapely.from_wkb([row["wkb"] for row in geometry_rows(name)])


def generate_geometries(folder: Path, scale: float) -> None:
    """A file for each table: id, a number to group by, and hex WKB."""
    random = numpy.random.default_rng(SEED)

    def some(geometries: Any, count: float) -> Any:
        return random.permutation(geometries)[: max(1, int(count * scale))]

    countries, counties, places = (
        shapely.make_valid(real("countries")),
        real("counties"),
        real("places"),
    )
    states = numpy.array([int(row["state_fips"]) for row in geometry_rows("counties")])
    kept = shapely.is_valid(counties) & (states <= states.max() * scale)
    cells = [
        shapely.box(x, y, x + 5, y + 5) for x in range(-180, 180, 5) for y in range(-90, 90, 5)
    ]
    quantized = real("quantized_countries")
    broken = quantized[
        ~shapely.is_valid(quantized) & (shapely.get_num_coordinates(quantized) < 10_000)
    ]
    tables = {
        "countries": countries,
        "points": shapely.points(random.uniform((-180, -60), (180, 80), (int(POINTS * scale), 2))),
        "places": some(places, len(places)),
        "discs": shapely.buffer(some(places, DISCS), 0.25, quad_segs=8),
        "grid": some(numpy.array(cells), len(cells)),
        "counties": counties[kept],
        "broken": some(broken, len(broken)),
        "rivers": some(real("rivers"), 300),
    }
    for name, geometries in tables.items():
        groups = states[kept] if name == "counties" else numpy.zeros(len(geometries), int)
        rows = enumerate(zip(groups, shapely.to_wkb(geometries, hex=True), strict=True))
        write(folder / f"{name}.tsv", (f"{id}\t{group}\t{wkb}\n" for id, (group, wkb) in rows))
    texts = zip(shapely.to_wkt(countries, 15), shapely.to_geojson(countries), strict=True)
    write(folder / "texts.tsv", (f"{wkt}\t{geojson}\n" for wkt, geojson in texts))


def load_script(schema: str, inputs: Path) -> list[str]:
    script = [f"CREATE SCHEMA {schema}"]
    for table in TABLES:
        script += [
            f"CREATE TABLE {table} (id int PRIMARY KEY, state int, geom geometry)",
            f"COPY {table} FROM '{inputs}/{table}.tsv'",
            f"CREATE INDEX ON {table} USING gist (geom)",
        ]
    return [
        *script,
        "CREATE TABLE unindexed_countries AS TABLE countries",
        "CREATE TABLE texts (wkt text, geojson text)",
        "ALTER TABLE texts ALTER wkt SET STORAGE EXTERNAL, ALTER geojson SET STORAGE EXTERNAL",
        f"COPY texts FROM '{inputs}/texts.tsv'",
    ]


def country_of_each_point(table: str) -> str:
    return f"""SELECT p.id, (SELECT c.id FROM {table} c WHERE ST_Intersects(c.geom, p.geom) LIMIT 1)
               FROM points p WHERE p.id < $1"""


def clipped_areas(table: str) -> str:
    return f"""SELECT c.id, sum(ST_Area(ST_Intersection(c.geom, s.geom)))
               FROM countries c JOIN {table} s ON ST_Intersects(c.geom, s.geom) GROUP BY c.id"""


# The name, the ratio to reach, the SQL, and the method of bench/peers/shapely.py.
QUERIES = [
    ("nearest neighbours", 1,
     "SELECT (SELECT p.id FROM points p ORDER BY p.geom <-> q.geom LIMIT 1) FROM places q",
     "nearest"),
    ("points counted per country", 10,
     """SELECT c.id, count(*) FROM countries c JOIN points p ON ST_Contains(c.geom, p.geom)
        GROUP BY c.id""",
     "points_per_country"),
    ("country of each point", 30, country_of_each_point("countries"), "country_of_each_point"),
    ("country of each point, no index", 10, country_of_each_point("unindexed_countries"), None),
    ("countries clipped to small discs", 10, clipped_areas("discs"), "clipped_areas discs"),
    ("countries clipped to a 5° grid", 3, clipped_areas("grid"), "clipped_areas grid"),
    ("GeoJSON in", 2,
     "SELECT sum(ST_NPoints(ST_GeomFromGeoJSON(geojson))) FROM texts", "read_geojson"),
    ("WKT in", 1, "SELECT sum(ST_NPoints(ST_GeomFromText(wkt))) FROM texts", "read_wkt"),
    ("WKT out", 1, "SELECT sum(octet_length(ST_AsText(geom))) FROM countries", None),
    ("GiST build", 1,
     "DO $$ BEGIN CREATE INDEX built ON points USING gist (geom); DROP INDEX built; END $$",
     "build_index"),
    ("touches", 0.9,
     """SELECT count(*) FROM counties a JOIN counties b
        ON a.id < b.id AND ST_Touches(a.geom, b.geom)""",
     "touches"),
    ("union", 0.9, "SELECT state, ST_Area(ST_Union(geom)) FROM counties GROUP BY state", "union"),
    ("validity", 0.9, "SELECT count(*) FROM countries WHERE ST_IsValid(geom)", "validity"),
    ("repair", 0.9, "SELECT sum(ST_Area(ST_MakeValid(geom))) FROM broken", "repair"),
    ("buffer", 0.9, "SELECT sum(ST_Area(ST_Buffer(geom, 0.1))) FROM rivers", "buffer"),
]  # fmt: skip


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_geometries, context.scale)

    def query(name: str, target: float, sql: str, method: str | None) -> Query:
        texts = {OURS: sql, "PostGIS": sql} | ({"Shapely": method} if method else {})
        count = LOOKED_UP_POINTS * context.scale / (10 if "unindexed" in sql else 1)
        return Query(
            name, texts, lambda run: [{"count": int(count)} if "$1" in sql else {}], target=target
        )

    return Workload(
        f"Natural Earth's 258 countries (548,000 vertices); {POINTS:,} random points, of which "
        f"{LOOKED_UP_POINTS:,} are looked up by a subquery each (a tenth of that with no index); "
        f"its 7,322 places, discs around {DISCS} of them, and 300 of its rivers; the invalid "
        "quantized countries of under 10,000 vertices; and the valid US counties.",
        [
            Sql(context, OURS, "ours", "graticule", load_script("ours", inputs)),
            Sql(context, "PostGIS", "theirs", "postgis", load_script("theirs", inputs)),
            Worker(context, "Shapely", python_peer("shapely"), inputs),
        ],
        [Table("Geometry", [query(*row) for row in QUERIES])],
    )
