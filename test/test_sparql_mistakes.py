"""A mistake in a SPARQL text or in its parameters changes nothing and gives nothing away."""

import json

import psycopg
import pytest

from support.database import column, value

XSD = "http://www.w3.org/2001/XMLSchema#"
REPLACE = "DELETE {?s <urn:n> ?n} INSERT {?s <urn:n> %s} WHERE {?s <urn:n> ?n %s}"


@pytest.fixture(params=["on", "off"])
def names(module_database, request):
    """A transaction with a small graph, with and without the optimizer."""
    with module_database.transaction(force_rollback=True):
        module_database.execute(f"SET LOCAL graticule.optimize = {request.param}")
        module_database.execute("SELECT graph_create('r', 'rdf')")
        update(
            module_database,
            """INSERT DATA { <urn:a> <urn:n> "ann" . <urn:b> <urn:n> "bob" .
                             GRAPH <urn:g> { <urn:a> <urn:k> <<( <urn:a> <urn:n> "ann" )>> } }""",
        )
        yield module_database


def update(connection, text, params=None):
    return value(connection, "SELECT sparql_update('r', %s, %s)", text, json.dumps(params or {}))


def query(connection, text, params=None):
    return column(connection, "SELECT sparql('r', %s, %s)", text, json.dumps(params or {}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (REPLACE % ("?u", "BIND(<urn:nofn>(?n) AS ?u)"), "<urn:nofn> is unknown"),
        (REPLACE % ("?u", f"BIND(<{XSD}string>(?n, 1) AS ?u)"), "cannot take 2 arguments"),
        (REPLACE % ("?uu", "BIND(UCASE(?n) AS ?u)"), r"nothing binds \?uu"),
        (REPLACE % ("?u", "BIND(UCASE(?nn) AS ?u)"), r"nothing binds \?nn"),
        (REPLACE % ("?u", "{ SELECT (STR(?x) AS ?u) {} }"), r"nothing binds \?x"),
        (REPLACE % ("?u", "BIND(REPLACE(?n, '(a', '') AS ?u)"), "REPLACE in an update"),
        (REPLACE % ("?u", "BIND(REPLACE(?n, 'a', '$') AS ?u)"), "replacement is malformed"),
        ("DELETE {?s ?p ?n} WHERE {?s ?p ?n MINUS {?s ?p ?n FILTER REGEX(?n, 'a', 'g')}}", "flag"),
        ("CLEAR ALL; INSERT {} WHERE { ?s <urn:no> ?o FILTER <urn:nofn>() }", "<urn:nofn>"),
    ],
)
def test_update_is_refused(names, text, message):
    with pytest.raises(psycopg.Error, match=message), names.transaction():
        update(names, text)
    assert len(query(names, "SELECT * { ?s ?p ?o }")) == 2
    assert column(names, "SELECT sparql_explain('r', %s)", text)


@pytest.mark.parametrize(
    "text",
    [
        "SELECT (COALESCE(<urn:nofn>(), 1) AS ?n) {}",
        "ASK { ?s <urn:no> ?o FILTER NOT EXISTS { FILTER <urn:nofn>(?o) } }",
        "CONSTRUCT { ?s ?p ?o } { ?s ?p ?o } ORDER BY <urn:nofn>(?o) LIMIT 0",
    ],
)
def test_query_with_unknown_function_is_refused(names, text):
    with pytest.raises(psycopg.errors.FeatureNotSupported, match="<urn:nofn>"):
        query(names, text)


def test_optional_parameter_may_be_left_out(names):
    assert update(names, REPLACE % ("?u", 'BIND(COALESCE(?given, "x") AS ?u)')) == 4


@pytest.mark.parametrize("params", ['{"Name": "ann"}', '{"name": "ann", "age": null}', None])
@pytest.mark.parametrize(
    "call",
    [
        "SELECT sparql_update('r', 'DELETE WHERE { ?s <urn:n> ?name }', %s)",
        "SELECT sparql('r', 'SELECT * { ?s <urn:n> ?name }', %s)",
        "SELECT * FROM sparql_rows('r', 'SELECT * { ?s <urn:n> ?name }', %s) AS t(s text)",
        "SELECT sparql_document('r', 'ASK { ?s <urn:n> ?name }', 'json', %s)",
        "SELECT sparql_explain('r', 'DELETE WHERE { ?s <urn:n> ?name }', %s, run => true)",
    ],
)
def test_stray_parameters_are_refused(names, call, params):
    with pytest.raises(psycopg.errors.InvalidParameterValue):
        names.execute(call, [params])


def test_parameter_may_belong_to_any_operation(names):
    assert update(names, "CLEAR NAMED; DELETE WHERE { ?s <urn:n> ?name }", {"name": "ann"}) == 2


@pytest.mark.parametrize(
    ("pattern", "rows"),
    [
        ("?s <urn:n> ?x", 0),
        ("?x <urn:n> ?n", 0),
        ("?s ?x ?n", 0),
        ("?s <urn:n>* ?x", 0),
        ("?x <urn:n>? ?x", 0),
        ("?s !<urn:k> ?x", 0),
        ("GRAPH ?x { ?s ?p ?o }", 0),
        ("GRAPH ?g { ?s ?p <<( ?a ?b ?x )>> }", 0),
        ('VALUES ?x { "ann" } ?s <urn:n> ?n', 0),
        ("?s <urn:n> ?n BIND(?n AS ?x)", 0),
        ("?s <urn:n> ?n FILTER(?n = ?x)", 0),
        ("?s <urn:n> ?n FILTER(?n != ?x)", 0),
        ("{ SELECT ?s { ?s <urn:n> ?x } }", 0),
        ("?s <urn:n> ?n FILTER EXISTS { ?s <urn:n> ?x }", 0),
        ("?s <urn:n> ?n FILTER NOT EXISTS { ?s <urn:n> ?x }", 2),
        ("?s <urn:n> ?n MINUS { ?s <urn:n> ?x }", 2),
        ("?s <urn:n> ?n OPTIONAL { ?s <urn:n> ?x }", 2),
        ("{ ?s <urn:n> ?n } UNION { ?s <urn:n> ?x }", 2),
        ("?s <urn:n> ?n FILTER(!BOUND(?x) || ?n = ?x)", 2),
        ("{ SELECT (COUNT(*) AS ?n) { ?s ?p ?x } } FILTER(?n = 0)", 1),
    ],
)
def test_null_matches_nothing(names, pattern, rows):
    found = query(names, f"SELECT * {{ {pattern} }}", {"x": None})
    assert len(found) == rows
    assert not any("x" in row for row in found)


def test_template_leaves_null_out(names):
    null = {"name": None}
    assert update(names, "DELETE WHERE { ?s <urn:n> ?name }", null) == 0
    assert update(names, "INSERT { <urn:c> <urn:n> ?name; <urn:m> 1 } WHERE {}", null) == 1
    assert query(names, "DESCRIBE ?name", null) == []


@pytest.mark.parametrize(
    ("comparison", "truth"),
    [
        ('"zoo"@en > "m"@en', True),
        ('"zoo"@en <= "m"@EN', False),
        ('"m"@en >= "m"@en', True),
        ('"zoo"@en > "m"@fr', None),
        ('"zoo"@en > "m"', None),
        ('"zoo"@en--ltr > "m"@en--rtl', None),
    ],
)
def test_order_of_tagged_strings(names, comparison, truth):
    assert query(names, f"SELECT ({comparison} AS ?t) {{}}")[0].get("t") is truth
