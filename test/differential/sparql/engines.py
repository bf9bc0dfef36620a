"""Each engine gives a document for a case: its results, or the store after an update."""

import json
import re
import select
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import psycopg
import pyoxigraph
from pyoxigraph import Literal, Quad, QueryResultsFormat, RdfFormat, Triple

from conformance.w3c.compare import XSD, as_quads, canonical, describe, read_results
from differential.sparql.case import Case, Syntax, syntax
from support.database import Connection, column, value
from support.peers import node_command

NUMBER_TYPES = {f"{XSD}{name}" for name in ("integer", "decimal", "float", "double")}
PEERS = {"Oxigraph", "Comunica"}
PEER_CPU_SECONDS = 2
WALL_SECONDS = 90
RUNS_ON = "never ends: runs on"


class Refusal(Exception):
    """An engine raised an error."""


class Engine(Protocol):
    def document(self, case: Case) -> str: ...


@dataclass(frozen=True)
class Answer:
    """Equal when they differ only in blank nodes' labels. All refusals are equal."""

    content: object
    lines: list[str] = field(compare=False)

    @property
    def is_refusal(self) -> bool:
        return self.content is None


def respell(term: Any) -> Any:
    """SPARQL leaves open how computed numbers are spelt, and how far quotients are exact."""
    if isinstance(term, Triple):
        return Triple(term.subject, term.predicate, respell(term.object))
    if isinstance(term, Literal) and term.datatype.value in NUMBER_TYPES:
        return Literal(f"{float(term.value) + 0.0:.6g}", datatype=term.datatype)
    return term


def read_answer(role: str, document: str) -> Answer:
    if role in ("update", "construct"):
        quads = [
            Quad(quad.subject, quad.predicate, respell(quad.object), quad.graph_name)
            for quad in pyoxigraph.parse(document, RdfFormat.N_QUADS)
        ]
        return Answer(canonical(quads), sorted(set(map(str, quads))))
    table = read_results(document.encode(), "json")
    if isinstance(table, bool):
        return Answer(table, [str(table)])
    rows = [frozenset((name, respell(term)) for name, term in row) for row in table.solutions]
    lines = [f"({describe(row)})" for row in rows]
    return Answer(rows, lines) if role == "ordered" else Answer(as_quads(rows), sorted(lines))


def answer(engine: Engine, case: Case) -> Answer:
    try:
        return read_answer(case.request.role, engine.document(case))
    except (Refusal, SyntaxError, ValueError) as error:
        return Answer(None, [f"error: {error}"])


def matches_variable(pattern: Syntax, variable: str) -> bool:
    if pattern.triple is not None:
        return variable in str(pattern).split()
    pieces = [] if pattern.form.startswith("FILTER") else pattern.pieces
    return any(matches_variable(piece, variable) for piece in pieces)


def declaring(update: Syntax, variable: str) -> Syntax:
    """The same update, in which each WHERE that does not match a variable mentions it in vain."""
    if update.form == "$ ; $":
        return syntax("update", update.form, *(declaring(u, variable) for u in update.pieces))
    if not update.form.endswith("$WHERE $") or matches_variable(update.pieces[-1], variable):
        return update
    *clauses, where = update.pieces
    unmatched = syntax("element?", "$ $ $ . ", variable, ":absent", ":absent")
    return syntax(
        "update", update.form, *clauses, syntax("group", "{ $UNION { $} } ", where, unmatched)
    )


class Graticule:
    """Keeps one graph, which each case empties and fills in a transaction."""

    def __init__(self, connection: Connection, *, optimize: bool) -> None:
        self.connection = connection
        self.graph = "optimized" if optimize else "plain"
        self.optimize = optimize
        connection.execute("SELECT graph_create(%s, 'rdf')", [self.graph])
        connection.execute(f"SET statement_timeout = '{WALL_SECONDS}s'")

    def run(self, case: Case) -> str:
        connection, graph, role = self.connection, self.graph, case.request.role
        connection.execute(f"SET LOCAL graticule.optimize = {self.optimize}")
        connection.execute("SELECT sparql_update(%s, 'DROP ALL')", [graph])
        connection.execute("SELECT graph_load(%s, %s::text, 'trig')", [graph, case.trig])
        if case.packed:
            connection.execute("SELECT graph_pack(%s)", [graph])
        if role == "update":
            connection.execute("SELECT sparql_update(%s, %s)", [graph, case.text])
            return "\n".join(column(connection, "SELECT graph_export(%s, 'nquads')", graph))
        form = "ntriples" if role == "construct" else "json"
        return str(value(connection, "SELECT sparql_document(%s, %s, %s)", graph, case.text, form))

    def document(self, case: Case) -> str:
        try:
            with self.connection.transaction():
                return self.run(case)
        except psycopg.Error as error:
            if self.connection.broken:
                error.add_note(str(case))
                raise
            # We refuse as a likely mistake what the specification defines, so ask in other words.
            if unbound := re.match(r"nothing binds (\?\w+)", str(error)):
                request = declaring(case.request, unbound[1])
                if request != case.request:
                    return self.document(replace(case, request=request))
            raise Refusal(f"{error.sqlstate} {error}") from error


class Oxigraph:
    def document(self, case: Case) -> str:
        store = pyoxigraph.Store()
        store.load(case.trig, RdfFormat.TRIG)
        try:
            if case.request.role == "update":
                store.update(case.text)
                return (store.dump(format=RdfFormat.N_QUADS) or b"").decode()
            results: Any = store.query(case.text)
            is_graph = case.request.role == "construct"
            form = RdfFormat.N_TRIPLES if is_graph else QueryResultsFormat.JSON
            return str(results.serialize(format=form).decode())
        except RuntimeError as error:
            raise Refusal(error) from error


class Comunica:
    """A Node process, started again whenever it dies or stops answering."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None

    def document(self, case: Case) -> str:
        self.process = self.process or subprocess.Popen(
            node_command(Path(__file__).with_name("comunica.cjs")),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        requests, replies = self.process.stdin, self.process.stdout
        assert requests and replies
        request = {"role": case.request.role, "text": case.text, "trig": case.trig}
        print(json.dumps(request | {"seconds": PEER_CPU_SECONDS}), file=requests, flush=True)
        ready, _, _ = select.select([replies], [], [], WALL_SECONDS)
        line = replies.readline() if ready else ""
        reply = json.loads(line) if line else {"error": RUNS_ON}
        if reply.get("error") == RUNS_ON:
            self.close()  # or it would go on working at the case
        if "error" in reply:
            raise Refusal(reply["error"])
        return str(reply["document"])
