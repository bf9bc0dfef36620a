"""The programs in which peers run. bench/worker.py describes the requests that they answer."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Ask = Callable[[str, dict[str, Any]], Any]

THREADS = int(os.environ["PEER_THREADS"])


def plain_rows(rows: list[Any]) -> list[Any]:
    """A row of one column is its value."""
    return [row[0] if len(row) == 1 else list(row) for row in rows]


def methods_of(make_queries: Callable[[Path], Any]) -> Callable[[str], Ask]:
    """A load for serve, where a query's text is the name of a method and its first arguments."""

    def load(inputs: str) -> Ask:
        queries = make_queries(Path(inputs))

        def ask(text: str, arguments: dict[str, Any]) -> Any:
            name, *words = text.split()
            return getattr(queries, name)(*words, **arguments)

        return ask

    return load


def serve(version: str, load: Callable[..., Ask], plain: Callable[[Any], Any]) -> None:
    """load returns the function that answers queries, and plain makes its results fit for JSON."""
    for line in sys.stdin:
        request = json.loads(line)
        clock = time.process_time if request["cpu"] else time.perf_counter
        started = clock()
        reply: dict[str, Any]
        try:
            if "load" in request:
                ask = load(*request["load"])
                reply = {"seconds": clock() - started, "version": version}
            else:
                results = [ask(text, arguments) for text, arguments in request["calls"]]
                reply = {"seconds": clock() - started}
                reply["answers"] = [plain(each) for each in results] if request["answer"] else []
                del results
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)
