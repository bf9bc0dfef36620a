"""Every RDF term survives load, export and load again, in each format that can be written."""

import gzip
import re

import psycopg
import pyoxigraph
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import BaseDirection, BlankNode, DefaultGraph, Literal, NamedNode, Quad, RdfFormat

from conformance.w3c.compare import XSD, canonical
from support.database import column, value

FORMATS = {
    "ntriples": RdfFormat.N_TRIPLES,
    "turtle": RdfFormat.TURTLE,
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
}
PREFIXES = {"": "http://e/", "u": "urn:x:", "xsd": XSD}
TYPES = [
    "integer",
    "decimal",
    "double",
    "float",
    "boolean",
    "int",
    "long",
    "byte",
    "unsignedByte",
    "dateTime",
    "string",
]
EDGES = [
    *(str(sign * 2**bits + step) for sign in (1, -1) for bits in (7, 52, 63) for step in (-1, 0)),
    *[
        "true",
        "false",
        "TRUE",
        "NaN",
        "INF",
        "-INF",
        "-0",
        "-0.0",
        "1.0E6",
        "1.0E-7",
        "4503599627.370496",
        "1.000000",
        "1.",
        ".5",
    ],
]

texts = st.text(st.one_of(st.characters(codec="utf-8"), st.sampled_from("\0\"'\\\n\r\x7f\uffff")))
numerals = st.one_of(
    st.from_regex(r"[+-]?[0-9]{0,3}(\.[0-9]{0,7})?([eE]-?[0-9]{1,2})?", fullmatch=True),
    st.floats().map(repr),
    st.sampled_from(EDGES),
)
iris = st.builds(
    lambda namespace, local: NamedNode(namespace + local),
    st.sampled_from([*PREFIXES.values(), "http://other/"]),
    st.text("ab1_-.~/:é·😀", max_size=5),
)
resources = iris | st.sampled_from(["a", "g1", "g1n1", "g1_a", "a.b"]).map(BlankNode)
literals = st.one_of(
    st.builds(Literal, texts),
    st.builds(Literal, texts, datatype=iris),
    st.builds(Literal, numerals, datatype=st.sampled_from([NamedNode(XSD + t) for t in TYPES])),
    st.builds(
        Literal,
        texts,
        language=st.sampled_from(["en", "de-ch-1996"]),
        direction=st.sampled_from([None, BaseDirection.LTR, BaseDirection.RTL]),
    ),
)
objects = st.recursive(
    literals | resources,
    lambda inner: st.builds(pyoxigraph.Triple, resources, iris, inner),
    max_leaves=3,
)
datasets = st.lists(
    st.builds(Quad, resources, iris, objects, st.just(DefaultGraph()) | resources), max_size=12
)


def quad_with(term):
    return Quad(NamedNode("http://e/s"), NamedNode("http://e/p"), term)


def load_and_export(connection, document, format_name):
    with connection.transaction(force_rollback=True):
        added = value(connection, "SELECT graph_load('g', %s::bytea, %s)", document, format_name)
        lines = column(connection, "SELECT graph_export('g', %s)", format_name)
    assert not any("\n" in line or "\r" in line for line in lines)
    return added, "\n".join(lines).encode()


@pytest.fixture(scope="module")
def store(module_database):
    module_database.execute("SELECT graph_create('g', 'rdf')")
    return module_database


@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=60)
@given(datasets)
@example([quad_with(Literal('é\0"' * 700_000)), quad_with(NamedNode("http://e/" + "x" * 300_000))])
@example([quad_with(Literal(text, datatype=NamedNode(XSD + t))) for text in EDGES for t in TYPES])
def test_terms_survive(store, format_name, quads):
    rdf_format = FORMATS[format_name]
    if not rdf_format.supports_datasets:
        quads = [Quad(*quad.triple) for quad in quads]
    document = pyoxigraph.serialize(quads, format=rdf_format, prefixes=PREFIXES)
    for _ in range(2):
        added, document = load_and_export(store, document, format_name)
        assert added == len(set(quads))
        assert canonical(pyoxigraph.parse(document, rdf_format)) == canonical(quads)


def rdf(name):
    return NamedNode(f"http://www.w3.org/1999/02/22-rdf-syntax-ns#{name}")


def export_and_reload(connection, quads, format_name):
    """The export, and the quads that it loads as."""
    document = pyoxigraph.serialize(quads, format=RdfFormat.TRIG, prefixes=PREFIXES)
    with connection.transaction(force_rollback=True):
        value(connection, "SELECT graph_load('g', %s::bytea, 'trig')", document)
        document = "\n".join(column(connection, "SELECT graph_export('g', %s)", format_name))
    with connection.transaction(force_rollback=True):
        value(connection, "SELECT graph_load('g', %s, %s)", document, format_name)
        lines = column(connection, "SELECT graph_export('g', 'nquads')")
    return document, canonical(pyoxigraph.parse("\n".join(lines), RdfFormat.N_QUADS))


def xml_can_hold(triple):
    if not re.search("[a-z_é][-.·a-z_é0-9]*$", triple.predicate.value):
        return False
    if isinstance(triple.object, pyoxigraph.Triple):
        return xml_can_hold(triple.object)
    return not re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", triple.object.value)


@settings(max_examples=100)
@given(datasets)
def test_rdfxml_survives(store, quads):
    quads = [Quad(*quad.triple) for quad in quads]
    held = [quad for quad in quads if xml_can_hold(quad)]
    document, loaded = export_and_reload(store, held, "rdfxml")
    assert loaded == canonical(pyoxigraph.parse(document, RdfFormat.RDF_XML)) == canonical(held)
    if held != quads:
        with pytest.raises(psycopg.errors.DataException, match="XML cannot hold"):
            export_and_reload(store, quads, "rdfxml")


cells = st.sampled_from("abcd").map(BlankNode)
nodes = cells | st.sampled_from([rdf("nil"), NamedNode("http://e/s")])
graph_names = st.sampled_from([DefaultGraph()] * 6 + [BlankNode("a"), NamedNode("http://e/s")])
json_texts = st.sampled_from(
    ['{"a":[1,null]}', '{ "b": 1.0, "a": 2 }', '"\\ud83d\\ude00"', "1e999"]
)
plain_objects = literals | resources | st.builds(Literal, json_texts, datatype=st.just(rdf("JSON")))


@st.composite
def tangled_lists(draw):
    """Lists that are nearly well formed: shared, circular, nested, or spread over graphs."""
    graph = draw(graph_names)
    quads = []
    for cell in draw(st.lists(cells, unique=True)):
        quads.append(Quad(cell, rdf("first"), draw(nodes | plain_objects), graph))
        quads.append(Quad(cell, rdf("rest"), draw(st.just(rdf("nil")) | nodes), graph))
    predicates = st.sampled_from([NamedNode("http://e/p")] * 3 + [rdf("type"), rdf("rest")])
    return quads + draw(
        st.lists(st.builds(Quad, nodes, predicates, nodes, graph_names), max_size=3)
    )


@settings(max_examples=200)
@given(
    tangled_lists(),
    st.lists(
        st.builds(
            Quad, resources, iris | st.just(rdf("type")), plain_objects, graph_names | resources
        ),
        max_size=6,
    ),
)
def test_jsonld_survives(store, lists, others):
    quads = lists + others
    assert export_and_reload(store, quads, "jsonld")[1] == canonical(quads)


def test_a_token_may_straddle_any_two_reads(store):
    statement = (
        '_:é.b :p\\~.q <<( <http://e/\\u00e9> a -1.5e+10 )>>, """😀""\n"""@en-GB--rtl, '
        "'\\U0001F600'^^:t {| :p true |} . # é\r\n"
    ).encode()
    prologue = b"\xef\xbb\xbfPREFIX : <http://e/>"
    expected = canonical(pyoxigraph.parse(prologue[3:] + statement, RdfFormat.TURTLE))
    for shift in range(len(statement)):
        padded = prologue.ljust(64 * 1024 - shift) + statement
        _, exported = load_and_export(store, padded, "turtle")
        assert canonical(pyoxigraph.parse(exported, RdfFormat.TURTLE)) == expected


def test_an_error_far_into_a_file_is_placed_and_undoes_the_load(store, server_folder):
    lines = [f'<http://e/{number}> <http://e/p> "é" .\r\n' for number in range(20_000)]
    path = server_folder / "broken.nt.gz"
    path.write_bytes(gzip.compress("".join([*lines, '<http://e/é> "p" "o" .']).encode()))
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="line 20001, column 14"):
        store.execute("SELECT graph_load_file('g', %s)", [str(path)])
    assert column(store, "SELECT graph_export('g', 'nquads')") == []
