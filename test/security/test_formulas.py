"""No exported cell is a formula to a spreadsheet, and the mark that sees to it loses nothing."""

import csv
import io
import json

import pyoxigraph
import pytest

from support.database import column, value
from support.graphs import gremlin

FORMULAS = ["=1+1", "+A1*2", "-A1*2", "@SUM(A1)", "\t=1", "\r=1", " =1", "\uff1d1", '=A("x,y")']
MARKED = [*FORMULAS, "'=1+1", "''-A1"]
UNMARKED = ["'", "'tis", "a=1", "1+1"]
XSD = "http://www.w3.org/2001/XMLSchema#"


@pytest.fixture
def connection(module_database):
    with module_database.transaction(force_rollback=True):
        module_database.execute("SELECT graph_create('p'), graph_create('r', 'rdf')")
        yield module_database


def cells(document):
    return list(csv.reader(io.StringIO(document, newline="")))


def exported(connection, graph):
    return "\n".join(column(connection, "SELECT graph_export(%s, 'csv')", graph))


def results(connection, query, format_name, **parameters):
    call = "SELECT sparql_document('r', %s, %s, %s)"
    return value(connection, call, query, format_name, json.dumps(parameters))


@pytest.mark.parametrize("text", MARKED + UNMARKED)
def test_an_export_marks_text_and_a_load_unmarks_it(connection, text):
    cell = f"'{text}" if text in MARKED else text
    add = "g.addV(x).property(id, x).property(x, x).as('v').addE(x).to('v').property(id, x)"
    gremlin(connection, "p", add, x=text)
    document = exported(connection, "p")
    assert cells(document) == [
        ["~id", "~label", f"{cell}:String"],
        [cell] * 3,
        ["~id", "~from", "~to", "~label"],
        [cell] * 4,
    ]
    connection.execute("SELECT graph_create('copy'), graph_load('copy', %s, 'csv')", [document])
    assert gremlin(connection, "copy", "g.V(x).hasLabel(x).out(x).values(x)", x=text) == [text]


def test_numbers_are_not_marked(connection):
    gremlin(connection, "p", "g.addV().property(id, -1).property('a', -2.5d).property('b', '-3')")
    assert cells(exported(connection, "p"))[1] == ["-1", "vertex", "-2.5", "'-3"]
    query = f'SELECT * {{ VALUES (?a ?b ?c) {{ (-1 -2.5e0 "-1+A1"^^<{XSD}integer>) }} }}'
    assert cells(results(connection, query, "csv"))[1] == ["-1", "-2.5e0", "'-1+A1"]


@pytest.mark.parametrize("text", FORMULAS)
@pytest.mark.parametrize("term", ["?x", "STRLANG(?x, 'en')", "STRDT(?x, <urn:type>)"])
def test_query_results(connection, text, term):
    query = f"SELECT ({term} AS ?v) {{}}"
    assert cells(results(connection, query, "csv", x=text)) == [["v"], [f"'{text}"]]
    document = results(connection, query, "tsv", x=text)
    assert document.startswith('?v\n"\\')
    [row] = pyoxigraph.parse_query_results(document, pyoxigraph.QueryResultsFormat.TSV)
    assert row["v"].value == text
