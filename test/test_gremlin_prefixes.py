"""Gremlin finds RDF by every prefix that a load declared, or says why it cannot."""

import psycopg
import pytest

from support.database import Connection, column, connect_again

FIRST, SECOND = "http://schema.org/", "https://schema.org/"


@pytest.fixture
def graph(database: Connection) -> Connection:
    database.execute("SELECT graph_create('r', 'rdf')")
    return database


def load(graph: Connection, document: str, file_format: str = "turtle") -> None:
    graph.execute("SELECT graph_load('r', %s, %s)", [document, file_format])


def values(graph: Connection, key: str) -> list[str]:
    return column(graph, "SELECT graticule.gremlin('r', %s)", f"g.V().values('{key}')")


def test_many_and_long_prefixes(graph: Connection) -> None:
    load(graph, "".join(f"PREFIX p{n}: <urn:{n}:> <urn:a> p{n}:name '{n}' ." for n in range(3000)))
    load(graph, f"PREFIX long: <urn:{'x' * 5000}:> <urn:a> long:name 'long' .")
    with connect_again(graph) as other:
        for connection in (graph, other):
            assert values(connection, "p2999:name") == ["2999"]
            assert values(connection, "long:name") == ["long"]


@pytest.mark.parametrize("together", [False, True])
def test_prefix_with_two_meanings(graph: Connection, together: bool) -> None:
    documents = [
        f"PREFIX schema: <{FIRST}> <urn:a> schema:name 'ann'; schema:old 'o' .",
        f"PREFIX schema: <{SECOND}> <urn:b> schema:name 'bob'; schema:new 'n' .",
    ]
    for document in ["".join(documents)] if together else documents:
        load(graph, document)
    with pytest.raises(
        psycopg.errors.InvalidParameterValue, match=f"<{FIRST}name>.*<{SECOND}name>"
    ):
        values(graph, "schema:name")
    assert values(graph, f"{SECOND}name") == ["bob"]
    assert values(graph, "schema:old") + values(graph, "schema:new") == ["o", "n"]

    graph.execute("SELECT graph_create('copy', 'rdf')")
    exported = "\n".join(column(graph, "SELECT graph_export('r', 'turtle')"))
    graph.execute("SELECT graph_load('copy', %s, 'turtle')", [exported])
    triples = "SELECT graph_export(%s, 'ntriples') ORDER BY 1"
    assert column(graph, triples, "copy") == column(graph, triples, "r")


def test_rolled_back_meaning_is_forgotten(graph: Connection) -> None:
    load(graph, f"PREFIX schema: <{FIRST}> <urn:a> schema:name 'ann'; <{SECOND}name> 'other' .")
    with graph.transaction(force_rollback=True):
        load(graph, f"PREFIX schema: <{SECOND}>")
    assert values(graph, "schema:name") == ["ann"]


def test_namespace_of_an_inner_element(graph: Connection) -> None:
    document = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description rdf:about="urn:a"><dc:title xmlns:dc="urn:dc:">Emma</dc:title>
        </rdf:Description></rdf:RDF>"""
    load(graph, document, "rdfxml")
    assert values(graph, "dc:title") == ["Emma"]
