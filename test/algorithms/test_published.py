"""The algorithms give the published answers of Graphalytics, and the recorded routes of Porto."""

import gzip

import pytest

from support.database import value
from support.shared import shared_path

UNREACHABLE = {"9223372036854775807", "Infinity"}
QUERIES = {
    "bfs": "SELECT vertex, total FROM graph_reach('g', ARRAY[%(given)s::text], 'inf')",
    "sssp": "SELECT vertex, total FROM graph_reach('g', ARRAY[%(given)s::text], 'inf', 'weight')",
    "cdlp": """SELECT vertex, community::int
               FROM graph_communities('g', 'label_propagation', iterations => %(given)s::int)""",
    "lcc": "SELECT vertex, coefficient FROM graph_clustering('g')",
    "pr": "SELECT * FROM graph_pagerank('g', 0.85, %(given)s::int)",
    "wcc": "SELECT * FROM graph_components('g')",
}

# The parameters of each algorithm's directed and undirected case, and then of the two examples.
PARAMETERS = {
    "bfs": [1, 1, 1, 2],
    "sssp": [1, 1, 1, 2],
    "cdlp": [5, 5, 2, 2],
    "pr": [14, 26, 2, 2],
    "lcc": [None] * 4,
    "wcc": [None] * 4,
}


def lines(path):
    return [line.split() for line in path.read_text().splitlines() if line.strip()]


def read_graph(folder, name, is_directed):
    """Either a list of vertices and one of edges, or a line of neighbours for each vertex."""
    if (folder / f"{name}.v").exists():
        vertices = {row[0] for row in lines(folder / f"{name}.v")}
        edges = {tuple(row) for row in lines(folder / f"{name}.e")}
    else:
        vertices = {vertex for row in lines(folder / name) for vertex in row}
        edges = {(row[0], end, "1") for row in lines(folder / name) for end in row[1:]}
    return vertices, edges if is_directed else edges | {(b, a, w) for a, b, w in edges}


def partition(groups):
    return {frozenset(v for v in groups if groups[v] == name) for name in groups.values()}


def cases():
    for algorithm, parameters in PARAMETERS.items():
        files = [
            (f"{algorithm}/{kind}-input", f"{algorithm}/{kind}-output") for kind in ("dir", "undir")
        ]
        files += [
            (f"example/example-{kind}", f"example/example-{kind}-{algorithm.upper()}")
            for kind in ("directed", "undirected")
        ]
        for (graph, answer), given in zip(files, parameters, strict=True):
            yield algorithm, graph, answer, given


def test_graphalytics(database):
    folder = shared_path("suites/graphalytics")
    for algorithm, graph, answer, given in cases():
        vertices, edges = read_graph(folder, graph, "undir" not in graph)
        expected = dict(lines(folder / answer))
        with database.transaction(force_rollback=True):
            database.execute("SELECT graph_create('g')")
            for rows in (["~id", *vertices], ["~from,~to,weight:Double", *map(",".join, edges)]):
                database.execute("SELECT graph_load('g', %s, 'csv')", ["\n".join(rows)])
            found = dict(database.execute(QUERIES[algorithm], {"given": given}).fetchall())
        if algorithm == "wcc":
            assert partition(found) == partition(expected), answer
            continue
        numbers = {v: float(text) for v, text in expected.items() if text not in UNREACHABLE}
        tolerance = {"rel": 1e-4} if algorithm == "pr" else {"abs": 1e-6}
        assert found == pytest.approx(numbers, **tolerance), answer


def copy_table(connection, name, columns):
    connection.execute(f"CREATE TABLE {name} ({columns})")
    with (
        gzip.open(shared_path(f"data/porto-roads/{name}.tsv.gz")) as file,
        connection.cursor().copy(f"COPY {name} FROM STDIN (HEADER)") as copy,
    ):
        copy.write(file.read())


def test_routes_through_porto(database):
    copy_table(database, "vertices", "id int PRIMARY KEY, osm bigint, at geometry")
    copy_table(database, "routes", "source text, target text, cost float8")
    copy_table(
        database,
        "edges",
        "id int PRIMARY KEY, source int, target int, cost float8, "
        "reverse_cost float8, highway text, speed text, osm bigint, line text",
    )
    database.execute("""
        SELECT graph_create('porto');
        SELECT graph_load_query('porto', 'SELECT id AS "~id", at FROM vertices');
        SELECT graph_load_query('porto', 'SELECT id AS "~id", source AS "~from", target AS "~to",
                                                 cost, reverse_cost FROM edges')""")
    totals = database.execute("""
        SELECT cost, (SELECT max(total) FROM graph_route('porto', source, target, 'cost', 'reverse_cost'))
        FROM routes""").fetchall()
    assert len(totals) == 200
    assert [found for _, found in totals] == pytest.approx([cost for cost, _ in totals], abs=0.01)

    nearest = "SELECT array_agg(vertex::int) FROM graph_nearest('porto', 'at', %s::geometry, 5)"
    by_sql = "SELECT ARRAY(SELECT id FROM vertices ORDER BY ST_Distance(at::geography, %s::geography), id LIMIT 5)"
    for place in ("POINT(-8.61 41.15)", "POINT(-9.5 41)"):
        assert value(database, nearest, place) == value(database, by_sql, place)
