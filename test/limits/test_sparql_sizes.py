"""The large requests that programs generate run to the end, with the right answers.

At these sizes, work that grew with the square of a request would take minutes.
"""

import psycopg
import pytest

from support.database import value

NODES = 50_000
PREFIXES = """PREFIX : <x:> PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
              PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> """


def many(count, text, separator=" "):
    """Repeats text, with a number for each # and the next number for each @."""
    return separator.join(text.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


@pytest.fixture(scope="module")
def chain(module_database):
    document = f"""{PREFIXES} {many(NODES, ':n# :v #; :next :n@; :name "#" . :g# { :a :p # }')}
        :l :list ({many(NODES, "#")}) .
        {many(3000, ":C# rdfs:subClassOf :Top . :p# rdfs:domain :C# . :n# :p# 1 .")}"""
    value(module_database, "SELECT graph_create('g', 'rdf')")
    value(module_database, "SELECT graph_load('g', %s, 'trig')", document)
    return module_database


def count(connection, pattern):
    query = f"{PREFIXES} SELECT (COUNT(*) AS ?count) {{ {pattern} }}"
    return value(connection, "SELECT sparql('g', %s) -> 'count'", query)


# What to repeat and how often, what joins the copies, where they go, and the number of solutions.
PATTERNS = {
    "VALUES": (100_000, ":n#", " ", "VALUES ?s { %s } ?s :v ?v", NODES),
    "VALUES after OPTIONAL": (100_000, "'#'", " ", "?s :v ?v OPTIONAL { ?s :name ?n } VALUES ?n { %s }", NODES),
    "VALUES with UNDEF": (NODES, "(:n# UNDEF) (UNDEF #)", " ",
                          "?s :v ?v OPTIONAL { ?s :p [] } VALUES (?s ?v) { %s }", 2 * NODES),
    "IN": (40_000, ":n#", ",", "?s :v ?v FILTER(?s IN (%s))", 40_000),
    "NOT IN": (40_000, "#.0", ",", "?s :v ?v FILTER(?v NOT IN (%s))", NODES - 40_000),
    "||": (40_000, "STR(?s) = 'x:n#'", "||", "?s :v ?v FILTER(%s)", 40_000),
    "&&": (40_000, ":n# != ?s", "&&", "?s :v ?v FILTER(%s)", NODES - 40_000),
    "sameTerm": (40_000, "sameTerm(?s, :n#)", "||", "?s :v ?v FILTER(%s)", 40_000),
    "pairs": (2000, "(?v != 7 && ?v = # && ?s = :n#)", "||", "?s :v ?v FILTER(%s)", 1999),
    "FILTER": (100_000, "FILTER(?v > -#)", " ", ":n1 :v ?v %s", 1),
    "UNION": (5000, "{ :n# :v ?v; :next ?o BIND(# AS ?i) }", "UNION", "%s", 5000),
    "OPTIONAL": (2000, "OPTIONAL { ?s :v ?v# }", " ", "?s :v 7 %s FILTER(?v1999 = 7)", 1),
    "BIND": (2000, "BIND(?v# + 1 AS ?v@)", " ", ":n0 :v ?v0 %s FILTER(?v2000 = 2000)", 1),
    "a chain fixed at its end": (2000, "?v# :next ?v@ .", " ", "%s ?v2000 :v 3000", 1),
    "alternatives": (2000, ":p#", "|", "?s %s 1", 2000),
}  # fmt: skip


@pytest.mark.parametrize("name", PATTERNS)
def test_a_long_query(chain, name):
    copies, text, separator, pattern, expected = PATTERNS[name]
    assert count(chain, pattern % many(copies, text, separator)) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{ ?s :v ?v BIND(?v + 1 AS ?k) } { ?t :v ?w BIND(?w + 2 AS ?k) }", NODES - 1),
        ("{ SELECT (?v + 1 AS ?k) { ?s :v ?v } } { SELECT (?v + 2 AS ?k) { ?s :v ?v } }", NODES - 1),
        ("?s :v ?v OPTIONAL { ?s :name ?n FILTER(?v > 9) } MINUS { ?t :name ?n }", 10),
        (":n0 :next* ?o", NODES + 1),
        (f"?s :v ?v; :next+ :n{NODES}", NODES),
        (":l :list/rdf:rest*/rdf:first ?item", NODES),
    ],
)  # fmt: skip
def test_a_large_join(chain, pattern, expected):
    assert count(chain, pattern) == expected


def test_one_match_settles_a_question(chain):
    """Beside named graphs, counting the default graph's triples means reading them."""
    assert count(chain, "?s :v ?v FILTER EXISTS { ?s :v ?v . [] ?p [] }") == NODES
    assert count(chain, "SELECT DISTINCT ?s { ?s :v ?v OPTIONAL { [] ?p [] } }") == NODES
    assert count(chain, "FILTER EXISTS { SELECT ?s { ?s :v 7; ?p [] } OFFSET 2 }") == 1
    assert count(chain, "FILTER EXISTS { SELECT (1 AS ?n) { [] :v [] } HAVING(COUNT(*) > 9) }") == 1


def test_types_from_a_large_ontology(chain):
    with chain.transaction():
        chain.execute("SET LOCAL graticule.entailment = rdfs")
        assert count(chain, "?s :v ?v FILTER EXISTS { ?s a :Top }") == 3000


UPDATES = {
    "INSERT DATA": (100_000, ":a# :b 'c#' .", " ", "INSERT DATA { %s }", 100_000),
    "operations": (10_000, "DELETE { :n# :v ?v } INSERT { :n# :w ?v } WHERE { :n# :v ?v }", ";", "%s", 20_000),
    "graphs": (10_000, "MOVE :g# TO :h#", ";", "%s; CLEAR NAMED", 20_000 + NODES),
}  # fmt: skip


@pytest.mark.parametrize("name", UPDATES)
def test_a_long_update(chain, name):
    copies, text, separator, request, expected = UPDATES[name]
    with chain.transaction(force_rollback=True):
        request = PREFIXES + request % many(copies, text, separator)
        assert value(chain, "SELECT sparql_update('g', %s)", request) == expected


@pytest.mark.parametrize("name", PATTERNS)
def test_a_long_query_counts_against_the_memory_limit(chain, name):
    copies, text, separator, pattern, _ = PATTERNS[name]
    with pytest.raises(psycopg.errors.OutOfMemory), chain.transaction():
        chain.execute("SET LOCAL graticule.memory_limit = '2MB'")
        count(chain, pattern % many(copies, text, separator))
