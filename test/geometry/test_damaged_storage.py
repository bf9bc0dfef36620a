"""A column value whose bytes were damaged on disk gives an error, and never a crash."""

import random
import struct

import psycopg
import pytest

from support.database import value
from support.stored_geometry import SAMPLES, calls_on_geometry, create_raw_casts

HEADER, COUNTS, NODES, NODE_SIZE = 0, 36, 44, 12
SQUARES = "(SELECT ST_Collect(ST_MakeEnvelope(n, 0, n + 0.5, 1)) FROM generate_series(1, {}) AS n)"
READS = ["ST_AsText(g)", "ST_Area(g)", "ST_Intersects(g, ST_Point(1.2, 0.5))", "ST_Union(ARRAY[g])"]


@pytest.fixture(scope="module")
def raw(module_database):
    create_raw_casts(module_database)
    return module_database


def stored(connection, expression):
    return value(connection, f"SELECT stored_bytes(({expression})::geometry)")


def with_word(data, place, word):
    return data[:place] + word.to_bytes(4, "little") + data[place + 4 :]


def sqlstate(connection, call, data):
    """None for success."""
    try:
        query = f"SELECT {call} IS NULL FROM from_stored_bytes(%s) AS g"
        connection.execute(query, [data], prepare=False)
    except psycopg.Error as error:
        return error.sqlstate or "the connection was lost"
    return None


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_wrong_length_is_refused(raw, sample):
    data = stored(raw, sample)
    assert sqlstate(raw, "ST_AsText(g)", data) is None
    for damaged in [b"", data[:3], data[:12], data[:-1], data[:-8], data + bytes(8)]:
        assert sqlstate(raw, "ST_AsText(g)", damaged) == "XX001", len(damaged)


@pytest.mark.parametrize("sample", SAMPLES[1:])
def test_every_wrong_count_and_offset_is_refused(raw, sample):
    data = stored(raw, sample)
    node_count = int.from_bytes(data[COUNTS : COUNTS + 4], "little")
    for place in [HEADER, *range(COUNTS, NODES + node_count * NODE_SIZE, 4)]:
        word = int.from_bytes(data[place : place + 4], "little")
        for wrong in [word + 8, 2**32 - 1]:
            assert sqlstate(raw, "ST_AsText(g)", with_word(data, place, wrong)) == "XX001", place


@pytest.mark.parametrize(
    ("storage", "squares"),
    [("EXTERNAL", 7), ("EXTERNAL", 500), ("EXTENDED", 40), ("EXTENDED", 5000)],
)
def test_damage_is_found_however_the_value_is_stored(raw, storage, squares):
    data = stored(raw, SQUARES.format(squares))
    part_out_of_range = with_word(data, len(data) - 4, squares)
    with raw.transaction(force_rollback=True):
        raw.execute(f"CREATE TABLE t (g geometry); ALTER TABLE t ALTER g SET STORAGE {storage}")
        raw.execute("INSERT INTO t VALUES (from_stored_bytes(%s))", [part_out_of_range])
        for read in READS:
            with pytest.raises(psycopg.errors.DataCorrupted), raw.transaction():
                raw.execute(f"SELECT {read} FROM t")


@pytest.mark.parametrize("ordinate", [float("nan"), float("inf"), 1e300])
def test_a_damaged_ordinate_does_not_reach_geos(raw, ordinate):
    data = stored(raw, "'MULTIPOINT(1 1,2 2)'")[:-16] + struct.pack("=dd", ordinate, ordinate)
    assert sqlstate(raw, "ST_Difference(g, ST_MakeEnvelope(0, 0, 1, 1))", data) == "XX001"


def test_random_damage_crashes_no_function(raw, long):
    generator = random.Random(1)
    calls = calls_on_geometry(raw)
    samples = [stored(raw, sample) for sample in SAMPLES]
    outcomes = set()
    for _ in range(50_000 if long else 1500):
        call, data = generator.choice(calls), bytearray(generator.choice(samples))
        data[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
        outcome = sqlstate(raw, call, data)
        assert outcome in (None, "XX001", "22000", "22023", "0A000", "54000"), (call, data.hex())
        outcomes.add(outcome)
    assert {None, "XX001"} <= outcomes
