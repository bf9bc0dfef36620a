"""Cypher's values in a form that compares exactly, read from typed JSON or from Cypher's notation.

Integers, strings and null are Python's, and a list is a tuple. The rest have classes here, since
Python takes true for 1 and 1 for 1.0.
"""

import re
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Boolean:
    value: bool


@dataclass(frozen=True)
class Float:
    text: str  # so that NaN equals NaN

    @staticmethod
    def of(number: str | float) -> "Float":
        return Float(repr(float(number) + 0.0))  # Cypher's two zeros are equal


@dataclass(frozen=True)
class Map:
    entries: tuple[tuple[str, Any], ...]

    @staticmethod
    def of(entries: dict[str, Any]) -> "Map":
        return Map(tuple(sorted(entries.items())))


@dataclass(frozen=True)
class Node:
    labels: tuple[str, ...]  # sorted
    properties: Map


@dataclass(frozen=True)
class Relationship:
    type: str
    properties: Map


@dataclass(frozen=True)
class Path:
    start: Node
    hops: tuple[tuple[bool, Relationship, Node], ...]  # whether it is followed forwards


def java_time(text: str) -> str:
    """ISO 8601 as Java prints it: no seconds if they are zero, and digits in threes."""

    def shortened(time: re.Match[str]) -> str:
        minute, second, fraction = time[1], time[2] or ":00", (time[3] or "").rstrip("0")
        if fraction:
            return f"{minute}{second}.{fraction:0<{(len(fraction) + 2) // 3 * 3}}"
        return minute if second == ":00" else minute + second

    return re.sub(r"((?:^|T)\d\d:\d\d)(:\d\d)?(?:\.(\d+))?", shortened, text)


def typed_path(parts: list[Any]) -> Path:
    hops = []
    for before, edge, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        forwards = edge["_value"]["_start_node_element_id"] == before["_value"]["_element_id"]
        hops.append((forwards, from_typed(edge), from_typed(after)))
    return Path(from_typed(parts[0]), tuple(hops))


def typed_map(entries: dict[str, Any]) -> Map:
    return Map.of({key: from_typed(value) for key, value in entries.items()})


def from_typed(typed: dict[str, Any]) -> Any:
    """From the JSON of cypher_typed. A temporal value or a point becomes its text."""
    value = typed["_value"]
    match typed["$type"]:
        case "Null":
            return None
        case "Boolean":
            return Boolean(value)
        case "Integer":
            return int(value)
        case "Float":
            return Float.of(value)
        case "String" | "Date" | "Duration" | "Point":
            return value
        case "Time" | "LocalTime" | "LocalDateTime" | "OffsetDateTime" | "ZonedDateTime":
            return java_time(value)
        case "List":
            return tuple(map(from_typed, value))
        case "Map":
            return typed_map(value)
        case "Node":
            return Node(tuple(sorted(value["_labels"])), typed_map(value["_properties"]))
        case "Relationship":
            return Relationship(value["_type"], typed_map(value["_properties"]))
        case "Path":
            return typed_path(value)
    raise ValueError(f"unknown type in {typed}")


def without_list_order(value: Any) -> Any:
    """The value with the items of each list sorted."""
    match value:
        case tuple():
            return tuple(sorted(map(without_list_order, value), key=repr))
        case Map():
            return Map.of({key: without_list_order(item) for key, item in value.entries})
        case Node():
            return Node(value.labels, without_list_order(value.properties))
        case Relationship():
            return Relationship(value.type, without_list_order(value.properties))
    return value


def to_json(value: Any) -> Any:
    """For a parameter."""
    match value:
        case tuple():
            return list(map(to_json, value))
        case Map():
            return {key: to_json(item) for key, item in value.entries}
        case Boolean():
            return value.value
        case Float():
            return float(value.text)
    return value


TOKEN = re.compile(
    r"""\s*('(?:[^'\\]|\\.)*' | `[^`]*` | -?(?:\d*\.)?\d+(?:[eE][-+]?\d+)? | -Inf
            | \w+ | <- | -> | \S)""",
    re.VERBOSE | re.DOTALL,
)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
WORDS = {"null": None, "true": Boolean(True), "false": Boolean(False)}


class Notation:
    """Reads a value such as <(:A {n: [1, 'x']})-[:T]->()>, as openCypher's kit writes them."""

    def __init__(self, text: str) -> None:
        self.tokens = ["", *reversed(TOKEN.findall(text))]

    def takes(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise ValueError(f"expected {token!r} at {self.tokens[::-1]}")

    def name(self) -> str:
        return str(self.tokens.pop().strip("`"))

    def properties(self) -> Map:
        entries = {}
        if self.takes("{"):
            while not self.takes("}"):
                key = self.name()
                self.expect(":")
                entries[key] = self.value()
                self.takes(",")
        return Map.of(entries)

    def element(self, closing: str) -> tuple[tuple[str, ...], Map]:
        names = []
        while self.takes(":"):
            names.append(self.name())
        properties = self.properties()
        self.expect(closing)
        return tuple(sorted(names)), properties

    def path(self) -> Path:
        start, hops = self.value(), []
        while not self.takes(">"):
            forwards = self.tokens.pop() == "-"
            relationship = self.value()
            self.expect("->" if forwards else "-")
            hops.append((forwards, relationship, self.value()))
        return Path(start, tuple(hops))

    def bracketed(self) -> Any:
        if self.tokens[-1] == ":":
            (name,), properties = self.element("]")
            return Relationship(name, properties)
        items = []
        while not self.takes("]"):
            items.append(self.value())
            self.takes(",")
        return tuple(items)

    def value(self) -> Any:
        if self.tokens[-1] == "{":
            return self.properties()
        token = self.tokens.pop()
        if token == "(":
            return Node(*self.element(")"))
        if token == "[":
            return self.bracketed()
        if token == "<":
            return self.path()
        if token.startswith("'"):
            return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), token[1:-1])
        if token in WORDS:
            return WORDS[token]
        return int(token) if re.fullmatch(r"-?\d+", token) else Float.of(token)


def from_notation(text: str) -> Any:
    notation = Notation(text)
    value = notation.value()
    notation.expect("")
    return value
