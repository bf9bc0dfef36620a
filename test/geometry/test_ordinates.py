"""The quick printer of ordinates gives the digits that the server's own does."""

from support.database import value

# Any digits at any size, short decimals, and binary fractions, which are where ties are.
NUMBERS = """
    CREATE TABLE numbers AS
    SELECT x FROM generate_series(1, 50000) i, LATERAL (VALUES
        (10 ^ (random() * 15.2)::float8),
        (round((random() * 180)::numeric, i % 12)::float8),
        (floor(random() * 2 ^ 53) / 2 ^ (i % 53)),
        (2 ^ (i % 50) * (1 + (i % 7 - 3) * 2 ^ -52.0::float8))) AS v (x)"""


def test_shortest_digits(database):
    database.execute("SELECT setseed(0.5)")
    database.execute(NUMBERS)
    differing = """
        SELECT count(*) FROM numbers WHERE x >= 1 AND x < 1e15
        AND ST_AsText(ST_Point(x, -x), 30) <> format('POINT(%s %s)', x, -x)"""
    assert value(database, differing) == 0
