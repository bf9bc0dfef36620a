"""SPARQL on a skewed social graph, from the query's text to a JSON document."""

import re
from pathlib import Path
from typing import Any

import numpy

from bench.context import Context
from bench.model import OURS, Arguments, Query, Table, Workload
from bench.postgres import Sparql
from bench.virtuoso import Virtuoso
from bench.worker import PEERS, SparqlWorker, python_peer
from bench.workloads import SEED, formatted, skewed_edges, write
from support.peers import node_command

TRIPLES = 1_000_000
SMALL_SCALE = 0.055
TRIPLES_A_PERSON = 16.5
COUNTRIES = 50
BASE = "http://example.org/"
PREFIX = f"PREFIX : <{BASE}> "
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
INTEGER = '"%d"^^<http://www.w3.org/2001/XMLSchema#integer>'
WORDS = ["river", "harbour", "summit", "island", "valley", "bridge", "forest", "desert", "glacier"]


def people_at(scale: float) -> int:
    return int(TRIPLES * scale / TRIPLES_A_PERSON)


def cities_at(scale: float) -> int:
    return max(people_at(scale) // 60, COUNTRIES)


def generate_rdf_graph(folder: Path, scale: float) -> None:
    random = numpy.random.default_rng(SEED)
    count = people_at(scale)
    ids, cities = numpy.arange(count), numpy.arange(cities_at(scale))
    mailed = ids[random.random(count) < 0.5]
    words = numpy.array(WORDS)[random.integers(0, len(WORDS), (2, count))]

    def pick(limit: int) -> Any:
        return random.integers(0, limit, count)

    # The subject's kind, the predicate, the object, and the values that fill them in.
    statements: list[tuple[str, str, str, Any]] = [
        ("person", TYPE, "<Person>", [ids]),
        ("person", "<name>", '"Person %d"', [ids, ids]),
        ("person", "<age>", INTEGER, [ids, 18 + pick(63)]),
        ("person", "<livesIn>", "<city%d>", [ids, pick(len(cities))]),
        ("person", "<email>", '"person%d@example.org"', [mailed, mailed]),
        ("person", "<reportsTo>", "<person%d>", [ids[1:], random.integers(0, ids[1:])]),
        ("post", "<author>", "<person%d>", [ids, pick(count)]),
        ("post", "<title>", '"The %s and the %s, part %d"', [ids, *words, ids]),
        ("post", "<tag>", "<tag%d>", [ids, pick(200)]),
        ("post", "<score>", INTEGER, [ids, random.permutation(count)]),
        ("city", "<name>", '"City %d"', [cities, cities]),
        ("city", "<country>", "<country%d>", [cities, cities % COUNTRIES]),
    ]
    left = int(TRIPLES * scale) - sum(len(columns[0]) for *_, columns in statements)
    statements.append(("person", "<knows>", "<person%d>", skewed_edges(random, count, left)))
    parts = (
        formatted(re.sub("<(?!http)", f"<{BASE}", f"<{kind}%d> {predicate} {term} .\n"), *columns)
        for kind, predicate, term, columns in statements
    )
    write(folder / "graph.nt", *parts)


LOCALS = "?p :livesIn ?c . ?c :country :country$n"

# The name, the query, and how many values of $n it is averaged over.
QUERIES = [
    ("point", "SELECT ?name { :person$n :name ?name }", 20),
    ("star",
     """SELECT ?p ?name ?age ?email
        { ?p :livesIn :city$n; :name ?name; :age ?age; :email ?email }""", 10),
    ("chain, worst order",
     """SELECT ?p ?title { ?post :title ?title . ?post :author ?f . ?p :knows ?f .
                           ?p :livesIn ?c . ?c :name "City $n" }""", 3),
    ("triangle",
     "SELECT ?a ?b ?c { ?a :livesIn :city$n . ?a :knows ?b . ?b :knows ?c . ?c :knows ?a }", 3),
    ("OPTIONAL", f"SELECT ?p ?email {{ {LOCALS} OPTIONAL {{ ?p :email ?email }} }}", 3),
    ("MINUS", f"SELECT ?p {{ {LOCALS} MINUS {{ ?p :email ?email }} }}", 3),
    ("UNION",
     "SELECT ?p ?f { ?p :livesIn :city$n { ?p :knows ?f } UNION { ?f :knows ?p } }", 3),
    ("nested EXISTS",
     f"""SELECT ?p {{ {LOCALS}
             FILTER EXISTS {{ ?p :knows ?f FILTER NOT EXISTS {{ ?f :email ?email }} }} }}""", 3),
    ("path closure", "SELECT ?p { ?p :reportsTo+ :person$n }", 3),
    ("GROUP BY",
     """SELECT ?c (COUNT(*) AS ?people) (SUM(?age) AS ?years)
        { ?p :livesIn ?c; :age ?age } GROUP BY ?c""", 1),
    ("top ten",
     """SELECT ?title ?score { ?post :title ?title; :score ?score }
        ORDER BY DESC(?score) LIMIT 10""", 1),
    ("numeric range",
     "SELECT ?post ?score { ?post :score ?score FILTER(?score >= 1000 && ?score < 1500) }", 1),
    ("REGEX",
     """SELECT ?post
        { ?post :title ?title FILTER REGEX(?title, "river and the (summit|island).*7") }""", 1),
    ("large result", "SELECT ?p ?f { ?p :age ?age; :knows ?f FILTER(?age < 48) }", 1),
]  # fmt: skip


def queries(engines: list[str], counted: bool = False) -> list[Query]:
    def query(name: str, text: str, values: int) -> Query:
        arguments: list[Arguments] = [{"n": n} for n in range(1, values + 1)]
        if counted:
            name, text = f"{name}, counted", f"SELECT (COUNT(*) AS ?rows) {{ {text} }}"
        texts = dict.fromkeys([OURS, *engines], PREFIX + text)
        return Query(name, texts, lambda run: arguments, ordered="ORDER BY" in text)

    return [query(*row) for row in QUERIES]


def our_engine(context: Context, inputs: Path, graph: str = "triples") -> Sparql:
    script = [
        f"SELECT graph_create('{graph}', 'rdf')",
        f"SELECT graph_load_file('{graph}', '{inputs}/graph.nt')",
    ]
    return Sparql(context, OURS, graph, "graticule", script)


def workload(context: Context) -> Workload:
    inputs = context.inputs(generate_rdf_graph, context.scale)
    oxigraph, store = python_peer("pyoxigraph", "oxigraph"), context.cluster.folder / "oxigraph"
    return Workload(
        f"A skewed graph of {TRIPLES:,} triples about people, cities and posts. The large result "
        "has about 200,000 rows. Virtuoso is compared on counts, which leaves out the writing of "
        "results.",
        [
            our_engine(context, inputs),
            SparqlWorker(context, "Oxigraph", oxigraph, inputs),
            SparqlWorker(context, "Oxigraph on disk", oxigraph, inputs, store),
            Virtuoso(context, inputs),
        ],
        [
            Table("SPARQL", queries(["Oxigraph", "Oxigraph on disk"]), {"Oxigraph": 5}),
            Table("SPARQL wrapped in COUNT", queries(["Virtuoso"], counted=True), {"Virtuoso": 1}),
        ],
    )


def small_workload(context: Context) -> Workload:
    inputs = context.inputs(generate_rdf_graph, context.scale * SMALL_SCALE)
    return Workload(
        f"The same graph and queries with {TRIPLES * SMALL_SCALE:,.0f} triples.",
        [
            our_engine(context, inputs),
            SparqlWorker(context, "Comunica", lambda: node_command(PEERS / "comunica.cjs"), inputs),
        ],
        [Table("SPARQL on a small graph", queries(["Comunica"]), {"Comunica": 20})],
    )
