"""SPARQL calls that need more than psql: LOAD from server files, and calls inside calls."""

import psycopg
import pytest

from support.database import column, value


@pytest.fixture
def graph(database):
    database.execute("SELECT graph_create('g', 'rdf')")
    return database


def file_iri(path, text):
    path.write_text(text)
    path.chmod(0o644)
    return path.as_uri()


def update(connection, request):
    return value(connection, "SELECT sparql_update('g', %s)", request)


def quads(connection):
    return sorted(column(connection, "SELECT graph_export('g', 'nquads')"))


def test_load_resolves_against_the_file_and_is_seen_by_the_next_operation(graph, server_folder):
    iri = file_iri(server_folder / "café 100%.ttl", "<#a> <x:p> <x:b> .")
    request = (
        f"LOAD <{iri}> INTO GRAPH <x:g>; INSERT {{ ?o ?p ?s }} USING <x:g> WHERE {{ ?s ?p ?o }}"
    )
    assert update(graph, request) == 2
    assert quads(graph) == [f"<{iri}#a> <x:p> <x:b> <x:g> .", f"<x:b> <x:p> <{iri}#a> ."]


def test_a_silent_load_is_all_or_nothing(graph, server_folder):
    triples = "".join(f"<x:s{i}> <x:p> <x:o> .\n" for i in range(20_000))
    broken = file_iri(server_folder / "broken.nt", triples + "<x:s")
    sound = file_iri(server_folder / "sound.nt", "<x:s1> <x:p> <x:sound> .")
    request = f"""INSERT DATA {{ <x:a> <x:p> <x:before> }}; LOAD SILENT <{broken}>;
                  LOAD SILENT <{sound}>; INSERT DATA {{ <x:s2> <x:p> <x:o> }}"""
    assert update(graph, request) == 3
    assert quads(graph) == [
        "<x:a> <x:p> <x:before> .",
        "<x:s1> <x:p> <x:sound> .",
        "<x:s2> <x:p> <x:o> .",
    ]
    assert column(graph, "SELECT graph_check('g')") == []
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="line 20001"):
        update(graph, f"LOAD <{broken}>")


def test_a_failure_after_a_silent_load_undoes_it(graph, server_folder):
    iri = file_iri(server_folder / "one.nt", "<x:a> <x:p> <x:b> .")
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        update(graph, f"INSERT DATA {{ <x:c> <x:p> 1 }}; LOAD SILENT <{iri}>; LOAD <x:remote>")
    assert quads(graph) == []


def test_a_query_outlives_the_many_that_its_columns_run(graph):
    graph.execute("""
        CREATE FUNCTION crowd_the_cache(n int) RETURNS boolean RETURN (
            SELECT bool_and(answer::boolean) FROM generate_series(1, 200) i,
                   graticule.sparql('g', format('ASK { FILTER(%s > -%s) }', n, i)) answer);
        CREATE DOMAIN crowding AS int CHECK (crowd_the_cache(VALUE))""")
    query = "SELECT (?x * 2 AS ?n) { VALUES ?x { 1 2 3 } }"
    assert column(graph, "SELECT * FROM sparql_rows('g', %s) AS t(n crowding)", query) == [2, 4, 6]


@pytest.mark.parametrize("label", ["b1", "a.b", "été"])
def test_a_blank_node_of_a_result_can_be_given_back_as_a_parameter(graph, label):
    value(graph, "SELECT graph_load('g', %s, 'turtle')", f"_:{label} <x:p> 1 . [] <x:p> 2 .")
    call = """SELECT sparql('g', 'SELECT ?o { ?s ?p ?o }',
        sparql_document('g', 'SELECT ?s { ?s ?p 1 }', 'json')::jsonb #> '{results,bindings,0}')"""
    assert column(graph, call) == [{"o": 1}]


def test_a_pattern_may_come_from_a_parameter_or_change_from_row_to_row(graph):
    query = """SELECT ?given ?own { VALUES (?text ?pattern ?flags) {
        ("a" "a" "") ("b" "a" "") ("A" "a" "i") ("A" "a" "") ("." "[.a.]" "") (":" "[:a:]" "") }
        BIND(REGEX(?text, ?parameter) AS ?given) BIND(REGEX(?text, ?pattern, ?flags) AS ?own) }"""
    rows = column(graph, """SELECT sparql('g', %s, '{"parameter": "[a-z]"}')""", query)
    assert [row["given"] for row in rows] == [True, True, False, False, False, False]
    assert [row["own"] for row in rows] == [True, False, True, False, True, True]
