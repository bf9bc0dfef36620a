"""Random queries that have one right answer, rich in OPTIONAL MATCH, nulls and subqueries."""

from dataclasses import dataclass
from random import Random

from differential.neo4j.expressions import SCALARS, Expressions, Scope, can_make, of_type
from differential.neo4j.graphs import LABELS, TYPES, VALUES

LENGTHS = ["*0..1", "*1..2", "*0..2", "*2", "*..2", "*2..3", "*0"]
QUANTIFIERS = ["{1,2}", "{0,1}", "{2}", "{,2}"]
SORTABLE = {"int", "float", "string", "bool", "list", "date", "any", "node", "edge"}

# Enough to be interesting, and too few to make millions of rows.
MOST_PATTERNS = 5


@dataclass(frozen=True)
class Query:
    text: str
    bags: frozenset[str] = frozenset()  # the columns whose lists have no fixed order
    is_sorted: bool = False
    writes: bool = False


class Generator(Expressions):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.patterns = 0

    def declare(self, scope: Scope, kind: str) -> str:
        name = self.new_name(kind)
        scope[name] = kind
        return name

    def property_map(self, outer: Scope) -> str:
        if not self.chance(0.06):
            return ""
        if outer and self.chance(0.4):
            return f" {{{self.random.choice(['i', 'id'])}: {self.expression(outer, 'int', 0)}}}"
        key = self.random.choice(list(VALUES))
        return f" {{{key}: {self.random.choice(VALUES[key])}}}"

    def node(self, scope: Scope, outer: Scope, reuse: float, names: float = 0.75) -> str:
        name = ""
        if of_type(scope, "node") and self.chance(reuse):
            name = self.random.choice(of_type(scope, "node"))
        elif self.chance(names):
            name = self.declare(scope, "node")
        labels = f":{self.label_expression(LABELS)}" if self.chance(0.2) else ""
        return f"({name}{labels}{self.property_map(outer)})"

    def arrow(self, inside: str) -> str:
        return self.random.choice(["-[{}]->", "<-[{}]-", "-[{}]-"]).format(inside)

    def types(self) -> str:
        return self.random.choice(["", "", "", ":R", ":S", ":R|S", ":R|Unknown"])

    def edge(self, scope: Scope, outer: Scope, unused: list[str], names: float) -> str:
        if self.chance(0.15):
            name = self.declare(scope, "edges") if self.chance(names) else ""
            length = self.random.choice(LENGTHS)
            return self.arrow(f"{name}{self.types()}{length}{self.property_map(outer)}")
        name = ""
        if unused and self.chance(0.15):
            name = unused.pop(self.random.randrange(len(unused)))
        elif self.chance(names):
            name = self.declare(scope, "edge")
        types = f":{self.label_expression(TYPES)}" if self.chance(0.4) else ""
        return self.arrow(f"{name}{types}{self.property_map(outer)}")

    def quantified(self, scope: Scope, outer: Scope) -> str:
        if self.chance(0.4):
            return self.arrow(self.types()) + self.random.choice(QUANTIFIERS)
        inner: Scope = {}
        first, second = (self.node(inner, {}, 0) for _ in range(2))
        text = first + self.arrow(self.declare(inner, "edge") + self.types()) + second
        if self.chance(0.4):
            text += f" WHERE {self.comparison(inner | outer, 0)}"
        scope.update({name: f"{kind}s" for name, kind in inner.items()})
        return f" ({text}){self.random.choice(QUANTIFIERS)} "

    def path(self, scope: Scope, outer: Scope, unused: list[str], hops: list[int]) -> str:
        self.patterns += 1
        text = self.node(scope, outer, 0.75)
        for _ in range(self.random.choice(hops)):
            text += self.edge(scope, outer, unused, 0.5) + self.node(scope, outer, 0.2)
        return f"{self.declare(scope, 'path')} = {text}" if self.chance(0.12) else text

    def lone_path(self, scope: Scope, outer: Scope) -> str:
        """Of a kind that cannot share its MATCH with any other."""
        self.patterns += 1
        start = self.node(scope, outer, 0.7)
        if self.chance(0.6):
            text = start + self.quantified(scope, outer) + self.node(scope, outer, 0.2)
            return f"{self.declare(scope, 'path')} = {text}" if self.chance(0.3) else text
        step = self.arrow(self.types()) + self.random.choice(["+", "*", "{1,3}"])
        selector = self.random.choice(["ALL SHORTEST", "ALL SHORTEST", "SHORTEST 2 GROUPS"])
        text = start + step + self.node(scope, outer, 0.2)
        return f"{self.declare(scope, 'path')} = {selector} {text}"

    def where(self, scope: Scope, share: float) -> str:
        """Most conditions are rarely true, so some are turned round to let rows through."""
        if not self.chance(share):
            return ""
        form = self.random.choice(["{}", "{}", "NOT {}", "NOT {}", "coalesce({}, true)"])
        return f" WHERE {form.format(self.expression(scope, 'bool'))}"

    def pattern(self, scope: Scope) -> str:
        outer, unused = dict(scope), of_type(scope, "edge")
        if self.chance(0.12):
            return self.lone_path(scope, outer) + self.where(scope, 0.3)
        count = 2 if self.chance(0.15) else 1
        paths = [self.path(scope, outer, unused, [0, 1, 1, 1, 2]) for _ in range(count)]
        return ", ".join(paths) + self.where(scope, 0.35)

    def subquery_expression(self, scope: Scope, kind: str) -> str | None:
        if kind not in ("bool", "int", "bag", "list") or self.patterns >= MOST_PATTERNS + 2:
            return None
        inner = dict(scope)
        word = {"bool": "EXISTS", "int": "COUNT"}.get(kind, "COLLECT")
        if kind == "bool" and of_type(scope, "node") and self.chance(0.25):
            self.patterns += 1
            ends = [self.node(inner, {}, reuse, names=0) for reuse in (1, 0.3)]
            return f"exists({ends[0]}{self.edge(inner, {}, [], 0)}{ends[1]})"
        if kind == "bag" and self.chance(0.5):
            path = self.path(inner, scope, [], [1, 1, 2]) + self.where(inner, 0.3)
            return f"[{path} | {self.expression(inner, 'int', 0)}]"
        if word != "COLLECT" and self.chance(0.6):
            return f"{word} {{ {self.pattern(inner)} }}"
        self.patterns += 1
        body = self.match(inner)
        if self.chance(0.3):
            body += " " + self.random.choice([self.match, self.unwind])(inner)
        distinct = "DISTINCT " if self.chance(0.2) else ""
        name = self.new_name("column")
        body += f" RETURN {distinct}{self.expression(inner, 'int', 1)} AS {name}"
        if kind == "list" or self.chance(0.2):
            body += f" ORDER BY {name}{self.random.choice(['', ' DESC'])}{self.window()}"
        return f"{word} {{ {body} }}"

    def match(self, scope: Scope) -> str:
        optional = "OPTIONAL " if self.chance(0.7 if scope else 0.3) else ""
        return f"{optional}MATCH {self.pattern(scope)}"

    def unwind(self, scope: Scope) -> str:
        kinds = [kind for kind in ("list", "bag", "nodes", "edges") if can_make(scope, kind)]
        kind = self.random.choice(kinds)
        items = self.expression(scope, kind, 1)
        item = self.declare(scope, {"nodes": "node", "edges": "edge"}.get(kind, "int"))
        return f"UNWIND {items} AS {item}"

    def aggregate(self, scope: Scope) -> tuple[str, str]:
        distinct = "DISTINCT " if self.chance(0.25) else ""
        match self.random.choice(["count", "count", "rows", "sum", "avg", "extreme", "collect"]):
            case "rows":
                return self.random.choice(["count(*)", "count(*)", "count(*) + 1"]), "int"
            case "count":
                counted = [name for name, kind in scope.items() if kind != "bag"]
                return f"count({distinct}{self.random.choice(counted or ['null'])})", "int"
            case "sum":
                return f"sum({distinct}{self.expression(scope, 'int', 1)})", "int"
            case "avg":
                mean = f"avg({distinct}{self.expression(scope, 'int', 1)})"
                return f"toInteger(floor({mean} * 100 + 0.123))", "int"
            case "extreme":
                kind = self.random.choice(SCALARS)
                return (
                    f"{self.random.choice(['min', 'max'])}({self.expression(scope, kind, 1)})",
                    kind,
                )
        return f"collect({distinct}{self.expression(scope, 'int', 1)})", "bag"

    def window(self) -> str:
        skip = f" SKIP {self.random.randint(0, 2)}" if self.chance(0.25) else ""
        return skip + (
            f" LIMIT {self.random.choice([0, 1, 1, 2, 2, 3, 5, 9])}" if self.chance(0.6) else ""
        )

    def order(self, columns: Scope) -> str:
        """By every column, so that rows that tie are the same."""
        keys = [
            f"{name}.id" if kind in ("node", "edge") else name for name, kind in columns.items()
        ]
        self.random.shuffle(keys)
        directed = (key + self.random.choice(["", " DESC"]) for key in keys)
        return f" ORDER BY {', '.join(directed)}{self.window()}"

    def projection(self, scope: Scope, renames: bool = False) -> str:
        """Leaves the columns in scope."""
        groups, distinct = self.chance(0.3), self.chance(0.2)
        kinds = [*SCALARS, "bag", "bag", "map", "node", "edge", "nodes"]
        usable = {kind for kind in [*kinds, *scope.values()] if can_make(scope, kind)}
        usable -= {"bag"} if groups or distinct else set()
        kept = [
            name for name in scope if scope[name] in usable and self.chance(0.3 if groups else 0.7)
        ]
        items = [(name, scope[name]) for name in kept]
        for _ in range(self.random.choice([0, 1, 1, 2]) or int(not items and not groups)):
            kind = self.random.choice([kind for kind in kinds if kind in usable])
            items.append((self.expression(scope, kind), kind))
        if groups:
            items += [self.aggregate(scope) for _ in range(self.random.randint(1, 2))]
        columns: Scope = {}
        texts = []
        for text, kind in items:
            if text in kept and text not in columns and not renames:
                columns[text] = kind
                texts.append(text)
            else:
                texts.append(f"{text} AS {self.declare(columns, kind)}")
        scope.clear()
        scope.update(columns)
        sorts = self.chance(0.3) and set(columns.values()) <= SORTABLE
        head = "DISTINCT " if distinct and not groups else ""
        return head + ", ".join(texts) + (self.order(columns) if sorts else "")

    def with_clause(self, scope: Scope) -> str:
        if scope and self.chance(0.15):
            return f"WITH *{self.where(scope, 1)}"
        return f"WITH {self.projection(scope)}{self.where(scope, 0.3)}"

    def union(self, scope: Scope, start: str = "") -> tuple[str, Scope]:
        columns: Scope = {}
        for _ in range(self.random.randint(1, 2)):
            self.declare(columns, self.random.choice(["int", "string", "any"]))
        parts = []
        for _ in range(2):
            inner = dict(scope)
            body = self.clauses(inner, self.random.randint(0, 2))
            items = (
                f"{self.expression(inner, kind, 1)} AS {name}" for name, kind in columns.items()
            )
            parts.append(f"{start}{body} RETURN {', '.join(items)}")
        return self.random.choice([" UNION ", " UNION ALL "]).join(parts), columns

    def call(self, scope: Scope) -> str:
        self.patterns += 1
        inner = {name: kind for name, kind in scope.items() if self.chance(0.6)}
        head, start = f"CALL ({', '.join(inner)})", ""
        if self.chance(0.3):
            head, start = "CALL", f"WITH {', '.join(inner)} " if inner else ""
        if self.chance(0.2):
            body, inner = self.union(inner, start)
        else:
            body = start + self.clauses(inner, self.random.randint(1, 2))
            body += f" RETURN {self.projection(inner, renames=True)}"
        scope.update(inner)
        return f"{'OPTIONAL ' if self.chance(0.25) else ''}{head} {{ {body} }}"

    def clauses(self, scope: Scope, count: int) -> str:
        texts = []
        for _ in range(count):
            makers = [self.match] * 5 + [self.call] * 2 + [self.with_clause] * 2 + [self.unwind]
            if self.patterns >= MOST_PATTERNS:
                makers = [self.with_clause]
            elif not scope:
                makers = [self.match] * 6 + [self.unwind]
            texts.append(self.random.choice(makers)(scope))
        return " ".join(texts)

    def change(self, scope: Scope) -> str:
        """Each gives the same graph in whatever order the rows come."""
        nodes, edges = of_type(scope, "node"), of_type(scope, "edge")
        value = self.random.choice(VALUES["i"])
        label = self.random.choice([*LABELS, "New"])
        forms = [
            f"CREATE (:{label} {{i: {self.leaf(scope, 'int')}}})",
            f"MERGE (:{label} {{i: {value}}})",
            f"MERGE (new:New {{i: coalesce({self.leaf(scope, 'int')}, 9)}}) "
            "ON CREATE SET new.c = 1 ON MATCH SET new.c = new.c + 1",
        ]
        if nodes or edges:
            one = self.random.choice(nodes + edges)
            forms += [
                f"SET {one}.i = {self.random.choice([value, 'null', f'{one}.id'])}",
                f"SET {one}.c = coalesce({one}.c, 0) + 1",
                f"SET {one} += {{i: {value}, s: null}}",
                f"SET {one} = {{id: {one}.id, b: true}}",
                f"REMOVE {one}.i",
                f"FOREACH (each IN {self.leaf({}, 'list')} | SET {one}.c = coalesce({one}.c, 0) + 1)",
            ]
        if nodes:
            a, b = self.random.choice(nodes), self.random.choice(nodes)
            guard = f"WITH * WHERE {a} IS NOT NULL AND {b} IS NOT NULL"
            edge = f"[:{self.random.choice(TYPES)}]"
            forms += [
                f"SET {a}:{label}",
                f"REMOVE {a}:{label}",
                f"DETACH DELETE {a}",
                f"{guard} CREATE ({a})-{edge}->({b})",
                f"{guard} MERGE ({a})-{edge}->({b})",
                f"{guard} MERGE ({a})<-{edge}-(:{label})",
                f"CALL ({a}) {{ MATCH ({a})-[old:R]->() DELETE old }}",
            ]
        return self.random.choice(forms + [f"DELETE {edge}" for edge in edges[:2]])

    def query(self, writes: bool) -> Query:
        scope: Scope = {}
        if not writes and self.chance(0.05):
            return Query(self.union(scope)[0])
        text = self.clauses(scope, self.random.choice([1, 2, 2] if writes else [1, 2, 2, 3, 3, 4]))
        if writes:
            text += f" {self.change(scope)}"
            after: Scope = {}
            if self.chance(0.5):
                text += f" WITH 1 AS one {self.match(after)}"
            return Query(f"{text} RETURN count(*) AS rows", writes=True)
        last = self.projection(scope)
        is_sorted = " ORDER BY " in last.rpartition("}")[2]
        return Query(f"{text} RETURN {last}", frozenset(of_type(scope, "bag")), is_sorted)
