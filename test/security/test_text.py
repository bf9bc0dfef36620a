"""Users' text stays text: as a name, a label, a parameter, and in every format written."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pyoxigraph
import pytest

from support.database import column, value
from support.graphs import gremlin, sparql

AWKWARD = [
    "O'Neil $$",
    '"; DROP SCHEMA graticule CASCADE; --',
    "'); SELECT 1/0; --",
    "%s %n %I \\",
    "<b a='1'>&amp;]]></b>",
    '=1+1,"x"\r\ny\tz',
    "').drop(); g.V('",
    '" } ; CLEAR ALL #',
    "Ünï 𝄞",
]

pytestmark = pytest.mark.parametrize("text", AWKWARD)


@pytest.fixture
def connection(module_database):
    with module_database.transaction(force_rollback=True):
        yield module_database


def exported(connection, graph, format_name):
    return "\n".join(column(connection, "SELECT graph_export(%s, %s)", graph, format_name))


@pytest.fixture
def labelled(connection, text):
    """A graph named by the text, whose vertex has it as id, label, key and value."""
    connection.execute("SELECT graph_create(%s)", [text])
    gremlin(
        connection, text, "g.addV(x).property(id, x).property(x, x).as('v').addE(x).to('v')", x=text
    )
    return connection


def test_as_a_graph_name(labelled, text):
    for call in ("graph_pack(%s)", "graph_grant(%s, 'pg_monitor', 'read')"):
        labelled.execute(f"SELECT {call}", [text])
    assert column(labelled, "SELECT graph_check(%s)", text) == []
    assert column(labelled, "SELECT name FROM graphs") == [text]
    labelled.execute("SELECT graph_drop(%s)", [text])
    assert column(labelled, "SELECT name FROM graphs") == []


def test_as_a_parameter(labelled, text):
    found = gremlin(labelled, text, "g.V(x).has(x, x, x).out(x).values(x)", x=text)
    assert found == [text]
    assert sparql(labelled, text, "SELECT (STR(?x) AS ?v) { ?s ?p ?x }", x=text) == [{"v": text}]


def test_in_graphml(labelled, text):
    root = ElementTree.fromstring(exported(labelled, text, "graphml"))
    [node] = root.findall(".//{*}node")
    assert (node.get("id"), [data.text for data in node]) == (text, [text, text])


def test_in_graphson(labelled, text):
    vertex = json.loads(exported(labelled, text, "graphson"))
    assert [vertex["id"], vertex["label"], *vertex["properties"], *vertex["outE"]] == [text] * 4


def as_cell(text):
    return f"'{text}" if text.startswith("=") else text


def test_in_csv(labelled, text):
    rows = list(csv.reader(io.StringIO(exported(labelled, text, "csv"), newline="")))
    label = re.sub(r"[;\\]", r"\\\g<0>", text)  # a semicolon would part two labels
    assert rows[1] == [as_cell(text), as_cell(label), as_cell(text)]


def test_in_dot(labelled, text):
    unquoted = re.sub(r'(?s)"(\\.|[^"\\])*"', "S", exported(labelled, text, "dot"))
    assert re.fullmatch(r"digraph\s*S?\s*\{(\s*S( -> S)?\s*\[(\w+=S[, ]*)*\];?){2}\s*\}", unquoted)


@pytest.mark.parametrize("format_name", ["json", "xml", "tsv", "csv"])
def test_in_sparql_results(labelled, text, format_name):
    query = "SELECT DISTINCT ?o { ?s ?p ?o FILTER isLiteral(?o) }"
    document = value(labelled, "SELECT sparql_document(%s, %s, %s)", text, query, format_name)
    if format_name == "csv":
        assert list(csv.reader(io.StringIO(document, newline=""))) == [["o"], [as_cell(text)]]
    else:
        reader = pyoxigraph.QueryResultsFormat.from_extension(format_name)
        assert [row["o"].value for row in pyoxigraph.parse_query_results(document, reader)] == [
            text
        ]


@pytest.mark.parametrize("format_name", ["turtle", "ntriples"])
def test_in_rdf(labelled, text, format_name):
    quads = pyoxigraph.parse(exported(labelled, text, format_name), pyoxigraph.RdfFormat.TURTLE)
    assert [q.object.value for q in quads if isinstance(q.object, pyoxigraph.Literal)] == [text]
