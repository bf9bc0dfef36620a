"""Short ways to query a graph from a test."""

from typing import Any

from psycopg.types.json import Jsonb

from support.database import Connection, column

GEOSPARQL = """PREFIX geo: <http://www.opengis.net/ont/geosparql#>
               PREFIX geof: <http://www.opengis.net/def/function/geosparql/>"""


def gremlin(connection: Connection, graph: str, query: str, **parameters: Any) -> list[Any]:
    return column(
        connection, "SELECT graticule.gremlin(%s, %s, %s)", graph, query, Jsonb(parameters)
    )


def cypher(connection: Connection, graph: str, query: str, **parameters: Any) -> list[Any]:
    return column(
        connection, "SELECT graticule.cypher(%s, %s, %s)", graph, query, Jsonb(parameters)
    )


def sparql(connection: Connection, graph: str, query: str, **parameters: Any) -> list[Any]:
    return column(
        connection, "SELECT graticule.sparql(%s, %s, %s)", graph, query, Jsonb(parameters)
    )


def problems(connection: Connection, graph: str) -> list[str]:
    """What graph_check finds."""
    return column(connection, "SELECT graticule.graph_check(%s)", graph)
