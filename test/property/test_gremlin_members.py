"""within() over an indexed collection agrees with eq() on each member, and sample() with weights."""

from collections import Counter
from random import Random

import pytest

from support.database import column

WORDS = """
    null true 0 -0.0d 1b 1 1L 1n 1.0d 1.00m 0.1d 0.1m 16777216 16777217 9007199254740993L
    9007199254740992d NaN Infinity 'a' 'b' '1' T.id UUID('00000000-0000-0000-0000-000000000001')
    datetime('2024-01-01T12:00Z') datetime('2024-01-01T13:00+01:00') datetime('2024-01-01T13:00Z')
"""
SCALARS = WORDS.split()
FLOATS = ["1f", "0.1f", "16777216f"]


def random_value(random, scalars):
    first, second = random.choices(scalars, k=2)
    shape = random.choice(["{0}"] * 4 + ["[{0}, {1}]", "{{{0}, {1}}}", "[k: {0}]"])
    return shape.format(first, second)


def run(connection, traversal):
    return column(connection, "SELECT gremlin('empty', %s)", traversal)


@pytest.fixture(scope="module")
def empty(module_database):
    module_database.execute("SELECT graph_create('empty')")
    return module_database


@pytest.mark.parametrize("seed", range(12))
def test_within_is_eq_to_some_member(empty, seed):
    """Each list is freed before the next is made, which may then have its address."""
    random = Random(seed)
    lists = [
        [random_value(random, SCALARS + FLOATS * (seed % 2)) for _ in range(20)] for _ in range(3)
    ]
    values = ", ".join(random_value(random, SCALARS + FLOATS * (seed % 3)) for _ in range(80))
    texts = [f"[{', '.join(members)}]" for members in lists]
    each_value = f"constant([{values}]).unfold()"
    tests = [", ".join(f"is(eq({member}))" for member in members) for members in lists]
    expected = [run(empty, f"g.inject(0).{each_value}.or({test}).count()")[0] for test in tests]
    written = [run(empty, f"g.inject(0).{each_value}.is(within({t})).count()")[0] for t in texts]
    labelled = run(
        empty,
        f"g.inject([{', '.join(texts * 10)}]).unfold().reverse().as('x')"
        f".map({each_value}.where(within('x')).count())",
    )
    assert min(expected) > 0
    assert written == expected
    assert labelled == expected * 10


def test_an_aggregate_is_searched_as_it_grows(empty):
    firsts = "g.inject(1..500, 300..800).unfold().where(without('x')).local(aggregate('x')).count()"
    assert run(empty, firsts) == [800]


def test_a_sample_follows_its_weights(empty):
    draws = "g.inject(1..6000).unfold().flatMap(constant([0, 1, 2, 3, 0]).unfold().sample({}).by())"
    assert Counter(run(empty, draws.format(4))) == {1: 6000, 2: 6000, 3: 6000}
    counts = Counter(run(empty, draws.format(1)))
    assert counts == pytest.approx({1: 1000, 2: 2000, 3: 3000}, abs=300)
