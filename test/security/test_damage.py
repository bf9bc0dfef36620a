"""Tables that their owner has altered, or filled with garbage, give an error and never a crash."""

import random

import psycopg
import pytest

from recovery import CALLS, fill
from support.blocks import CHILD, Node
from support.database import connect_again, value
from support.graphs import gremlin, problems

ROWS = """SELECT 'recent', * FROM {0}.recent UNION ALL SELECT 'blocks', * FROM {0}.blocks
          UNION ALL SELECT 'dictionary', * FROM {0}.dictionary ORDER BY 1, 2"""


def crc_of_byte(crc):
    for _ in range(8):
        crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc


CRC_TABLE = [crc_of_byte(byte) for byte in range(256)]


def with_checksum(row_id, body):
    """A row that passes its checksum, so that the checks behind that one are reached."""
    crc = 0xFFFFFFFF
    for byte in row_id.to_bytes(8, signed=True) + body:
        crc = crc >> 8 ^ CRC_TABLE[(crc ^ byte) & 255]
    return (crc ^ 0xFFFFFFFF).to_bytes(4) + body


def mutate(rng, body):
    body = bytearray(body)
    for _ in range(rng.choice([1, 1, 3, 20])):
        place = rng.randrange(min(len(body), rng.choice([40, len(body)])))
        body[place] = rng.choice(
            [0, 1, 255, rng.randrange(256), body[place] ^ 1 << rng.randrange(8)]
        )
    return bytes(body[: rng.randrange(len(body))] if rng.random() < 0.1 else body)


def disown(connection):
    """Makes the rows name another database as their writer, so that no compaction replaces them."""
    for graph in CALLS:
        for row_id, data in connection.execute(f"TABLE {graph}.recent").fetchall():
            copied = with_checksum(row_id, data[4:8] + bytes(4) + data[12:])
            connection.execute(
                f"UPDATE {graph}.recent SET data = %s WHERE id = %s", [copied, row_id]
            )


@pytest.fixture(scope="module")
def filled(module_database):
    fill(module_database)
    disown(module_database)
    return module_database


def errors_after_damage(filled, graph, table, row_id, body):
    """The SQLSTATEs that the graph's calls raise. None is a crash, an internal error or a hang."""
    garbage = with_checksum(row_id, body)
    states = set()
    # A new connection, since an old one would answer from the blocks it has.
    with connect_again(filled) as connection, connection.transaction(force_rollback=True):
        connection.execute("SET LOCAL statement_timeout = '30s'")
        connection.execute(f"UPDATE {graph}.{table} SET data = %s WHERE id = %s", [garbage, row_id])
        for call in [*CALLS[graph], f"SELECT graph_check('{graph}')"]:
            try:
                with connection.transaction():
                    connection.execute(f"SELECT count(result) FROM ({call}) AS result")
            except psycopg.Error as error:
                assert error.sqlstate not in (None, "XX000", "57014"), (call, row_id, garbage.hex())
                states.add(error.sqlstate)
    return states


@pytest.mark.parametrize("graph", CALLS)
def test_garbage_rows(filled, graph, long):
    rng = random.Random(graph)
    rows = filled.execute(ROWS.format(graph)).fetchall()
    assert all(with_checksum(row_id, data[4:]) == data for _, row_id, data in rows)
    states = set()

    for _ in range(5000 if long else 60):
        table, row_id, data = rng.choice(rows)
        states |= errors_after_damage(filled, graph, table, row_id, mutate(rng, data[4:]))
    assert "XX001" in states


def test_garbage_patches(database, long):
    rng = random.Random(0)
    fill(database)
    database.execute("SET graticule.fold_threshold = 2")
    with database.transaction():
        towns = 'SELECT i AS "~id", i AS size FROM generate_series(100, 1500) i'
        database.execute("SELECT graph_load_query('roads', %s)", [towns])
        for start in range(100, 110):
            gremlin(
                database, "roads", "g.V(ids).property('size', 0)", ids=list(range(start, 1500, 200))
            )
        disown(database)
    rows = database.execute("SELECT * FROM roads.blocks WHERE get_byte(data, 4) > 0").fetchall()
    assert any(data[4] == 255 for _, data in rows)
    states = set()
    for _ in range(3000 if long else 25):
        row_id, data = rng.choice(rows)
        states |= errors_after_damage(database, "roads", "blocks", row_id, mutate(rng, data[4:]))
    assert "XX001" in states


def nodes(filled, graph, *, leaves):
    rows = filled.execute(f"SELECT id, data FROM {graph}.blocks").fetchall()
    read = ((row_id, Node.read(data[4:])) for row_id, data in rows)
    return [(row_id, node) for row_id, node in read if (node.height == 0) == leaves]


@pytest.mark.parametrize("graph", CALLS)
def test_shuffled_leaves(filled, graph):
    rng = random.Random(graph)
    states = set()
    for row_id, node in nodes(filled, graph, leaves=True):
        for _ in range(3):
            rng.shuffle(node.rows)
            states |= errors_after_damage(filled, graph, "blocks", row_id, node.write())
    assert "XX001" in states


def test_branches_that_name_one_child_twice(filled):
    states = set()
    for row_id, node in nodes(filled, "roads", leaves=False):
        node.rows[1][CHILD] = node.rows[0][CHILD]
        states |= errors_after_damage(filled, "roads", "blocks", row_id, node.write())
    assert "XX001" in states


@pytest.mark.parametrize(
    ("change", "sqlstate"),
    [
        ("UPDATE roads.blocks SET data = sha512(data)", "XX001"),
        ("UPDATE roads.dictionary SET data = ''", "XX001"),
        ("UPDATE roads.blocks SET id = -id", "XX001"),
        ("DELETE FROM roads.recent WHERE id = (SELECT min(id) FROM roads.recent)", "XX001"),
        ("TRUNCATE roads.recent", "XX001"),
        ("TRUNCATE roads.dictionary", "XX001"),
        (
            "ALTER TABLE roads.blocks ALTER data DROP NOT NULL;UPDATE roads.blocks SET data = NULL",
            "XX001",
        ),
        ("ALTER TABLE roads.blocks DROP CONSTRAINT blocks_pkey", "XX001"),
        (
            "ALTER TABLE roads.recent DROP CONSTRAINT recent_pkey, ADD PRIMARY KEY (id, data)",
            "XX001",
        ),
        ("CREATE INDEX ON roads.recent (length(data))", "XX001"),
        (
            "ALTER TABLE roads.blocks NOT OF; ALTER TABLE roads.blocks ALTER data TYPE int USING 1",
            "XX001",
        ),
        ("DROP TABLE roads.dictionary; CREATE VIEW roads.dictionary AS SELECT 1", "XX001"),
        (
            "DROP TABLE roads.blocks;CREATE TABLE roads.blocks OF graph_row PARTITION BY HASH (id)",
            "XX001",
        ),
        ("ALTER TABLE roads.blocks ENABLE ROW LEVEL SECURITY", "0A000"),
        ("ALTER TABLE roads.recent RENAME TO other", "42704"),
    ],
)
def test_altered_tables(filled, change, sqlstate):
    with connect_again(filled) as connection, connection.transaction(force_rollback=True):
        connection.execute(change)
        with pytest.raises(psycopg.Error) as raised, connection.transaction():
            gremlin(connection, "roads", "g.V().property('name', 'x')")
        assert raised.value.sqlstate == sqlstate
        assert value(connection, "SELECT count(*) FROM graphs") == 2
        assert sqlstate != "XX001" or "INDEX" in change or problems(connection, "roads")


def test_check_reads_the_tables_and_not_the_cache(filled):
    assert problems(filled, "roads") == []
    with filled.transaction(force_rollback=True):
        last = value(filled, "SELECT max(id) FROM roads.blocks")
        filled.execute("UPDATE roads.blocks SET data = data || 'x' WHERE id = %s", [last])
        assert problems(filled, "roads") == [
            f'graph data is damaged: row {last} of table "blocks" has a wrong checksum'
        ]


def test_later_format_is_refused(filled):
    with connect_again(filled) as connection, connection.transaction(force_rollback=True):
        for row_id, data in connection.execute("TABLE roads.recent").fetchall():
            later = with_checksum(row_id, b"\x03" + data[5:])
            connection.execute("UPDATE roads.recent SET data = %s WHERE id = %s", [later, row_id])
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="format version 3"):
            gremlin(connection, "roads", "g.V()")
