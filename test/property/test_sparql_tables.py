"""Indexed IN lists and hashed tables give what comparing every pair gives."""

from collections import Counter
from random import Random

import pytest

from support.database import column, value

PREFIXES = "PREFIX : <x:> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> "
WORDS = """:a :b 'a' 'x:a' '' 'a'@en 'a'@fr 1 01 1.0 1e0 '1'^^xsd:float '1'^^xsd:byte 0 -0e0 0.1 1e-1
    '0.1'^^xsd:float 16777217 '16777216'^^xsd:float 9007199254740993 9007199254740992e0 'NaN'^^xsd:double
    'INF'^^xsd:float 'INF'^^xsd:double 1000000000000000000000000000000000000000000 true '1'^^xsd:boolean false
    'a'^^:type 'b'^^:type 'one'^^xsd:int '2020-01-01'^^xsd:date '2020-01-01Z'^^xsd:date
    '2020-01-01+14:00'^^xsd:date '2020-01-03Z'^^xsd:date '2020-01-01T00:00:00'^^xsd:dateTime
    '2020-01-01T01:00:00+01:00'^^xsd:dateTime '12:00:00'^^xsd:time '13:00:00Z'^^xsd:time
    'P1D'^^xsd:duration 'PT24H'^^xsd:dayTimeDuration 'P1M'^^xsd:duration"""
TERMS = [*WORDS.split(), "<<( :a :b 1 )>>", "<<( :a :b 1.0 )>>"]


@pytest.fixture(scope="module")
def solutions(module_database):
    value(module_database, "SELECT graph_create('g', 'rdf')")
    return lambda query: column(module_database, "SELECT sparql('g', %s)", PREFIXES + query)


@pytest.mark.parametrize("seed", range(4))
def test_in_is_an_or_of_equalities(solutions, seed):
    random = Random(seed)
    for _ in range(25):
        members = random.sample([*TERMS, "?x", "?unbound", "(1 + 1)"], 9)
        if random.random() < 0.5:
            members = random.sample(TERMS, 9)
        sought = random.choice(["?x", "?x", "STR(?x)", "(?x + 0)", "STRDT(STR(?x), DATATYPE(?x))"])
        rows = solutions(f"""SELECT * {{ VALUES ?x {{ {" ".join(TERMS)} }}
            BIND({" || ".join(f"!({sought} != {member})" for member in members)} AS ?plain)
            BIND({sought} IN ({", ".join(members)}) AS ?in)
            BIND({" || ".join(f"{sought} = {member}" for member in members)} AS ?or)
            BIND(!({" && ".join(f"{member} != {sought}" for member in members)}) AS ?and) }}""")
        assert len(rows) == len(TERMS)
        for row in rows:
            assert row.get("plain") == row.get("in") == row.get("or") == row.get("and"), members


def random_table(random, names):
    rows = [{n: random.randrange(3) for n in names if random.random() < 0.7} for _ in range(40)]
    data = "".join(f"({' '.join(str(row.get(n, 'UNDEF')) for n in names)})" for row in rows)
    return rows, f"VALUES ({' '.join('?' + name for name in names)}) {{ {data} }}"


def bag(rows):
    return Counter(frozenset(row.items()) for row in rows)


@pytest.mark.parametrize("shared", [0, 1, 2, 6])
def test_joins_with_unbound_variables(solutions, shared):
    random = Random(shared)
    names = [f"v{i}" for i in range(shared)]
    (left, left_text), (right, right_text) = (random_table(random, [*names, end]) for end in "lr")

    def matches(row):
        return [other for other in right if all(row.get(n, v) == v for n, v in other.items())]

    expected = {
        "": [row | other for row in left for other in matches(row)],
        "OPTIONAL": [row | other for row in left for other in matches(row) or [{}]],
        "MINUS": [row for row in left if not any(row.keys() & other for other in matches(row))],
    }
    for keyword, rows in expected.items():
        assert bag(solutions(f"SELECT * {{ {left_text} {keyword} {{ {right_text} }} }}")) == bag(
            rows
        )
