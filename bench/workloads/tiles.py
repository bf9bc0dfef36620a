"""Vector tiles of the countries, in the same plain SQL for PostGIS and for us."""

from pathlib import Path

import numpy
import shapely

from bench.context import Context
from bench.model import OURS, Query, Table, Workload
from bench.postgres import Sql
from bench.workloads import write
from support.shared import geometry_rows

ZOOMS = range(7)
EARTH_RADIUS = 6378137
LAST_LATITUDE = 85.0511

# The two round to pixels a little differently, so here they are compared by the tiles that have
# anything in them. test/differential/postgis compares what is drawn.
TILES = """
    SELECT count(*) FILTER (WHERE octet_length(tile) > 0)
    FROM (VALUES ({zoom})) AS zoom(z), generate_series(0, (1 << z) - 1) x, generate_series(0, (1 << z) - 1) y,
         LATERAL (SELECT ST_AsMVT(feature, 'countries') AS tile
                  FROM (SELECT id, name, ST_AsMVTGeom(geom, ST_TileEnvelope(z, x, y)) AS geom
                        FROM countries WHERE geom && ST_TileEnvelope(z, x, y)) feature) tiles"""


def web_mercator(points: numpy.ndarray) -> numpy.ndarray:
    longitudes, latitudes = numpy.radians(points).T
    return EARTH_RADIUS * numpy.column_stack((longitudes, numpy.arcsinh(numpy.tan(latitudes))))


def generate_countries(folder: Path, scale: float) -> None:
    """Lines of id, name and hex WKB."""
    rows = list(geometry_rows("countries"))[:: round(1 / scale)]
    countries = shapely.make_valid(shapely.from_wkb([row["wkb"] for row in rows]))
    visible = shapely.intersection(countries, shapely.box(-180, -LAST_LATITUDE, 180, LAST_LATITUDE))
    texts = shapely.to_wkb(shapely.transform(shapely.buffer(visible, 0), web_mercator), hex=True)
    lines = (
        f"{id}\t{row['name']}\t{wkb}\n"
        for id, (row, wkb) in enumerate(zip(rows, texts, strict=True))
    )
    write(folder / "countries.tsv", lines)


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_countries, context.scale)

    def engine(name: str, schema: str, extension: str) -> Sql:
        script = [
            f"CREATE SCHEMA {schema}",
            "CREATE TABLE countries (id int PRIMARY KEY, name text, geom geometry(Geometry, 3857))",
            f"COPY countries FROM '{inputs}/countries.tsv'",
            "CREATE INDEX ON countries USING gist (geom)",
        ]
        return Sql(context, name, schema, extension, script)

    def query(zoom: int) -> Query:
        sql = TILES.format(zoom=zoom)
        return Query(f"every tile of zoom {zoom}", {OURS: sql, "PostGIS": sql}, target=3)

    return Workload(
        "Natural Earth's 258 countries (548,000 vertices) in Web Mercator, as tiles of 4,096 pixels "
        "with a buffer of 256.",
        [engine(OURS, "ours", "graticule"), engine("PostGIS", "theirs", "postgis")],
        [Table("Vector tiles", [query(zoom) for zoom in ZOOMS], {"PostGIS": 3})],
    )
