"""One database with something of every stored kind, and a way to tell that all of it is there."""

from pathlib import Path
from typing import Any

from support.database import Connection, column, psql

HERE = Path(__file__).parent

# For each graph of fill.sql, calls that between them read and rewrite all that it stores.
CALLS = {
    "roads": [
        "SELECT graph_export('roads', 'graphson')",
        "SELECT gremlin('roads', $$g.V().has('size', gt(3)).both().bothE().valueMap(true)$$)",
        "SELECT gremlin('roads', $$g.V().has('at', geoIntersect(geometry('POINT(4 4)')))$$)",
        "SELECT gremlin('roads', 'g.V().order().by(bothE().count()).groupCount().by(label)')",
        "SELECT sparql('roads', 'SELECT * { ?s ?p ?o . ?o ?q ?r } ORDER BY ?r')",
        "SELECT cypher_typed('roads', 'MATCH p = (a)-[*..2]-() WHERE a.size > 3 RETURN p LIMIT 50')",
        "SELECT gremlin('roads', $$g.V().limit(20).drop(); g.mergeV(['name': 'x'])$$)",
        "SELECT graph_pack('roads')",
    ],
    "facts": [
        "SELECT graph_export('facts', 'trig')",
        "SELECT sparql('facts', 'SELECT * { ?s ?p ?o ; ?q ?r FILTER(?o > 280) } ORDER BY ?r')",
        "SELECT sparql_document('facts', 'SELECT * { ?s !<urn:none>* ?o }', 'json')",
        "SELECT gremlin('facts', 'g.V().valueMap(true)')",
        "SELECT sparql_update('facts', 'DELETE WHERE { <urn:example:s7> ?p ?o }')",
        "SELECT graph_pack('facts')",
    ],
}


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
