"""DuckDB, with a table for each CSV file, or else loaded by the program's arguments."""

import sys
from pathlib import Path
from typing import Any

import duckdb

from bench.peers import THREADS, Ask, plain_rows, serve


def load_table(connection: Any, path: Path) -> None:
    connection.execute(f"CREATE TABLE {path.stem} AS FROM read_csv(?)", [str(path)])
    names = [row[0] for row in connection.execute(f"DESCRIBE {path.stem}").fetchall()]
    for name in names:
        plain = {"~from": "source", "~to": "target"}.get(name, name.strip("~").split(":")[0])
        connection.execute(f'ALTER TABLE {path.stem} RENAME "{name}" TO {plain}')
    key = "source" if "~from" in names else "id"
    connection.execute(f"CREATE INDEX {path.stem}_{key} ON {path.stem} ({key})")


def load(inputs: str) -> Ask:
    connection = duckdb.connect(config={"threads": THREADS})
    for statement in sys.argv[1:]:
        connection.execute(statement)
    for path in [] if sys.argv[1:] else sorted(Path(inputs).glob("*.csv")):
        load_table(connection, path)
    return lambda text, _: connection.execute(text).fetchall()


serve(duckdb.__version__, load, plain_rows)
