"""Random traversals whose results, as a bag, do not depend on the order of a graph's elements.

A rule gives the kinds of object that a piece of text takes, the text, and the kind that it gives.
In the text, <name> is one of FILLERS, <?> a traversal that tests the current object, <=> one that
keeps its kind, and <:kind> one that leads to that kind. <same> is a label of the current kind,
<label> any label, and <fresh> a new side effect's key.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from differential.tinkergraph.graphs import EDGE_LABELS, MOST_VERTICES, VERTEX_LABELS, WORDS
from differential.tinkergraph.rules import (
    FORGETTING,
    HISTORY,
    READS,
    SOURCES,
    STARTS,
    WHOLE,
    WRITES,
    Rule,
)

MOST_DEPTH = 2
MOST_HOPS = 5
SHARE_OF_WHOLE = 0.25
HOP = re.compile(r"\b(out|in|both)E?\(|\bV\(\)")


def one_of(*choices: str) -> Callable[[Random], str]:
    return lambda random: random.choice(choices)


def names(choices: list[str], least: int) -> Callable[[Random], str]:
    return lambda random: ", ".join(map(repr, random.sample(choices, random.randint(least, 2))))


def predicate(operand: str, *others: str) -> Callable[[Random], str]:
    simple = [f"{name}({operand})" for name in ("eq", "neq", "lt", "lte", "gt", "gte")]
    pairs = ("within", "without", "between", "inside", "outside")
    simple += [*others, *(f"{name}({operand}, {operand})" for name in pairs)]

    def choose(random: Random) -> str:
        shape = random.choice(["{}"] * 6 + ["{}.and({})", "{}.or({})", "P.not({})"])
        return shape.format(random.choice(simple), random.choice(simple))

    return choose


WIDE_NUMBERS = [
    *["<int>", "<int>b", "<int>s", "<int>L", "<int>n", "<few>.5f", "<few>.25d", "<few>.50m"],
    *["0.1f", "0.1d", "0.1m", "-3", "-0.0d", "127b", "32767s", "2147483647"],
    *["9223372036854775807L", "1e10d", "1e-5f", "3e38f", "Infinity", "-Infinity"],
]
LITERALS = [
    *["<wide>"] * 5,
    "NaN",  # not among the numbers for arithmetic, where TinkerGraph takes it for a zero
    *["<word>", "<word>", "'12'", "'1.5'", "'true'", "'2024-02-29'", "true", "false", "null"],
    *["[]", "[<wide>, <word>]", "[<word>, null, <word>]", "[<int>, <int>, <int>]", "[[1], [2, 3]]"],
    *["{<int>}", "['a': <int>]", "UUID('123e4567-e89b-12d3-a456-426614174000')"],
    *["datetime('2024-01-31T0<int>:00:00Z')", "datetime('1969-12-31T23:59:59.5-03:30')"],
]
SCALAR_STEPS = [
    *(
        f"{name}({scope})"
        for name in ("asString", "length", "toUpper", "trim", "lTrim", "rTrim")
        for scope in ("", "local")
    ),
    *(
        f"{name}(<literal>)"
        for name in ("combine", "merge", "product", "intersect", "difference", "disjunct")
    ),
    *(f"{name}(<literally>)" for name in ("all", "any", "none")),
    *(f"{name}(local)" for name in ("count", "dedup", "order", "sum", "max", "mean")),
    *["asBool()", "asDate()", "asNumber()", "asNumber(GType.<type>)", "asNumber(GType.<type>)"],
    *["reverse()", "unfold()", "index()", "conjoin(<part>)", "concat(<word>, null)", "split(null)"],
    *["split('')", "split(local, <part>)", "replace(<part>, null)", "substring(-<few>, <int>)"],
    *["dateAdd(DT.hour, -<int>)", "dateDiff(datetime('2020-01-01'))", "format('%{a} %{_}')"],
    *["limit(local, <few>)", "skip(local, <few>)", "tail(local, <few>)", "math('ceil(_) % 3')"],
]
TEXT_TESTS = ["containing", "startingWith", "endingWith", "notContaining", "notStartingWith"]
FILLERS: dict[str, Callable[[Random], str]] = {
    "int": lambda random: str(random.randint(0, 6)),
    "few": lambda random: str(random.randint(0, 3)),
    "some": lambda random: str(random.randint(1, 3)),
    "id": lambda random: str(random.randint(1, MOST_VERTICES)),
    "ids": lambda random: str(random.sample(range(1, MOST_VERTICES + 1), 3))[1:-1],
    "name": lambda random: f"'v{random.randint(1, MOST_VERTICES)}'",
    "word": one_of(*map(repr, WORDS)),
    "part": one_of("'e'", "'b'", "'v'", "' '", "'ee'", "'1'"),
    "number": one_of("<int>", "<int>", "<int>L", "<few>.5d", "<few>.0d", "<few>.5f", "-1"),
    "value": one_of("<number>", "<number>", "<word>", "true"),
    "vlabel": one_of(*map(repr, VERTEX_LABELS)),
    "elabel": one_of(*map(repr, EDGE_LABELS)),
    "elabels": names([*EDGE_LABELS, "absent"], 0),
    "labels": names(VERTEX_LABELS + EDGE_LABELS, 1),
    "key": one_of("'name'", "'age'", "'score'", "'word'", "'mixed'", "'weight'", "'absent'"),
    "keys": names(["name", "age", "score", "word", "mixed", "weight"], 0),
    "way": one_of("out", "out", "in", "both"),
    "order": one_of("asc", "desc"),
    "pop": one_of("first", "last"),
    "numeric": predicate("<number>"),
    "counted": predicate("<few>"),
    "textual": predicate("<word>", "regex('^[bv]')", *(f"{name}(<part>)" for name in TEXT_TESTS)),
    "general": predicate("<value>"),
    "direction": one_of("OUT", "IN", "BOTH"),
    "reduce": one_of("sum", "min", "max", "mean"),
    "operator": one_of("sum", "minus", "mult", "div", "min", "max", "assign"),
    "wide": one_of(*WIDE_NUMBERS),
    "literal": one_of(*LITERALS),
    "literally": predicate("<literal>"),
    "type": one_of("BYTE", "SHORT", "INT", "LONG", "BIGINT", "FLOAT", "DOUBLE", "BIGDECIMAL"),
    "scalar": one_of(*SCALAR_STEPS),
}


@dataclass
class Position:
    """What is known of the traversers at some point of a traversal."""

    kind: str
    labels: dict[str, str] = field(default_factory=dict)  # the kind under each
    has_history: bool = True  # false once a step has picked one of several equal traversers


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.hops = self.serial = 0

    def fill(self, text: str, at: Position, depth: int) -> str:
        def replace(match: re.Match[str]) -> str:
            name = match[1]
            if name in FILLERS:
                return self.fill(FILLERS[name](self.random), at, depth)
            if name == "same":
                return self.random.choice([it for it in at.labels if at.labels[it] == at.kind])
            if name == "label":
                return self.random.choice(list(at.labels))
            if name == "fresh":
                return f"'s{serial}'"
            goal = {"?": None, "=": at.kind}.get(name, name[1:])
            chained = text[: match.start()].endswith(".")
            return ("" if chained else "__.") + self.child(at, goal, depth + 1)

        serial = self.serial = self.serial + 1
        return re.sub(r"<([\w?=:]+)>", replace, text)

    def allows(self, rule: Rule, at: Position, depth: int) -> bool:
        return (
            (rule.takes == "*" or at.kind in rule.takes.split())
            and (depth < MOST_DEPTH or not re.search(r"<[?=:]", rule.text))
            and (self.hops < MOST_HOPS or not HOP.search(rule.text))
            and ("<same>" not in rule.text or at.kind in at.labels.values())
            and ("<label>" not in rule.text or bool(at.labels))
            and (at.has_history or rule not in HISTORY)
            and (depth == 0 or not rule.outermost)
        )

    def step(self, rules: list[Rule], at: Position, depth: int) -> str:
        allowed = [rule for rule in rules if self.allows(rule, at, depth)]
        [rule] = self.random.choices(allowed, [rule.weight for rule in allowed])
        self.hops += len(HOP.findall(rule.text)) * (3 if "repeat" in rule.text else 1)
        text = self.fill(rule.text, at, depth)
        at.kind = at.kind if rule.gives == "=" else rule.gives
        if rule in FORGETTING:
            at.labels, at.has_history = {}, False
        elif depth == 0 and self.random.random() < 0.2:
            label = self.random.choice(["'a'", "'b'", "'c'"])
            at.labels[label] = at.kind if at.labels.get(label, at.kind) == at.kind else "any"
            text += f".as({label})"
        return text

    def child(self, parent: Position, goal: str | None, depth: int) -> str:
        """Gives up on the goal after some tries, for a constant of its kind."""
        for _ in range(20):
            at, hops = Position(parent.kind, dict(parent.labels), parent.has_history), self.hops
            rules = READS + HISTORY + (FORGETTING if goal is None else [])
            steps = [self.step(rules, at, depth) for _ in range(self.random.randint(1, 2))]
            if goal in (None, at.kind):
                return ".".join(steps)
            self.hops = hops
        constants = {"number": "constant(1)", "string": "constant('x')", "vertex": "V(1)"}
        return "identity()" if goal == parent.kind else constants[goal or ""]

    def traversal(self, writes: bool) -> str:
        """The text after g."""
        at = Position("start")
        if not writes and self.random.random() < SHARE_OF_WHOLE:
            return "." + self.step(WHOLE, at, 1)
        source = "" if writes else self.fill(self.random.choice(SOURCES), at, 1)
        steps = [self.step(STARTS, at, 0)]
        for _ in range(self.random.randint(0, 2) if writes else self.random.randint(1, 5)):
            steps.append(self.step(READS + HISTORY + FORGETTING, at, 0))
        if writes:
            steps.append(self.step(WRITES, at, 0).partition(".as('")[0] + ".count()")
        return source + "." + ".".join(steps)
