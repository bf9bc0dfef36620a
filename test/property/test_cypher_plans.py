"""Random Cypher gives the same rows, and leaves the same graph, optimised and as written."""

import json
from collections import Counter
from random import Random

import pytest

from support.database import column, value
from support.graphs import cypher, gremlin, problems
from support.workers import rows_for_workers, with_workers

PARAMETERS = {"one": 1, "some": [0, 2.0, "s1", None, 7, 8, 9, 10, 11]}
VALUES = [0, 1, 1.0, 2, 2.5, -0.0, 2**60, float(2**60), "s1", "s2", True, [1, 2], None]


def fill(database, random, nodes, edges):
    """Has loops unless it is large, parallel edges, and values that only Gremlin can write."""
    value(database, "SELECT graph_create('g')")
    for labels in ("", ":A", ":A", ":B", ":A:B"):
        rows = [
            {"n": random.randrange(5), "v": random.choice(VALUES), "s": f"S{random.randrange(9)}"}
            for _ in range(nodes // 5)
        ]
        cypher(database, "g", f"UNWIND $rows AS row CREATE (n{labels}) SET n = row", rows=rows)
    cypher(database, "g", "MATCH (n) WITH collect(n) AS all UNWIND range(0, size(all) - 1) AS i "
                          "WITH all[i] AS n, i SET n.id = i")  # fmt: skip
    pairs = [[int(nodes * random.random() ** 1.5) for _ in "ab"] for _ in range(edges)]
    pairs = [[i, a, b] for i, (a, b) in enumerate(pairs) if a != b or nodes < 50]
    for kind, rows in (("P", pairs[: edges // 2]), ("Q", pairs[edges // 2 :])):
        create = f"CREATE (a)-[:{kind} {{id: r[0], w: r[0] % 3}}]->(b)"
        match = "MATCH (a {id: r[1]}), (b {id: r[2]})"
        cypher(database, "g", f"UNWIND $rows AS r {match} {create}", rows=rows)
    for i in range(8 * (nodes == 25)):
        cypher(
            database,
            "g",
            f"MATCH (a {{id: {i}}}), (b {{id: 3}}) CREATE (a)-[:T{i} {{id: -1 - {i}}}]->(b)",
        )
    gremlin(database, "g", "g.V().has('id', 1).property(single, 'v', 1).property(list, 'v', 2)")
    gremlin(database, "g", "g.V().has('id', 2).property(single, 'v', 2.5f)")
    gremlin(database, "g", "g.V().has('id', 3).property(single, 'v', 1.0m)")


LABELS = [""] * 12 + [":A", ":A", ":B", ":A:B", ":A|B", ":!A", " {n: 1}", " {v: 1}", " {id: 2}"]
TYPES = ["", "", "", ":P", ":P", ":P", ":Q", ":P|Q", ":!P", ":Q|None", ":P {w: 1}"]
NODE_TESTS = [
    "#.n > 2", "#.v = 1", "#.v = 2.5", "#.v = 's1'", "#.v = [1, 2]", "#.v >= 1", "#.v < 's2'",
    "#.v IN $some", "1 <= #.n < 3", "#.v IS NULL", "#.v IS NOT NULL", "#.n + 1 > 2 * $one", "#:A", "NOT #:None",
    "#.v = @.v", "#.n < @.n", "# <> @", "# = @", "id(#) = id(@)", "#.n = 1 OR @.v = 2",
    "toLower(#.s) = toLower(@.s)", "#.n + 1 = @.n * 2", "(#)-[:Q]->()", "NOT (#)-[:P]-(@)",
    "EXISTS { (#)-[:P*1..2]-(x) WHERE x.n = @.n }", "COUNT { (#)--() } > 2", "#.v <> 1",
    "EXISTS { MATCH (#)-->(x) WITH count(x) AS c WHERE c > @.n RETURN c }", "#.v = 2 ^ 60",
    "any(x IN [(#)-[e]->() | e.w] WHERE x = @.n)", "id(#) < id(@)", "id(#) <> id(@)", "#.v > @.v",
    "#.v <> @.v",
]  # fmt: skip
ITEMS = ["#.id", "#.v", "#.n", "#.n % 2", "labels(#)", "[#.n, @.n]", "#.n + @.n", "# IS NULL"]
AGGREGATES = [
    "count(*)", "count(*)", "count(#)", "count(DISTINCT #)", "count(DISTINCT #.v)", "sum(#.n)",
    "min(#.id)", "max(#.s)", "sum(DISTINCT #.n)", "size(collect(#.v))",
]  # fmt: skip


class Writer:
    """Writes one query, and keeps track of its scope."""

    def __init__(self, random, longest):
        self.random, self.longest = random, longest
        self.nodes, self.others, self.count = [], [], 0

    def name(self):
        self.count += 1
        return f"x{self.count}"

    def about(self, templates):
        first, second = self.random.choice(self.nodes), self.random.choice(self.nodes)
        return self.random.choice(templates).replace("#", first).replace("@", second)

    def node(self, reuse):
        if self.nodes and self.random.random() < reuse:
            return f"({self.random.choice(self.nodes)}{self.random.choice(LABELS[:15])})"
        self.nodes.append(self.name())
        return f"({self.nodes[-1]}{self.random.choice(LABELS)})"

    def edge(self):
        random = self.random
        left, right = random.choice([("-", "->"), ("-", "->"), ("<-", "-"), ("-", "-")])
        kind, _, properties = random.choice(TYPES).partition(" ")
        name = self.name() if random.random() < 0.25 else ""
        length = random.choice([f"*..{self.longest}", "*0..2", "*2"] + [""] * 9)
        if name:
            self.others.append(f"[e IN {name} | e.id]" if length else f"{name}.id")
        return f"{left}[{name}{kind}{length} {properties}]{right}"

    def match(self, hops):
        random = self.random
        path = self.node(0.95) + "".join(self.edge() + self.node(0.3) for _ in range(hops))
        if random.random() < 0.25:
            name = self.name()
            path = f"{name} = {path}"
            self.others.append(random.choice(["length(#)", "[n IN nodes(#) | n.id]"]).replace("#", name))  # fmt: skip
        tests = [f"({self.about(NODE_TESTS)})" for _ in range(random.choice([0, 0, 0, 1, 1, 1, 2]))]
        return f"MATCH {path}" + (f" WHERE {' AND '.join(tests)}" if tests else "")

    def subquery(self):
        node, name = self.random.choice(self.nodes), self.name()
        body = self.random.choice([
            "MATCH (#)-[:P]->(y) RETURN y.n AS @",
            "MATCH (#)-[:P]-(y) RETURN count(y) + coalesce(#.n, 0) AS @",
            "MATCH (#)--(y) RETURN y.id AS @ ORDER BY y.id LIMIT 2",
            "MATCH (#)-[:P]->(y) RETURN y.n AS @ UNION MATCH (#)<-[:Q]-(y) RETURN y.n AS @",
            "UNWIND [1, 1, #.n] AS y RETURN y AS @ UNION ALL RETURN #.id AS @",
        ])  # fmt: skip
        self.others.append(name)
        optional = self.random.choice(["", "OPTIONAL "])
        return f"{optional}CALL ({node}) {{ {body.replace('#', node).replace('@', name)} }}"

    def regroup(self):
        aggregate, name = self.about(AGGREGATES), self.name()
        self.nodes = self.random.sample(self.nodes, min(len(self.nodes), 2))
        kept = ", ".join(self.nodes)
        is_grouped = self.random.random() < 0.6
        self.others = [name] * is_grouped
        return f"WITH {kept}, {aggregate} AS {name}" if is_grouped else f"WITH DISTINCT {kept}"

    def reading(self):
        clauses = [self.match(self.random.randrange(4))]
        for _ in range(self.random.randrange(3)):
            clauses.append(self.random.choice([
                lambda: self.match(self.random.randrange(2)),
                lambda: "OPTIONAL " + self.match(self.random.randrange(1, 3)),
                self.subquery,
                self.regroup,
            ])())  # fmt: skip
        return " ".join(clauses)

    def result(self):
        random = self.random
        items = [self.about(ITEMS) for _ in range(random.randrange(3))]
        items += random.sample(self.others, min(len(self.others), random.randrange(2)))
        if not items or random.random() < 0.5:
            items.append(self.about(AGGREGATES))
        names = [f"c{i}" for i in range(len(items))]
        columns = ", ".join(f"{item} AS {name}" for item, name in zip(items, names, strict=True))
        page = f" ORDER BY {' DESC, '.join(names)} SKIP 1 LIMIT 5" * (random.random() < 0.2)
        return f"RETURN {random.choice(['', '', 'DISTINCT '])}{columns}{page}"


def rows(database, query, optimize):
    """Which of 1 and 1.0 stands for both is left open."""
    database.execute(f"SET graticule.optimize = {optimize}")
    results = cypher(database, "g", query, **PARAMETERS)
    return Counter(str(json.loads(json.dumps(row), parse_int=float)) for row in results)


@pytest.mark.parametrize(("seed", "nodes", "edges"), [(0, 10, 16), (1, 25, 40), (2, 100, 160)])
def test_the_planner_changes_no_answer(database, long, seed, nodes, edges):
    random = Random(seed)
    fill(database, random, nodes, edges)
    plans, answered = "", 0
    count = 5000 if long else 250
    for _ in range(count):
        writer = Writer(random, 3 if nodes < 50 else 2)
        query = f"{writer.reading()} {writer.result()}"
        expected = rows(database, query, "off")
        assert rows(database, query, "on") == expected, query
        answered += len(expected) > 1
        explain = "SELECT cypher_explain('g', %s, %s)"
        plans += "".join(column(database, explain, query, json.dumps(PARAMETERS)))
    assert answered > count / 5
    for operator in ("Lookup", "Property", "Anti join", "breadth first", "counted"):
        assert operator in plans


def test_workers_change_no_answer(database, long):
    random = Random(4)
    fill(database, random, 100, 160)
    shared = 0
    count = 3000 if long else 80
    for _ in range(count):
        writer = Writer(random, 2)
        query = f"{writer.reading()} {writer.result()}"
        expected = rows(database, query, "on")
        with with_workers(database):
            assert rows(database, query, "on") == expected, query
            shared += rows_for_workers(database, "cypher", query, **PARAMETERS) > 0
    assert shared > count / 4


def random_tree(random):
    """Few types and few readers, so that most relationships matter only by being different."""
    kinds = random.choice([[":P"], [":P"], [""], [":P", ":P", ":Q"], [":P", ":P|Q"]])
    arrows = random.choice([["-[%s]->"], ["-[%s]-"], ["-[%s]->", "<-[%s]-"], ["-[%s]->", "-[%s]-"]])
    nodes, clauses = ["n0"], [[]]
    for number in range(1, random.randrange(3, 6)):
        near = random.choice([nodes[0], nodes[-1], random.choice(nodes)])
        far = random.choice(nodes) if random.random() < 0.1 else f"n{number}"
        label, length = (each * (random.random() < 0.05) for each in (":A", "*1..2"))
        mode = random.choice(["WALK ", "ACYCLIC ", f"p{number} = "]) * (random.random() < 0.05)
        clauses += [[]] * (random.random() < 0.1)
        arrow = random.choice(arrows) % (random.choice(kinds) + length)
        clauses[-1].append(f"{mode}({near}){arrow}({far}{label})")
        nodes.append(far)
    a, b = random.choice(nodes), random.choice(nodes)
    where = random.choice(["", "", "", f"WHERE {a} <> {b}", f"WHERE {a}.n < {b}.n"])
    first = random.choice(["", "", "", "MATCH (n0:A) OPTIONAL ", "MATCH (n0 {n: 1}) WITH n0 "])
    matches = " ".join(f"MATCH {', '.join(paths)}" for paths in clauses if paths)
    result = random.choice(["count(*)", f"{b}.id, count(*)", f"count(DISTINCT {b})", f"{b}.n"])
    return f"{first}{matches} {where} RETURN {result}"


@pytest.mark.parametrize(("seed", "nodes", "edges"), [(5, 10, 14), (6, 100, 110)])
def test_counted_relationships_stay_different(database, long, seed, nodes, edges):
    random = Random(seed)
    fill(database, random, nodes, edges)
    count, counted = 4000 if long else 200, 0
    for _ in range(count):
        query = random_tree(random)
        assert rows(database, query, "off") == rows(database, query, "on"), query
        counted += "Spokes" in "".join(column(database, "SELECT cypher_explain('g', %s)", query))
    assert counted > count / 5


WRITES = [
    "SET #.n = 7, #:C", "REMOVE #.v, #:A", "DETACH DELETE #", "CREATE (#)-[:P {w: 5}]->(:New {n: 1})",
    "MERGE (#)-[:P]->(@)", "MERGE (m:A {n: #.n + 3}) ON CREATE SET m.made = true",
    "MERGE (#)-[e:R]->(:B {n: 1}) ON MATCH SET e.w = coalesce(e.w, 0) + 1",
    "FOREACH (i IN [1, 2] | CREATE (:New {i: i}) SET #.count = coalesce(#.count, 0) + 1)",
    "CALL (#) { MATCH (#)-[e:P]-() DELETE e }",
]  # fmt: skip
AFTERWARDS = "WITH count(*) AS rows MATCH (a {n: 1})-[e]-(b) RETURN rows, type(e), count(b)"
CONTENTS = """MATCH (a) OPTIONAL MATCH (a)-[e]->(b)
              RETURN labels(a), a {.id, .n, .v, .made, .count}, type(e), e {.id, .w}, b.id"""


def test_the_planner_changes_no_write(database, long):
    random = Random(3)
    fill(database, random, 15, 24)
    for _ in range(2000 if long else 100):
        writer = Writer(random, 2)
        query = f"{writer.match(random.randrange(3))} {writer.about(WRITES)} {AFTERWARDS}"
        outcomes = []
        for optimize in ("off", "on"):
            with database.transaction(force_rollback=True):
                outcomes.append([rows(database, each, optimize) for each in (query, CONTENTS)])
                assert problems(database, "g") == []
        assert outcomes[0] == outcomes[1], query
