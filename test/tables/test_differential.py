"""The same data as tables and as a stored graph gives the same answers in every language."""

import json
import random
from pathlib import Path

import pytest

from support.database import column
from support.graphs import GEOSPARQL, cypher, gremlin, sparql

BOX = "POLYGON((2 2, 5 2, 5 6, 2 6, 2 2))"
TOKEN = "c4ca4238-a0b9-2382-0dcc-509a6f75849b"

CYPHER = [
    "MATCH (n) RETURN labels(n) AS l, count(*) AS n",
    "MATCH ()-[r]->() RETURN type(r) AS t, count(*) AS n",
    "MATCH (n) WHERE NOT n:person RETURN n",
    "MATCH (n:person) WHERE n.id < 30 RETURN n",
    "MATCH (n:person|item) WHERE n.price = 2.5 RETURN id(n) AS id",
    "MATCH (n) WHERE id(n) IN ['person:7', 'person:07', 'person:-1', 'person:x', 'city:7', "
    "'city:a:b', 'visit:2020-01-02',"
    " 'visit:no', 'shelf:y\\\\::3', 'shelf:y::3', 'shelf:x', 'item:1', "
    "'person:99999999999999999999', 'no'] RETURN id(n) AS id",
    f"MATCH (n) WHERE id(n) IN ['item:{TOKEN}', 'item:{TOKEN.upper()}'] RETURN n.name",
    "MATCH (a:person {id: 5})-[r]-(b) RETURN type(r) AS t, r.weight AS w, id(b) AS b",
    "MATCH (a:person {id: 5})-[:knows]-(b)-[:knows]-(c) RETURN b.id, c.id",
    "MATCH (a {id: 5})-[:likes]->(b)<-[:likes]-(c) RETURN b.id, c.id",
    "MATCH (a)-[:knows]->(b)-[:knows]->(c)-[:knows]->(a) RETURN count(*) AS n",
    "MATCH (a)-[:knows]->(b)-[:knows]->(c) RETURN a.mood, count(DISTINCT c) AS n, sum(c.age) AS s",
    "MATCH (a)-[:knows]-(a) RETURN a.id",
    "MATCH (a)-[:boss]->(b)<-[:boss]-(c) WHERE a.id < 40 RETURN a.id, c.id",
    "MATCH (v:visit)-->(s)-->(i)-->(c:city) RETURN id(v), id(s), i.name, id(c)",
    "MATCH (c:city {code: 'AMS'})<-[:origin]-(i)<-[b:bought]-(p) RETURN p.name, b.count",
    "MATCH (p:person)-[:city]->(c) RETURN c.name, count(*) AS n, min(p.born) AS b, max(p.name) AS m",
    "MATCH (p:person) RETURN DISTINCT p.extra, p.active",
    "MATCH (p:person) RETURN p.id, p.name ORDER BY p.name DESC, p.id SKIP 140 LIMIT 20",
    "MATCH (p:person) RETURN p.score AS s, p.id ORDER BY s DESC, p.id LIMIT 200",
    "MATCH (p:person) RETURN p.id ORDER BY p.mood, p.seen, p.amount, p.id LIMIT 9",
    "MATCH (p) RETURN p.price ORDER BY p.price LIMIT 30",
    "MATCH (p:person) WITH p LIMIT 1400 RETURN count(DISTINCT p) AS n",
    "MATCH (a)-[:knows]->(b) WHERE a.age + b.age >= 0 WITH a.mood AS m LIMIT 100000 RETURN m, count(*) AS n",
    "MATCH (p:person) WHERE p.id < 50 OPTIONAL MATCH (p)-[:bought]->(i) RETURN p.id, i.name",
    "MATCH (p:person) WHERE NOT EXISTS { (p)<-[:knows]-() } RETURN p.id",
    "MATCH (c:city) RETURN c.code, COUNT { MATCH (i:item) WHERE i.price > 9 } AS n, EXISTS { (:visit) } AS e",
    "UNWIND [1, 2, 2.0, null, 'x'] AS n MATCH (p:person {id: n})-[:boss]->(b) RETURN p.id, b.name",
    "UNWIND range(1, 400) AS n MATCH (p:person {age: n}) RETURN count(*) AS n",
    "UNWIND [1, 2] AS n MATCH (c:city) RETURN n, c.code LIMIT 100",
    "MATCH (:person {id: 900})-[:boss*]->(b) RETURN b.id",
    "MATCH (:person {id: 5})-[:knows*1..3]->(b) RETURN count(*) AS n, count(DISTINCT b) AS d",
    "MATCH p = shortestPath((:person {id: 700})-[*]-(:visit {day: date('2020-01-05')})) RETURN length(p)",
    "MATCH p = (:visit {place: 3})-->()-->() RETURN [n IN nodes(p) | id(n)] AS n, [r IN "
    "relationships(p) | properties(r)] AS r",
    "MATCH ()-[r:likes]->() WHERE r.a < 9 RETURN startNode(r).id, endNode(r).id",
    f"MATCH (p:person) WHERE geo.within(p.geom, geometry('{BOX}')) RETURN p.id",
    f"UNWIND ['{BOX}'] AS box MATCH (p:person) WHERE geo.intersects(geometry(box), p.geom) RETURN p.id",
    "MATCH (p:person), (c:city) WHERE geo.contains(c.area, p.geom) RETURN c.code, count(*) AS n",
    "MATCH (p:person) WHERE geo.withinDistance(p.geom, geometry('POINT(3 3)'), 90000) RETURN p.id",
    "MATCH (p:person) WHERE point.distance(p.geom, point({longitude: 3, latitude: 3})) < 90000 RETURN p.id",
    "CALL db.labels()",
    "CALL db.relationshipTypes()",
    "CALL db.propertyKeys()",
]

GREMLIN = [
    "g.V().count()",
    "g.E().count()",
    "g.V().id()",
    "g.V().hasLabel('person', 'city').count()",
    "g.E().hasLabel('knows').count()",
    "g.E().groupCount().by(label)",
    "g.V().limit(1000).dedup().count()",
    "g.V().hasLabel('shelf', 'item', 'visit', 'city').elementMap()",
    "g.V('person:7', 'person:x', 'city:7', 'visit:2020-01-02', 7).valueMap()",
    "g.V().has('name', 'bob').out('city').values('name').groupCount()",
    "g.V().has('person', 'age', between(10, 12)).both('knows').id()",
    "g.V('person:5').bothE().otherV().id()",
    "g.V('person:5').repeat(out('knows')).times(3).count()",
    "g.V('person:900').repeat(out('boss')).emit().path().by('id')",
    "g.V().out('knows').out('knows').count()",
    "g.V().hasLabel('city').in('origin').in('item').in('place').values('day')",
    "g.E().has('weight', gt(7)).outV().values('name')",
    "g.V().values('age').sum()",
    "g.V().order().by('score').by('id').limit(5).id()",
    "g.V().match(as('a').out('likes').as('b'), as('b').out('boss').as('c'), as('c').has('age', "
    "lt(5))).select('a', 'c').by(id)",
    f"g.V().has('geom', geoWithin('{BOX}')).id()",
    "g.V().has('geom', geoWithinDistance('POINT(3 3)', 90000)).out('city').id()",
    "g.V('person:5').properties().where(key().is('id')).element().id()",
    "g.V().connectedComponent().values('gremlin.connectedComponentVertexProgram.component')"
    ".groupCount().select(values).unfold()",
]

SPARQL = [
    "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }",
    "SELECT ?c (COUNT(*) AS ?n) { ?s a ?c } GROUP BY ?c",
    "SELECT ?p ?o { v:person:7 ?p ?o }",
    "SELECT ?s ?p { ?s ?p v:person:7 }",
    "SELECT ?a ?b { ?a :knows ?b }",
    "SELECT ?n { ?p a :person; :name 'bob'; :city/:name ?n }",
    "SELECT ?b { v:person:900 :boss+ ?b }",
    "SELECT ?w { << v:person:5 :knows ?b >> :weight ?w }",
    "SELECT ?p { ?p a :person; :age ?a; :born ?b FILTER(?a > 57 && ?b < "
    "'1990-06-01'^^<http://www.w3.org/2001/XMLSchema#date>) }",
    "SELECT ?p ?i { ?p a :person; :age 3 OPTIONAL { ?p :bought ?i } }",
    f"SELECT ?p {{ ?p a :person; :token <urn:uuid:{TOKEN}> }}",
    f"{GEOSPARQL} SELECT ?p {{ ?p a :person; :geom ?g FILTER(geof:sfWithin(?g, '{BOX}'^^geo:wktLiteral)) }}",
    "SELECT ?p { ?s ?p 'item 3' . ?s a :item }",
]

ALGORITHMS = [
    "SELECT max(total) FROM graph_route(%s, 'person:5', 'person:40', 'weight', labels => '{knows}')",
    "SELECT (source, target, total)::text FROM graph_cost_matrix(%s, '{person:5,person:9}', "
    "'{person:1,city:7,person:77}')",
    "SELECT (vertex, total)::text FROM graph_reach(%s, '{person:5}', 4, 'weight', 'weight')",
    "SELECT (vertex, round(score::numeric, 12))::text FROM graph_pagerank(%s)",
    "SELECT count(*) FROM graph_components(%s, true) GROUP BY component",
    "SELECT (vertex, triangles)::text FROM graph_clustering(%s)",
    "SELECT distance FROM graph_nearest(%s, 'geom', 'POINT(3 3)', 5)",
]

KEYS = [
    "id", "name", "age", "big", "score", "ratio", "price", "amount", "active", "mood", "born", "seen", "wake", "token",
    "tags", "extra", "missing",
]  # fmt: skip
COMMON = ["0", "7", "7.5", "1.25", "2.0", "12.3", "0.33333333", "-9007199254741", "9007199254741000", "1e300", "true",
          "'bob'", "'calm'", "'b'", "''", "[1, 1]"]  # fmt: skip
CYPHER_VALUES = [
    *COMMON, "null", "0.0 / 0.0", f"'{TOKEN}'", f"'{TOKEN.upper()}'", "date('1990-03-01')",
    "datetime('2024-01-03T00:00Z')",
    "datetime('2024-01-03T01:00+01:00')", "datetime('2024-01-03T00:00:00.0000001Z')",
    "localdatetime('2024-01-01T00:10')",
]  # fmt: skip
GREMLIN_VALUES = [
    *COMMON,
    "12.3m",
    "NaN",
    f"UUID('{TOKEN}')",
    "datetime('2024-01-03T00:00:00Z')",
    "datetime('1990-03-01')",
]


@pytest.fixture(scope="module")
def shop(module_database):
    module_database.execute(Path(__file__).with_name("shop.sql").read_text())
    return module_database


def bag(rows):
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def agree(shop, language, query):
    expected = bag(language(shop, "stored", query))
    assert bag(language(shop, "live", query)) == expected, query
    return expected


@pytest.mark.parametrize("optimize", ["on", "off"])
@pytest.mark.parametrize(
    ("language", "query"),
    [(cypher, query) for query in CYPHER]
    + [(gremlin, query) for query in GREMLIN]
    + [(sparql, query) for query in SPARQL],
)
def test_query(shop, language, query, optimize):
    expected = bag(language(shop, "stored", query))
    with shop.transaction():
        shop.execute(f"SET LOCAL graticule.optimize = {optimize}")
        assert bag(language(shop, "live", query)) == expected != []


@pytest.mark.parametrize("query", ALGORITHMS)
def test_algorithm(shop, query):
    assert agree(shop, lambda connection, graph, text: column(connection, text, graph), query)


def test_an_export_has_the_same_vertices_and_edges(shop):
    shop.execute(
        """SELECT graph_create('copy');
           SELECT graph_load('copy', string_agg(line, E'\\n'), 'graphson') FROM graph_export('live', 'graphson') line"""
    )
    counts = "SELECT graph_summary(%s)::text"
    assert column(shop, counts, "copy") == column(shop, counts, "stored")


def test_each_comparison_in_cypher(shop):
    for key in KEYS:
        for constant in CYPHER_VALUES:
            tests = [f"p.{key} {operator} {constant}" for operator in ("=", "<", ">=")]
            tests += [f"NOT p.{key} > {constant}", f"NOT p.{key} IN [{constant}]"]
            counts = [f"COUNT {{ MATCH (p:person) WHERE {test} }}" for test in tests]
            agree(shop, cypher, f"RETURN [{', '.join(counts)}] AS n")


def test_each_comparison_in_gremlin(shop):
    for key in KEYS:
        for constant in GREMLIN_VALUES:
            counts = [
                f"V().has('{key}', {test}({constant})).count()" for test in ("eq", "lt", "gte")
            ]
            agree(shop, gremlin, f"g.inject(0).union({', '.join(counts)}).fold()")


def random_condition(draw, depth=2):
    key, other = (f"{draw.choice('ab')}.{draw.choice(KEYS)}" for _ in range(2))
    if depth > 0 and draw.random() < 0.6:
        left, right = random_condition(draw, depth - 1), random_condition(draw, depth - 1)
        return draw.choice([f"({left} AND {right})", f"({left} OR {right})", f"NOT ({left})"])
    operator = draw.choice(["=", "<>", "<", ">="])
    return draw.choice(
        [
            f"{key} {operator} {other}",
            f"a{key[1:]} {operator} b{key[1:]}",
            f"{key} IS NULL",
            f"{key} {draw.choice(['STARTS WITH', 'ENDS WITH', 'CONTAINS'])} {draw.choice(COMMON[-5:])}",
            f"{draw.choice(CYPHER_VALUES)} {operator} {key}",
            "a = b",
            "a.active",
        ]
    )


def test_random_conditions(shop, long):
    draw = random.Random(17)
    for _ in range(2000 if long else 100):
        arrow = draw.choice(["-[:boss]->", "-[:likes]-", "<-[:knows|boss]-"])
        agree(
            shop,
            cypher,
            f"MATCH (a){arrow}(b) WHERE {random_condition(draw)} RETURN count(*) AS n, sum(a.id) AS s",
        )
