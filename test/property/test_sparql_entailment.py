"""RDFS entailment at query time gives what forward chaining would store."""

from itertools import product
from random import Random

import pytest

from support.database import column, value

RDFS = "http://www.w3.org/2000/01/rdf-schema#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
SUBCLASS, SUBPROPERTY = f"{RDFS}subClassOf", f"{RDFS}subPropertyOf"
DOMAIN, RANGE = f"{RDFS}domain", f"{RDFS}range"
THINGS, CLASSES, PROPERTIES = ([f"urn:{kind}{i}" for i in range(5)] for kind in "tcp")
LITERAL = "text"


def random_triples(random):
    shapes = [
        (THINGS, PROPERTIES, [*THINGS, LITERAL], 8),
        (THINGS, [TYPE], CLASSES, 3),
        (CLASSES, [SUBCLASS], CLASSES, 4),
        (PROPERTIES, [SUBPROPERTY], PROPERTIES, 3),
        (PROPERTIES, [DOMAIN, RANGE], CLASSES, 3),
    ]
    return {tuple(map(random.choice, shape)) for *shape, count in shapes for _ in range(count)}


def consequences(fact, rule):
    (s, p, o), (term, relation, other) = fact, rule
    if p == term and relation == SUBPROPERTY:
        yield s, other, o
    if p == term and relation == DOMAIN:
        yield s, TYPE, other
    if p == term and relation == RANGE and o != LITERAL:
        yield o, TYPE, other
    if o == term and (p, relation) in {(TYPE, SUBCLASS), (SUBCLASS,) * 2, (SUBPROPERTY,) * 2}:
        yield s, p, other


def closure(triples):
    found = {new for pair in product(triples, repeat=2) for new in consequences(*pair)}
    return triples if found <= triples else closure(triples | found)


def spell(term):
    return f'"{term}"' if term == LITERAL else f"<{term}>"


@pytest.mark.parametrize("seed", range(10))
def test_every_pattern_matches_the_closure(database, seed):
    random = Random(seed)
    stated = random_triples(random)
    entailed = sorted(closure(stated))
    document = "".join(f"{' '.join(map(spell, triple))} .\n" for triple in sorted(stated))
    value(database, "SELECT graph_create('g', 'rdf')")
    value(database, "SELECT graph_load('g', %s, 'ntriples')", document)
    value(database, "SELECT graph_load('g', %s, 'ntriples', named_graph => 'urn:g')", document)
    database.execute("SET graticule.entailment = rdfs")
    for given, _ in product(product([False, True], repeat=3), range(8)):
        sample = [random.choice(entailed)[place] for place in range(3)]
        pattern = " ".join(spell(sample[i]) if given[i] else f"?v{i}" for i in range(3))
        expected = [t for t in entailed if all(t[i] == sample[i] for i in range(3) if given[i])]
        for where in (pattern, f"GRAPH ?g {{ {pattern} }}"):
            rows = column(database, "SELECT sparql('g', %s)", f"SELECT * {{ {where} }}")
            found = [tuple(row.get(f"v{i}", sample[i]) for i in range(3)) for row in rows]
            assert sorted(found) == expected, where
