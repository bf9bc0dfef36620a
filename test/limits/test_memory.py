"""A call keeps to graticule.memory_limit, and a connection's memory stays flat."""

import psycopg
import pytest

from support.process import memory

MEGABYTE = 2**20
LIMIT = 16 * MEGABYTE
PRODUCT = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i"

GREEDY = {
    "paths": ("gremlin", "web", "g.V().repeat(out()).times(9).path().fold().count(local)"),
    "side effect": ("gremlin", "web", "g.V().repeat(out().path().aggregate('all').V()).count()"),
    "doubled string": ("gremlin", "web", "g.inject('x').repeat(concat(identity())).times(60)"),
    "doubled list": ("gremlin", "web", "g.inject([1]).repeat(combine(identity())).times(60)"),
    "groups": ("gremlin", "web", "g.V().out().out().out().out().out().groupCount().by(path())"),
    "collected paths": ("cypher", "web", "MATCH p = ()-[*]-() RETURN size(collect(p))"),
    "reduced string": ("cypher", "web", "RETURN reduce(s = 'x', i IN range(1, 60) | s + s)"),
    "nested lists": ("cypher", "web", "RETURN reduce(l = [1], i IN range(1, 60) | [l, l])"),
    "concatenation": ("sparql", "facts", f"SELECT (GROUP_CONCAT(STR(?a)) AS ?all) {{ {PRODUCT} }}"),
    "doubled literal": (
        "sparql",
        "facts",
        "SELECT ?v60 { BIND('x' AS ?v0) "
        + " ".join(f"BIND(CONCAT(?v{n}, ?v{n}) AS ?v{n + 1})" for n in range(60))
        + "}",
    ),
}


@pytest.mark.parametrize("name", GREEDY)
def test_a_greedy_query_stops_at_the_limit(backend, name):
    function, graph, query = GREEDY[name]
    pid = backend.info.backend_pid
    backend.execute(f"SET graticule.memory_limit = '{LIMIT}B'; SET statement_timeout = '60s'")
    before = memory(pid, "VmHWM")
    with pytest.raises(psycopg.errors.OutOfMemory, match="memory_limit"):
        backend.execute(f"SELECT count(*) FROM {function}(%s, %s)", [graph, query])
    assert memory(pid, "VmHWM") - before < 5 * LIMIT


# Ten calls a row, on values that no other row has.
GEOMETRY_CALLS = """
    SELECT count(ST_AsText(ST_Intersection(disc, ST_Translate(disc, 1, 0)))),
           count(ST_Touches(disc, 'LINESTRING(0 0, 1e9 1)')), count(ST_MakeValid(disc)),
           count(ST_GeomFromGeoJSON(ST_AsGeoJSON(disc))), count(ST_Relate(disc, disc))
    FROM (SELECT ST_Buffer(ST_Point(n, 0), 2, 2)
          FROM generate_series(%s::int, %s::int + 99) AS n OFFSET 0) AS discs(disc)"""

# Each is given a number that no earlier call had. Those from the fifth on fail, or are cancelled.
QUERIES = [
    "SELECT gremlin('web', 'g.V(1).out().has(\"name\", regex(\"e {0}\")).path().limit({0})')",
    "SELECT gremlin('web', 'g.V(2).repeat(out()).times(2).groupCount().by(\"name\")', '{{\"n\": {0}}}')",
    "SELECT sparql('facts', 'SELECT * {{ <urn:1> <urn:p>/<urn:p> ?o FILTER(!REGEX(STR(?o), \"{0}\")) }}')",
    "SELECT sparql_document('web', 'SELECT ?n {{ ?v :name ?n BIND({0}.5e0 AS ?x) }} ORDER BY ?n', 'xml')",
    "SELECT cypher('web', 'MATCH p = (a)-[*..2]->(b) WHERE b.name =~ \"v.*|{0}\" RETURN p ORDER BY a.name LIMIT 2')",
    "SELECT cypher('web', 'MATCH (a) RETURN toUpper(a.name) / {0}')",
    "SELECT gremlin('web', 'g.V().outt({0})')",
    "SELECT gremlin('web', 'g.V().values(\"name\").is(regex(\"p|{0}\")).fail()')",
    "SELECT sparql('facts', 'SELECT * {{ ?s ?p {0}')",
    "SELECT graph_load('facts', '<a><b c=\"{0}\"></a>', 'rdfxml')",
    "SELECT ST_Intersection('POLYGON((0 0,2 2,2 0,0 2,0 0))'::geometry, ST_Buffer(ST_Point(1, 1), 0.5{0}))",
    "SET LOCAL statement_timeout = 1; SELECT gremlin('web', 'g.V().limit({0}).repeat(out().path().V())')",
]  # fmt: skip


def growth(backend, work, warm_up, long):
    """The bytes that a backend gains in many rounds of work, once its caches have filled."""
    backend.execute("SET graticule.geometry_cache_size = '256kB'")
    for number in range(1, warm_up):
        work(number)
    before = memory(backend.info.backend_pid)
    for number in range(warm_up, warm_up + (10_000 if long else 100)):
        work(number)
    return memory(backend.info.backend_pid) - before


def test_geometry_calls_leave_memory_flat(backend, long):
    def work(number):
        backend.execute(GEOMETRY_CALLS, [100 * number] * 2)

    assert growth(backend, work, 30, long) < MEGABYTE


def test_queries_leave_memory_flat(backend, long):
    def work(number):
        for query in QUERIES[:5]:
            backend.execute(query.format(number))
        for query in QUERIES[5:]:
            with pytest.raises(psycopg.Error):
                backend.execute(query.format(number))

    assert growth(backend, work, 300, long) < MEGABYTE
