"""Random data and requests over so few terms that patterns often match.

Every request has one right answer: there is no SAMPLE, no LIMIT without a total order on what is
shown, and no order between values that SPARQL leaves unordered.
"""

from collections.abc import Callable
from random import Random

from differential.sparql.case import Case, Syntax, syntax
from differential.sparql.expressions import CONSTANTS, expression, literal

NODES = CONSTANTS["I"]
PREDICATES = [":p", ":q", ":r"]
GRAPHS = [":g", ":h"]
VARIABLES = ["?w", "?x", "?y", "?z"]
PATHS = ["^$", "$/$", "$|$", "$*", "$+", "$?", "!:p", "!(:q|^:r)"]
ORDER_KEYS = ["STR(IF(isIRI($), $, ?none))", "xsd:double(ABS($))"]
AGGREGATES = [
    "COUNT(*)",
    "COUNT(DISTINCT *)",
    "COUNT($)",
    "COUNT(DISTINCT $)",
    "SUM($)",
    "SUM(DISTINCT $)",
    "AVG(COALESCE(ABS($), 1))",
    "MIN(COALESCE(xsd:double(ABS($)), 7e0))",
    "MAX(COALESCE(STR(IF(isIRI($), $, 0)), ''))",
    "STRLEN(GROUP_CONCAT(COALESCE(LANG($), 'none'); SEPARATOR = '--'))",
]


class Generator:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.assigned: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: tuple[int, Callable[[], Syntax]]) -> Syntax:
        weights, makers = zip(*choices, strict=True)
        made: Syntax = self.random.choices(makers, weights)[0]()
        return made

    def variable(self) -> str:
        return self.random.choice(VARIABLES + self.assigned[-2:])

    def fresh_variable(self) -> str:
        self.assigned.append(f"?v{len(self.assigned)}")
        return self.assigned[-1]

    def value(self) -> str:
        return self.random.choice(NODES) if self.chance(0.6) else literal(self.random)

    def either(self, probability: float, constant: str) -> str:
        return self.variable() if self.chance(probability) else constant

    def expression(self, kind: str, depth: int = 2) -> Syntax | str:
        return expression(self.random, kind, self.random.randint(1, depth), self.variable)

    def statement(self, blank_nodes: list[str]) -> str:
        subject = self.random.choice(NODES + blank_nodes)
        value = (
            self.random.choice(blank_nodes) if blank_nodes and self.chance(0.1) else self.value()
        )
        triple = f"{subject} {self.random.choice(PREDICATES)} {value} ."
        return f"GRAPH {self.random.choice(GRAPHS)} {{ {triple} }}" if self.chance(0.3) else triple

    def path(self, depth: int) -> Syntax:
        if depth == 0 or self.chance(0.2):
            return syntax("path", self.random.choice(PREDICATES))
        form = self.random.choice(PATHS)
        return syntax("path", f"({form})", *(self.path(depth - 1) for _ in range(form.count("$"))))

    def triple(self, middle: Syntax | str = "") -> Syntax:
        subject = self.either(0.8, self.random.choice(NODES))
        middle = middle or self.either(0.15, self.random.choice(PREDICATES))
        value = self.either(0.8, self.value())
        if self.chance(0.02):
            value = f"<<( {self.variable()} {self.either(0.5, ':p')} {self.variable()} )>>"
        return syntax("element?", "$ $ $ . ", subject, middle, value)

    def values(self) -> Syntax:
        names = self.random.sample(VARIABLES, self.random.randint(1, 2))
        cells = (
            " ".join("UNDEF" if self.chance(0.2) else self.value() for _ in names)
            for _ in range(self.random.randint(0, 4))
        )
        rows = Syntax("rows", tuple(syntax("row?", f"({row}) ") for row in cells))
        return syntax("element?", f"VALUES ({' '.join(names)}) {{ $}} ", rows)

    def element(self, depth: int) -> Syntax:
        def nested(form: str) -> Callable[[], Syntax]:
            groups = range(form.count("$"))
            return lambda: syntax("element?", form, *(self.group(depth - 1) for _ in groups))

        def bind() -> Syntax:
            return syntax("element?", "BIND($ AS $) ", self.expression("T"), self.fresh_variable())

        deeper = min(depth, 1)
        return self.pick(
            (12, self.triple),
            (3, lambda: self.triple(self.path(2))),
            (4, lambda: syntax("element?", "FILTER($) ", self.expression("B"))),
            (2, bind),
            (2, self.values),
            (5 * deeper, nested("OPTIONAL $")),
            (3 * deeper, nested("$UNION $")),
            (2 * deeper, nested("MINUS $")),
            (2 * deeper, nested("$")),
            (1 * deeper, nested("FILTER EXISTS $")),
            (1 * deeper, nested("FILTER NOT EXISTS $")),
            (2 * deeper, nested(f"GRAPH {self.either(0.5, self.random.choice(GRAPHS))} $")),
            (2 * deeper, lambda: syntax("element?", "{ $} ", self.select(depth - 1))),
        )

    def group(self, depth: int) -> Syntax:
        first = self.triple() if self.chance(0.7) else self.element(depth)
        rest = [
            self.element(depth) for _ in range(self.random.choice([0, 1, 1, 2, 3][: depth + 3]))
        ]
        return syntax("group", "{ $} ", Syntax("elements", (first, *rest)))

    def plain_select(self, depth: int, dataset: Syntax | str) -> Syntax:
        shown = " ".join(self.random.sample(VARIABLES, self.random.randint(1, 3)))
        distinct = syntax("distinct?", "DISTINCT " * self.chance(0.3))
        columns = "*" if self.chance(0.6) else shown
        return syntax("select", "SELECT $$ $$", distinct, columns, dataset, self.group(depth))

    def aggregate(self) -> Syntax:
        call = self.random.choice(AGGREGATES).replace("$", self.variable())
        return syntax("column?", f"({call} AS {self.fresh_variable()}) ")

    def grouped_select(self, depth: int, dataset: Syntax | str) -> Syntax:
        group = self.group(depth)
        keys = " ".join(self.random.sample(VARIABLES, self.random.randint(0, 2)))
        columns = Syntax("columns", (self.aggregate(), self.aggregate()))
        having = syntax("having?", "HAVING(COUNT(*) > 1) " * self.chance(0.2))
        template = f"SELECT {keys} $$${'GROUP BY ' * bool(keys)}{keys} $"
        return syntax("select", template, columns, dataset, group, having)

    def ordered_select(self, depth: int, dataset: Syntax | str) -> Syntax:
        group = self.group(depth)
        keys = [self.random.choice(ORDER_KEYS).replace("$", self.variable()) for _ in range(2)]
        names = [self.fresh_variable() for _ in keys]
        columns = " ".join(f"({key} AS {name})" for key, name in zip(keys, names, strict=True))
        order = " ".join(f"{self.random.choice(['ASC', 'DESC'])}({name})" for name in names)
        limit = syntax("limit?", f"LIMIT {self.random.randint(0, 5)} " * self.chance(0.6))
        offset = syntax("offset?", f"OFFSET {self.random.randint(1, 3)} " * self.chance(0.3))
        template = f"SELECT {'DISTINCT ' * self.chance(0.3)}{columns} $$ORDER BY {order} $$"
        return syntax("ordered", template, dataset, group, limit, offset)

    def select(self, depth: int, dataset: Syntax | str = "") -> Syntax:
        return self.pick(
            (6, lambda: self.plain_select(depth, dataset)),
            (2, lambda: self.grouped_select(depth, dataset)),
            (1, lambda: self.ordered_select(depth, dataset)),
        )

    def computation(self) -> Syntax:
        """One larger expression, over every object in the data."""
        value = expression(self.random, "T", 3, lambda: "?x")
        return syntax("select", "SELECT ?x ($ AS ?value) { [] ?p ?x }", value)

    def dataset(self, keyword: str) -> Syntax:
        clauses = (f"{keyword} {named}{graph} " for named in ("", "NAMED ") for graph in GRAPHS)
        chosen = [syntax("clause?", clause) for clause in clauses if self.chance(0.5)]
        return Syntax("dataset?", tuple(chosen) if self.chance(0.1) else ())

    def template(self, *, graphs: bool, blank_nodes: bool) -> Syntax:
        def one() -> Syntax:
            triple = self.triple()
            if blank_nodes and self.chance(0.1):
                triple = syntax("element?", f"{self.variable()} :made [] . ")
            if graphs and self.chance(0.3):
                graph = self.either(0.3, self.random.choice(GRAPHS))
                return syntax("element?", f"GRAPH {graph} {{ $}} ", triple)
            return triple

        return syntax("template", "{ $$} ", one(), one())

    def modification(self) -> Syntax:
        where = self.group(1)
        within = syntax("with?", "WITH :g " * self.chance(0.15))
        delete = syntax("delete?", "DELETE $", self.template(graphs=True, blank_nodes=False))
        insert = syntax("insert?", "INSERT $", self.template(graphs=True, blank_nodes=True))
        changes = Syntax("changes", self.random.choice([(delete,), (insert,), (delete, insert)]))
        return syntax("update", "$$$WHERE $", within, changes, self.dataset("USING"), where)

    def management(self) -> Syntax:
        verb = self.random.choice(["CLEAR", "DROP", "COPY", "MOVE", "ADD"])
        places = ["DEFAULT", "GRAPH :g", "GRAPH :h"]
        if verb in ("CLEAR", "DROP"):
            return syntax(
                "update", f"{verb} SILENT {self.random.choice([*places, 'NAMED', 'ALL'])}"
            )
        return syntax(
            "update", "{} SILENT {} TO {}".format(verb, *self.random.choices(places, k=2))
        )

    def update(self) -> Syntax:
        verb = self.random.choice(["INSERT", "DELETE"])
        pattern = self.template(graphs=True, blank_nodes=False)
        return self.pick(
            (8, self.modification),
            (2, self.management),
            (2, lambda: syntax("update", f"{verb} DATA {{ {self.statement([])} }}")),
            (2, lambda: syntax("update", "DELETE WHERE $", pattern)),
            (3, lambda: syntax("update", "$ ; $", self.update(), self.update())),
        )

    def construct(self) -> Syntax:
        template = self.template(graphs=False, blank_nodes=True)
        return syntax("construct", "CONSTRUCT $WHERE $", template, self.group(1))

    def case(self) -> Case:
        count = self.random.choice([0, 5, 15, 25, 25, 25, 40, 40])
        statements = dict.fromkeys(self.statement(["_:m"]) for _ in range(count))
        request = self.pick(
            (22, lambda: self.select(2, self.dataset("FROM"))),
            (8, self.computation),
            (7, self.update),
            (2, self.construct),
            (1, lambda: syntax("ask", "ASK $", self.group(2))),
        )
        return Case(request, tuple(statements), packed=self.chance(0.1))
