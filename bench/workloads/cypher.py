"""Cypher beside the same questions in our own Gremlin and SPARQL, on the graph of patterns.py."""

import csv
import json
import re
from collections.abc import Callable
from random import Random

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.postgres import Sql
from bench.workloads import patterns

# Cypher should take at most 1.5 times as long as the better of the two.
AIM = 1 / 1.5
CALLS = 50

TWO_HOPS = "(a)-[:knows]->(b)-[:knows]->(c)"

# The name and the declared columns, and then Cypher, Gremlin and SPARQL, or None where one has no
# good spelling. A query that takes $name is asked for many people, one call each.
QUERIES = [
    ("one person", "v int",
     "MATCH (a:person {name: $name}) RETURN a.income AS v",
     "g.V().has('person', 'name', name).values('income')",
     "SELECT ?v { ?a a :person; :name ?name; :income ?v }"),
    ("friends", "v int",
     "MATCH ({name: $name})-[:knows]->(b) RETURN b.income AS v",
     "g.V().has('name', name).out('knows').values('income')",
     "SELECT ?v { ?a :name ?name; :knows ?b . ?b :income ?v }"),
    ("friends of friends, distinct", "v int",
     "MATCH ({name: $name})-[:knows]->()-[:knows]->(c) RETURN count(DISTINCT c) AS v",
     "g.V().has('name', name).out('knows').out('knows').dedup().count()",
     "SELECT (COUNT(DISTINCT ?c) AS ?v) { ?a :name ?name; :knows ?b . ?b :knows ?c }"),
    ("within three hops", "v int",
     "MATCH ({name: $name})-[:knows*1..3]->(c) RETURN count(DISTINCT c) AS v",
     "g.V().has('name', name).repeat(out('knows').dedup()).emit().times(3).count()",
     None),
    ("shortest path", "v int",
     "MATCH p = shortestPath(({name: $name})-[:knows*]->({name: $other})) RETURN length(p) AS v",
     "g.V().has('name', name).repeat(out('knows').dedup()).until(has('name', other))"
     ".limit(1).path().count(local).math('_ - 1')",
     None),
    ("all that is reached", "v int",
     "MATCH ({name: $first})-[:knows*]->(b) RETURN count(DISTINCT b) AS v",
     "g.V().has('name', first).repeat(out('knows').dedup()).emit().count()",
     "SELECT (COUNT(*) AS ?v) { ?a :name ?first; :knows+ ?b }"),
    ("a range of values", "v int",
     "MATCH (a:person) WHERE 500000 <= a.income < 600000 RETURN count(*) AS v",
     "g.V().has('person', 'income', between(500000, 600000)).count()",
     "SELECT (COUNT(*) AS ?v) { ?a a :person; :income ?x FILTER(500000 <= ?x && ?x < 600000) }"),
    ("ten highest", "v int",
     "MATCH (a:person) RETURN a.income AS v ORDER BY v DESC LIMIT 10",
     "g.V().hasLabel('person').values('income').order().by(desc).limit(10)",
     "SELECT ?v { ?a a :person; :income ?v } ORDER BY DESC(?v) LIMIT 10"),
    ("sum over edges", "v bigint",
     "MATCH ()-[:knows]->(b) RETURN sum(b.income) AS v",
     "g.V().out('knows').values('income').sum()",
     "SELECT (SUM(?x) AS ?v) { ?a :knows ?b . ?b :income ?x }"),
    ("grouped by a property", "k text, v int",
     "MATCH ()-[:knows]->(b) WHERE b.name IS NOT NULL RETURN b.name AS k, count(*) AS v",
     "g.V().out('knows').values('name').groupCount().unfold()",
     "SELECT ?k (COUNT(*) AS ?v) { ?a :knows ?b . ?b :name ?k } GROUP BY ?k"),
    ("all rows", "v int",
     "MATCH (a:person) RETURN a.income AS v",
     "g.V().hasLabel('person').values('income')",
     "SELECT ?v { ?a a :person; :income ?v }"),
    ("six hops", "v bigint",
     "MATCH ()<-[:partOf]-()<-[:livesIn]-()<-[:hasMember]-()<-[:postedIn]-()<-[:replyOf]-()"
     "-[:hasTag]->() RETURN count(*) AS v",
     patterns.CHAIN_MATCH,
     f"SELECT (COUNT(*) AS ?v) {{ {patterns.CHAIN} }}"),
    ("triangles", "v bigint",
     f"MATCH {TWO_HOPS}-[:knows]->(a) RETURN count(*) AS v",
     patterns.TRIANGLES_MATCH,
     "SELECT (COUNT(*) AS ?v) { ?a :knows ?b . ?b :knows ?c . ?c :knows ?a }"),
    ("two hops, compared", "v bigint",
     f"MATCH {TWO_HOPS} WHERE a.income + 1000000 < c.income RETURN count(*) AS v",
     None,
     f"SELECT (COUNT(*) AS ?v) {{ {patterns.TWO_HOPS} FILTER(?x + 1000000 < ?y) }}"),
    ("optional", "v bigint",
     "MATCH (p:post) OPTIONAL MATCH (p)<-[:replyOf]-(c) RETURN count(*) AS v",
     "g.V().hasLabel('post').optional(in('replyOf')).count()",
     "SELECT (COUNT(*) AS ?v) { ?p a :post OPTIONAL { ?c :replyOf ?p } }"),
    ("not returned", "v bigint",
     "MATCH (a)-[:knows]->(b) WHERE NOT (b)-[:knows]->(a) RETURN count(*) AS v",
     "g.V().match(as('a').out('knows').as('b'), not(as('b').out('knows').as('a'))).count()",
     "SELECT (COUNT(*) AS ?v) { ?a :knows ?b FILTER NOT EXISTS { ?b :knows ?a } }"),
    ("join of computed values", "v bigint",
     "MATCH (a:person), (b:person) WHERE toLower(a.name) = toLower(b.alias) RETURN count(*) AS v",
     None,
     "SELECT (COUNT(*) AS ?v) { ?a a :person; :name ?l . ?b a :person; :alias ?m "
     "FILTER(LCASE(?l) = LCASE(?m)) }"),
    ("upsert of what is there", "v int",
     "MERGE (a:person {name: $name}) RETURN a.income AS v",
     "g.mergeV([(T.label): 'person', name: name]).values('income')",
     None),
]  # fmt: skip


class Language(Sql):
    """A text is the declared columns, a semicolon and the query. All three share one graph."""

    def __init__(self, context: Context, name: str, function: str, script: list[str]):
        super().__init__(context, name, "social", "graticule", script)
        self.function = function

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        columns, query = text.split(";", 1)
        call = f"{self.function}('social', $1, $2)"
        return f"SELECT * FROM {call} AS t({columns})", [query, json.dumps(arguments)]


def arguments_of(cypher: str, names: list[str]) -> Callable[[int], list[Arguments]]:
    keys = re.findall(r"\$(\w+)", cypher)

    def arguments(run: int) -> list[Arguments]:
        random = Random(run)
        return [
            dict(zip(keys, random.sample(names, len(keys)), strict=True))
            for _ in range(CALLS if "name" in keys else 1)
        ]

    return arguments


def workload(context: Context) -> Workload:
    inputs = context.inputs(patterns.generate_social_graph, context.scale)
    people = csv.DictReader((inputs / "person.csv").read_text().splitlines())
    names = [person["name:String"] for person in people if person["name:String"]]
    queries = []
    for name, columns, *spellings in QUERIES:
        languages = zip((OURS, "Gremlin", "SPARQL"), spellings, strict=True)
        texts = {language: f"{columns};{text}" for language, text in languages if text}
        queries.append(Query(name, texts, arguments_of(texts[OURS], names)))
    return Workload(
        "The graph of the patterns above. The first column is Cypher, and the others are Graticule's "
        f"own Gremlin and SPARQL. A query about one person is asked {CALLS} times.",
        [
            Language(context, OURS, "cypher_rows", patterns.loading_script(context)),
            Language(context, "Gremlin", "gremlin_rows", []),
            Language(context, "SPARQL", "sparql_rows", []),
        ],
        [Table("Cypher", queries, {"Gremlin": AIM, "SPARQL": AIM})],
    )
