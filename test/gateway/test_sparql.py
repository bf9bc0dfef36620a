"""SPARQL over HTTP, from rdflib, SPARQLWrapper and curl, and the SQL functions behind it."""

import json
import subprocess

import pytest
import SPARQLWrapper
from rdflib import Graph, Literal, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLUpdateStore

from support.database import column, value
from support.gateway import READER, WRITER

NAMES = "SELECT ?name { ?who <urn:name> ?name }"
DIGITS = "{0 1 2 3 4 5 6 7 8 9}"
MANY = f"VALUES ?a {DIGITS} VALUES ?b {DIGITS} VALUES ?c {DIGITS} VALUES ?d {DIGITS}"


def curl(gateway, path, *options, login=WRITER, check=True):
    """The status, the Content-Type and the body."""
    command = [
        "curl",
        "-qsS",
        "--noproxy",
        "*",
        "-u",
        ":".join(login),
        "-w",
        "\n%{http_code} %{content_type}",
    ]
    run = subprocess.run(
        [*command, *options, gateway.http + path], capture_output=True, check=check
    )
    body, _, last = run.stdout.decode().rpartition("\n")
    return int(last[:3]), last[4:], body


def query(gateway, text, *options, graph="facts"):
    return curl(gateway, f"/{graph}/sparql", "--data-urlencode", f"query={text}", *options)


def test_rdflib(gateway):
    store = SPARQLUpdateStore(
        f"{gateway.http}/facts/sparql", f"{gateway.http}/facts/update", auth=WRITER
    )
    graph = Graph(store, identifier=URIRef("urn:g"))
    triple = (URIRef("urn:cy"), URIRef("urn:name"), Literal('Cý "the"\nthird'))
    graph.add(triple)
    assert (len(graph), triple in graph) == (2, True)
    assert {row.name for row in graph.query(NAMES)} == {Literal("Bob", lang="en"), triple[2]}
    assert set(graph.query("CONSTRUCT WHERE { <urn:cy> ?p ?o }").graph) == {triple}
    graph.remove((None, None, triple[2]))
    graph.update("INSERT { ?who <urn:age> 27 } WHERE { ?who <urn:name> ?name }")
    assert set(graph.objects()) == {Literal("Bob", lang="en"), Literal(27)}


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_sparqlwrapper(gateway, method):
    client = SPARQLWrapper.SPARQLWrapper(f"{gateway.http}/facts/sparql")
    client.setCredentials(*WRITER)
    client.setMethod("POST")
    client.setQuery("INSERT DATA { <urn:ann> <urn:age> 31 }")
    client.query()
    client.setMethod(method)
    client.setQuery("CONSTRUCT WHERE { ?s <urn:age> ?o }")
    for name in ("json-ld", "xml"):
        client.setReturnFormat(name)
        assert list(client.queryAndConvert().objects()) == [Literal(31)]
    client.setQuery(NAMES)
    assert client.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "Ann"
    client.setReturnFormat("json")
    client.addParameter("default-graph-uri", "urn:g")
    assert client.queryAndConvert()["results"]["bindings"][0]["name"]["value"] == "Bob"
    client.setQuery("SELECT nothing")
    with pytest.raises(SPARQLWrapper.SPARQLExceptions.QueryBadFormed, match="line 1"):
        client.query()


@pytest.mark.parametrize(
    ("text", "accept", "expected"),
    [
        (NAMES, "*/*", "application/sparql-results+json"),
        (
            NAMES,
            "text/turtle, text/*;q=0.5, text/csv;q=0",
            "text/tab-separated-values; charset=utf-8",
        ),
        (NAMES, "*/*, TEXT/CSV", "text/csv; charset=utf-8"),
        ("ASK {}", "application/json;q=0.1, application/xml;q=0.2", "application/xml"),
        ("DESCRIBE <urn:ann>", "", "text/turtle; charset=utf-8"),
        ("DESCRIBE <urn:ann>", "text/csv, application/n-triples;q=0.1", "application/n-triples"),
    ],
)
def test_negotiation(gateway, text, accept, expected):
    assert query(gateway, text, "-H", f"Accept: {accept}")[:2] == (200, expected)


def test_statuses(gateway):
    update = ["--data-urlencode", "update=CLEAR ALL"]
    assert query(gateway, NAMES, "-H", "Accept: text/turtle")[0] == 406
    assert query(gateway, NAMES, graph="fakts")[0] == 404
    assert query(gateway, "CLEAR ALL")[0] == 400
    assert query(gateway, NAMES, "--data", "default-graph-uri=relative")[0] == 400
    assert curl(gateway, "/facts/update", *update, login=READER)[0] == 403
    assert curl(gateway, "/facts/sparql", "--get", *update)[0] == 400
    assert curl(gateway, "/facts/update", "--get", *update)[0] == 405
    assert curl(gateway, "/people/update", *update)[0] == 400
    assert curl(gateway, "/facts")[0] == 404
    assert curl(gateway, "/health") == (200, "text/plain; charset=utf-8", "ok\n")
    assert query(gateway, NAMES, "-H", "Accept: text/csv")[2] == "name\r\nAnn\r\n"


def test_a_property_graph_and_a_name_that_needs_encoding(gateway, sql):
    assert json.loads(query(gateway, "ASK { ?p :name 'ann' }", graph="people")[2])["boolean"]
    sql.execute("SELECT graph_create('a/b ü+', 'rdf'), graph_grant('a/b ü+', 'writer', 'read')")
    assert query(gateway, "ASK {}", graph="a%2Fb%20%C3%BC+")[0] == 200


@pytest.mark.parametrize(
    ("text", "name", "media_type"),
    [
        (f"SELECT * {{ {MANY} }}", "json", "application/json"),
        (f"SELECT * {{ {MANY} }}", "xml", "application/xml"),
        (f"CONSTRUCT {{ ?s <urn:p> ?d }} {{ {MANY} BIND(IRI(CONCAT('urn:s', STR(?a), STR(?b), STR(?c))) AS ?s) }}",
         "ntriples", "application/n-triples"),
    ],
)  # fmt: skip
def test_a_streamed_result_equals_the_document(gateway, sql, text, name, media_type):
    document = value(sql, "SELECT sparql_document('facts', %s, %s)", text, name)
    pieces = column(sql, "SELECT sparql_stream('facts', %s, formats => %s)", text, ["none", name])
    assert (pieces[0], "".join(pieces[1:])) == (name, document)
    assert len(pieces) > 5
    assert query(gateway, text, "-H", f"Accept: {media_type}")[2] == document


def test_an_error_within_a_streamed_result_cuts_the_connection(gateway):
    text = f'SELECT * {{ {{ {MANY} }} UNION {{ BIND("\\u0001" AS ?a) }} }}'
    with pytest.raises(subprocess.CalledProcessError) as caught:
        query(gateway, text, "-H", "Accept: application/xml")
    assert caught.value.returncode in (18, 56)


def test_the_graph_store(gateway, sql, tmp_path):
    def send(method, target, media_type, document):
        return curl(
            gateway,
            f"/facts/data{target}",
            "-X",
            method,
            "-H",
            f"Content-Type: {media_type}",
            "--data-binary",
            document,
        )[0]

    def triples(target):
        return sorted(
            curl(gateway, f"/facts/data{target}", "-H", "Accept: application/n-triples")[
                2
            ].splitlines()
        )

    assert send("PUT", "?graph=urn:g", "text/turtle", "<urn:a> <urn:b> broken") == 400
    assert send("PUT", "?graph=urn:g", "image/png", "") == 415
    assert send("DELETE", "?graph=urn:g%3E%20%3B%20DROP%20ALL", "text/turtle", "") == 400
    assert send("DELETE", "?graph=", "text/turtle", "") == 400
    assert send("DELETE", "", "text/turtle", "") == 400
    assert triples("?graph=urn:g") == ['<urn:bob> <urn:name> "Bob"@en .']
    assert send("PUT", "?default", "text/turtle", "<urn:a> <urn:b> <urn:c> .") == 204
    assert send("POST", "", "application/n-quads", "<urn:a> <urn:b> <urn:d> <urn:h> .") == 204
    (tmp_path / "more.ttl").write_text("<urn:a> <urn:b> <urn:e> .")
    assert curl(gateway, "/facts/data?graph=urn:h", "-F", f"file=@{tmp_path}/more.ttl")[0] == 204
    assert triples("?default") == ["<urn:a> <urn:b> <urn:c> ."]
    assert triples("?graph=urn:h") == ["<urn:a> <urn:b> <urn:d> .", "<urn:a> <urn:b> <urn:e> ."]
    assert curl(gateway, "/facts/data?graph=urn:h", "-X", "DELETE", login=READER)[0] == 403
