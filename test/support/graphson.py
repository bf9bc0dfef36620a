"""Gremlin values in a form whose equality is Java's: 1 is not 1L, and a list is not a set."""

import json
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from support.database import Connection, column


@dataclass(frozen=True)
class Typed:
    """Any value but null, a boolean or a string. graphson is the form that it was read from."""

    kind: str
    content: Any
    graphson: Any = field(default=None, compare=False)

    def __repr__(self) -> str:
        if self.kind in ("Map", "Tree"):
            inside = ", ".join(sorted(f"{key!r}: {item!r}" for key, item in self.content))
        elif self.kind == "Set":
            inside = ", ".join(sorted(map(repr, self.content)))
        elif isinstance(self.content, tuple):
            inside = ", ".join(map(repr, self.content))
        else:
            inside = str(self.content)
        return f"{self.kind}({inside})"


Value = Typed | str | bool | None


def tagged(name: str, content: Any) -> dict[str, Any]:
    return {"@type": name, "@value": content}


def single_precision(number: Any) -> str:
    return repr(struct.unpack("f", struct.pack("f", float(number)))[0])


def instant(text: str) -> str:
    """Years beyond Python's 9999 have a sign, and compare as they are written."""
    text = text.replace("Z", "+00:00")
    return text if text.startswith(("+", "-", "0000")) else datetime.fromisoformat(text).isoformat()


def pairs(flat: list[Any]) -> frozenset[tuple[Value, Value]]:
    entries = {decode(key): decode(item) for key, item in zip(flat[::2], flat[1::2], strict=True)}
    return without_repeats(entries.items(), len(flat) // 2)


def without_repeats(members: Iterable[Any], count: int) -> frozenset[Any]:
    """A set or map that repeats a member must not equal the one that does not."""
    distinct = frozenset(members)
    return distinct if len(distinct) == count else distinct | {("repeated", count)}


# What decides equality for each type. Reals are text, so that NaN is NaN and 0.0 is not -0.0.
CONTENTS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["Byte", "Int16", "Int32", "Int64", "BigInteger"], int),
    **dict.fromkeys(["UUID", "T", "Direction", "Merge"], str),
    **dict.fromkeys(["Vertex", "Edge", "VertexProperty"], lambda it: decode(it["id"])),
    "Float": single_precision,
    "Double": lambda it: repr(float(it)),
    "BigDecimal": lambda it: str(Decimal(it)),
    "OffsetDateTime": instant,
    "List": lambda it: tuple(map(decode, it)),
    "Set": lambda it: without_repeats(map(decode, it), len(it)),
    "Map": pairs,
    "Tree": lambda it: pairs([node[part] for node in it for part in ("key", "value")]),
    "Path": lambda it: tuple(map(decode, it["objects"]["@value"])),
    "Property": lambda it: (it["key"], decode(it["value"])),
    "graph": lambda it: tuple(frozenset(map(decode, it[part])) for part in ("vertices", "edges")),
}


def decode(graphson: Any) -> Value:
    """What lacks a type that GraphSON 3 requires equals no well-formed value."""
    if graphson is None or isinstance(graphson, str | bool):
        return graphson
    if not isinstance(graphson, dict) or "@type" not in graphson:
        return Typed("untyped", repr(graphson), graphson)
    kind = graphson["@type"].partition(":")[2]
    return Typed(kind, CONTENTS.get(kind, repr)(graphson["@value"]), graphson)


class Digits(str):
    """A JSON number with a fraction, kept as it was written."""


def parse(text: str) -> Value:
    return decode(json.loads(text, parse_float=Digits))


def dump(graphson: Any) -> str:
    if isinstance(graphson, Digits):
        return graphson
    if isinstance(graphson, list):
        return f"[{', '.join(map(dump, graphson))}]"
    if isinstance(graphson, dict):
        return f"{{{', '.join(f'{dump(key)}: {dump(it)}' for key, it in graphson.items())}}}"
    return json.dumps(graphson)


def encode(value: Value) -> Any:
    return value.graphson if isinstance(value, Typed) else value


def traverse(
    connection: Connection, graph: str, query: str, parameters: dict[str, Value] | None = None
) -> list[Value]:
    bound = dump({name: encode(it) for name, it in (parameters or {}).items()})
    statement = "SELECT result::text FROM graticule.gremlin_graphson(%s, %s, %s::jsonb) AS result"
    return [parse(text) for text in column(connection, statement, graph, query, bound)]
