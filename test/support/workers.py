"""Has parallel workers run graph queries of any size, and tells how much they did."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from psycopg.types.json import Jsonb

from support.database import Connection, column


@contextmanager
def with_workers(connection: Connection, leader: str = "off") -> Iterator[None]:
    """A transaction, or a savepoint. Unless the leader takes part, workers get nearly all rows."""
    with connection.transaction(force_rollback=True):
        connection.execute("SET LOCAL parallel_setup_cost = 0")
        connection.execute(f"SET LOCAL parallel_leader_participation = {leader}")
        yield


def rows_for_workers(connection: Connection, language: str, query: str, **parameters: Any) -> int:
    """Runs a query on the graph g."""
    explain = f"SELECT graticule.{language}_explain('g', %s, %s, run => true)"
    plan = "\n".join(column(connection, explain, query, Jsonb(parameters)))
    return sum(map(int, re.findall(r"Split \[(\d+) rows to", plan)))
