"""One database with something of every stored kind, and a way to tell that all of it is there."""

from pathlib import Path
from typing import Any

from support.database import Connection, column, psql

HERE = Path(__file__).parent


def fill(connection: Connection) -> None:
    psql(connection, (HERE / "fill.sql").read_text())


def graph_contents(connection: Connection, roads: str = "roads") -> dict[str, Any]:
    """The property graph, read by a scan and through each kind of index."""
    traversals = [
        "g.V().has('name', 'town 77').out().values('name').order()",
        "g.V().has('at', geoWithin(geometry('POLYGON((0 0,9 0,9 9,0 9,0 0))'))).id().order()",
    ]
    query = "SELECT graticule.gremlin(%s, %s)"
    return {text: column(connection, query, roads, text) for text in traversals} | {
        "export": column(connection, "SELECT graticule.graph_export(%s, 'graphson')", roads),
        "problems": column(connection, "SELECT graticule.graph_check(%s)", roads),
    }


def contents(connection: Connection) -> dict[str, Any]:
    queries = [
        "SELECT graph_export('facts', 'nquads') ORDER BY 1",
        "SELECT graph_check('facts')",
        "SELECT sparql('facts', 'SELECT ?o { <urn:example:s7> ?p ?o } ORDER BY ?o')",
        "SELECT ST_AsEWKT(geom) FROM shapes ORDER BY id",
        "SELECT id FROM shapes WHERE ST_Intersects(geom, ST_Point(5, 5, 4326)) ORDER BY id",
        "SELECT id FROM shapes WHERE ST_Area(geom) > 50 ORDER BY id",
        "SELECT indexname FROM pg_indexes WHERE tablename = 'shapes' ORDER BY 1",
    ]
    with connection.transaction():
        connection.execute(
            "SET LOCAL search_path = public, graticule; SET LOCAL enable_seqscan = off"
        )
        return {query: column(connection, query) for query in queries} | graph_contents(connection)
