"""SPARQL gives the same answers on a property graph as on its export, loaded as an RDF graph."""

import itertools
import random

import pytest

from support.database import column, value
from support.graphs import gremlin

VALUES = [
    *["1b", "1s", "1", "1L", "1n", "2", "2L", "-7", "9007199254740993L", "1.5f", "1.5d", "1e300d"],
    *["1.50m", "0.123456789m", "NaN", "-Infinity", "true", "'a'", "'name'", "[1, 'two']"],
    "datetime('2001-02-03T04:05:00+07:00')",
    "UUID('00112233-4455-6677-8899-aabbccddeeff')",
    "geometry('POINT(1 2)')",
    "geometry('SRID=4326;POINT(3 4)')",
    "geometry('SRID=3857;POINT(5 6)')",
]
NAMES = ["name", "a b/%41é", "knows"]
IDS = [0, 1, 2, "x", "01", "a b", -5]


def build(connection, rng):
    connection.execute("SELECT graph_create('g'), graph_create('copy', 'rdf')")
    for vertex in IDS:
        gremlin(connection, "g", "g.addV(n).property(T.id, v)", n=rng.choice(NAMES), v=vertex)
    for step in range(120):
        text = rng.choice(
            [
                "g.V(v).property(list, n, {0})",
                "g.V(v).property(list, n, {0})",
                "g.V(v).property(list, n, {0}, m, {1})",
                "g.V(v).addE(n).to(V(w)).property(m, {0})",
            ]
        ).format(*rng.choices(VALUES, k=2))
        names = {"n": rng.choice(NAMES), "m": rng.choice(NAMES)}
        gremlin(connection, "g", text, v=rng.choice(IDS), w=rng.choice(IDS), **names)
        if step == 80:
            connection.execute("SELECT graph_pack('g')")
    lines = column(connection, "SELECT graph_export('g', 'ntriples')")
    assert value(connection, "SELECT graph_load('copy', %s, 'ntriples')", "\n".join(lines)) == len(
        lines
    )
    return [line.removesuffix(" .").split(" ", 2) for line in lines]


def answers(connection, graph, where):
    document = value(
        connection, "SELECT sparql_document(%s, %s, 'tsv')", graph, f"SELECT * {{ {where} }}"
    )
    return sorted(document.splitlines())


@pytest.mark.parametrize("seed", range(2))
def test_view_agrees_with_export(database, seed):
    rng = random.Random(seed)
    triples = build(database, rng)
    patterns = {
        " ".join(
            term if bound else f"?v{i}"
            for i, (term, bound) in enumerate(zip(triple, shape, strict=True))
        )
        for triple in triples
        for shape in itertools.product([True, False], repeat=3)
    }
    patterns |= {
        "?s ?p ?o . ?t ?q ?o",
        "?s ?p ?o FILTER(?o >= 1 && ?o < 2)",
        "?s ?p ?o FILTER(?o > 1e10)",
        "?s ?p ?o ~ ?r {| ?q ?v |}",
        "<urn:graticule:vertex:0> <urn:graticule:name:knows>+ ?o",
        "{ SELECT ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p }",
        "GRAPH ?g { ?s ?p ?o }",
    }
    for where in sorted(patterns):
        assert answers(database, "g", where) == answers(database, "copy", where), where
