"""The Labelled Subgraph Query Benchmark: its data in Neo4j's CSV, nine queries and their counts.

Its licence does not allow results to be called an LDBC benchmark.
"""

import csv
import re
from pathlib import Path

from psycopg.types.json import Jsonb

from support.database import Connection
from support.shared import shared_path

FOLDERS = {
    "example": "social-network-sfexample-projected-fk",
    "0.003": "social-network-sf0.003-projected-fk",
    "0.1": "social-network-sf0.1-persons-only",
}

# None are published for scale 0.003. DuckDB and Oxigraph give these.
COMPUTED_COUNTS = (20608, 281, 0, 3047, 4973, 33201, 7188, 2436, 23669)

# The names that the suite's SPARQL expects, and those that SPARQL sees in a property graph.
PREDICATES = "http://ldbcouncil.org/"
VIEW_NAMES = "urn:graticule:name:"


def files(scale: str) -> list[Path]:
    """The vertices first. A file of edges is named like Person_knows_Person.csv."""
    folder = shared_path(f"suites/lsqb/data/{FOLDERS[scale]}")
    return sorted(folder.glob("*.csv"), key=lambda path: ("_" in path.stem, path.name))


def label(name: str, language: str) -> str | list[str] | None:
    """What the suite's queries call the rows of a file, where the id space does not say it."""
    if "_" not in name:
        return [name, "Message"] if name in ("Post", "Comment") else None
    if language == "sparql":
        return name
    return re.sub("(?=[A-Z])", "_", name.split("_")[1]).upper()


def load(connection: Connection, graph: str, scale: str, language: str = "cypher") -> None:
    """Makes a property graph of the files as they are, with the edge labels of one language."""
    connection.execute("SELECT graticule.graph_create(%s)", [graph])
    for path in files(scale):
        connection.execute(
            "SELECT graticule.graph_load(%s, %s, 'csv', options => %s)",
            [graph, path.read_bytes(), Jsonb({"label": label(path.stem, language)})],
        )


def query(number: int, language: str) -> str:
    """Returns one row with the column count, on a graph that was loaded for the same language."""
    text = shared_path(f"suites/lsqb/{language}/q{number}.{language}").read_text()
    return text.replace(f"<{PREDICATES}>", f"<{VIEW_NAMES}>")


def counts(scale: str) -> dict[int, int]:
    """By query. The people of scale 0.1 answer three."""
    if scale == "0.003":
        return dict(enumerate(COMPUTED_COUNTS, 1))
    published = shared_path("suites/lsqb/expected-output/expected-output.csv").read_text()
    rows = csv.reader(published.splitlines(), delimiter="\t")
    found = {int(row[3]): int(row[5]) for row in rows if row[2] == scale}
    return {number: found[number] for number in ((3, 6, 9) if scale == "0.1" else found)}
