"""On seeded graphs with loops and parallel edges, the algorithms agree with igraph."""

import math
import random

import igraph
import pytest
from psycopg import errors

from support.database import column, connect_again
from support.graphs import gremlin


@pytest.fixture(params=range(4))
def peer(database, request):
    rng = random.Random(request.param)
    size = 60
    pairs = [
        (a, (a // 10 * 10 + rng.randrange(rng.choice([10, 10, 10, size]))) % size)
        for a in rng.choices(range(size), k=[70, 150, 300, 200][request.param])
    ]
    graph = igraph.Graph(size, pairs, directed=True)
    graph.es["weight"] = [rng.randint(1, 9) / 10 for _ in pairs]
    edges = (f"{e.index},{e.source},{e.target},{e['weight']}" for e in graph.es)
    database.execute("SELECT graph_create('g')")
    for rows in (["~id", *map(str, range(size))], ["~id,~from,~to,weight:Double", *edges]):
        database.execute("SELECT graph_load('g', %s, 'csv')", ["\n".join(rows)])
    return graph


def by_vertex(connection, call, what):
    return column(connection, f"SELECT {what} FROM {call} ORDER BY vertex::int")


def least_members(clustering):
    return [min(clustering[group]) for group in clustering.membership]


def test_analytics(database, peer):
    assert by_vertex(database, "graph_pagerank('g', 0.85, 200)", "score") == pytest.approx(
        peer.pagerank()
    )
    for mode in ("weak", "strong"):
        found = by_vertex(database, f"graph_components('g', {mode == 'strong'})", "component::int")
        assert found == least_members(peer.connected_components(mode))
    for weight, name in ((None, "NULL"), ("weight", "'weight'")):
        found = by_vertex(database, f"graph_betweenness('g', weight => {name})", "score")
        assert found == pytest.approx(peer.betweenness(weights=weight))
    triangles = peer.as_undirected().simplify().list_triangles()
    counts = [sum(vertex in triangle for triangle in triangles) for vertex in range(peer.vcount())]
    assert by_vertex(database, "graph_clustering('g')", "triangles") == counts


def test_communities_are_connected_and_as_good_as_the_peers(database, peer):
    plain = peer.as_undirected("each")
    found = by_vertex(database, "graph_communities('g', weight => 'weight')", "community::int")
    random.seed(0)
    best = plain.community_leiden("modularity", "weight", n_iterations=-1).membership
    assert plain.modularity(found, "weight") > plain.modularity(best, "weight") - 0.02
    assert all(
        part.is_connected()
        for part in igraph.VertexClustering(plain, found).subgraphs()
        if part.vcount()
    )


def test_routes(database, peer):
    ids = [str(vertex) for vertex in range(peer.vcount())]
    for reverse, mode in ((None, "out"), ("weight", "all")):
        costs = peer.distances(weights="weight", mode=mode)
        expected = {(a, b): costs[int(a)][int(b)] for a in ids for b in ids[:20]}
        matrix = database.execute(
            "SELECT * FROM graph_cost_matrix('g', %s, %s, 'weight', %s)", [ids, ids[:20], reverse]
        )
        assert {(a, b): total for a, b, total in matrix} == pytest.approx(
            {pair: cost for pair, cost in expected.items() if cost < math.inf}
        )
    for source, target in [(n, n * 7 % 20 + 21) for n in range(20)]:
        call = f"graph_routes('g', '{source}', '{target}', 6, 'weight')"
        routes = database.execute(f"""
            SELECT max(total), array_agg(vertex::int ORDER BY seq), (array_agg(edge::int ORDER BY seq))[2:]
            FROM {call} GROUP BY route ORDER BY route""").fetchall()
        known = (
            peer.get_k_shortest_paths(source, target, 6, "weight", output="epath")
            if routes or target in peer.subcomponent(source, "out")
            else []
        )
        assert [total for total, _, _ in routes] == pytest.approx(
            [sum(peer.es[path]["weight"]) for path in known]
        )
        assert len({tuple(edges) for _, _, edges in routes}) == len(routes)
        for _, vertices, edges in routes:
            assert len(set(vertices)) == len(vertices)
            assert [peer.es[edge].tuple for edge in edges] == list(
                zip(vertices, vertices[1:], strict=False)
            )


def test_kept_arrays_are_never_stale(database):
    totals = """SELECT (SELECT max(total) FROM graph_route('g', 'a', 'b', 'w')),
                       (SELECT count(DISTINCT component) FROM graph_components('g'))"""
    link = "g.V('a').addE('to').to(V('b')).property('w', w)"
    database.execute("SELECT graph_create('g'), graph_load('g', E'~id\\na\\nb', 'csv')")
    assert database.execute(totals).fetchone() == (None, 2)
    with connect_again(database) as other:
        gremlin(other, "g", link, w=5)
    assert database.execute(totals).fetchone() == (5, 1)
    with database.transaction(force_rollback=True):
        gremlin(database, "g", link, w=2)
        assert database.execute(totals).fetchone() == (2, 1)
    assert database.execute(totals).fetchone() == (5, 1)
    database.execute("SET graticule.cache_size = 64; SELECT graph_pack('g')")
    assert database.execute(totals).fetchone() == database.execute(totals).fetchone() == (5, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("graph_route('g', 'a', 'c')", 'no vertex "c"'),
        ("graph_route('g', 'a', 'b', 'lenght')", 'property "lenght"'),
        ("graph_route('g', 'a', 'b', 'length')", 'edge e is "far"'),
        ("graph_betweenness('g', weight => 'length')", 'edge e is "far"'),
        ("graph_nearest('g', 'place', 'POINT(0 0)')", 'property "place"'),
        ("graph_communities('g', 'louvain')", "louvain"),
        ("graph_pagerank('g', 85)", "damping"),
    ],
)
def test_mistakes_are_named(database, call, message):
    database.execute("SELECT graph_create('g'), graph_load('g', E'~id\\na\\nb', 'csv')")
    database.execute("SELECT graph_load('g', E'~id,~from,~to,length\\ne,a,b,far', 'csv')")
    with pytest.raises(errors.DataError, match=message):
        database.execute(f"SELECT * FROM {call}")
    assert column(
        database, "SELECT vertex FROM graph_route('g', 'a', 'b', labels => '{edge}')"
    ) == ["a", "b"]
    assert column(database, "SELECT vertex FROM graph_route('g', 'a', NULL)") == []
