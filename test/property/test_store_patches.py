"""Scattered changes to a graph of many leaves, whose compactions write patches, against a set."""

import random

import pytest

from support.database import column, connect_again, value
from support.graphs import problems

SUBJECTS = 1500
PATCHES = "SELECT count(*) FROM g.blocks WHERE get_byte(data, 4) = 255"
TRIPLES = """SELECT substr(s, 5)::int, o FROM sparql_rows('g', 'SELECT * { ?s <urn:p> ?o }') AS t(s text, o int)"""
COUNT = """SELECT n FROM sparql_rows('g', 'SELECT (COUNT(*) AS ?n) { ?s <urn:p> ?o FILTER(?o < ?limit) }',
                                    jsonb_build_object('limit', %s::int)) AS t(n int)"""


def update(connection, verb, pairs):
    triples = " ".join(f"<urn:{s}> <urn:p> {o} ." for s, o in pairs)
    return value(connection, "SELECT sparql_update('g', %s)", f"{verb} DATA {{ {triples} }}")


def change(connection, rng, model):
    """Mostly scattered, but at times enough in one place to split or empty a leaf."""
    kind, place = rng.random(), rng.randrange(SUBJECTS)
    added = {
        (rng.randrange(SUBJECTS), rng.randrange(10**6)) for _ in range(rng.choice([3, 30, 90]))
    }
    removed = set(rng.sample(sorted(model), rng.choice([2, 25])))
    if kind < 0.05:
        added |= {(place, o) for o in range(rng.choice([40, 300]))}
    elif kind < 0.07:
        removed |= {pair for pair in model if 0 <= pair[0] - place < 120}
    assert update(connection, "DELETE", removed) == len(removed)
    model -= removed
    assert update(connection, "INSERT", added) == len(added - model)
    model |= added


@pytest.mark.parametrize("cache_size", ["64kB", "64MB"])
def test_patched_trees_follow_the_model(database, cache_size, long):
    rng = random.Random(cache_size)
    model = {(s, rng.randrange(10**6)) for s in range(SUBJECTS) for _ in range(6)}
    database.execute("SELECT graph_create('g', 'rdf')")
    update(database, "INSERT", model)
    database.execute(
        f"SET graticule.fold_threshold = 12; SET graticule.cache_size = '{cache_size}'"
    )
    most_patches = 0
    with connect_again(database) as reader:
        for step in range(3000 if long else 150):
            with database.transaction():
                change(database, rng, model)
            limit = rng.randrange(10**6)
            assert column(reader, COUNT, limit) == [sum(o < limit for _, o in model)]
            most_patches = max(most_patches, value(database, PATCHES))
            if step % 25 == 0:
                assert set(reader.execute(TRIPLES)) == set(database.execute(TRIPLES)) == model
                assert problems(reader, "g") == []
    assert most_patches > 8
    database.execute("SELECT graph_pack('g')")
    assert value(database, PATCHES) == 0
    assert set(database.execute(TRIPLES)) == model
    assert problems(database, "g") == []
