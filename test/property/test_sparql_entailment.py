"""RDFS and OWL entailment at query time gives what forward chaining would store."""

from itertools import product
from random import Random

import pytest

from support.database import column, value

RDFS = "http://www.w3.org/2000/01/rdf-schema#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
SUBCLASS, SUBPROPERTY = f"{RDFS}subClassOf", f"{RDFS}subPropertyOf"
DOMAIN, RANGE = f"{RDFS}domain", f"{RDFS}range"
OWL = "http://www.w3.org/2002/07/owl#"
SAME_CLASS, SAME_PROPERTY = f"{OWL}equivalentClass", f"{OWL}equivalentProperty"
INVERSE = f"{OWL}inverseOf"
SYMMETRIC, TRANSITIVE = f"{OWL}SymmetricProperty", f"{OWL}TransitiveProperty"
THINGS, CLASSES, PROPERTIES = ([f"urn:{kind}{i}" for i in range(5)] for kind in "tcp")
LITERAL = "text"


def random_triples(random, rules):
    shapes = [
        (THINGS, PROPERTIES, [*THINGS, LITERAL], 8),
        (THINGS, [TYPE], CLASSES, 3),
        (CLASSES, [SUBCLASS], CLASSES, 4),
        (PROPERTIES, [SUBPROPERTY], PROPERTIES, 3),
        (PROPERTIES, [DOMAIN, RANGE], CLASSES, 3),
    ]
    if rules == "owl":
        shapes = [(*shape, random.randint(count // 3, count)) for *shape, count in shapes] + [
            (THINGS, PROPERTIES[:2], [*THINGS, LITERAL], 4),
            (CLASSES, [SAME_CLASS], CLASSES, random.randint(0, 2)),
            (PROPERTIES, [SAME_PROPERTY], PROPERTIES, random.randint(0, 1)),
            (PROPERTIES, [INVERSE], PROPERTIES, random.randint(0, 2)),
            (PROPERTIES, [TYPE], [SYMMETRIC], random.randint(0, 1)),
            (PROPERTIES, [TYPE], [TRANSITIVE], random.randint(0, 3)),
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


def owl_consequences(fact, other, schema):
    s, p, o = fact
    if p in (SAME_CLASS, SAME_PROPERTY, INVERSE):
        yield o, p, s
    if p in (SAME_CLASS, SAME_PROPERTY):
        yield s, SUBCLASS if p == SAME_CLASS else SUBPROPERTY, o
    if other == (p, TYPE, SYMMETRIC) and o != LITERAL:
        yield o, p, s
    if other[:2] == (p, INVERSE) and o != LITERAL:
        yield o, other[2], s
    if other[:2] == (o, p) and (p, TYPE, TRANSITIVE) in schema:
        yield s, p, other[2]


def closure(triples, rules):
    pairs = list(product(triples, repeat=2))
    found = {new for pair in pairs for new in consequences(*pair)}
    if rules == "owl":
        found |= {new for pair in pairs for new in owl_consequences(*pair, triples)}
    return triples if found <= triples else closure(triples | found, rules)


def spell(term):
    return f'"{term}"' if term == LITERAL else f"<{term}>"


@pytest.mark.parametrize("rules", ["rdfs", "owl"])
def test_every_pattern_matches_the_closure(database, rules, long):
    for seed in range(1000 if long else 10 if rules == "rdfs" else 30):
        with database.transaction(force_rollback=True):
            check_patterns(database, rules, Random(seed))


def check_patterns(database, rules, random):
    stated = random_triples(random, rules)
    entailed = sorted(closure(stated, rules))
    document = "".join(f"{' '.join(map(spell, triple))} .\n" for triple in sorted(stated))
    value(database, "SELECT graph_create('g', 'rdf')")
    value(database, "SELECT graph_load('g', %s, 'ntriples')", document)
    value(database, "SELECT graph_load('g', %s, 'ntriples', named_graph => 'urn:g')", document)
    database.execute(f"SET graticule.entailment = {rules}")
    for given, _ in product(product([False, True], repeat=3), range(8)):
        sample = [random.choice(entailed)[place] for place in range(3)]
        pattern = " ".join(spell(sample[i]) if given[i] else f"?v{i}" for i in range(3))
        expected = [t for t in entailed if all(t[i] == sample[i] for i in range(3) if given[i])]
        for where in (pattern, f"GRAPH ?g {{ {pattern} }}"):
            rows = column(database, "SELECT sparql('g', %s)", f"SELECT * {{ {where} }}")
            found = [tuple(row.get(f"v{i}", sample[i]) for i in range(3)) for row in rows]
            assert sorted(found) == expected, where


def test_a_chain_keeps_to_its_graph_unless_they_are_merged(database):
    document = f"""<urn:schema> {{ <urn:in> a <{TRANSITIVE}>; <{INVERSE}> <urn:has> }}
                   <urn:g> {{ <urn:a> <urn:in> <urn:b> . <urn:c> <urn:has> <urn:b> }}
                   <urn:h> {{ <urn:c> <urn:in> <urn:d> }}"""
    value(database, "SELECT graph_create('g', 'rdf')")
    value(database, "SELECT graph_load('g', %s, 'trig')", document)
    database.execute("SET graticule.entailment = owl; SET graticule.default_graph = 'union'")

    def holders(where):
        return sorted(
            column(database, "SELECT sparql('g', %s) ->> 'x'", f"SELECT ?x {{ {where} }}")
        )

    assert holders("GRAPH ?g { ?x <urn:has> <urn:a> }") == ["urn:b", "urn:c"]
    assert holders("?x <urn:has> <urn:a>") == ["urn:b", "urn:c", "urn:d"]
