"""Runs a query with and without the spatial plan nodes, and compares the two."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from support.database import Connection, value

Node = dict[str, Any]

JOIN, LOOKUP = "Spatial Join", "Spatial Lookup"

PARALLEL = {
    "parallel_setup_cost": 0,
    "parallel_tuple_cost": 0,
    "min_parallel_table_scan_size": 0,
    "parallel_leader_participation": "off",
}


@contextmanager
def settings(connection: Connection, chosen: dict[str, Any]) -> Iterator[None]:
    """A transaction with these settings, which is rolled back."""
    with connection.transaction(force_rollback=True):
        for name, setting in chosen.items():
            connection.execute("SELECT set_config(%s, %s, true)", [name, str(setting)])
        yield


def nodes_below(node: Node) -> Iterator[Node]:
    yield node
    for child in node.get("Plans", []):
        yield from nodes_below(child)


def spatial_nodes(connection: Connection, query: str, options: str = "VERBOSE") -> list[Node]:
    [explained] = value(connection, f"EXPLAIN (FORMAT JSON, {options}) {query}")
    nodes = nodes_below(explained["Plan"])
    return [node for node in nodes if node.get("Custom Plan Provider") in (JOIN, LOOKUP)]


def rows(connection: Connection, query: str) -> Counter[str]:
    return Counter(map(repr, connection.execute(query, prepare=False)))


def compare(connection: Connection, query: str, **chosen: Any) -> list[Node]:
    """Asserts that a spatial node gives the rows that PostgreSQL's own do, and returns the nodes.

    Nested loops are discouraged, so that the join is chosen however small the tables are.
    """
    with settings(connection, {"graticule.spatial_join": "off"}):
        assert not spatial_nodes(connection, query)
        expected = rows(connection, query)
    with settings(connection, {"enable_nestloop": "off", "jit": "off"} | chosen):
        with connection.transaction(force_rollback=True):
            nodes = spatial_nodes(connection, query, "ANALYZE, VERBOSE, TIMING OFF")
        assert nodes, query
        assert rows(connection, query) == expected, query
    return nodes
