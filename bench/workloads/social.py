"""Cypher as its users write it, beside Ladybug's and Neo4j's Cypher and DuckDB's SQL."""

import csv
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from random import Random

from bench.context import Context
from bench.model import BEST, NEO4J, OURS, Arguments, Query, Table, Workload
from bench.neo4j import Neo4j
from bench.postgres import Sql
from bench.worker import Worker, python_peer
from bench.workloads import patterns
from bench.workloads.cypher import Language

AIM = {BEST: 5.0, NEO4J: 10.0}
CALLS = 10

COUNT = "RETURN count(*) AS n"
ONE = "(a:person {number: $number})"
TWO_HOPS = "(a:person)-[:knows]->(b:person)-[:knows]->(c:person)"
HOPS_SQL = """WITH RECURSIVE reached(id, hops) USING KEY (id) AS (
    SELECT target, 1 FROM knows WHERE source = $number UNION
    SELECT DISTINCT target, hops + 1 FROM reached JOIN knows ON source = reached.id
    WHERE {} AND target NOT IN (SELECT id FROM recurring.reached))"""

# The name, the declared columns, Cypher and SQL. A query with arguments is asked for many people.
QUERIES = [
    ("one person", "n int", f"MATCH {ONE} RETURN a.income AS n",
     "SELECT income FROM person WHERE id = $number"),
    ("friends", "n int", f"MATCH {ONE}-[:knows]->(b:person) RETURN b.income AS n",
     "SELECT income FROM knows JOIN person ON person.id = target WHERE source = $number"),
    ("friends to suggest", "k int, n int",
     f"""MATCH {ONE}-[:knows]->(:person)-[:knows]->(c:person)
         WHERE a <> c AND NOT (a)-[:knows]->(c)
         RETURN c.number AS k, count(*) AS n ORDER BY n DESC, k LIMIT 10""",
     """SELECT b.target, count(*) AS n FROM knows a JOIN knows b ON b.source = a.target
        WHERE a.source = $number AND b.target <> $number
        AND b.target NOT IN (SELECT target FROM knows WHERE source = $number)
        GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10"""),
    ("within three hops", "n int",
     f"MATCH {ONE}-[:knows*1..3]->(b:person) RETURN count(DISTINCT b.number) AS n",
     f"{HOPS_SQL.format('hops < 3')} SELECT count(*) FROM reached"),
    ("shortest path", "n int",
     f"MATCH p = shortestPath({ONE}-[:knows*]->(b:person {{number: $other}})) RETURN length(p) AS n",
     HOPS_SQL.format("$other NOT IN (SELECT id FROM recurring.reached)")
     + " SELECT hops FROM reached WHERE id = $other"),
    ("chain of six", "n bigint",
     f"""MATCH (:country)<-[:partOf]-(:city)<-[:livesIn]-(:person)<-[:hasMember]-(:forum)
         <-[:postedIn]-(:post)<-[:replyOf]-(:comment)-[:hasTag]->(:tag) {COUNT}""",
     f"SELECT count(*) {patterns.CHAIN_SQL}"),
    ("star", "n bigint",
     f"""MATCH (a:person)-[:knows]->(:person), (a)-[:livesIn]->(:city), (a)<-[:hasMember]-(:forum)
         {COUNT}""",
     """SELECT count(*) FROM knows k JOIN livesIn l ON l.source = k.source
        JOIN hasMember m ON m.target = k.source"""),
    ("triangles", "n bigint", f"MATCH {TWO_HOPS}-[:knows]->(a) {COUNT}",
     f"SELECT count(*) {patterns.TRIANGLES_SQL}"),
    ("cliques of four", "n bigint",
     f"""MATCH {TWO_HOPS}-[:knows]->(d:person), (a)-[:knows]->(c), (a)-[:knows]->(d),
         (b)-[:knows]->(d) WHERE a.income < 200000 {COUNT}""",
     """WITH t AS MATERIALIZED (SELECT a.id AS a, bc.source AS b, bc.target AS c FROM person a
            JOIN knows ab ON ab.source = a.id JOIN knows bc ON bc.source = ab.target
            JOIN knows ac ON ac.source = a.id AND ac.target = bc.target WHERE a.income < 200000)
        SELECT count(*) FROM t JOIN t u USING (a, b) JOIN knows ON source = t.c AND target = u.c"""),
    ("friends in one city", "n bigint",
     f"MATCH (c:city)<-[:livesIn]-(:person)-[:knows]->(:person)-[:livesIn]->(c) {COUNT}",
     """SELECT count(*) FROM knows k JOIN livesIn a ON a.source = k.source
        JOIN livesIn b ON b.source = k.target AND b.target = a.target"""),
    ("optional", "n bigint",
     f"""MATCH (:forum)<-[:postedIn]-(p:post)
         OPTIONAL MATCH (p)<-[:replyOf]-(:comment)-[:hasTag]->(:tag) {COUNT}""",
     """SELECT count(*) FROM postedIn p
        LEFT JOIN (replyOf r JOIN hasTag t ON t.source = r.source) ON r.target = p.source"""),
    ("anti-join", "n bigint",
     f"MATCH (a:person)-[:knows]->(b:person) WHERE NOT (b)-[:knows]->(a) {COUNT}",
     """SELECT count(*) FROM knows a
        WHERE NOT EXISTS (FROM knows b WHERE b.source = a.target AND b.target = a.source)"""),
    ("arithmetic over one hop", "n bigint",
     f"MATCH (a:person)-[:knows]->(b:person) WHERE a.income * 2 + 1000 < b.income {COUNT}",
     """SELECT count(*) FROM knows JOIN person a ON a.id = source JOIN person b ON b.id = target
        WHERE a.income * 2 + 1000 < b.income"""),
    ("arithmetic over two hops", "n bigint",
     f"MATCH {TWO_HOPS} WHERE a.income + 1000000 < c.income {COUNT}",
     f"SELECT count(*) {patterns.TWO_HOPS_SQL} WHERE x.income + 1000000 < y.income"),
    ("ten best known", "k int, n int",
     """MATCH (:person)-[:knows]->(b:person)
        RETURN b.number AS k, count(*) AS n ORDER BY n DESC, k LIMIT 10""",
     "SELECT target, count(*) AS n FROM knows GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10"),
    ("ten richest pairs", "n int",
     """MATCH (a:person)-[:knows]->(b:person)
        RETURN a.income + b.income AS n ORDER BY n DESC LIMIT 10""",
     """SELECT a.income + b.income AS n FROM knows JOIN person a ON a.id = source
        JOIN person b ON b.id = target ORDER BY n DESC LIMIT 10"""),
]  # fmt: skip


# Short queries, in Cypher and in SQL on PostgreSQL's tables.
SHORT_QUERIES = [
    ("a look-up", f"MATCH {ONE} RETURN a.income AS n", "SELECT income FROM person WHERE id = $1"),
    ("one hop", f"MATCH {ONE}-[:knows]->(b:person) RETURN b.income AS n",
     "SELECT income FROM knows JOIN person ON person.id = target WHERE source = $1"),
    ("an upsert", f"MERGE {ONE} SET a.income = coalesce(a.income, 0) + 1 RETURN a.income AS n",
     """INSERT INTO person (id, income) VALUES ($1, 1)
        ON CONFLICT (id) DO UPDATE SET income = person.income + 1 RETURNING income"""),
]  # fmt: skip

# Unless it is told to intersect, Ladybug takes 15 times as long for one, and fails on the other.
LADYBUG_HINTS = {
    "triangles": "((a JOIN r0 JOIN b) MULTI_JOIN r1 MULTI_JOIN r2) JOIN c",
    "cliques of four": """((((a JOIN r0 JOIN b) MULTI_JOIN r1 MULTI_JOIN r3) JOIN c)
                          MULTI_JOIN r2 MULTI_JOIN r4 MULTI_JOIN r5) JOIN d""",
}


def for_ladybug(name: str, cypher: str) -> str:
    """It has its own syntax for shortest paths. $$ leaves a parameter to its prepared statement."""
    if name in LADYBUG_HINTS:
        numbers = count()
        cypher = re.sub(r"\[:", lambda _: f"[r{next(numbers)}:", cypher)
        return cypher.replace("RETURN", f"HINT {LADYBUG_HINTS[name]} RETURN")
    shortest = re.sub(r"shortestPath\((.*\*)(.*)\) RETURN", r"\1 SHORTEST\2 RETURN", cypher)
    return shortest.replace("$", "$$")


def ladybug_script(inputs: Path) -> list[str]:
    def copy(table: str, columns: str) -> str:
        return f"COPY `{table}` FROM (LOAD FROM '{inputs}/{table}.csv' (header = true) RETURN {columns})"

    script = [
        "CREATE NODE TABLE person (number INT64 PRIMARY KEY, income INT64)",
        copy("person", "number, income"),
    ]
    for label in (label for label in patterns.VERTICES if label != "person"):
        script += [f"CREATE NODE TABLE `{label}` (id INT64 PRIMARY KEY)", copy(label, "`~id`")]
    for label, source, target, _ in patterns.EDGES:
        table = f"CREATE REL TABLE {label} (FROM `{source}` TO `{target}`)"
        script += [table, copy(label, "`~from`, `~to`")]
    return script


def neo4j_script(inputs: Path, copies: Path) -> list[str]:
    """Its importer reads copies of the files, with its own names in their headers."""
    headers = {
        "~id,~label": ":ID,:LABEL",
        "~id,~from,~to,~label": ":IGNORE,:START_ID,:END_ID,:TYPE",
    }
    script = ["--id-type=integer"]
    for path in sorted(inputs.glob("*.csv")):
        text = path.read_text()
        ours = next(header for header in headers if text.startswith(header))
        (copies / path.name).write_text(text.replace(ours, headers[ours], 1))
        kind = "nodes" if path.stem in patterns.VERTICES else "relationships"
        script.append(f"--{kind}={copies / path.name}")
    return [*script, "CREATE CONSTRAINT FOR (a:person) REQUIRE a.number IS UNIQUE"]


def tables_script(inputs: Path) -> list[str]:
    return [
        "CREATE SCHEMA tables",
        "CREATE TABLE person (id int PRIMARY KEY, label text, number int, income int, name text, alias text)",
        "CREATE TABLE knows (id int, source int, target int, label text)",
        *(f"COPY {name} FROM '{inputs}/{name}.csv' CSV HEADER" for name in ("person", "knows")),
        "CREATE INDEX ON knows (source, target)",
    ]


def arguments_of(cypher: str, numbers: list[int]) -> Callable[[int], list[Arguments]]:
    keys = re.findall(r"\$(\w+)", cypher)

    def arguments(run: int) -> list[Arguments]:
        random = Random(run)
        return [
            dict(zip(keys, random.sample(numbers, len(keys)), strict=True))
            for _ in range(CALLS if keys else 1)
        ]

    return arguments


def workload(context: Context) -> Workload:
    inputs = context.inputs(patterns.generate_social_graph, context.scale)
    people = csv.DictReader((inputs / "person.csv").read_text().splitlines())
    numbers = [int(person["number:Int"]) for person in people]
    queries = [
        Query(
            name,
            {
                OURS: f"{columns};{cypher}",
                "Ladybug": for_ladybug(name, cypher),
                "DuckDB": sql,
                NEO4J: cypher,
            },
            arguments_of(cypher, numbers),
            rival=BEST,
        )
        for name, columns, cypher, sql in QUERIES
    ]
    short_queries = [
        Query(
            name, {OURS: f"n int;{cypher}", "SQL": sql}, arguments_of(cypher, numbers), target=0.9
        )
        for name, cypher, sql in SHORT_QUERIES
    ]
    return Workload(
        "The graph of the patterns above. Graticule, Ladybug and Neo4j run the same Cypher, with a "
        "label on every node. The better peer is Ladybug or DuckDB. DuckDB has a table for each "
        "label, and its SQL reads no table of vertices "
        f"that it can do without. A query about one person is asked for {CALLS} people.",
        [
            Language(context, OURS, "cypher_rows", patterns.loading_script(context)),
            Worker(context, "Ladybug", python_peer("ladybug", "", ladybug_script(inputs)), inputs),
            Worker(context, "DuckDB", python_peer("duckdb"), inputs),
            Neo4j(context, neo4j_script(inputs, context.cluster.folder), inputs),
            Sql(context, "SQL", "tables", "", tables_script(inputs)),
        ],
        [*Table("A social graph", queries, AIM).both_ways(), Table("Short queries", short_queries)],
    )
