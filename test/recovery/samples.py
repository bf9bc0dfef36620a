"""Stored bytes that every later version must open.

To add the present format: scripts/python -m recovery.samples NAME. Never rewrite a released sample.
"""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

from recovery import HERE, contents, fill
from support.database import Connection, fresh_database

TABLES = [
    f"{graph}.{table}"
    for graph in ("roads", "facts")
    for table in ("recent", "dictionary", "blocks")
]

# A dump would hold a geometry as EWKB. These pass the bytes on disk, as pg_upgrade does.
RAW_CASTS = """
    CREATE FUNCTION stored(geometry) RETURNS bytea LANGUAGE internal STRICT AS 'byteasend';
    CREATE FUNCTION from_stored(bytea) RETURNS geometry LANGUAGE internal STRICT AS 'byteasend'"""


def take(connection: Connection) -> dict[str, Any]:
    fill(connection)
    connection.execute(RAW_CASTS)
    sources = dict.fromkeys(TABLES, "data") | {"shapes": "stored(geom)"}
    rows = {
        table: connection.execute(f"SELECT id, encode({data}, 'hex') FROM {table}").fetchall()
        for table, data in sources.items()
    }
    return {"rows": rows, "contents": contents(connection)}


def restore(connection: Connection, path: Path) -> Any:
    """Puts a sample's rows in the database, and returns what they held when they were taken."""
    sample = json.loads(gzip.decompress(path.read_bytes()))
    fill(connection)
    connection.execute(RAW_CASTS)
    for table, rows in sample["rows"].items():
        data = "from_stored(decode(%s, 'hex'))" if table == "shapes" else "decode(%s, 'hex')"
        connection.execute(f"TRUNCATE {table}")
        connection.cursor().executemany(f"INSERT INTO {table} VALUES (%s, {data})", rows)
    return sample["contents"]


if __name__ == "__main__":
    with fresh_database() as database:
        text = json.dumps(take(database))
    (HERE / f"samples/{sys.argv[1]}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
