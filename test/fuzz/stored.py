"""Targets whose input is taken for stored bytes, and which also chooses the call that reads them."""

from collections.abc import Iterator

from recovery import CALLS, fill
from support.database import Connection, column
from support.stored_geometry import SAMPLES, calls_on_geometry, create_raw_casts

TABLES = ["recent", "dictionary", "blocks"]  # in the order of TableKind
GRAPH_CALLS = [
    (graph, call)
    for graph, calls in CALLS.items()
    for call in [*calls, f"SELECT graph_check('{graph}')"]
]


def create_chooser(connection: Connection, signature: str, choice: str, bodies: list[str]) -> None:
    """A function that runs one of the bodies. Each has its own plan, so the others cost nothing."""
    cases = " ".join(f"WHEN {number} THEN {body};" for number, body in enumerate(bodies))
    connection.execute(f"""
        CREATE FUNCTION {signature} RETURNS void LANGUAGE plpgsql
        AS $chooser$ BEGIN CASE mod({choice}, {len(bodies)}) {cases} END CASE; END $chooser$""")


def prepare_rows(connection: Connection) -> None:
    fill(connection)
    bodies = [
        f"PERFORM fuzz_row('{graph}', substr(input, 2)); PERFORM result FROM ({call}) AS result"
        for graph, call in GRAPH_CALLS
    ]
    create_chooser(connection, "use_row(input bytea)", "get_byte(input, 0)", bodies)


def rows(connection: Connection) -> Iterator[bytes]:
    """Each call with each row of its graph, less the checksum."""
    for choice, (graph, _) in enumerate(GRAPH_CALLS):
        for kind, table in enumerate(TABLES):
            for row_id, data in connection.execute(f"TABLE {graph}.{table}"):
                yield bytes([choice, kind]) + row_id.to_bytes(2, signed=True) + data[4:]


def prepare_geometry(connection: Connection) -> None:
    create_raw_casts(connection)
    bodies = [f"PERFORM {call}" for call in calls_on_geometry(connection)]
    create_chooser(connection, "use_geometry(g geometry)", "ST_SRID(g)", bodies)


def geometries(connection: Connection) -> Iterator[bytes]:
    """Each call with each sample."""
    query = f"""
        SELECT stored_bytes(ST_SetSRID(sample, choice))
        FROM unnest(ARRAY[{", ".join(SAMPLES)}]::geometry[]) AS sample, generate_series(1, %s::int) AS choice"""
    return iter(column(connection, query, len(calls_on_geometry(connection))))
