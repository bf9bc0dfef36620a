"""Random expressions of a given type, whose values do not depend on the order of evaluation.

Any of them may be null. A "bag" is a list in no fixed order, so only what ignores order reads one.
A template's <type> stands for an expression of that type, and <:type> for one that may also use a
new variable @, whose type is in the template's <@type>.
"""

import re
from random import Random

from differential.neo4j.graphs import DATES, LABELS, MIXED, STRINGS, TYPES

Scope = dict[str, str]  # the type of each variable

SCALARS = ["int", "int", "float", "string", "bool", "list", "date", "any"]
KEYS = {
    "int": ["i", "i", "id"],
    "float": ["f"],
    "string": ["s"],
    "bool": ["b"],
    "list": ["l"],
    "date": ["d"],
    "any": ["m", "m", "missing"],
}
LITERALS = {
    "int": ["-1", "0", "1", "2", "3"],
    "float": ["-0.5", "0.5", "1.5"],
    "string": STRINGS,
    "bool": ["true", "false"],
    "list": ["[]", "[1]", "[1, 2]", "[2, null]", "[0, 1, 3]"],
    "bag": ["[]", "[1, 1]", "[null]"],
    "date": DATES,
    "any": MIXED,
}
COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="]

TEMPLATES = {
    "int": """(<int> + <int>); (<int> - <int>); (<int> * <int>); (<int> / 2); (<int> % 2); abs(<int>)
        size(<list>); size(<bag>); size(<string>); <list>[<int>]; head(<list>); last(<list>)
        toInteger(<float>); sign(<int>); length(<path>); size(<edges>); <date>.month
        reduce(t@ = <int>, @ IN <list><@int> | t@ + <:int>); size(labels(<node>)); <map>.a
        size(keys(<node>)); duration.inDays(<date>, <date>).days""",
    "float": "(<float> + <int>); (<int> - <float>); abs(<float>); (toFloat(<int>) + 0.5)",
    "string": """(<string> + <string>); toUpper(<string>); toString(<int>); toString(<bool>)
        type(<edge>); left(<string>, 1); reverse(<string>); replace(<string>, 'a', <string>)
        substring(<string>, 1); toString(<date>); toString(<float>); <map>.b""",
    "bool": """(<bool> AND <bool>); (<bool> OR <bool>); (<bool> OR <bool>); (<bool> XOR <bool>)
        (NOT <bool>); (NOT <bool>); (<int> IN <list>); (<int> IN <bag>); (<any> IN [<any>, <int>])
        (<string> STARTS WITH <string>); (<string> CONTAINS <string>); (<string> =~ '.*a')
        (<string> ENDS WITH <string>); (<int> < <int> <= <int>); (<node> IS NULL)
        (<node> IS NOT NULL); (<edge> IS NULL); (<path> IS NULL); (<node> = <node>)
        (<node> <> <node>); (<edge> = <edge>); (<edge> <> <edge>); (<node> IN <nodes>)
        (<edge> IN <edges>); (<any> IS :: INTEGER); (<any> IS :: STRING NOT NULL); (<map> = <map>)
        all(@ IN <bag><@int> WHERE <:bool>); any(@ IN <list><@int> WHERE <:bool>)
        none(@ IN <nodes><@node> WHERE <:bool>); all(@ IN <edges><@edge> WHERE <:bool>)
        single(@ IN <list><@int> WHERE <:bool>); isEmpty(<list>); ('A' IN labels(<node>))""",
    "list": """[<int>, <int>]; (<list> + <list>); <list>[<int>..]; <list>[..<int>]; tail(<list>)
        reverse(<list>); range(0, coalesce(<int>, 1) % 3); [@ IN <list><@int> WHERE <:bool>]
        [@ IN <list><@int> | <:int>]; [@ IN <nodes><@node> | <:int>]
        [@ IN <edges><@edge> WHERE <:bool> | @.id]""",
    "bag": "<list>; [@ IN <bag><@int> WHERE <:bool>]; (<bag> + <bag>)",
    "date": """(<date> + duration('P1M')); (<date> - duration({days: coalesce(<int>, 0)}))""",
    "any": "<int>; <string>; <bool>; <float>; <list>",
    "node": "startNode(<edge>); endNode(<edge>); head(<nodes>); last(<nodes>)",
    "edge": "head(<edges>); last(<edges>)",
    "nodes": "nodes(<path>); [<node>, <node>]; tail(<nodes>)",
    "edges": "relationships(<path>); [<edge>]",
    "map": "{a: <int>, b: <string>}; {a: <int>}",
    "path": "",
}
FORMS = {
    kind: [form.strip() for form in re.split(r"[;\n]", text) if form.strip()]
    for kind, text in TEMPLATES.items()
}

# A type can be made only if a variable of one of these is in scope.
SOURCES = {
    "node": {"node", "edge", "path", "nodes"},
    "edge": {"edge", "path", "edges"},
    "nodes": {"node", "path", "nodes"},
    "edges": {"edge", "path", "edges"},
    "path": {"path"},
}
SLOT = re.compile(r"<([:@]?)([a-z]+)>")


def of_type(scope: Scope, *kinds: str) -> list[str]:
    return [name for name, kind in scope.items() if kind in kinds]


def can_make(scope: Scope, kind: str) -> bool:
    return kind not in SOURCES or bool(SOURCES[kind] & set(scope.values()))


class Expressions:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.names = 0

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def new_name(self, kind: str) -> str:
        self.names += 1
        return f"{kind[0]}{self.names}"

    def subquery_expression(self, scope: Scope, kind: str) -> str | None:
        """For a subclass that knows patterns."""
        raise NotImplementedError

    def label_expression(self, names: list[str], depth: int = 1) -> str:
        if depth == 0 or self.chance(0.65):
            return self.random.choice([*names * 5, "Unknown"])
        first, second = (self.label_expression(names, depth - 1) for _ in range(2))
        return self.random.choice(
            [f"{first}|{second}", f"{first}|{second}", f"{first}&{second}", f"!{first}", "%"]
        )

    def leaf(self, scope: Scope, kind: str) -> str | None:
        variables = of_type(scope, kind)
        owners = of_type(scope, "node", "edge")
        if variables and (kind in SOURCES or self.chance(0.6)):
            return self.random.choice(variables)
        if kind in KEYS and owners and self.chance(0.7):
            return f"{self.random.choice(owners)}.{self.random.choice(KEYS[kind])}"
        if kind in LITERALS:
            return "null" if self.chance(0.06) else self.random.choice(LITERALS[kind])
        return None

    def comparison(self, scope: Scope, depth: int) -> str:
        kind = self.random.choice(SCALARS)
        left = self.expression(scope, kind, depth)
        if self.chance(0.25):
            return f"({left} IS {self.random.choice(['', 'NOT '])}NULL)"
        if of_type(scope, "node") and self.chance(0.15):
            return f"({self.random.choice(of_type(scope, 'node'))}:{self.label_expression(LABELS)})"
        if of_type(scope, "edge") and self.chance(0.05):
            return f"({self.random.choice(of_type(scope, 'edge'))}:{self.label_expression(TYPES)})"
        other = self.random.choice([kind] * 6 + ["any"])
        right = self.random.choice(LITERALS[other])
        if self.chance(0.5):
            right = self.expression(scope, other, depth)
        return f"({left} {self.random.choice(COMPARISONS)} {right})"

    def choice(self, scope: Scope, kind: str, depth: int) -> str:
        first, second = (self.expression(scope, kind, depth) for _ in range(2))
        otherwise = f" ELSE {second}" if self.chance(0.6) else ""
        if self.chance(0.4):
            return f"coalesce({first}, {second})"
        if self.chance(0.3):
            subject, value = (self.expression(scope, "int", 0) for _ in range(2))
            return f"CASE {subject} WHEN {value} THEN {first}{otherwise} END"
        return f"CASE WHEN {self.expression(scope, 'bool', depth)} THEN {first}{otherwise} END"

    def fill(self, scope: Scope, form: str, depth: int) -> str:
        local = self.new_name("x")
        declared = re.search(r"<@(\w+)>", form)
        inner = scope | {local: declared[1]} if declared else scope

        def slot(found: re.Match[str]) -> str:
            mark, kind = found.groups()
            return "" if mark == "@" else self.expression(inner if mark else scope, kind, depth)

        return SLOT.sub(slot, form).replace("@", local)

    def expression(self, scope: Scope, kind: str, depth: int = 2) -> str:
        if (depth <= 0 or self.chance(0.3)) and (leaf := self.leaf(scope, kind)):
            return leaf
        if depth > 0 and self.chance(0.3) and (text := self.subquery_expression(scope, kind)):
            return text
        if kind == "bool" and self.chance(0.5):
            return self.comparison(scope, depth - 1)
        if depth > 0 and self.chance(0.12):
            return self.choice(scope, kind, depth - 1)
        forms = [
            form
            for form in FORMS[kind]
            if all(can_make(scope, needed) for mark, needed in SLOT.findall(form) if not mark)
        ]
        if not forms:
            return self.random.choice(of_type(scope, kind))
        return self.fill(scope, self.random.choice(forms), depth - 1)
