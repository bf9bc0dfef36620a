"""Ladybug, in memory. The program's arguments are the statements that load it."""

import sys
import warnings
from functools import cache
from typing import Any

import ladybug

from bench.peers import THREADS, Ask, plain_rows, serve


def load(_: str) -> Ask:
    database = ladybug.Database(":memory:", max_num_threads=THREADS, buffer_pool_size=4 << 30)
    connection: Any = ladybug.Connection(database, THREADS)
    for statement in sys.argv[1:]:
        connection.execute(statement)
    # Its newer way plans a text without parameters anew in each call, which can take the longest.
    warnings.simplefilter("ignore", DeprecationWarning)
    prepared = cache(connection.prepare)
    return lambda text, arguments: connection.execute(prepared(text), arguments).get_all()


serve(str(ladybug.__version__), load, plain_rows)
