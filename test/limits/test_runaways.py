"""Endless or enormous work stops soon after a cancel, and deep nesting is refused."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from support.database import value
from support.process import cpu_seconds

CROSS_PRODUCT = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l"
SCRIBBLE = """(SELECT ST_MakeLine(ST_Point(1000 * sin(n::float8 ^ 2), 1000 * cos(n::float8 ^ 3)))
               FROM generate_series(1, 20000) AS n)"""
BACKTRACKING = "a" * 40 + "!"


def in_gremlin(query):
    return f"gremlin('web', $${query}$$)"


def in_sparql(query):
    return f"sparql('facts', $${query}$$)"


def in_cypher(query):
    return f"cypher('web', $${query}$$)"


ENDLESS = {
    "repeat": in_gremlin("g.V(1).repeat(local(out().limit(1))).count()"),
    "repeat in place": in_gremlin("g.inject(1).repeat(identity()).until(is(0))"),
    "simple paths": in_gremlin("g.V().repeat(out().simplePath()).emit().count()"),
    "edge product": in_gremlin("g.E().as('a').E().E().E().where(eq('a')).path().none(eq(1)).count()"),
    "vertex product": in_gremlin("g.V().V().V().V().V().V().V().path().count(local).sum()"),
    "regex": in_gremlin("g.E().E().map(constant('aaaaaaaaaaaaaaaaaa!').is(regex('^(a+)+$')))"),
    "long list": in_gremlin("g.inject(1..1000000).repeat(combine(identity())).times(3)"
                            ".as('a').E().select('a').reverse().count()"),
    "long string": in_gremlin("g.inject('é ').repeat(concat(identity())).times(24)"
                              ".as('a').E().select('a').trim().reverse().count()"),
    "many ranges": in_gremlin("g.V().V().sideEffect(property('n', 1)).V().has('name', within(1..1000000))"),
    "cross product": in_sparql(f"SELECT * {{ {CROSS_PRODUCT} FILTER(CONCAT(?c, ?f, ?i, ?l) = '') }}"),
    "aggregates": in_sparql(f"SELECT (MAX(?c) AS ?m) {{ {CROSS_PRODUCT} FILTER(?f != ?i) }}"),
    "path product": in_sparql("ASK { ?a <urn:p>* ?b . ?c <urn:p>* ?d FILTER(CONCAT(STR(?b), STR(?d)) = '') }"),
    "trails": in_cypher("MATCH ()-[*]-() RETURN count(*)"),
    "no shortest path": in_cypher("MATCH p = shortestPath(()-[*]-()) WHERE length(p) = -1 RETURN p"),
    "unwinding": in_cypher("UNWIND range(1, 10000000000000) AS i RETURN max(i)"),
    "quantifiers": in_cypher("WITH range(1, 100000) AS l RETURN any(a IN l WHERE any(b IN l WHERE a = -b))"),
    "writing": in_cypher("CREATE (n) FOREACH (i IN range(1, 10000000000000) | REMOVE n.x)"),
    "buffer": f"ST_Buffer({SCRIBBLE}, 1)",
    "node": f"ST_UnaryUnion({SCRIBBLE})",
    "repair": f"ST_MakeValid(ST_MakePolygon(ST_MakeLine({SCRIBBLE}, ST_StartPoint({SCRIBBLE}))))",
}  # fmt: skip


@pytest.mark.parametrize("name", ENDLESS)
def test_a_cancel_is_heeded_within_a_second(backend, name):
    """In the CPU time of the backend and its child, so that a busy machine changes nothing."""
    pid = backend.info.backend_pid
    with ThreadPoolExecutor(1) as pool:
        busy_at = cpu_seconds(pid) + 0.25
        work = pool.submit(backend.execute, f"SELECT count(*) FROM {ENDLESS[name]}")
        while cpu_seconds(pid) < busy_at and not work.done():
            time.sleep(0.005)
        backend.cancel_safe()
        cancelled_at = cpu_seconds(pid)
        with pytest.raises(psycopg.errors.QueryCanceled):
            work.result()
    assert cpu_seconds(pid) - cancelled_at < 1
    assert value(backend, "SELECT gremlin('web', 'g.V().count()')") == 30


@pytest.mark.parametrize(
    "call",
    [
        in_gremlin(f"g.inject('{BACKTRACKING}').is(regex('^(a+)+$'))"),
        in_sparql(f"ASK {{ FILTER REGEX('{BACKTRACKING}', '^(a+)+$') }}"),
    ],
    ids=["Gremlin", "SPARQL"],
)
def test_an_explosive_regular_expression_meets_its_limit(backend, call):
    with pytest.raises(psycopg.errors.ProgramLimitExceeded):
        backend.execute(f"SELECT {call}")


# A call, and the start, opening, middle, closing and end of its text.
NESTED = {
    "WKT": ("%s::text::geometry", "", "GEOMETRYCOLLECTION(", "POINT(0 0)", ")", ""),
    "WKB": ("%s::text::geometry", "", "010700000001000000", "010700000000000000", "", ""),
    "GeoJSON": ("ST_GeomFromGeoJSON(%s::text)", "", '{"type":"GeometryCollection","geometries":[', "", "]}", ""),
    "traversals": ("gremlin('web', %s)", "g.V().", "map(", "out()", ")", ""),
    "lists": ("gremlin('web', %s)", "g.inject(", "[", "1", "]", ")"),
    "predicates": ("gremlin('web', %s)", "g.inject(1).is(", "P.not(", "eq(1)", ")", ")"),
    "predicate chain": ("gremlin('web', %s)", "g.inject(1).is(eq(1)", ".or(eq(2)).and(eq(1))", "", "", ")"),
    "steps": ("gremlin('web', %s)", "g.inject(1)", ".constant(1)", "", "", ""),
    "equations": ("gremlin('web', %s)", "g.inject(1).math('", "(", "_", ")", "')"),
    "groups": ("sparql('facts', %s)", "ASK ", "{", "", "}", ""),
    "expressions": ("sparql('facts', %s)", "ASK { FILTER", "(", "1", ")", "}"),
    "sums": ("sparql('facts', %s)", "ASK { FILTER(1", " + 1 - ?x", "", "", ")}"),
    "optionals": ("sparql('facts', %s)", "ASK {", "OPTIONAL { ?s ?p 1 }", "", "", "}"),
    "paths": ("sparql('facts', %s)", "ASK { ?s ", "(", "a", ")*", " ?o }"),
    "Cypher lists": ("cypher('web', %s)", "RETURN ", "[", "1", "]", ""),
    "Cypher sums": ("cypher('web', %s)", "RETURN 1", " + 1", "", "", ""),
    "Cypher signs": ("cypher('web', %s)", "RETURN ", "NOT ", "true", "", ""),
    "Cypher subqueries": ("cypher('web', %s)", "", "CALL { ", "CREATE ()", "}", ""),
    "Cypher patterns": ("cypher('web', %s)", "MATCH ", "(", "()--()", ")", " RETURN 1"),
    "Cypher labels": ("cypher('web', %s)", "MATCH (:", "!(", "A", ")", ") RETURN 1"),
    "Turtle": ("graph_load('facts', %s, 'turtle')", "<urn:a> a ", "[ a ", "1", "]", "."),
    "triple terms": ("graph_load('facts', %s, 'turtle')", "<urn:a> a ", "<<( [] a ", "1", ")>>", "."),
    "GraphSON": ("graph_load('web', %s, 'graphson')", '{"id": ', "[", "", "]", "}"),
    "GraphML": ("graph_load('web', %s, 'graphml')", "<graphml>", "<a>", "", "</a>", "</graphml>"),
}  # fmt: skip


@pytest.mark.parametrize("name", NESTED)
def test_deep_nesting_is_refused_quickly(backend, name):
    call, start, opening, middle, closing, end = NESTED[name]
    text = start + opening * 200_000 + middle + closing * 200_000 + end
    started = cpu_seconds(backend.info.backend_pid)
    with pytest.raises(psycopg.Error) as refusal:
        backend.execute(f"SELECT {call}", [text])
    assert refusal.value.sqlstate in ("54000", "54001")
    assert cpu_seconds(backend.info.backend_pid) - started < 5
