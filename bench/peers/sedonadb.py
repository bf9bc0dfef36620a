"""SedonaDB, with a table in memory for each file of ids and hex WKB."""

from pathlib import Path
from typing import Any

import pyarrow
import sedonadb

from bench.peers import THREADS, Ask, serve

BATCH_ROWS = 8192


def load(inputs: str) -> Ask:
    connection = sedonadb.connect()
    connection.sql(f"SET datafusion.execution.target_partitions = {THREADS}").execute()
    for path in sorted(Path(inputs).glob("*.tsv")):
        cells = path.read_text().split()
        columns = {"id": list(map(int, cells[::2])), "wkb": list(map(bytes.fromhex, cells[1::2]))}
        table = pyarrow.Table.from_batches(pyarrow.table(columns).to_batches(BATCH_ROWS))
        connection.create_data_frame(table).to_view("input", overwrite=True)
        rows = connection.sql("SELECT id, ST_GeomFromWKB(wkb) AS geom FROM input")
        rows.to_memtable().to_view(path.stem)

    def ask(text: str, _: object) -> Any:
        """The text starts with the library that tests pairs of geometries."""
        library, query = text.split(maxsplit=1)
        connection.sql(f"SET sedona.spatial_join.spatial_library = '{library}'").execute()
        return connection.sql(query).to_arrow_table()

    return ask


def plain(table: Any) -> list[Any]:
    rows = [list(row.values()) for row in table.to_pylist()]
    return [row[0] for row in rows] if table.num_columns == 1 else rows


serve(sedonadb.__version__, load, plain)
