"""Expressions that the engine works out on whole columns give what the evaluator gives."""

from random import Random

import psycopg
import pytest

from support.database import value
from support.graphs import cypher, gremlin

NUMBERS = {
    "small": [0, 1, -1, 7, -7, 12, 2**30, -(2**30), 999_999_937],
    "large": [3, -5, 2**31, 2**52 - 1, -(2**52), 94_906_267],
    "reals": [0.0, -0.0, 0.5, -2.5, 0.1, 12.0, 1e38, -3.3e-30],
    "others": [None, None, 2**53 + 1, 1e300],
}
LEAVES = ["x", "y", "x", "y", "x", "y", "2", "-7", "1000000", "0.5", "$three", "(2 * $three)"]


def random_number(random, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice(LEAVES)
    form = random.choice([
        "(# + #)", "(# - #)", "(# * #)", "(# / #)", "(# % #)", "(# / 3)", "(# % 7)", "(-(#))", "abs(#)",
        "toFloat(#)", "sqrt(#)", "round(#)", "floor(#)", "(# ^ 2)", "coalesce(x, 0)", "coalesce(y, 0.5)",
        "CASE WHEN @ THEN # ELSE # END", "CASE WHEN @ THEN 1 WHEN @ THEN # ELSE 0 END",
    ])  # fmt: skip
    return fill(random, form, depth - 1)


def random_test(random, depth):
    comparison = f"# {random.choice(['<', '<=', '=', '<>', '>', '>='])} #"
    others = ["NOT (@)", "(@ OR @)", "(@ AND @ AND @)", "x IS NULL", "y IS NOT NULL"]
    return fill(random, random.choice([comparison] * 4 + others * (depth > 0)), max(depth - 1, 0))


def fill(random, form, depth):
    makers = {"#": random_number, "@": random_test}
    return "".join(makers[c](random, depth) if c in makers else c for c in form)


def outcome(database, query, optimize, **parameters):
    """As text, which tells 1 from 1.0 and 0.0 from -0.0."""
    database.execute(f"SET graticule.optimize = {optimize}")
    try:
        return str(cypher(database, "g", query, three=3, **parameters))
    except psycopg.errors.DataError as error:
        return error


@pytest.mark.parametrize("seed", range(3))
def test_formulas_agree_with_the_evaluator(database, long, seed):
    random = Random(seed)
    value(database, "SELECT graph_create('g')")
    count, compared = 10_000 if long else 400, 0
    for _ in range(count):
        xs, ys = (
            [*random.choice(list(NUMBERS.values())), *random.choice([[], [], *NUMBERS.values()])]
            for _ in "xy"
        )
        clause = random.choice([
            f"WITH x, y, {random_number(random, 3)} AS z",
            f"WITH x, y WHERE {random_test(random, 3)} WITH x, y, 0 AS z",
        ])  # fmt: skip
        query = f"UNWIND $xs AS x UNWIND $ys AS y {clause} RETURN x, y, toString(z)"
        expected = outcome(database, query, "off", xs=xs, ys=ys)
        found = outcome(database, query, "on", xs=xs, ys=ys)
        # Where one side of an operator settles it, the other side's error may go unseen.
        if isinstance(expected, str):
            assert found == expected, (query, xs, ys)
            compared += 1
    assert compared > count / 2


@pytest.mark.parametrize("expression", ["x / y", "x % y", "x / 0", "abs(x * 4611686018427387904)"])
def test_a_formula_hides_no_error(database, expression):
    value(database, "SELECT graph_create('g')")
    rows = "UNWIND range(1, 50) AS x UNWIND [2, 0, 1] AS y"
    for query in (
        f"{rows} RETURN sum({expression})",
        f"{rows} WITH * WHERE {expression} > 1 RETURN x",
    ):
        with pytest.raises(psycopg.errors.DataError):
            cypher(database, "g", query)


def test_an_id_keeps_the_type_that_it_was_given(database):
    value(database, "SELECT graph_create('g')")
    gremlin(database, "g", "g.addV().property(id, 1).addV().property(id, 2)")
    query = "MATCH (a), (b) WHERE id(a) < id(b) RETURN count(*) AS pairs"
    for _ in range(3):
        assert cypher(database, "g", query) == [{"pairs": 1}]
    gremlin(database, "g", "g.addV().property(id, '3').addV().property(id, 'x')")
    assert cypher(database, "g", query) == [{"pairs": 2}]


@pytest.mark.parametrize(
    "tail",
    [
        "WHERE toLower(b.name) ENDS WITH '7' OR b.name IS NULL RETURN a.n, count(*)",
        "RETURN toUpper(b.name) AS k, sum(a.n) ORDER BY k",
        "RETURN a.n, count(DISTINCT [b.n % 3, size(labels(b))]), max(toString(b.n))",
        "MATCH p = (b) RETURN a.n % 7, sum(nodes(p)[0].n)",
        "WITH a.n * 400 + b.n AS n WHERE toString(n) CONTAINS '12' RETURN count(*)",
    ],
)
def test_remembered_answers_are_the_same(database, tail):
    value(database, "SELECT graph_create('g')")
    name = "CASE WHEN n % 10 > 0 THEN 'N' + n % 50 END"
    cypher(database, "g", f"UNWIND range(0, 399) AS n CREATE ({{n: n, name: {name}}})")
    query = f"MATCH (a), (b) {tail}"
    results = []
    for optimize in ("off", "on"):
        database.execute(f"SET graticule.optimize = {optimize}")
        results.append(sorted(map(str, cypher(database, "g", query))))
    assert results[0] == results[1] != []


def test_a_volatile_expression_is_not_remembered(database):
    value(database, "SELECT graph_create('g')")
    cypher(database, "g", "UNWIND range(0, 399) AS n CREATE ({n: n})")
    query = "MATCH (a), (b) WITH b.n + rand() AS x RETURN count(DISTINCT x) AS n"
    assert cypher(database, "g", query)[0]["n"] > 150_000
