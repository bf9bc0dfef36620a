"""Other people's suites and data, which are read in place and never committed."""

import gzip
import os
from collections.abc import Iterator
from pathlib import Path

from support import CHECKOUT, Missing
from support.database import Connection, psql

SHARED = Path(os.environ.get("GRATICULE_SHARED") or CHECKOUT.parent / "shared").resolve()

# Each file's last column is hex WKB in lon/lat.
GEOMETRY_FILES = {
    "countries": "data/natural-earth/countries-10m.tsv.gz",
    "quantized_countries": "data/natural-earth/countries-10m-quantized.tsv.gz",
    "places": "data/natural-earth/places-10m.tsv.gz",
    "rivers": "data/natural-earth/rivers-10m.tsv.gz",
    "counties": "data/us-counties/counties.tsv.gz",
}


def shared_path(relative: str) -> Path:
    """A file or folder such as 'suites/geos'. The server's user may be unable to read it."""
    path = SHARED / relative
    if not path.exists():
        raise Missing(f"{path} is absent: run scripts/fetch, or set GRATICULE_SHARED")
    return path


def geometry_rows(name: str) -> Iterator[dict[str, str]]:
    """The rows of one of GEOMETRY_FILES, as text by column name."""
    with gzip.open(shared_path(GEOMETRY_FILES[name]), "rt", encoding="utf-8") as lines:
        header = next(lines).rstrip("\n").split("\t")
        for line in lines:
            yield dict(zip(header, line.rstrip("\n").split("\t"), strict=True))


def load_geometries(connection: Connection, name: str, table: str | None = None) -> None:
    """Makes a table of one of GEOMETRY_FILES: id, the file's columns as text, and geom.

    geom has SRID 4326, and whichever geometry type the search path finds.
    """
    table = table or name
    with gzip.open(shared_path(GEOMETRY_FILES[name])) as file, connection.transaction():
        header = file.readline().decode().split()
        declared = ", ".join(f"{column} text" for column in header)
        connection.execute(f"CREATE TEMP TABLE staged (id serial, {declared})")
        with connection.cursor().copy(f"COPY staged ({', '.join(header)}) FROM STDIN") as copy:
            copy.write(file.read())
        connection.execute(
            f"""CREATE TABLE {table} AS
                SELECT id, {", ".join(header[:-1])},
                       ST_GeomFromWKB(decode(wkb, 'hex'), 4326) AS geom
                FROM staged;
                DROP TABLE staged"""
        )


def load_air_routes(connection: Connection, graph: str = "air") -> None:
    """Makes a property graph of the air routes."""
    connection.execute("SELECT graticule.graph_create(%s)", [graph])
    for part in ("nodes", "edges"):
        data = shared_path(f"data/air-routes/air-routes-latest-{part}.csv").read_bytes()
        connection.execute("SELECT graticule.graph_load(%s, %s, 'csv')", [graph, data])


def load_example_data(connection: Connection) -> None:
    """Runs examples/load.sql, which makes the graph air and the table countries."""
    shared_path("data/air-routes")
    shared_path(GEOMETRY_FILES["countries"])
    psql(connection, (CHECKOUT / "examples/load.sql").read_text())
