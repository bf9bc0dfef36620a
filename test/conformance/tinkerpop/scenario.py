"""Carries out the steps of one scenario, and judges as TinkerPop's own runner does."""

import re
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import psycopg

from conformance.tinkerpop.notation import Notation, literal
from support.cluster import make_server_folder
from support.conformance import NonPass, Verdict, is_refusal
from support.database import Connection
from support.graphson import Typed, Value, decode, traverse
from support.shared import shared_path

# TinkerPop's runner allows this much on a Double that is a whole result.
DOUBLE_TOLERANCE = 1e-15


def agrees(actual: Value, expected: Value) -> bool:
    if actual == expected:
        return True
    return (
        isinstance(actual, Typed)
        and isinstance(expected, Typed)
        and actual.kind == expected.kind == "Double"
        and abs(float(actual.content) - float(expected.content)) <= DOUBLE_TOLERANCE
    )


def same_in_order(actual: list[Value], expected: list[Value]) -> bool:
    return len(actual) == len(expected) and all(map(agrees, actual, expected))


def same_in_any_order(actual: list[Value], expected: list[Value]) -> bool:
    surplus, lacking = Counter(actual) - Counter(expected), Counter(expected) - Counter(actual)
    return same_in_order(sorted(surplus.elements(), key=repr), sorted(lacking.elements(), key=repr))


COMPARISONS: dict[str, Callable[[list[Value], list[Value]], bool]] = {
    "ordered": same_in_order,
    "unordered": same_in_any_order,
    "of": lambda actual, expected: set(actual) <= set(expected),
}


def require(holds: bool, reason: str, expected: Any, actual: Any) -> None:
    if not holds:
        raise NonPass(Verdict.WRONG, reason, f"expected: {expected}\nactual:   {actual}")


def properties_of(element: Typed) -> Counter[tuple[str, Value]]:
    """The keys and values that an element's GraphSON carries."""
    return Counter(
        (key, decode(each["@value"]["value"]))
        for key, held in element.graphson["@value"].get("properties", {}).items()
        for each in (held if isinstance(held, list) else [held])
    )


class Scenario:
    """A step's method takes the groups of its pattern, then its doc string or table if any."""

    def __init__(self, connection: Connection, cleanup: ExitStack) -> None:
        self.connection, self.cleanup = connection, cleanup
        self.graph = self.traversal = ""
        self.parameters: dict[str, Value] = {}
        self.source = "g"
        self.notation = Notation(self.ask)
        self.error: psycopg.Error | None = None
        self.results: list[Value] = []
        self.first: Value = None

    def ask(self, query: str, parameters: dict[str, Value]) -> list[Value]:
        return traverse(self.connection, self.graph, query, parameters)

    def run(self, query: str) -> list[Value]:
        return self.ask(self.source + query.strip().removeprefix("g"), self.parameters)

    def outcome(self) -> list[Value]:
        if self.error:
            raise self.error
        return self.results

    def choose_graph(self, name: str) -> None:
        self.graph = name

    def initialize(self, query: str) -> None:
        self.ask(query, self.parameters)

    def bind(self, name: str, text: str) -> None:
        self.parameters[name] = self.notation.read(text.replace('\\"', '"'))

    def add_side_effect(self, name: str, text: str) -> None:
        value = literal(self.notation.graphson(text.replace('\\"', '"')))
        self.source += f'.withSideEffect("{name}", {value})'

    def set_traversal(self, query: str) -> None:
        """The suite leaves it to each runner to say where its data files are."""
        if match := re.match(r'g\.io\("(data/.*?)"\)', query):
            folder = make_server_folder()
            self.cleanup.callback(shutil.rmtree, folder)
            shutil.copytree(shared_path("suites/tinkerpop/data"), folder / "data")
            (folder / "data").chmod(0o755)
            query = query.replace(match[1], str(folder / match[1]))
        self.traversal = query

    def iterate(self, how: str) -> None:
        try:
            with self.connection.transaction():
                self.results = self.run(self.traversal)
        except psycopg.Error as error:
            if not is_refusal(error):
                raise
            self.error = error
            return
        if how == "next":
            require(bool(self.results), "there is no result", "one", "none")
            self.first = first = self.results[0]
            if isinstance(first, Typed) and first.kind in ("List", "Set", "Path"):
                self.results = list(first.content)
            elif isinstance(first, Typed) and first.kind == "Map":
                self.results = [Typed("Map", frozenset([entry])) for entry in first.content]
            else:
                self.results = [first]

    def expect_results(self, how: str, table: list[str]) -> None:
        actual, expected = self.outcome(), [self.notation.read(cell) for cell in table[1:]]
        require(COMPARISONS[how](actual, expected), "the results differ", expected, actual)

    def expect_count(self, count: str = "0") -> None:
        actual = self.outcome()
        require(len(actual) == int(count), "the number of results differs", count, actual)

    def expect_graph_count(self, count: str, query: str) -> None:
        self.outcome()
        query = query.replace('\\"', '"')
        actual = len(self.run(query))
        require(actual == int(count), "the graph differs afterwards", f"{count} of {query}", actual)

    def expect_tree(self, drawing: str) -> None:
        self.outcome()
        expected = self.notation.tree(drawing)
        require(self.first == expected, "the trees differ", expected, self.first)

    def expect_subgraph(self, table: list[str]) -> None:
        self.outcome()
        if not isinstance(self.first, Typed) or self.first.kind != "graph":
            raise NonPass(Verdict.WRONG, "the result is not a graph", repr(self.first))
        actual = list(self.first.content[table[0] == "edges"])
        expected = [self.notation.read(cell) for cell in table[1:]]
        require(same_in_any_order(actual, expected), "the subgraphs differ", expected, actual)
        for element in actual:
            query = f"g.{element.kind[0]}(x).properties().project('k', 'v').by(key()).by(value())"
            found = self.ask(f"{query}.select(values)", {"x": element.content})
            stored = Counter(pair.content for pair in found if isinstance(pair, Typed))
            carried = properties_of(element)
            require(carried == stored, "a subgraph's properties differ", stored, carried)

    def expect_error(self, text: str = "") -> None:
        if self.error is None:
            raise NonPass(Verdict.WRONG, "no error was raised", f"{text}\n{self.results}")
        if not text and isinstance(self.error, psycopg.ProgrammingError):
            raise self.error  # an unknown step is not the error that is meant
        expected, actual = text.replace('\\"', '"'), self.error.diag.message_primary or ""
        if expected.lower() not in actual.lower():
            detail = f"expected: {expected}\nactual:   {actual}"
            raise NonPass(Verdict.ERROR, "the error's wording differs", detail)
        self.error = None


STEPS: dict[str, Callable[..., None]] = {
    r"the (\w+) graph": Scenario.choose_graph,
    r"the graph initializer of": Scenario.initialize,
    r'using the parameter (\w+) defined as "(.*)"': Scenario.bind,
    r'using the side effect (\w+) defined as "(.*)"': Scenario.add_side_effect,
    r"the traversal of": Scenario.set_traversal,
    r"iterated (to list|next)": Scenario.iterate,
    r"the result should be (ordered|unordered|of)": Scenario.expect_results,
    r"the result should be empty": Scenario.expect_count,
    r"the result should have a count of (\d+)": Scenario.expect_count,
    r"the result should be a tree with a structure of": Scenario.expect_tree,
    r"the result should be a subgraph with the following": Scenario.expect_subgraph,
    r'the graph should return (\d+) for count of "(.*)"': Scenario.expect_graph_count,
    r"the traversal will raise an error": Scenario.expect_error,
    r'.* raise an error with message containing text of "(.*)"': Scenario.expect_error,
}


def perform(scenario: Scenario, step: dict[str, Any]) -> None:
    argument = step.get("argument", {})
    rest: list[Any] = []
    if "docString" in argument:
        rest = [argument["docString"]["content"]]
    elif "dataTable" in argument:
        rest = [[row["cells"][0]["value"] for row in argument["dataTable"]["rows"]]]
    for pattern, method in STEPS.items():
        if match := re.fullmatch(pattern, step["text"]):
            return method(scenario, *match.groups(), *rest)
    raise ValueError(f"unknown step: {step['text']}")
