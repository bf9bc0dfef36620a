"""The scenarios' notation for values, such as d[1].l, v[marko] and m[{"name": "josh"}]."""

import json
import re
from collections.abc import Callable
from typing import Any

from support.conformance import NonPass, Verdict
from support.graphson import Digits, Typed, Value, decode, encode, tagged

NUMBER_TYPES = {
    "b": "gx:Byte",
    "s": "gx:Int16",
    "i": "g:Int32",
    "l": "g:Int64",
    "n": "gx:BigInteger",
    "f": "g:Float",
    "d": "g:Double",
    "m": "gx:BigDecimal",
}
SEQUENCE_TYPES = {"l": "g:List", "s": "g:Set"}
NAMED_TYPES = {
    "dt": "gx:OffsetDateTime",
    "uuid": "g:UUID",
    "t": "g:T",
    "D": "g:Direction",
    "M": "g:Merge",
}
DIRECTION_ALIASES = {"from": "OUT", "to": "IN"}
CONSTANTS = {"null": None, "true": True, "false": False}


def split_items(text: str) -> list[str]:
    """Splits at the commas that no bracket encloses."""
    items, depth = [""], 0
    for character in text:
        depth += (character == "[") - (character == "]")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items] if text else []


class Notation:
    """Reads values. Elements are named by their properties, so it has to ask the graph."""

    def __init__(self, ask: Callable[[str, dict[str, Value]], list[Value]]) -> None:
        self.ask = ask

    def read(self, text: str) -> Value:
        return decode(self.graphson(text))

    def graphson(self, text: str) -> Any:
        match = re.fullmatch(r"(\w+)\[(.*)\](?:\.(\w+))?", text, re.DOTALL)
        if not match:
            return CONSTANTS.get(text, text)
        tag, body, suffix = match.groups()
        if tag == "str":
            return body
        if tag == "d":
            finite = body not in ("NaN", "Infinity", "-Infinity")
            return tagged(NUMBER_TYPES[suffix or "d"], Digits(body) if finite else body)
        if tag in NAMED_TYPES:
            return tagged(NAMED_TYPES[tag], DIRECTION_ALIASES.get(body, body))
        if tag in SEQUENCE_TYPES:
            items = split_items(body)
            items = list(dict.fromkeys(items)) if tag == "s" else items
            return tagged(SEQUENCE_TYPES[tag], [self.graphson(item) for item in items])
        if tag == "p":
            return tagged("g:Path", {"objects": self.graphson(f"l[{body}]")})
        if tag == "m":
            return self.from_json(json.loads(body))
        if tag not in ("v", "e", "vp"):
            return text
        element = self.element(tag, body)
        if suffix == "sid":
            return (
                element.content
                if isinstance(element.content, str)
                else str(element.content.content)
            )
        return encode(element.content if suffix == "id" else element)

    def from_json(self, node: Any) -> Any:
        if isinstance(node, dict):
            return tagged("g:Map", [self.from_json(it) for entry in node.items() for it in entry])
        if isinstance(node, list):
            return tagged("g:List", [self.from_json(item) for item in node])
        if isinstance(node, str):
            return self.graphson(node)
        if node is None or isinstance(node, bool):
            return node
        return tagged("g:Double" if isinstance(node, float) else "g:Int32", node)

    def element(self, tag: str, body: str) -> Typed:
        if tag == "v":
            found = self.ask("g.V().has('name', a)", {"a": body})
        else:
            start, _, end = body.partition("->")
            name, _, key = start.rpartition("-")
            if tag == "e":
                query = "g.V().has('name', a).outE(b).filter(inV().has('name', c))"
                found = self.ask(query, {"a": name, "b": key, "c": end})
            else:
                query = "g.V().has('name', a).properties().has(T.key, b).has(T.value, c)"
                found = self.ask(query, {"a": name, "b": key, "c": self.read(end)})
        if not found or not isinstance(found[0], Typed):
            raise NonPass(Verdict.WRONG, "an element is missing", f"{tag}[{body}]")
        return found[0]

    def tree(self, drawing: str) -> Value:
        """Reads lines of '|--value', indented three spaces a level."""
        levels: list[list[Any]] = [[]]
        for line in drawing.splitlines():
            indent, _, text = line.partition("|--")
            children: list[Any] = []
            del levels[len(indent) // 3 + 1 :]
            levels[-1].append(
                {"key": self.graphson(text.strip()), "value": tagged("g:Tree", children)}
            )
            levels.append(children)
        return decode(tagged("g:Tree", levels[0]))


def literal(graphson: Any) -> str:
    """The Gremlin text of a side effect's value, where the grammar takes no variable."""
    if not isinstance(graphson, dict):
        return json.dumps(graphson)
    name, content = graphson["@type"], graphson["@value"]
    if name == "g:Map":
        entries = zip(content[::2], content[1::2], strict=True)
        return f"[{', '.join(f'{map_key(key)}: {literal(it)}' for key, it in entries) or ':'}]"
    if name in SEQUENCE_TYPES.values():
        items = ", ".join(map(literal, content))
        return f"[{items}]" if name == "g:List" else f"{{{items}}}"
    suffixes = {type_name: suffix for suffix, type_name in NUMBER_TYPES.items()}
    return f"{content}{suffixes[name]}" if name in suffixes else f"{name[2:]}.{content}"


def map_key(graphson: Any) -> str:
    return literal(graphson) if isinstance(graphson, str) else f"({literal(graphson)})"
