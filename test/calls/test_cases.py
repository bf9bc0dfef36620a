"""Calls that once went wrong, with answers that are known outright."""

import pytest

from support.shared import load_example_data

CALLS = [
    "gremlin_rows('p', 'g.inject(1, 2, 3).is(gte(low))', {})",
    "gremlin_read('p', 'g.inject(1, 2, 3).is(gte(low))', {})",
    "sparql_rows('p', 'SELECT ?v {{ VALUES ?v {{ 1 2 3 }} FILTER(?v >= ?low) }}', {})",
]


@pytest.fixture(scope="module")
def db(module_database):
    module_database.execute("SELECT graph_create('p')")
    return module_database


def from_low(call, low):
    return call.format(f"jsonb_build_object('low', {low})")


@pytest.mark.parametrize("call", CALLS)
def test_with_ordinality(db, call):
    query = f"SELECT * FROM ROWS FROM ({from_low(call, 1)} AS (v int)) WITH ORDINALITY"
    assert db.execute(query).fetchall() == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "query",
    [
        "SELECT i, v FROM generate_series(1, 4) i, {} AS t(v int)",
        "SELECT i, unnest(ARRAY(SELECT v FROM {} AS t(v int))) FROM generate_series(1, 4) i",
        """WITH RECURSIVE r(i, v) AS (
               SELECT 0, 0 UNION SELECT i, t.v FROM (SELECT i + 1 AS i FROM r) s, {} AS t(v int)
           ) SELECT * FROM r WHERE i > 0""",
    ],
)
def test_for_several_outer_rows(db, call, query):
    rows = db.execute(query.format(from_low(call, "i"))).fetchall()
    assert rows == [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)]


def test_two_flights_from_each_of_several_airports(database):
    load_example_data(database)
    query = """
        SELECT origin, count(*), count(DISTINCT c.name)
        FROM unnest(ARRAY['AUS', 'KEF', 'WLG']) AS origin,
             gremlin_rows('air', $$
               g.V().has('airport', 'code', origin).out('route').out('route').dedup().valueMap('lon', 'lat')
             $$, jsonb_build_object('origin', origin)) AS a(lon float8, lat float8)
        JOIN countries c ON ST_Covers(c.geom, ST_Point(a.lon, a.lat, 4326))
        GROUP BY origin ORDER BY origin"""
    expected = [("AUS", 1015, 142), ("KEF", 1359, 168), ("WLG", 146, 31)]
    assert database.execute(query).fetchall() == expected
