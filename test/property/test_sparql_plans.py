"""Plans give the answers of the plain algebra, on graphs large enough for every kind of join."""

from collections import Counter
from random import Random

import psycopg
import pytest

from support.database import column, value
from support.workers import rows_for_workers, with_workers

PREFIX = "PREFIX : <urn:x:> "
NODES = 60
NUMBERS = ["1", "2", "3", "7", "-4", "2.0", "2.5", "3e0", "-0e0", '"03"^^xsd:int', '"2"^^xsd:float']
QUERIES = 250


def random_graph(random):
    def node():
        return f":n{int(NODES * random.random() ** 2)}"

    def triples(count):
        for _ in range(count):
            yield f"{node()} :{random.choice('pqr')} {node()} ."
            yield f"{node()} :v {random.choice(NUMBERS)} ."

    named = "".join(f":g{i} {{ {' '.join(triples(30))} }}" for i in range(random.choice([0, 3])))
    return (
        f"{PREFIX} PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> {' '.join(triples(150))} {named}"
    )


class Queries:
    def __init__(self, random):
        self.random = random

    def variable(self):
        return "?" + self.random.choice("aabbcd")

    def node(self):
        return self.variable() if self.random.random() < 0.9 else f":n{self.random.randrange(5)}"

    def triple(self):
        if self.random.random() < 0.2:
            return f"{self.variable()} :v {self.random.choice(['?n', '?n', '?d'])} ."
        verbs = [":p", ":q", ":r"] * 4 + ["?p", ":p/:q", "^:r", "(:p/^:q)?", "!:p", "(:p/:p/:q)+"]
        return f"{self.node()} {self.random.choice(verbs)} {self.node()} ."

    def condition(self, depth):
        choices = [
            lambda: (
                f"?n {self.random.choice(['<', '<=', '=', '>=', '>'])} {self.random.choice([0, 2, 2.5, '3e0'])}"
            ),
            lambda: f"{self.variable()} != {self.variable()}",
            lambda: f"{self.variable()} = {self.variable()}",
            lambda: f"{self.variable()} = ?n",
            lambda: f"sameTerm({self.variable()}, ?n)",
            lambda: f"{self.variable()} IN (:n0, :n1, :n1, :absent)",
            lambda: f"?a = :n0 && {self.variable()} = :n1 || {self.variable()} = :n2 && ?a != ?b",
            lambda: f"!BOUND({self.variable()})",
            lambda: f"{self.random.choice(['', 'NOT'])} EXISTS {self.group(depth + 1)}",
        ]
        return self.random.choice(choices)()

    def subquery(self, depth):
        key, group = self.variable(), self.group(depth + 1)
        return self.random.choice([
            f"{{ SELECT DISTINCT {key} {group} }}",
            f"{{ SELECT {key} (COUNT(*) AS ?n) {group} GROUP BY {key} }}",
            f"{{ SELECT {key} {group} ORDER BY DESC({key}) LIMIT 7 OFFSET 2 }}",
        ])  # fmt: skip

    def group(self, depth):
        parts = [
            self.triple,
            lambda: f"FILTER({self.condition(depth)})",
            lambda: f"OPTIONAL {self.group(depth + 1)}",
            lambda: f"LATERAL {self.group(depth + 1)}",
            lambda: f"MINUS {self.group(depth + 1)}",
            lambda: f"{self.group(depth + 1)} UNION {self.group(depth + 1)}",
            lambda: f"GRAPH {self.random.choice(['?g', ':g0'])} {self.group(depth + 1)}",
            lambda: self.subquery(depth),
        ]
        count = self.random.randrange(3) if depth < 2 else 0
        rest = (self.random.choice(parts)() for _ in range(count))
        return f"{{ {self.triple()} {' '.join(rest)} }}"

    def query(self):
        """Counts the solutions by one or two variables, so that the others go unread."""
        keys = " ".join({self.variable(): 0, self.variable(): 0})
        pattern = f"{{ ?a :p ?b {self.group(0)} }}"
        return f"{PREFIX} SELECT {keys} (COUNT(*) AS ?count) {pattern} GROUP BY {keys}"


def answer(database, query, optimize):
    database.execute(f"SET graticule.optimize = {optimize}")
    return Counter(column(database, "SELECT sparql('g', %s)::text", query))


@pytest.mark.parametrize("condition", ["?n = ?m", "?n + 1 = ?m", "sameTerm(?n, ?m)", "?m < ?n"])
def test_joins_by_number(database, condition):
    value(database, "SELECT graph_create('g', 'rdf')")
    value(database, "SELECT graph_load('g', %s, 'trig')", random_graph(Random(0)))
    query = f"{PREFIX} SELECT * {{ ?a :v ?n . {{ ?b :v ?m }} ?b :p [] FILTER({condition}) }}"
    assert answer(database, query, "off") == answer(database, query, "on") != Counter()


def test_searches_of_a_large_graph_from_several_starts(database):
    random, count = Random(0), 5000
    edges = [(random.randrange(count), random.randrange(count)) for _ in range(2 * count)]
    value(database, "SELECT graph_create('g', 'rdf')")
    document = "".join(f"<urn:{a}> <urn:p> <urn:{b}> .\n" for a, b in edges)
    value(database, "SELECT graph_load('g', %s, 'ntriples')", document)
    starts = " ".join(f"<urn:{start}>" for start in range(8))
    found = column(
        database,
        "SELECT sparql('g', %s)",
        f"SELECT * {{ VALUES ?a {{ {starts} }} ?a <urn:p>+ ?b }}",
    )
    expected = []
    for start in range(8):
        reached, frontier = set(), {start}
        while frontier := {b for a, b in edges if a in frontier} - reached:
            reached |= frontier
        expected += [(f"urn:{start}", f"urn:{node}") for node in reached]
    assert len(expected) > 2 * count
    assert sorted((row["a"], row["b"]) for row in found) == sorted(expected)


@pytest.mark.parametrize("seed", range(4))
def test_optimizer_changes_no_answer(database, seed):
    random = Random(seed)
    value(database, "SELECT graph_create('g', 'rdf')")
    value(database, "SELECT graph_load('g', %s, 'trig')", random_graph(random))
    operators = Counter()
    for query in (Queries(random).query() for _ in range(QUERIES // 4)):
        assert answer(database, query, "off") == answer(database, query, "on"), query
        plan = column(database, "SELECT sparql_explain('g', %s, run => true)", query)
        operators.update(word for word in ("[hashed]", "Hash join") if word in "".join(plan))
    assert len(operators) == 2


def test_workers_change_no_answer(database, long):
    random = Random(4)
    value(database, "SELECT graph_create('g', 'rdf')")
    value(database, "SELECT graph_load('g', %s, 'trig')", random_graph(random))
    shared = 0
    count = 2000 if long else 50
    for query in (Queries(random).query() for _ in range(count)):
        try:
            expected = answer(database, query, "on")
        except psycopg.errors.SyntaxError as error:
            assert "LATERAL cannot assign" in str(error)
            continue
        with with_workers(database):
            assert answer(database, query, "on") == expected, query
            shared += rows_for_workers(database, "sparql", query) > 0
    assert shared > count / 3
