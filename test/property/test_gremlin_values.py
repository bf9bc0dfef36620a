"""Gremlin's values and algorithms against Python's own arithmetic, calendar and text."""

import itertools
import json
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal, localcontext

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.database import column
from support.graphson import tagged


@pytest.fixture(scope="module")
def run(module_database):
    module_database.execute("SELECT graph_create('g')")

    def gremlin(query, **parameters):
        sql = "SELECT gremlin('g', %s, %s)::text"
        rows = column(module_database, sql, query, json.dumps(parameters))
        return [json.loads(row, parse_float=Decimal) for row in rows]

    return gremlin


# Where types, or the ways that numbers are stored, begin and end.
EDGES = [0, 1, 127, 2**24, 2**31, 2**52 // 10**6, 2**52, 2**53, 2**63, 2**128]
near_edges = st.builds(
    lambda edge, step, sign: sign * (edge + step),
    st.sampled_from(EDGES),
    st.integers(-2, 2),
    st.sampled_from([1, -1]),
)
fractions = st.sampled_from(["0.1", "-0.1", "0.10", "1e-7", "2.5", "1e-40", "-0.0"])


def spellings(number):
    widths = {"gx:Byte": 8, "gx:Int16": 16, "g:Int32": 32, "g:Int64": 64}
    names = ["g:Float", "g:Double", "gx:BigDecimal"]
    if isinstance(number, int):
        names += [name for name, bits in widths.items() if abs(number) < 2 ** (bits - 1)]
        names.append("gx:BigInteger")
    return [tagged(name, str(number)) for name in names]


@given(st.lists(near_edges | fractions, min_size=1, max_size=3), st.data())
@settings(max_examples=40)
def test_the_index_finds_what_testing_each_value_finds(run, numbers, data):
    values = [value for number in numbers for value in spellings(number)]
    values += ["1", True, tagged("g:Double", "NaN"), tagged("g:Float", "-Infinity")]
    run("g.V().drop()")
    run("g.inject(values).unfold().as('x').addV().property('v', select('x'))", values=values)
    for predicate in ["eq(a)", "lt(a)", "gte(a)", "between(a, b)", "outside(a, b)", "within(a, b)"]:
        bounds = {name: data.draw(st.sampled_from(values)) for name in "ab"}
        indexed = run(f"g.V().has('v', {predicate}).id()", **bounds)
        tested = run(f"g.V().filter(values('v').fold().any({predicate})).id()", **bounds)
        assert sorted(indexed) == sorted(tested), (predicate, bounds)


decimals = st.decimals(-(10**30), 10**30, places=3) | st.decimals(-9, 9, places=20)


@given(decimals, decimals.filter(bool))
def test_decimal_arithmetic(run, left, right):
    operands = {
        "a": tagged("gx:BigDecimal", str(left)),
        "b": tagged("gx:BigDecimal", str(right)),
    }
    total, product, quotient = (
        run(f"g.withSack(a).inject(b).sack({name}).sack()", **operands)[0]
        for name in ("sum", "mult", "div")
    )
    with localcontext(prec=200):
        assert (total, product) == (left + right, left * right)
        assert abs(quotient - left / right) <= (1 + abs(left / right)) / 10**10


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_double_prints_in_its_fewest_digits(run, number):
    [text] = run("g.inject(x).asString()", x=tagged("g:Double", repr(number)))
    assert float(text) == number
    assert len(Decimal(text).normalize().as_tuple().digits) <= 17
    assert ("E" in text) == (number != 0 and not 1e-3 <= abs(number) < 1e7)


offsets = st.integers(-18 * 60, 18 * 60).map(lambda minutes: timezone(timedelta(minutes=minutes)))
moments = st.datetimes(datetime(500, 1, 1), datetime(9500, 1, 1), timezones=offsets)  # noqa: DTZ001


@given(moments, st.integers(-100_000, 100_000))
def test_calendar(run, moment, days):
    query = "g.inject(x).asDate().union(dateAdd(DT.day, days), asNumber())"
    later, milliseconds = run(query.replace("days", str(days)), x=moment.isoformat())
    assert datetime.fromisoformat(later).isoformat() == (moment + timedelta(days)).isoformat()
    assert milliseconds == (moment - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(milliseconds=1)


@given(st.text("aZ ßŉǰΐΣσİıǅﬃᾳᾼж😀", max_size=8), st.integers(-9, 9), st.integers(-9, 9))
def test_text(run, text, start, end):
    steps = f"toUpper(), toLower(), length(), reverse(), trim(), substring({start}, {end})"
    expected = [text.upper(), text.lower(), len(text), text[::-1], text.strip(), text[start:end]]
    assert run(f"g.inject(x).union({steps})", x=text) == expected


VERTICES = range(6)
vertices = st.sampled_from(VERTICES)
graphs = st.lists(st.tuples(vertices, vertices, st.integers(0, 3)), max_size=10)


def build(run, edges):
    steps = [f"addV().property(id, {vertex})" for vertex in VERTICES]
    steps += [f"V({a}).addE('e').to(V({b})).property('km', {km})" for a, b, km in edges]
    run("g.V().drop().iterate(); g." + ".".join(steps))


def simple_paths(edges, weighted):
    """Each path from vertex 0 that repeats no vertex, with its least length."""
    for count in VERTICES:
        for rest in itertools.permutations(VERTICES[1:], count):
            path = (0, *rest)
            hops = [
                [km if weighted else 1 for a, b, km in edges if {a, b} == set(hop)]
                for hop in itertools.pairwise(path)
            ]
            if all(hops):
                yield path, sum(map(min, hops))


@given(graphs, st.booleans())
@settings(max_examples=50)
def test_shortest_paths_and_components(run, edges, weighted):
    build(run, edges)
    lengths = dict(simple_paths(edges, weighted))
    least = {end: min(n for p, n in lengths.items() if p[-1] == end) for *_, end in lengths}
    option = ".with(ShortestPath.distance, 'km')" if weighted else ""

    found = run(f"g.V(0).shortestPath(){option}.map(unfold().id().fold())")
    assert sorted(found) == sorted(list(p) for p, n in lengths.items() if n == least[p[-1]])

    ends = f"{option}.with(ShortestPath.target, hasId(2, 4)).map(unfold().id().fold())"
    assert sorted(run(f"g.V(0).shortestPath(){ends}")) == sorted(
        p for p in found if p[-1] in (2, 4)
    )

    joined = run("g.V().connectedComponent().has(ConnectedComponent.component, '0').id()")
    assert sorted(joined) == sorted(least)
