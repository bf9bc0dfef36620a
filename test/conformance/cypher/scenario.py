"""Performs the steps of one of openCypher's scenarios."""

import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg.types.json import Jsonb

from support.conformance import NonPass, Verdict, is_refusal
from support.cypher_values import from_notation, from_typed, to_json, without_list_order
from support.database import Connection, column
from support.shared import shared_path

GRAPH = "kit"

Contents = dict[str, set[Any]]


def contents(connection: Connection) -> Contents:
    """What side effects are counted in. It is read from an export, so as not to rely on Cypher."""
    found: Contents = {kind: set() for kind in ("nodes", "relationships", "properties", "labels")}
    for line in column(connection, "SELECT graph_export(%s, 'graphson')", GRAPH):
        vertex = json.loads(line)
        found["nodes"].add(repr(vertex["id"]))
        found["labels"].update(vertex.get("labels", [vertex["label"]]))
        for key, properties in vertex.get("properties", {}).items():
            values = [each["value"] for each in properties]
            found["properties"].add(repr(("node", vertex["id"], key, values)))
        for edge in (edge for edges in vertex.get("outE", {}).values() for edge in edges):
            found["relationships"].add(repr(edge["id"]))
            for key, value in edge.get("properties", {}).items():
                found["properties"].add(repr(("relationship", edge["id"], key, value)))
    return found


@dataclass
class Scenario:
    connection: Connection
    parameters: dict[str, Any] = field(default_factory=dict)
    is_empty: bool = True  # nothing has been run yet
    rows: list[dict[str, Any]] = field(default_factory=list)
    error: psycopg.Error | None = None
    effects: dict[str, int] = field(default_factory=dict)

    def run(self, query: str) -> list[dict[str, Any]]:
        self.is_empty = False
        call = "SELECT cypher_typed(%s, %s, %s)"
        return column(self.connection, call, GRAPH, query, Jsonb(self.parameters))

    def result(self) -> list[dict[str, Any]]:
        if self.error:
            raise self.error
        return self.rows


Step = Callable[..., None]
STEPS: list[tuple[re.Pattern[str], Step]] = []


def step(pattern: str) -> Callable[[Step], Step]:
    """A step's function is given its scenario, its text or table, and the pattern's groups."""

    def register(function: Step) -> Step:
        STEPS.append((re.compile(pattern), function))
        return function

    return register


@step(r"(?:an empty|any) graph")
def empty_graph(scenario: Scenario, _: None) -> None:
    """Each scenario starts with one."""


@step(r"the ([\w-]+) graph")
def named_graph(scenario: Scenario, _: None, name: str) -> None:
    scenario.run(shared_path(f"suites/opencypher-tck/graphs/{name}/{name}.cypher").read_text())


@step(r"having executed:")
def set_up(scenario: Scenario, query: str) -> None:
    scenario.run(query)


@step(r"parameters are:")
def set_parameters(scenario: Scenario, table: list[list[str]]) -> None:
    scenario.parameters = {name: to_json(from_notation(text)) for name, text in table}


@step(r"executing query:")
def execute(scenario: Scenario, query: str) -> None:
    before = {} if scenario.is_empty else contents(scenario.connection)
    try:
        scenario.rows = scenario.run(query)
    except psycopg.Error as error:
        scenario.error = error
        return
    for kind, after in contents(scenario.connection).items():
        old = before.get(kind, set())
        changes = {f"+{kind}": len(after - old), f"-{kind}": len(old - after)}
        scenario.effects |= {change: count for change, count in changes.items() if count}


@step(r"executing control query:")
def execute_control(scenario: Scenario, query: str) -> None:
    scenario.rows = scenario.run(query)


@step(r"the result should be empty")
def expect_no_rows(scenario: Scenario, _: None) -> None:
    if rows := scenario.result():
        raise NonPass(Verdict.WRONG, "rows where none were expected", str(rows))


@step(r"the result should be(, in order|, in any order)?( \(ignoring element order for lists\))?:")
def expect_rows(scenario: Scenario, table: list[list[str]], order: str, loose: str) -> None:
    names, *lines = table
    rows = scenario.result()
    if rows and list(rows[0]) != names:
        raise NonPass(Verdict.WRONG, "other columns", f"expected {names}\nactual {list(rows[0])}")
    settle = without_list_order if loose else lambda value: value
    expected = [tuple(settle(from_notation(cell)) for cell in line) for line in lines]
    actual = [tuple(settle(from_typed(cell)) for cell in row.values()) for row in rows]
    detail = f"expected {expected}\nactual   {actual}"
    if Counter(expected) != Counter(actual):
        raise NonPass(Verdict.WRONG, "other rows", detail)
    if order == ", in order" and expected != actual:
        raise NonPass(Verdict.WRONG, "rows in another order", detail)


@step(r"no side effects|the side effects should be:")
def expect_effects(scenario: Scenario, table: list[list[str]] | None) -> None:
    expected = {change: int(count) for change, count in table or [] if int(count)}
    if scenario.effects != expected:
        detail = f"expected {expected}\nactual   {scenario.effects}"
        raise NonPass(Verdict.WRONG, "other side effects", detail)


@step(r"an? (\w+) should be raised at (?:compile time|runtime|any time): (\w+|\*)")
def expect_error(scenario: Scenario, _: None, kind: str, code: str) -> None:
    if scenario.error is None:
        raise NonPass(Verdict.WRONG, f"an answer where {kind}: {code} was expected")
    if not is_refusal(scenario.error):
        raise scenario.error
    detail = scenario.error.diag.message_detail or ""
    if not detail.startswith(f"{kind}: " if code == "*" else f"{kind}: {code}."):
        reason = f"{detail.partition('.')[0] or 'an error of no kind'} where {kind}: {code}"
        raise NonPass(Verdict.WRONG, f"{reason} was expected", str(scenario.error))


def perform(scenario: Scenario, text: str, argument: dict[str, Any]) -> None:
    given: Any = argument.get("docString", {}).get("content")
    if "dataTable" in argument:
        given = [[cell["value"] for cell in row["cells"]] for row in argument["dataTable"]["rows"]]
    for pattern, function in STEPS:
        if found := pattern.fullmatch(text):
            function(scenario, given, *found.groups())
            return
    raise ValueError(f"unknown step: {text}")
