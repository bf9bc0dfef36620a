"""Counts of large graph patterns, each spelt in several ways, beside DuckDB's joins."""

from pathlib import Path
from typing import Any

import numpy

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.postgres import Sql
from bench.worker import Worker, python_peer
from bench.workloads import SEED, formatted, skewed_edges, write

VERTICES = {
    "country": 100, "city": 1_000, "person": 30_000, "forum": 20_000, "post": 80_000,
    "comment": 200_000, "tag": 2_000,
}  # fmt: skip

# A label, its ends, and how many edges it has. None means one for each source.
EDGES = [
    ("knows", "person", "person", 600_000),
    ("hasMember", "forum", "person", 290_000),
    ("hasTag", "comment", "tag", 300_000),
    ("partOf", "city", "country", None),
    ("livesIn", "person", "city", None),
    ("postedIn", "post", "forum", None),
    ("replyOf", "comment", "post", None),
]
NAMED_PEOPLE = 6_000


def generate_social_graph(folder: Path, scale: float) -> None:
    random = numpy.random.default_rng(SEED)
    ids, next_id = {}, 0
    for label, count in VERTICES.items():
        ids[label] = next_id + numpy.arange(max(int(count * scale), 10))
        next_id += len(ids[label])
        if label != "person":
            write(folder / f"{label}.csv", ["~id,~label\n"], formatted(f"%d,{label}\n", ids[label]))
    people = ids["person"]
    write(
        folder / "person.csv",
        ["~id,~label,number:Int,income:Int,name:String,alias:String\n"],
        formatted(
            "%d,person,%d,%d,%s,%s\n",
            people,
            people,
            random.integers(0, 2_000_000, len(people)),
            *(
                numpy.where(people - people[0] < NAMED_PEOPLE, numpy.char.add(word, numbers), "")
                for word in ("Name ", "NAME ")
                for numbers in [random.permutation(len(people)).astype(str)]
            ),
        ),
    )

    def skewed(label: str, count: int) -> Any:
        places = (len(ids[label]) * random.random(count) ** 2).astype(int)
        return random.permutation(ids[label])[places]

    for label, source, target, edges in EDGES:
        if source == target:
            ends = [
                people[each]
                for each in skewed_edges(random, len(people), int((edges or 0) * scale))
            ]
        elif edges is None:
            ends = [ids[source], skewed(target, len(ids[source]))]
        else:
            pairs = [skewed(end, int(edges * scale)) for end in (source, target)]
            ends = list(numpy.unique(pairs, axis=1))
        write(
            folder / f"{label}.csv",
            ["~id,~from,~to,~label\n"],
            formatted(f"%d,%d,%d,{label}\n", next_id + numpy.arange(len(ends[0])), *ends),
        )
        next_id += len(ends[0])


CHAIN = """?city :partOf ?country . ?person :livesIn ?city . ?forum :hasMember ?person .
           ?post :postedIn ?forum . ?comment :replyOf ?post . ?comment :hasTag ?tag ."""
CHAIN_SQL = """FROM partOf a JOIN livesIn b ON b.target = a.source
    JOIN hasMember c ON c.target = b.source JOIN postedIn d ON d.target = c.source
    JOIN replyOf e ON e.target = d.source JOIN hasTag f ON f.source = e.source"""
CHAIN_MATCH = """g.V().match(
    as('country').in('partOf').as('city'), as('city').in('livesIn').as('person'),
    as('person').in('hasMember').as('forum'), as('forum').in('postedIn').as('post'),
    as('post').in('replyOf').as('comment'), as('comment').out('hasTag').as('tag')).count()"""
TRIANGLES_SQL = """FROM knows a JOIN knows b ON b.source = a.target
    JOIN knows c ON c.source = b.target AND c.target = a.source"""
TRIANGLES_MATCH = """g.V().match(as('a').out('knows').as('b'), as('b').out('knows').as('c'),
    as('c').out('knows').as('a')).count()"""
TWO_HOPS = "?a :knows ?b . ?b :knows ?c . ?a :income ?x . ?c :income ?y"
TWO_HOPS_SQL = """FROM knows a JOIN knows b ON b.source = a.target
    JOIN person x ON x.id = a.source JOIN person y ON y.id = b.target"""

# The name, a traversal or else a SPARQL pattern, and the SQL after SELECT count(*).
QUERIES = [
    ("six hops", CHAIN, CHAIN_SQL),
    ("six hops, with labels", CHAIN + "".join(f" ?{v} a :{v} ." for v in VERTICES), CHAIN_SQL),
    ("six hops, in match()", CHAIN_MATCH, CHAIN_SQL),
    ("triangles", "?a :knows ?b . ?b :knows ?c . ?c :knows ?a", TRIANGLES_SQL),
    ("triangles, with edges bound",
     "?a :knows ?b ~ ?d . ?b :knows ?c ~ ?e . ?c :knows ?a ~ ?f", TRIANGLES_SQL),
    ("triangles, in match()", TRIANGLES_MATCH, TRIANGLES_SQL),
    ("two hops, compared", f"{TWO_HOPS} FILTER(?x < ?y)",
     f"{TWO_HOPS_SQL} WHERE x.income < y.income"),
    ("two hops, with arithmetic", f"{TWO_HOPS} FILTER(?x + 1000000 < ?y)",
     f"{TWO_HOPS_SQL} WHERE x.income + 1000000 < y.income"),
    ("join by BIND",
     "{ ?a :name ?l BIND(LCASE(STR(?l)) AS ?k) } { ?b :alias ?m BIND(LCASE(STR(?m)) AS ?k) }",
     "FROM person a JOIN person b ON lower(a.name) = lower(b.alias)"),
    ("join by FILTER", "?a :name ?l . ?b :alias ?m FILTER(LCASE(STR(?l)) = LCASE(STR(?m)))",
     "FROM person a JOIN person b ON lower(a.name) = lower(b.alias)"),
]  # fmt: skip


class EitherLanguage(Sql):
    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        if text.startswith("g."):
            return f"SELECT gremlin('{self.schema}', $1)", [text]
        query = f"SELECT (COUNT(*) AS ?count) {{ {text} }}"
        return f"SELECT sparql('{self.schema}', $1) -> 'count'", [query]


def loading_script(context: Context) -> list[str]:
    inputs = context.inputs(generate_social_graph, context.scale)
    files = [*VERTICES, *(label for label, *_ in EDGES)]
    return [
        "SELECT graph_create('social')",
        *(f"SELECT graph_load_file('social', '{inputs}/{name}.csv')" for name in files),
    ]


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_social_graph, context.scale)
    queries = [
        Query(name, {OURS: ours, "DuckDB": f"SELECT count(*) {sql}"}) for name, ours, sql in QUERIES
    ]
    return Workload(
        f"A skewed property graph of {sum(VERTICES.values()):,} people, places and messages, with "
        "1.5 million edges. Each query counts the matches of a pattern, in SPARQL unless it says "
        "match(). DuckDB has a table for each label, and one thread.",
        [
            EitherLanguage(context, OURS, "social", "graticule", loading_script(context)),
            Worker(context, "DuckDB", python_peer("duckdb"), inputs),
        ],
        [Table("Graph patterns", queries, {"DuckDB": 1})],
    )
