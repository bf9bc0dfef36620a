"""Random operations on a property graph and an RDF graph, and a serial model of what they do."""

import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from psycopg.types.json import Jsonb

from support.database import Connection, value
from support.graphs import gremlin, sparql

KEYS = 12
BALLAST = 3000  # enough leaves for patches

FIND = "V().has('item', 'key', key)"
ADD_ONE = ".property('n', union(values('n'), constant(1)).sum()).values('n')"
GREMLIN = {
    "merge": "g.mergeV([(T.label): 'item', 'key': key])" + ADD_ONE,
    "coalesce": f"g.{FIND}.fold().coalesce(unfold(), addV('item').property('key', key))" + ADD_ONE,
    "rename": f"g.{FIND}.as('v').values('name').fold().as('old').{FIND}"
    ".property(single, 'name', text).select('old')",
    "link": f"g.{FIND}.as('a').V().has('item', 'key', other).addE('to').from('a').constant(1)",
    "befriend": f"g.{FIND}.as('a').V().has('item', 'key', other).as('b')"
    ".mergeE([(T.label): 'friend', (from): Merge.outV, (to): Merge.inV])"
    ".option(Merge.outV, select('a')).option(Merge.inV, select('b'))" + ADD_ONE,
    "drop": f"g.{FIND}.as('v').map(bothE().dedup().count()).sideEffect(select('v').drop())",
    "touch": "g.V(ballast)" + ADD_ONE,
}
SPARQL = {
    "claim": """INSERT { GRAPH <urn:claims> { ?item <urn:says> <<( ?item <urn:by> ?text )>> } }
                WHERE { BIND(IRI(CONCAT('urn:', ?key)) AS ?item)
                        FILTER NOT EXISTS { GRAPH ?any { ?item <urn:says> ?claim } } }""",
    "release": """DELETE { GRAPH ?any { ?item <urn:says> ?claim } }
                  WHERE { BIND(IRI(CONCAT('urn:', ?key)) AS ?item)
                          GRAPH ?any { ?item <urn:says> ?claim } }""",
}
LOAD = """SELECT graph_load_query('g', format(
              'SELECT ''part'' AS "~label", %%L || i AS name FROM generate_series(1, %%s) i',
              %s::text, %s::int))"""
KINDS = [*GREMLIN, *SPARQL, "merge", "coalesce", "touch", "touch", "link"]


@dataclass(frozen=True)
class Operation:
    kind: str
    key: str
    other: str
    text: str
    number: int

    @classmethod
    def random(cls, rng: random.Random) -> "Operation":
        key, other = (f"k{rng.randrange(KEYS)}" for _ in range(2))
        text = f"t{rng.getrandbits(48):x}"
        if rng.random() < 0.01:
            return cls("load", key, other, text, rng.choice([3, 100, 1500]))
        return cls(rng.choice(KINDS), key, other, text, rng.randrange(BALLAST))

    def run(self, connection: Connection) -> Any:
        """Returns something false if it changed nothing."""
        if self.kind == "load":
            return value(connection, LOAD, self.text, self.number)
        if self.kind in SPARQL:
            given = {"key": self.key} | ({"text": self.text} if self.kind == "claim" else {})
            return value(
                connection, "SELECT sparql_update('r', %s, %s)", SPARQL[self.kind], Jsonb(given)
            )
        given = {"key": self.key, "other": self.other, "text": self.text}
        return gremlin(connection, "g", GREMLIN[self.kind], ballast=self.number, **given)


@dataclass
class Model:
    counts: Counter[str] = field(default_factory=Counter)  # by item
    names: dict[str, str] = field(default_factory=dict)
    links: Counter[tuple[str, str]] = field(default_factory=Counter)
    friendships: Counter[tuple[str, str]] = field(default_factory=Counter)
    touches: Counter[int] = field(default_factory=Counter)
    claims: dict[str, str] = field(default_factory=dict)
    parts: int = 0

    def apply(self, operation: Operation) -> Any:
        """What the operation returns when nothing runs beside it."""
        key, pair = operation.key, (operation.key, operation.other)
        match operation.kind:
            case "merge" | "coalesce":
                self.counts[key] += 1
                return [self.counts[key]]
            case "touch":
                self.touches[operation.number] += 1
                return [self.touches[operation.number]]
            case "load":
                self.parts += operation.number
                return operation.number
            case "claim" if key not in self.claims:
                self.claims[key] = operation.text
                return 1
            case "release" if key in self.claims:
                del self.claims[key]
                return 1
            case "rename" if key in self.counts:
                old = [self.names[key]] if key in self.names else []
                self.names[key] = operation.text
                return [old]
            case "link" if set(pair) <= set(self.counts):
                self.links[pair] += 1
                return [1]
            case "befriend" if set(pair) <= set(self.counts):
                self.friendships[pair] += 1
                return [self.friendships[pair]]
            case "drop" if key in self.counts:
                return [self.drop(key)]
        return None

    def drop(self, key: str) -> int:
        del self.counts[key]
        self.names.pop(key, None)
        links = sum(self.links.pop(pair) for pair in list(self.links) if key in pair)
        friends = [self.friendships.pop(pair) for pair in list(self.friendships) if key in pair]
        return links + len(friends)

    @classmethod
    def read(cls, connection: Connection) -> "Model":
        """What the graphs hold. Call it in one snapshot."""
        model = cls()
        for item in gremlin(connection, "g", "g.V().hasLabel('item').valueMap()"):
            [key], [count] = item["key"], item["n"]
            assert key not in model.counts, f"two vertices for {key}"
            model.counts[key] = count
            if "name" in item:
                [model.names[key]] = item["name"]
        edges = (
            "g.E().project('a', 'b', 'n').by(outV().values('key')).by(inV().values('key')).by('n')"
        )
        for edge in gremlin(connection, "g", edges):
            assert (edge["a"], edge["b"]) not in model.friendships or "n" not in edge
            (model.friendships if "n" in edge else model.links)[edge["a"], edge["b"]] += edge.get(
                "n", 1
            )
        for vertex in gremlin(connection, "g", "g.V().has('ballast', 'n', gt(0)).elementMap('n')"):
            model.touches[vertex["id"]] = vertex["n"]
        for claim in sparql(
            connection, "r", "SELECT * { GRAPH ?g { ?item ?p <<( ?item ?by ?text )>> } }"
        ):
            assert claim["item"][4:] not in model.claims, f"two claims for {claim['item']}"
            model.claims[claim["item"][4:]] = claim["text"]
        [model.parts] = gremlin(connection, "g", "g.V().hasLabel('part').count()")
        return model


def create_graphs(connection: Connection) -> None:
    ballast = (
        f"""SELECT i AS "~id", 'ballast' AS "~label", 0 AS n FROM generate_series(0, {BALLAST}) i"""
    )
    connection.execute("SELECT graph_create('g'), graph_create('r', 'rdf')")
    connection.execute("SELECT graph_load_query('g', %s), graph_pack('g')", [ballast])
