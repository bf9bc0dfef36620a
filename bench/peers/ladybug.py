"""Ladybug, in memory. The program's arguments are the statements that load it."""

import sys
from typing import Any

import ladybug

from bench.peers import THREADS, Ask, plain_rows, serve


def load(_: str) -> Ask:
    database = ladybug.Database(":memory:", max_num_threads=THREADS, buffer_pool_size=4 << 30)
    connection: Any = ladybug.Connection(database, THREADS)
    for statement in sys.argv[1:]:
        connection.execute(statement)
    # It keeps the prepared form of a text that has parameters.
    return lambda text, arguments: connection.execute(text, arguments).get_all()


serve(str(ladybug.__version__), load, plain_rows)
