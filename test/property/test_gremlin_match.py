"""match() gives the same answers on the engine as it does pattern by pattern."""

from collections import Counter
from random import Random

import pytest

from support.database import column, value


def fill(database, random, vertices, edges):
    """Has loops, parallel edges, and vertices with ids of both kinds."""

    def name(number):
        return f"v{number}" if number % 7 == 0 else str(number)

    def end():
        return name(int(vertices * random.random() ** 2))

    vertex_rows = (f"{name(i)},{random.choice('AAB')},{i % 5}\n" for i in range(vertices))
    edge_rows = (f"e{i},{end()},{end()},{random.choice('ppq')},{i % 3}\n" for i in range(edges))
    value(database, "SELECT graph_create('g')")
    for header, rows in (
        ("~id,~label,n:Int\n", vertex_rows),
        ("~id,~from,~to,~label,w:Int\n", edge_rows),
    ):
        value(database, "SELECT graph_load('g', %s, 'csv')", header + "".join(rows))


HOPS = [
    "out('p')", "out('p')", "in('p')", "out('q')", "both('q')", "out()", "in('p', 'q')",
    "out('none')", "out('q', 'q')", "out('p').hasLabel('A')", "out('q').in('p')",
    "outE('p').has('w', 1).inV()", "bothE('q').has('w', lt(2)).otherV()",
    "inE('q').as('inner').outV()", "out('p').filter(values('n').is(gt(0)))",
]  # fmt: skip
TESTS = [
    "hasLabel('A')", "hasLabel('A', 'B')", "hasLabel('none')", "has('n', 2)", "has('n', gt(limit))",
    "hasId(1, 'v7', 2)", "has('n')", "out('q')", "values('n').as('value')",
]  # fmt: skip
STARTS = [
    "V()", "V()", "V().hasLabel('A')", "V().has('n', 1).as('a')", "V(1, 2, 1, 'v0')",
    "V(1, 2).as('b').out('q').as('a')", "V(3).as('other').both()",
]  # fmt: skip
ENDS = [
    "count()", "count()", "select('a')", "select('a', 'b').by('n').groupCount().unfold()",
    "select('b').id()", "select('b').out('q').select('a').id()", "dedup('a', 'b').count()",
    "select('inner').id()", "limit(3).count()", "identity()",
]  # fmt: skip


def random_match(random, hops):
    bound = ["a", "b"]
    patterns = [f"as('a').{random.choice(hops)}.as('b')"]
    for _ in range(random.randrange(1, 4)):
        start, other, kind = random.choice(bound), random.choice(bound), random.random()
        if kind < 0.55:
            end = other if random.random() < 0.4 else "cde"[len(bound) - 2]
            patterns.append(f"as('{start}').{random.choice(hops)}.as('{end}')")
            bound += [end] * (end not in bound)
        elif kind < 0.65:
            patterns.append(f"as('{start}').outE('p').as('edge')")
            patterns.append(f"as('edge').{random.choice(['inV', 'outV'])}().as('{other}')")
        elif kind < 0.85:
            patterns.append(f"as('{start}').{random.choice(TESTS)}")
        elif kind < 0.95:
            patterns.append(f"where('{start}', {random.choice(['eq', 'neq', 'neq'])}('{other}'))")
        else:
            patterns.append(f"not(as('{start}').out('q').as('{other}'))")
    return f"match({', '.join(patterns)})"


def answer(database, query, optimize):
    database.execute(f"SET graticule.optimize = {optimize}")
    return Counter(column(database, """SELECT gremlin('g', %s, '{"limit": 1}')::text""", query))


@pytest.mark.parametrize(("seed", "vertices", "edges"), [(0, 12, 30), (1, 30, 70), (2, 300, 700)])
def test_the_engine_changes_no_answer(database, seed, vertices, edges):
    random = Random(seed)
    fill(database, random, vertices, edges)
    plans = ""
    for _ in range(120):
        # Which of two elements with one inner label counts is left open.
        while (match := random_match(random, HOPS)).count("'inner'") > 1:
            pass
        query = f"g.{random.choice(STARTS)}.{match}.{random.choice(ENDS)}"
        assert answer(database, query, "off") == answer(database, query, "on"), query
        explain = """SELECT gremlin_explain('g', %s, '{"limit": 1}', true)"""
        plans += "".join(column(database, explain, query))
    assert "Intersect" in plans and "Index" in plans and "left to the match" in plans


def test_a_count_multiplies(database):
    """Listing the paths could never end."""
    fill(database, Random(0), 300, 6000)
    hops = ", ".join(f"as('v{i}').out().as('v{i + 1}')" for i in range(9))
    [count] = column(database, "SELECT gremlin('g', %s)", f"g.V().match({hops}).count()")
    assert count > 10**13
    assert [count] == column(database, "SELECT gremlin('g', %s)", f"g.V(){'.out()' * 9}.count()")
