"""Compares graphs and solution sequences, with blank nodes equal up to renaming.

Terms must be spelt alike. The exception is a value that the query computes, whose spelling
SPARQL leaves open: there the datatype and the value must agree.
"""

import csv
import io
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from xml.etree import ElementTree

import pyoxigraph
from pyoxigraph import BlankNode, Dataset, Literal, NamedNode, Quad, QueryResultsFormat

from conformance.w3c.manifest import Node
from support.conformance import NonPass, Verdict

XSD = "http://www.w3.org/2001/XMLSchema#"

Solution = frozenset[tuple[str, Any]]
# Gives the form in which a literal is compared, told whether the query computed it.
Respell = Callable[[Literal, bool], Literal]

CANONICAL_SPELLINGS: dict[str, Callable[[str], object]] = {
    f"{XSD}integer": int,
    f"{XSD}decimal": Fraction,
    f"{XSD}double": lambda text: float(text) + 0.0,
    f"{XSD}float": lambda text: struct.unpack("f", struct.pack("f", float(text) + 0.0))[0],
    f"{XSD}boolean": lambda text: {"1": "true", "0": "false"}.get(text, text),
}


@dataclass(frozen=True)
class Table:
    variables: frozenset[str]
    solutions: list[Solution]


def by_value(literal: Literal, computed: bool) -> Literal:
    """One spelling for all the computed literals of a datatype that have one value."""
    if not computed:
        return literal
    try:
        spelling = CANONICAL_SPELLINGS[literal.datatype.value](literal.value)
    except (KeyError, ValueError, ArithmeticError):
        return literal
    return Literal(str(spelling), datatype=literal.datatype)


def read_results(document: bytes, format_name: str) -> Table | bool:
    if format_name == "csv":
        header, *rows = csv.reader(io.StringIO(document.decode(), newline=""))
        cells = ([BlankNode(c[2:]) if c[:2] == "_:" else Literal(c) for c in row] for row in rows)
        return Table(frozenset(header), [frozenset(zip(header, c, strict=True)) for c in cells])
    if b"<![CDATA[" in document and format_name == "xml":  # which pyoxigraph does not read
        document = ElementTree.canonicalize(document.decode()).encode()
    results = pyoxigraph.parse_query_results(
        document, QueryResultsFormat.from_extension(format_name)
    )
    if isinstance(results, pyoxigraph.QueryBoolean):
        return bool(results)
    names = [variable.value for variable in results.variables]
    solutions = [frozenset((n, row[n]) for n in names if row[n] is not None) for row in results]
    return Table(frozenset(names), solutions)


def read_result_set(results: Node) -> Table | bool:
    """Results written in RDF, as the oldest tests have them."""
    if results.all("boolean"):
        return results.one("boolean").text == "true"
    rows = sorted(results.all("solution"), key=lambda row: [int(i.text) for i in row.all("index")])
    return Table(
        frozenset(variable.text for variable in results.all("resultVariable")),
        [
            frozenset((b.one("variable").text, b.one("value").term) for b in row.all("binding"))
            for row in rows
        ],
    )


def canonical(quads: Iterable[Quad]) -> set[Quad]:
    dataset = Dataset(quads)
    dataset.canonicalize(pyoxigraph.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


def difference(reason: str, expected: Iterable[str], actual: Iterable[str]) -> NonPass:
    wanted, found = Counter(expected), Counter(actual)
    lines = [
        f"{label} {line}"
        for label, surplus in (("missing:   ", wanted - found), ("unexpected:", found - wanted))
        for line in sorted(surplus.elements())[:8]
    ]
    return NonPass(Verdict.WRONG, reason, "\n".join(lines))


def compare_graphs(expected: list[Quad], actual: list[Quad]) -> None:
    if len(set(actual)) < len(actual):
        raise difference("a triple is given twice", map(str, set(actual)), map(str, actual))
    wanted, found = canonical(expected), canonical(actual)
    if wanted != found:
        raise difference("different triples", map(str, wanted), map(str, found))


def as_quads(solutions: Iterable[Solution]) -> set[Quad]:
    """A bag of solutions as a graph, so that one renaming of blank nodes must fit them all."""
    quads = []
    for solution, count in Counter(solutions).items():
        row = BlankNode()
        quads.append(Quad(row, NamedNode("urn:count"), Literal(count)))
        quads += [Quad(row, NamedNode(f"urn:variable:{name}"), term) for name, term in solution]
    return canonical(quads)


def describe(solution: Solution) -> str:
    return " ".join(sorted(f"?{name}={term}" for name, term in solution)).replace(XSD, "xsd:")


def sort_keys(query: str, variables: frozenset[str]) -> frozenset[str]:
    """The columns whose sequence a query fixes: its sort keys if they show, or else all."""
    outermost, count = re.sub(r"(?m)(^|\s)#.*", "", query), 1
    while count:
        outermost, count = re.subn(r"\{[^{}]*\}", "", outermost)
    clause = re.search(r"(?is)\bORDER\s+BY(.*?)(\bLIMIT\b|\bOFFSET\b|\bVALUES\b|$)", outermost)
    if not clause:
        return frozenset()
    keys = frozenset(re.findall(r"[?$](\w+)", clause[1]))
    return keys if keys <= variables else variables


def key_sequence(solutions: list[Solution], keys: frozenset[str]) -> list[str]:
    """Blank nodes have no order among themselves, so their labels are left out."""
    cells = (frozenset(cell for cell in solution if cell[0] in keys) for solution in solutions)
    return [re.sub(r"_:\S+", "_:", describe(key)) for key in cells]


def compare_results(
    expected: Table | bool, actual: Table | bool, query: str, respell: Respell, reduced: bool
) -> None:
    """With reduced, a solution may be given fewer times than expected, though at least once."""
    if isinstance(expected, bool) or isinstance(actual, bool):
        if expected != actual:
            raise NonPass(Verdict.WRONG, "a different truth value", f"expected {expected}")
        return
    if expected.variables != actual.variables:
        raise difference("different variables", expected.variables, actual.variables)
    computed = set(re.findall(r"(?i)\bAS\s+[?$](\w+)", query))
    wanted, found = (
        [
            frozenset(
                (name, respell(term, name in computed) if isinstance(term, Literal) else term)
                for name, term in solution
            )
            for solution in table.solutions
        ]
        for table in (expected, actual)
    )
    if reduced and not Counter(found) - Counter(wanted):
        wanted, found = list(set(wanted)), list(set(found))
    if as_quads(wanted) != as_quads(found):
        raise difference("different solutions", map(describe, wanted), map(describe, found))
    keys = sort_keys(query, expected.variables)
    if key_sequence(wanted, keys) != (order := key_sequence(found, keys)):
        raise NonPass(Verdict.WRONG, "a different order", "\n".join(order))
