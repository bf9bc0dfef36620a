"""Each kind of W3C test, put to the SQL functions."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urljoin

import psycopg
import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat

from conformance.w3c import compare
from conformance.w3c.manifest import FORMATS, Node, Site, instances, local_name
from support.conformance import NonPass, Verdict, is_refusal
from support.database import Connection, column, value

RESULT_FORMATS = {".srx": "xml", ".srj": "json", ".csv": "csv", ".tsv": "tsv"}


def create_graph(connection: Connection) -> None:
    """Makes the graph that every test starts from, and rolls back to."""
    connection.execute("SELECT graph_create('store', 'rdf')")


@contextmanager
def refused_with(sqlstate: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        if error.sqlstate == sqlstate:
            return
        if is_refusal(error):
            reason = f"refused with {error.sqlstate}, not {sqlstate}"
            raise NonPass(Verdict.WRONG, reason, str(error)) from error
        raise
    raise NonPass(Verdict.WRONG, "malformed input is accepted")


@contextmanager
def reading(document: str) -> Iterator[bytes]:
    """Blames our output if the independent reader cannot read it."""
    try:
        yield document.encode()
    except (SyntaxError, ValueError) as error:
        raise NonPass(Verdict.WRONG, "unreadable output", f"{error}\n{document}") from error


def read_quads(document: str) -> list[Quad]:
    with reading(document) as data:
        return list(pyoxigraph.parse(data, RdfFormat.N_QUADS))


def export(connection: Connection, format_name: str = "nquads") -> str:
    lines = column(connection, "SELECT graph_export('store', %s)", format_name)
    return "".join(f"{line}\n" for line in lines)


@dataclass(frozen=True)
class Check:
    site: Site
    test: Node
    respell: compare.Respell = compare.by_value
    entailment: str | None = None

    def __call__(self, connection: Connection) -> None:
        kind = local_name(self.test.one("type").text)
        method = next(method for pattern, method in KINDS if re.fullmatch(pattern, kind))
        connection.execute("BEGIN")
        if self.entailment:
            connection.execute(f"SET LOCAL graticule.entailment = {self.entailment}")
        method(self, connection)

    @property
    def action(self) -> Node:
        return self.test.one("action")

    @property
    def subject(self) -> str:
        """The IRI of the query, the update or the document under test."""
        return (self.action.all("query") or self.action.all("request") or [self.action])[0].text

    def source(self) -> str:
        return self.site.path(self.subject).read_bytes().decode(errors="replace")

    def call(self, connection: Connection, function: str, *arguments: str) -> list[str]:
        """Calls a SPARQL function on the query or update under test."""
        if "\0" in self.source():
            raise NonPass(Verdict.EXCLUDED, "SQL text cannot hold U+0000")
        places = "%s, " * len(arguments)
        query = f"SELECT {function}('store', %s, {places}base_iri => %s)"
        return column(connection, query, self.source(), *arguments, self.subject)

    def load(self, connection: Connection, iri: str, name: str | None = None) -> None:
        path = self.site.path(iri)
        query = "SELECT graph_load('store', %s, %s, %s, %s)"
        value(connection, query, path.read_bytes(), FORMATS[path.suffix], iri, name)

    def documents(self, dataset: Node) -> list[tuple[str, str | None]]:
        """The IRI of each document of a dataset, and the named graph that it fills, if any."""
        named = [
            (node.one("graph").text, node.one("label").text)
            if node.all("graph")
            else (node.text, node.text)
            for node in dataset.all("graphData")
        ]
        return [*((node.text, None) for node in dataset.all("data")), *named]

    def accept_document(self, connection: Connection) -> None:
        self.load(connection, self.subject)

    def refuse_document(self, connection: Connection) -> None:
        with refused_with("22P02"):
            self.load(connection, self.subject)

    def evaluate_document(self, connection: Connection) -> None:
        self.load(connection, self.subject)
        expected = self.site.quads(self.test.one("result").text)
        compare.compare_graphs(expected, read_quads(export(connection)))

    def canonicalize_document(self, connection: Connection) -> None:
        self.evaluate_document(connection)
        path = self.site.path(self.test.one("result").text)
        expected, actual = (
            sorted(re.sub(r"_:\S+", "_:", text).split("\n"))
            for text in (path.read_bytes().decode(), export(connection, FORMATS[path.suffix]))
        )
        if expected != actual:
            raise compare.difference("not the canonical form", expected, actual)

    def accept_request(self, connection: Connection) -> None:
        self.call(connection, "sparql_explain")

    def refuse_request(self, connection: Connection) -> None:
        with refused_with("42601"):
            self.call(connection, "sparql_update" if self.subject.endswith(".ru") else "sparql")

    def evaluate_update(self, connection: Connection) -> None:
        for iri, name in self.documents(self.action):
            self.load(connection, iri, name)
        self.call(connection, "sparql_update")
        expected = [
            Quad(quad.subject, quad.predicate, quad.object, NamedNode(name)) if name else quad
            for iri, name in self.documents(self.test.one("result"))
            for quad in self.site.quads(iri)
        ]
        compare.compare_graphs(expected, read_quads(export(connection)))

    def evaluate_query(self, connection: Connection) -> None:
        """Any one of several published answers will do."""
        # FROM chooses among the store's graphs, so the documents that it names are put there.
        chosen = re.findall(r"(?i)\bFROM\s+(?:NAMED\s+)?<([^>]*)>", self.source())
        iris = dict.fromkeys(urljoin(self.subject, reference) for reference in chosen)
        documents = self.documents(self.action) or [(iri, iri) for iri in iris]
        for iri, name in documents:
            self.load(connection, iri, name)
        failures = []
        for result in self.test.all("result"):
            try:
                return self.compare_answer(connection, result.text)
            except NonPass as failure:
                failures.append(failure)
        raise failures[-1]

    def compare_answer(self, connection: Connection, iri: str) -> None:
        path = self.site.path(iri)
        format_name = RESULT_FORMATS.get(path.suffix, "json")
        if path.suffix in RESULT_FORMATS:
            expected = compare.read_results(path.read_bytes(), format_name)
        elif result_sets := instances(self.site.quads(iri), "ResultSet"):
            expected = compare.read_result_set(result_sets[0])
        else:
            [document] = self.call(connection, "sparql_document", "ntriples")
            return compare.compare_graphs(self.site.quads(iri), read_quads(document))
        [document] = self.call(connection, "sparql_document", format_name)
        with reading(document) as data:
            actual = compare.read_results(data, format_name)
        reduced = bool(self.test.all("resultCardinality"))
        compare.compare_results(expected, actual, self.source(), self.respell, reduced)


KINDS: list[tuple[str, Callable[[Check, Connection], None]]] = [
    (r"Test\w+PositiveSyntax", Check.accept_document),
    (r"Test\w+NegativeSyntax", Check.refuse_document),
    (r"Test\w+Eval", Check.evaluate_document),
    (r"Test\w+C14N", Check.canonicalize_document),
    (r"Positive(Update)?SyntaxTest(11)?", Check.accept_request),
    (r"Negative(Update)?SyntaxTest(11)?", Check.refuse_request),
    (r"UpdateEvaluationTest", Check.evaluate_update),
    (r"QueryEvaluationTest|CSVResultFormatTest", Check.evaluate_query),
]
