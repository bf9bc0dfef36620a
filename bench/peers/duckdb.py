"""DuckDB, with a table for each CSV file."""

from pathlib import Path
from typing import Any

import duckdb

from bench.peers import THREADS, Ask, serve


def load(inputs: str) -> Ask:
    connection = duckdb.connect(config={"threads": THREADS})
    for path in sorted(Path(inputs).glob("*.csv")):
        connection.execute(f"CREATE TABLE {path.stem} AS FROM read_csv(?)", [str(path)])
        names = [row[0] for row in connection.execute(f"DESCRIBE {path.stem}").fetchall()]
        for name in names:
            plain = {"~from": "source", "~to": "target"}.get(name, name.strip("~").split(":")[0])
            connection.execute(f'ALTER TABLE {path.stem} RENAME "{name}" TO {plain}')

    def ask(text: str, _: object) -> list[Any]:
        return [count for (count,) in connection.execute(text).fetchall()]

    return ask


serve(duckdb.__version__, load, list)
