"""Rows of a query into an RDF graph, and exports of one of its graphs."""

import psycopg
import pyoxigraph
import pytest
from psycopg.types.json import Jsonb
from pyoxigraph import RdfFormat

from conformance.w3c.compare import canonical
from support.database import column, value


@pytest.fixture(scope="module")
def created(module_database):
    module_database.execute("SELECT graph_create('r', 'rdf'), graph_create('p')")
    return module_database


@pytest.fixture
def db(created):
    with created.transaction(force_rollback=True):
        yield created


def load(db, query, graph="r", **options):
    return value(db, "SELECT graph_load_query(%s, %s, %s)", graph, query, Jsonb(options))


def exported(db, graph="r", format="nquads", named_graph=None):
    lines = column(db, "SELECT graph_export(%s, %s, %s)", graph, format, named_graph)
    extension = {"nquads": "nq", "ntriples": "nt", "turtle": "ttl", "rdfxml": "rdf"}
    syntax = RdfFormat.from_extension(extension.get(format, format))
    return canonical(pyoxigraph.parse("\n".join(lines), syntax))


def trig(text):
    prologue = "PREFIX : <http://e/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"
    return canonical(pyoxigraph.parse(prologue + text, RdfFormat.TRIG))


def test_the_triples_are_those_of_a_property_graph(db):
    vertices = """SELECT n AS "~id", ARRAY['a', 'b'] AS "~label", 'x' AS text, true AS yes,
                         n::bigint AS whole, 1.50 AS decimal, 0.1::real AS real, 0.1::float8 AS double,
                         date '2024-02-29' AS day, interval '1 day' AS span, NULL AS nothing,
                         ST_Point(1, 2, 4326) AS at, md5('')::uuid AS uuid, '{"a": 1}'::jsonb AS json
                  FROM generate_series(1, 2) AS n"""
    edges = """SELECT 7 AS "~id", 1 AS "~from", 2 AS "~to", 'e' AS "~label", 5 AS km"""
    for graph in "rp":
        load(db, vertices, graph)
        load(db, edges, graph)
    assert exported(db, "r") == exported(db, "p")
    assert exported(db, "p", "rdfxml") == exported(db, "p")


def test_names_graphs_arrays_and_languages(db):
    query = """SELECT id AS "~id", g AS "~graph", ARRAY['x', NULL, 'y'] AS "rdfs:label@en"
               FROM (VALUES ('a b', NULL), ('e:b', 'urn:g'), ('<tel:1>', '_:g')) AS t(id, g)"""
    assert load(db, query, base_iri="http://e/", prefixes={"e": "http://e/"}) == 6
    load(db, """SELECT 'e:b' AS "~from", 'http://e/c' AS "~to", NULL AS "e:km" """, label="e:p")
    assert exported(db) == trig(
        """<http://e/a%20b> rdfs:label "x"@en, "y"@en . :b :p :c .
           <urn:g> { :b rdfs:label "x"@en, "y"@en } _:g { <tel:1> rdfs:label "x"@en, "y"@en }"""
    )


def test_a_changed_table_is_loaded_again(database):
    database.execute("SET work_mem = '64kB'; SELECT graph_create('r', 'rdf')")
    rows = 'SELECT n AS "~id", md5((n + {})::text) AS name FROM generate_series(1, 80000) AS n'
    assert load(database, rows.format(0)) == 80_000
    assert load(database, rows.format(0), on_conflict="update") == 0
    assert load(database, rows.format(9), on_conflict="update") == 80_000
    stored = """SELECT count(*), count(*) FILTER (WHERE o = md5((substr(s, 22)::int + 9)::text))
                FROM sparql_rows('r', 'SELECT ?s ?o { ?s ?p ?o }') AS t(s text, o text)"""
    assert database.execute(stored).fetchone() == (80_000, 80_000)
    assert column(database, "SELECT graph_check('r')") == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("""SELECT 'person:7' AS "~id" """, 'row 1, column 1: unknown prefix "person"'),
        ("""SELECT 'http://e/a b' AS "~id" """, "not a valid IRI"),
        ("""SELECT NULL AS "~id" """, "~id is empty"),
        ("""SELECT 1 AS "~from", 2 AS "~to" """, "needs a predicate"),
        (f"""SELECT 1 AS "~id", 2 AS "http://e/{"x" * 60}" """, "cut the column name"),
    ],
)
def test_refused_rows(db, query, cause):
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match=cause):
        load(db, query)


@pytest.mark.parametrize("format", ["turtle", "ntriples", "rdfxml", "jsonld", "trig", "nquads"])
def test_one_graph_of_a_dataset(db, format):
    document = "PREFIX : <http://e/> :s :p 1 . :g { :s :p (2) } :h { :s :p 3 }"
    value(db, "SELECT graph_load('r', %s, 'trig')", document)
    name = ":g" if format in ("trig", "nquads") else ""
    assert exported(db, "r", format, "http://e/g") == trig(name + "{ :s :p (2) }")
    assert exported(db, "r", format, "default") == trig(":s :p 1 .")
    assert exported(db, "r", format, "http://e/absent") == set()
