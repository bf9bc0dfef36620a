"""Random nests of joins and subqueries give the same rows with and without the spatial nodes."""

from itertools import count
from random import Random

from support.joins import PARALLEL, rows, settings, spatial_nodes

TABLE = """
    CREATE TABLE shapes AS
    SELECT i AS id, CASE WHEN i % 7 > 0 THEN ST_Expand(ST_Point(i * 5 % 13, i * 3 % 11), i % 3) END AS geom
    FROM generate_series(1, 16) i;
    ANALYZE shapes
"""


class Writer:
    """Every relation that it makes has the columns id and geom."""

    def __init__(self, random):
        self.random, self.numbers = random, count()

    def name(self):
        return f"t{next(self.numbers)}"

    def condition(self, left, right):
        a, b = self.random.choice(left), self.random.choice(right)
        spatial = self.random.choice(
            (
                f"ST_Intersects({a}.geom, {b}.geom)",
                f"{b}.geom && {a}.geom",
                f"ST_DWithin({a}.geom, {b}.geom, {self.random.choice(left + right)}.id % 2)",
                f"ST_Covers(coalesce({a}.geom, ST_Point(5, 3)), {b}.geom)",
                f"{a}.id = {b}.id",
            )
        )
        other = self.random.choice(left + right)
        extra = (
            "true",
            "true",
            f"{a}.id <> {b}.id",
            f"coalesce({other}.id, 0) < 12",
            "(SELECT true)",
        )
        return f"{spatial} AND {self.random.choice(extra)}"

    def leaf(self, depth, outer):
        name, inner = self.name(), self.name()
        sources = ["shapes", "shapes", "(SELECT 3 AS id, geom FROM shapes WHERE id < 6)"]
        if outer:
            other = self.random.choice(outer)
            sources += [
                f"LATERAL (SELECT id + {other}.id AS id, geom FROM shapes)",
                f"LATERAL (SELECT * FROM shapes {inner} ORDER BY geom <-> {other}.geom, id LIMIT 2)",
                f"LATERAL (SELECT * FROM shapes {inner} WHERE {self.condition([other], [inner])} OFFSET 0)",
            ]
        if depth > 0 and self.random.random() < 0.3:
            text, names = self.relation(depth - 1, outer)
            ids = ", ".join(f"{each}.id" for each in reversed(names))
            columns = f"coalesce({ids}, 0) AS id, {self.random.choice(names)}.geom"
            sources = [f"LATERAL (SELECT {columns} FROM {text} WHERE {self.filter(names)})"]
        return f"{self.random.choice(sources)} {name}", [name]

    def relation(self, depth, outer):
        if depth == 0 or self.random.random() < 0.2:
            return self.leaf(depth, outer)
        kind = self.random.choice(("", "LEFT", "LEFT", "RIGHT"))
        left, left_names = self.relation(depth - 1, outer)
        visible = outer if kind == "RIGHT" else outer + left_names
        right, right_names = self.relation(self.random.randrange(depth), visible)
        on = self.condition(left_names, right_names)
        return f"({left} {kind} JOIN {right} ON {on})", left_names + right_names

    def filter(self, names):
        name = self.name()
        exists = f"EXISTS (SELECT FROM shapes {name} WHERE {self.condition(names, [name])})"
        one = self.random.choice(names)
        return self.random.choice(
            (
                "true",
                "true",
                exists,
                f"NOT {exists}",
                f"{one}.id IS NULL",
                f"coalesce({one}.id, 0) < 9",
            )
        )

    def query(self):
        text, names = self.relation(self.random.randint(1, 3), [])
        shown = self.random.sample(names, self.random.randint(1, len(names)))
        columns = ", ".join(
            name + self.random.choice((".id", ".id", ".geom", "")) for name in shown
        )
        return f"SELECT {columns} FROM {text} WHERE {self.filter(names)}"


def test_random_queries(database, long):
    database.execute(f"{TABLE}; SET jit = off")
    total, used = 5_000 if long else 150, 0
    for seed in range(total):
        random = Random(seed)
        query = Writer(random).query()
        with settings(database, {"graticule.spatial_join": "off"}):
            expected = rows(database, query)
        chosen = random.choice(({}, {"enable_nestloop": "off"}, {"enable_hashjoin": "off"}))
        with settings(database, chosen | (PARALLEL if seed % 25 == 0 else {})):
            used += bool(spatial_nodes(database, query))
            assert rows(database, query) == expected, query
    assert used > total / 2
