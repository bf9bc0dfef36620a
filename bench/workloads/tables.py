"""Cypher on a graph over tables, beside the SQL that one would write for the same tables."""

import json
from pathlib import Path

import numpy

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.postgres import Sql
from bench.workloads import SEED, formatted, skewed_edges, write

PEOPLE = 100_000
FRIENDSHIPS = 1_000_000
CITIES = 200
STARTS = 50

FRIENDS = "knows k JOIN person f ON f.id = k.b"

# Each has its columns, its Cypher and its SQL. The SQL joins no table that it has no use for.
FIXED = {
    "a person by key": (
        "name text, age int",
        "MATCH (p:person {id: $id}) RETURN p.name AS name, p.age AS age",
        "SELECT name, age FROM person WHERE id = $1",
    ),
    "friends": (
        "name text",
        "MATCH (:person {id: $id})-[:knows]->(f) RETURN f.name AS name",
        f"SELECT f.name FROM {FRIENDS} WHERE k.a = $1",
    ),
    "the cities of friends' friends": (
        "city text, n bigint",
        """MATCH (:person {id: $id})-[:knows]->()-[:knows]->(f)-[:city]->(c) WHERE f.age > 40
           RETURN c.name AS city, count(*) AS n""",
        f"""SELECT c.name, count(*) FROM knows j JOIN {FRIENDS} ON k.a = j.b JOIN city c ON c.id = f.city_id
            WHERE j.a = $1 AND f.age > 40 AND j.id <> k.id GROUP BY c.name""",
    ),
    "triangles at a person": (
        "n bigint",
        "MATCH (p:person {id: $id})-[:knows]->()-[:knows]->()-[:knows]->(p) RETURN count(*) AS n",
        """SELECT count(*) FROM knows i JOIN knows j ON j.a = i.b JOIN knows k ON k.a = j.b AND k.b = i.a
           WHERE i.a = $1 AND i.id <> j.id AND j.id <> k.id AND i.id <> k.id""",
    ),
    "the oldest of a city": (
        "name text",
        "MATCH (p:person)-[:city]->({name: 'city 7'}) RETURN p.name AS name ORDER BY p.age DESC, p.id LIMIT 10",
        """SELECT p.name FROM person p JOIN city c ON c.id = p.city_id WHERE c.name = 'city 7'
           ORDER BY p.age DESC, p.id LIMIT 10""",
    ),
    "ages by city": (
        "city text, years bigint",
        "MATCH (p:person)-[:city]->(c) RETURN c.name AS city, sum(p.age) AS years",
        "SELECT c.name, sum(p.age) FROM person p JOIN city c ON c.id = p.city_id GROUP BY c.name",
    ),
    "friends in one city": (
        "n bigint",
        "MATCH (p:person)-[k:knows]->(f) WHERE p.city_id = f.city_id AND k.since > 2010 RETURN count(*) AS n",
        f"SELECT count(*) FROM {FRIENDS} JOIN person p ON p.id = k.a WHERE p.city_id = f.city_id AND k.since > 2010",
    ),
    "the young and their friends": (
        "one text, other text",
        "MATCH (p:person)-[:knows]->(f) WHERE p.age < 20 RETURN p.name AS one, f.name AS other",
        f"SELECT p.name, f.name FROM {FRIENDS} JOIN person p ON p.id = k.a WHERE p.age < 20",
    ),
}

VARIABLE = {
    "paths of up to four hops": (
        "n bigint",
        "MATCH (:person {id: $id})-[:knows*1..4]->() RETURN count(*) AS n",
        """WITH RECURSIVE walk(at, used) AS (
               SELECT b, ARRAY[id] FROM knows WHERE a = $1 UNION ALL
               SELECT b, used || id FROM walk JOIN knows ON a = at WHERE cardinality(used) < 4 AND id <> ALL (used))
           SELECT count(*) FROM walk""",
    ),
    "people within four hops": (
        "n bigint",
        "MATCH (:person {id: $id})-[:knows*1..4]->(f) RETURN count(DISTINCT f) AS n",
        """WITH RECURSIVE walk(at, hops) AS (
               SELECT b, 1 FROM knows WHERE a = $1 UNION SELECT b, hops + 1 FROM walk JOIN knows ON
                   a = at WHERE hops < 4)
           SELECT count(DISTINCT at) FROM walk""",
    ),
    "everyone reachable": (
        "n bigint",
        "MATCH (:person {id: 7})-[:knows*]->(f) RETURN count(DISTINCT f) AS n",
        """WITH RECURSIVE walk(at) AS (SELECT b FROM knows WHERE a = 7 UNION SELECT b FROM walk JOIN knows ON a = at)
           SELECT count(*) FROM walk""",
    ),
    "the shortest way, within five hops": (
        "hops int",
        """MATCH p = shortestPath((:person {id: $id})-[:knows*..5]->(:person {id: 7}))
           RETURN min(length(p)) AS hops""",
        """WITH RECURSIVE walk(at, hops) AS (
               SELECT b, 1 FROM knows WHERE a = $1 UNION SELECT b, hops + 1 FROM walk JOIN knows ON
                   a = at WHERE hops < 5)
           SELECT min(hops) FROM (SELECT hops FROM walk WHERE at = 7 LIMIT 1) first""",
    ),
    "the chain of bosses": (
        "name text",
        "MATCH (:person {id: $id})-[:boss*]->(b) RETURN b.name AS name",
        """WITH RECURSIVE chain(id, name, boss_id) AS (
               SELECT id, name, boss_id FROM person WHERE id = $1 UNION
               SELECT p.id, p.name, p.boss_id FROM chain JOIN person p ON p.id = chain.boss_id)
           SELECT name FROM chain WHERE id <> $1""",
    ),
}


class CypherRows(Sql):
    """A text is the columns, a bar, and a query."""

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        columns, _, query = text.partition("|")
        sql = f"SELECT * FROM cypher_read('firm', $q${query}$q$, $1) AS t({columns})"
        return sql, [json.dumps(arguments)]


def generate_friendships(folder: Path, scale: float) -> None:
    edges = skewed_edges(
        numpy.random.default_rng(SEED), int(PEOPLE * scale), int(FRIENDSHIPS * scale)
    )
    write(folder / "knows.csv", formatted("%d,%d\n", *edges))


def queries(
    texts: dict[str, tuple[str, str, str]], people: int, starts: int, target: float
) -> list[Query]:
    ids: list[Arguments] = [
        {"id": int(n)} for n in numpy.random.default_rng(SEED).integers(8, people, starts)
    ]
    return [
        Query(
            name,
            {OURS: f"{columns}|{cypher}", "SQL": sql},
            (lambda run: ids) if "$1" in sql else (lambda run: [{}]),
            target=target,
        )
        for name, (columns, cypher, sql) in texts.items()
    ]


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_friendships, context.scale)
    people = int(PEOPLE * context.scale)
    script = [
        "CREATE SCHEMA staff",
        f"CREATE TABLE city AS SELECT i AS id, 'city ' || i AS name FROM generate_series(0, {CITIES - 1}) i",
        f"""CREATE TABLE person AS SELECT i AS id, 'person ' || i AS name, 18 + i * 31 % 61 AS age,
                i * 7 % {CITIES} AS city_id, CASE WHEN i > 0 THEN i / 3 END AS boss_id
            FROM generate_series(0, {people - 1}) i""",
        "CREATE TABLE knows (id serial PRIMARY KEY, a int, b int, since int GENERATED ALWAYS AS "
        "(2000 + (a + b) % 25) STORED)",
        f"COPY knows (a, b) FROM '{inputs}/knows.csv' (FORMAT csv)",
        "ALTER TABLE city ADD PRIMARY KEY (id); ALTER TABLE person ADD PRIMARY KEY (id)",
        "ALTER TABLE person ADD FOREIGN KEY (city_id) REFERENCES city, ADD FOREIGN KEY (boss_id) REFERENCES person",
        "ALTER TABLE knows ADD FOREIGN KEY (a) REFERENCES person, ADD FOREIGN KEY (b) REFERENCES person",
        "CREATE INDEX ON person (city_id); CREATE INDEX ON person (boss_id)",
        "CREATE INDEX ON knows (a); CREATE INDEX ON knows (b)",
        "SELECT graph_create('firm', 'tables')",
        "SELECT graph_map_vertices('firm', name, name::regclass) FROM unnest('{city,person}'::text[]) name",
        "SELECT graph_map_edges('firm', 'knows', 'knows', 'person', '{a}', 'person', '{b}')",
        "SELECT graph_map_edges('firm', 'city', 'person', 'person', '{id}', 'city', '{city_id}')",
        "SELECT graph_map_edges('firm', 'boss', 'person', 'person', '{id}', 'person', '{boss_id}')",
    ]
    return Workload(
        f"{PEOPLE:,} people in {CITIES} cities, with {FRIENDSHIPS:,} friendships of skewed degree. Both read the same "
        f"indexed tables, through prepared statements.",
        [
            CypherRows(context, OURS, "staff", "graticule", script),
            Sql(context, "SQL", "staff", "", []),
        ],
        [
            Table("Fixed patterns", queries(FIXED, people, STARTS, round(1 / 1.3, 2))),
            Table("Variable length", queries(VARIABLE, people, STARTS // 10, 1)),
        ],
    )
