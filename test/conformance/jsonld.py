"""The W3C's JSON-LD 1.1 suites of conversions to and from RDF."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import psycopg
import pyoxigraph
from psycopg.types.json import Jsonb

from conformance.w3c import compare
from conformance.w3c.checks import create_graph, export, read_quads, reading
from support.conformance import Case, NonPass, Suite, Verdict, is_refusal
from support.database import Connection
from support.shared import shared_path

ADDRESS = "https://w3c.github.io/json-ld-api/tests/"

# These say how to run a test, and ask nothing of the processor.
HARNESS_OPTIONS = {"base", "normative", "specVersion", "useJCS"}


def folder() -> Path:
    return shared_path("suites/json-ld")


@cache
def remote_documents() -> Jsonb:
    """Whatever a test may name as a context: each file that is no test's input or result."""
    paths = [path for path in folder().glob("*/*.jsonld") if not path.stem.endswith("-out")]
    named = "".join(path.read_text() for path in paths)
    return Jsonb(
        {
            "contexts": {
                ADDRESS + str(path.relative_to(folder())): json.loads(path.read_text())
                for path in [*paths, *folder().glob("*/*/*.jsonld")]
                if path.name in named
            }
        }
    )


@contextmanager
def refused_as(code: str) -> Iterator[None]:
    """Our message has the specification's error code, before a colon."""
    try:
        yield
    except psycopg.Error as error:
        if not is_refusal(error):
            raise
        if f": {code}: " not in f": {error.diag.message_primary}":
            raise NonPass(Verdict.WRONG, f"not refused as {code}", str(error)) from error
        return
    raise NonPass(Verdict.WRONG, f"not refused as {code}")


def unordered(value: Any, key: str = "") -> Any:
    """The suite's comparison, in which only lists and JSON literals have an order."""
    if key == "@value":
        return value
    if isinstance(value, dict):
        return {name: unordered(member, name) for name, member in sorted(value.items())}
    if isinstance(value, list):
        items = [unordered(item) for item in value]
        return items if key == "@list" else sorted(items, key=repr)
    return value


@dataclass(frozen=True)
class Check:
    test: dict[str, Any]

    def __call__(self, connection: Connection) -> None:
        options = self.test.get("option", {})
        if "json-ld-1.0" in (options.get("specVersion"), options.get("processingMode")):
            raise NonPass(Verdict.EXCLUDED, "it tests JSON-LD 1.0 alone")
        if lacking := [name for name in options if options[name] and name not in HARNESS_OPTIONS]:
            raise NonPass(Verdict.EXCLUDED, f"it needs the option {lacking[0]}, which we lack")
        connection.execute("BEGIN")
        convert = self.to_rdf if "jld:ToRDFTest" in self.test["@type"] else self.from_rdf
        if "expectErrorCode" in self.test:
            with refused_as(self.test["expectErrorCode"]):
                convert(connection)
        else:
            convert(connection)

    def read(self, member: str) -> bytes:
        return (folder() / self.test[member]).read_bytes()

    def to_rdf(self, connection: Connection) -> None:
        base = self.test.get("option", {}).get("base", ADDRESS + self.test["input"])
        connection.execute(
            "SELECT graph_load('store', %s, 'jsonld', %s, options => %s)",
            [self.read("input"), base, remote_documents()],
        )
        if "expect" in self.test:
            expected = pyoxigraph.parse(self.read("expect"), pyoxigraph.RdfFormat.N_QUADS)
            compare.compare_graphs(list(expected), read_quads(export(connection)))

    def from_rdf(self, connection: Connection) -> None:
        connection.execute("SELECT graph_load('store', %s, 'nquads')", [self.read("input")])
        document = export(connection, "jsonld")
        with reading(document) as data:
            actual = unordered(json.loads(data))
        if "expect" in self.test and actual != unordered(json.loads(self.read("expect"))):
            raise NonPass(Verdict.WRONG, "a different document", document)


def cases() -> Iterator[Case]:
    for group in ("toRdf", "fromRdf"):
        for test in json.loads((folder() / f"{group}-manifest.jsonld").read_text())["sequence"]:
            check = Check(test)
            yield Case(group + test["@id"], check, group, check.read("input").decode())


SUITE = Suite("jsonld", cases, create_graph)
