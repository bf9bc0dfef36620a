"""What a query takes from outside its text: the default graph, prefixes and arrays of values."""

import json

import pytest
from psycopg import errors

from support.database import column, value
from support.graphs import sparql

PEOPLE = """PREFIX : <urn:x:>
            :a :name "ann"; :age 30; :knows :b, :c . :b :name "bob"; :age 40; :knows :c .
            :c :name "cy" ."""


@pytest.fixture(params=["on", "off"])
def graph(module_database, request):
    with module_database.transaction(force_rollback=True):
        module_database.execute(f"SET LOCAL graticule.optimize = {request.param}")
        module_database.execute("SELECT graph_create('g', 'rdf')")
        yield module_database


def load(connection, document, graph="g"):
    value(connection, "SELECT graph_load(%s, %s, 'trig')", graph, document)


def found(connection, query, graph="g", **parameters):
    return sorted(row.get("x") for row in sparql(connection, graph, query, **parameters))


def update(connection, text, **parameters):
    return value(connection, "SELECT sparql_update('g', %s, %s)", text, json.dumps(parameters))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT ?x { ?s ?p ?x }", [1, 2, 3]),
        ("SELECT ?x { :s :p ?x }", [1, 2, 3]),
        ("SELECT (COUNT(*) AS ?x) { ?s :p 2 }", [1]),
        ("SELECT (COUNT(*) AS ?x) { ?s :p ?o FILTER(?o > 1) }", [2]),
        ("SELECT ?x { :s :p+ ?x }", [1, 2, 3]),
        ("SELECT ?x { GRAPH ?g { ?s ?p ?x } }", [1, 2, 2, 3]),
        ("SELECT ?x FROM :h { ?s ?p ?x }", [2, 3]),
        ("SELECT ?x FROM NAMED :h { ?s ?p ?x }", []),
    ],
)
def test_the_union_has_each_triple_once(graph, query, expected):
    load(graph, "PREFIX : <urn:x:> :s :p 1 . :g { :s :p 1, 2 } :h { :s :p 2, 3 }")
    graph.execute("SET LOCAL graticule.default_graph = 'union'")
    assert found(graph, query) == expected


def test_an_update_reads_the_union_and_changes_the_graph_that_it_names(graph):
    load(graph, "PREFIX : <urn:x:> :g { :s :p 1 } :h { :s :p 2 }")
    graph.execute("SET LOCAL graticule.default_graph = 'union'")
    assert update(graph, "DELETE WHERE { ?s :p ?o }") == 0
    assert update(graph, "WITH :g INSERT { ?s :q ?o } WHERE { ?s :p ?o }") == 1
    assert update(graph, "INSERT { ?s :r ?o } WHERE { ?s :p ?o }") == 2
    graph.execute("RESET graticule.default_graph")
    assert found(graph, "SELECT ?x { ?s ?p ?x }") == [1, 2]


def test_an_empty_default_graph_is_noticed_once_in_a_statement(database):
    notices = []
    database.add_notice_handler(lambda notice: notices.append(notice.message_hint))

    def noticed(query):
        notices.clear()
        column(
            database, "SELECT sparql('g', %s || n) FROM generate_series(1, 3) AS n", f"{query} #"
        )
        return len(notices)

    database.execute("SELECT graph_create('g', 'rdf')")
    assert noticed("ASK { ?s ?p ?o }") == 0
    load(database, "<urn:g> { <urn:s> <urn:p> 1 }")
    assert noticed("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }") == noticed("DESCRIBE <urn:s>") == 1
    assert "graticule.default_graph" in notices[0]
    for query in ("ASK { GRAPH ?g { ?s ?p ?o } }", "ASK FROM <urn:g> { ?s ?p ?o }", "ASK {}"):
        assert noticed(query) == 0
    database.execute("SET graticule.default_graph = 'union'")
    assert noticed("ASK { ?s ?p ?o }") == 0
    database.execute("RESET graticule.default_graph")
    load(database, "<urn:s> <urn:p> 1 .")
    assert noticed("ASK { ?s ?p ?o }") == 0


def test_prefixes_follow_the_graph_and_its_loads(graph):
    query = "SELECT ?x { ?s ex:p ?x }"
    graph.execute("SELECT graph_create('h', 'rdf'), graph_create('bare', 'rdf')")
    load(graph, "PREFIX ex: <urn:one:> ex:s ex:p 1; <urn:two:q> 2 .")
    load(graph, "PREFIX ex: <urn:two:> ex:s ex:p 3 .", "h")
    assert [found(graph, query, name) for name in "ghg"] == [[1], [3], [1]]
    assert found(graph, "PREFIX ex: <urn:two:> SELECT ?x { ?s ex:q ?x }") == [2]
    with pytest.raises(errors.SyntaxError, match="not declared"), graph.transaction():
        found(graph, query, "bare")

    both = "SELECT ?x { ?s ex:p|ex:q ?x }"
    assert found(graph, both) == [1]
    load(graph, "PREFIX ex: <urn:two:>")
    assert found(graph, both) == [1, 2]
    load(graph, "<urn:s> <urn:two:p> 4 .")
    for text in (query, "SELECT (ex:unknown AS ?x) {}"):
        with pytest.raises(errors.DataError, match="<urn:one:.* or <urn:two:"), graph.transaction():
            found(graph, text)


def iris(*names):
    return [{"type": "uri", "value": f"urn:x:{name}"} for name in names]


@pytest.mark.parametrize(
    ("query", "values", "expected"),
    [
        ("SELECT ?x { ?s :name ?v; :age ?x }", ["ann", "bob", "zed"], [30, 40]),
        ("SELECT ?x { ?s :name ?v; :age ?x }", ["ann", None, "ann"], [30]),
        ("SELECT ?x { ?s :name ?v; :age ?x }", [], []),
        ("SELECT ?x { ?s :name ?v; :age ?x }", [None], []),
        ("SELECT (?v * 2 AS ?x) {}", [1, 2.5], [2, 5]),
        ("SELECT ?x { ?s :name ?x; :age ?age FILTER(?age = ?v) }", [40.0], ["bob"]),
        ("SELECT (COUNT(*) AS ?x) { ?v :knows ?o }", iris("a", "b"), [3]),
        ("SELECT (COALESCE(?age, 0) AS ?x) { OPTIONAL { ?v :age ?age } }", iris("a", "c"), [0, 30]),
        ("SELECT ?x { ?s :age ?x { SELECT ?s { ?s :name ?v } } }", ["bob", "cy"], [40]),
        ("SELECT ?x { ?s :age ?x FILTER EXISTS { SELECT ?s { ?s :name ?v } } }", ["bob"], [40]),
        ("SELECT ?v ?x { SELECT ?v (COUNT(*) AS ?x) { ?v :knows ?o } GROUP BY ?v }",
         iris("a", "a", "b"), [1, 2]),
        ("SELECT ?x { ?v :age [] LATERAL { SELECT * { ?v :knows/:name ?x } ORDER BY ?x LIMIT 1 } }",
         iris("a", "b"), ["bob", "cy"]),
    ],
)  # fmt: skip
def test_an_array_is_values(graph, query, values, expected):
    load(graph, PEOPLE)
    assert found(graph, query, v=values) == expected


def test_arrays_in_other_forms(graph):
    load(graph, PEOPLE)
    assert found(graph, "SELECT (?a + ?b + ?c AS ?x) {}", a=[1, 2], b=[10, 20], c=0) == [
        11,
        12,
        21,
        22,
    ]
    assert len(sparql(graph, "g", "DESCRIBE ?v", v=iris("b", "c"))) == 4
    assert len(sparql(graph, "g", "CONSTRUCT WHERE { ?s :age ?v }", v=[30, 31])) == 1
    assert update(graph, "DELETE WHERE { ?s :name ?v }", v=[]) == 0
    assert (
        update(graph, "INSERT { :a :tag ?v } WHERE {}; DELETE WHERE { ?s :name ?v }", v=["cy", "x"])
        == 3
    )
    assert found(graph, "SELECT ?x { ?s :name|:tag ?x }") == ["ann", "bob", "cy", "x"]
    with pytest.raises(errors.DataError, match='"v" must be'):
        found(graph, "SELECT (?v AS ?x) {}", v=[[1]])
