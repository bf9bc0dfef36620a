"""A vertex with no label, or with several, is one vertex to Gremlin, SPARQL and every format."""

import pytest

from support.database import column, value
from support.graphs import gremlin, problems, sparql

VERTICES = r"""
~id,~label,n:Int
1,a,1
2,b;a;c,2
3,;,3
4,vertex,4
5,x\;y;b;b,5
~id,~from,~to,~label
10,1,2,e
11,2,3,e
12,3,5,e
"""


@pytest.fixture(scope="module")
def graph(module_database):
    module_database.execute("SELECT graph_create('g')")
    module_database.execute("SELECT graph_load('g', %s::text, 'csv')", [VERTICES])
    return module_database


@pytest.mark.parametrize("optimize", ["on", "off"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("g.V().id()", [1, 2, 3, 4, 5]),
        ("g.V().count()", [5]),
        ("g.V().label()", ["a", "b", "vertex", "vertex", "x;y"]),
        ("g.V().groupCount().by(label)", [{"a": 1, "b": 1, "vertex": 2, "x;y": 1}]),
        ("g.V().hasLabel('a').id()", [1, 2]),
        ("g.V().hasLabel('a', 'b').id()", [1, 2, 5]),
        ("g.V().hasLabel('a', 'b').count()", [3]),
        ("g.V().hasLabel('a', 'b').values('n').sum()", [8]),
        ("g.V().hasLabel('a').hasLabel('c').id()", [2]),
        ("g.V().hasLabel('vertex').id()", [3, 4]),
        ("g.V(3).hasLabel('vertex').id()", [3]),
        ("g.V().hasLabel(startingWith('c')).id()", [2]),
        ("g.V().match(as('x').out().as('y'), as('y').hasLabel('a', 'b')).count()", [2]),
        ("g.V().match(as('x').out().as('y'), as('y').hasLabel('vertex')).select('y').id()", [3]),
        ("g.mergeV([(T.label): 'c', n: 2]).id()", [2]),
    ],
)
def test_gremlin(graph, optimize, query, expected):
    with graph.transaction(force_rollback=True):
        graph.execute(f"SET LOCAL graticule.optimize = {optimize}")
        assert gremlin(graph, "g", query) == expected


def test_sparql_has_a_type_for_each_label(graph):
    def count(pattern):
        return sparql(graph, "g", f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}")[0]["n"]

    assert count("?v a ?type") == 7
    assert count("?v a :a, :c") == 1
    assert count("v:3 a ?type") == 0
    assert count("v:2 ?p ?o") == 5
    assert count("?v ?p :a") == 2


def test_summary_and_check(graph):
    assert value(graph, "SELECT vertices FROM graph_summary('g')") == 5
    assert problems(graph, "g") == []


@pytest.mark.parametrize("format", ["graphson", "graphml", "csv"])
def test_exports_keep_them(graph, format):
    lines = column(graph, "SELECT graph_export('g', %s)", format)
    graph.execute("SELECT graph_create(%s)", [format])
    graph.execute("SELECT graph_load(%s, %s::text, %s)", [format, "\n".join(lines), format])
    assert column(graph, "SELECT graph_export(%s, 'csv_vertices')", format) == [
        "~id,~label,n:Int",
        "1,a,1",
        "2,b;a;c,2",
        "3,;,3",
        "4,vertex,4",
        r"5,x\;y;b,5",
    ]


def test_dropping_a_vertex_takes_its_labels(graph):
    with graph.transaction(force_rollback=True):
        gremlin(graph, "g", "g.V(2, 3).drop()")
        assert gremlin(graph, "g", "g.V().count()") == [3]
        assert problems(graph, "g") == []


@pytest.mark.parametrize(
    ("change", "labels"),
    [
        ("SET n:aa:a", ["b", "a", "aa", "c"]),
        ("REMOVE n:a", ["b", "c"]),
        ("REMOVE n:b", ["a", "c"]),
        ("REMOVE n:b:a:c", []),
        ("REMOVE n:b:a:c SET n:z:y", ["z", "y"]),
    ],
)
def test_the_first_label_stays_until_it_is_removed(graph, change, labels):
    with graph.transaction(force_rollback=True):
        graph.execute("SELECT cypher('g', %s)", [f"MATCH (n {{n: 2}}) {change}"])
        graph.execute("SELECT graph_pack('g')")
        query = "MATCH (n {n: 2}) RETURN labels(n) AS labels"
        assert value(graph, "SELECT cypher('g', %s)", query) == {"labels": labels}
        assert gremlin(graph, "g", "g.V(2).label()") == (labels[:1] or ["vertex"])
        assert value(graph, "SELECT cypher('g', 'MATCH (n) RETURN count(n) AS n')") == {"n": 5}
        assert problems(graph, "g") == []
