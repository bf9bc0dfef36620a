"""On seeded graphs with loops and parallel edges, the algorithms agree with igraph."""

import math
import random

import igraph
import pytest
from psycopg import errors

from support.database import column, connect_again
from support.graphs import cypher, gremlin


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


def test_matrices_of_road_networks(database):
    """Grids with gaps, one-way streets and free ones, where the ends lie near and far apart."""
    side = 30
    for seed in range(6):
        rng = random.Random(seed)
        streets = [
            (a, b, rng.choice([0, *range(1, 20)]), rng.choice([-1, 5, 5, 9]))
            for a in range(side * side)
            for b in (a + 1, a + side, a + 1, a)
            if b < side * side and rng.random() < [0.35, 0.5, 0.6][seed % 3]
        ]
        arcs = [
            arc for a, b, w, back in streets for arc in ((a, b, w), (b, a, back)) if arc[2] >= 0
        ]
        grid = igraph.Graph(side * side, [arc[:2] for arc in arcs], directed=True)
        costs = grid.distances(weights=[arc[2] for arc in arcs])
        near = sorted(range(side * side), key=costs[465].__getitem__)
        with database.transaction(force_rollback=True):
            database.execute("SELECT graph_create('g')")
            edges = (",".join(map(str, street)) for street in streets)
            for rows in (["~id", *map(str, near)], ["~from,~to,w:Int,back:Int", *edges]):
                database.execute("SELECT graph_load('g', %s, 'csv')", ["\n".join(rows)])
            for sources, targets in (
                (near[:20], near[:25]),
                (near[:400:10], near[:40]),
                (near[:30], near[:200:10]),
                (rng.sample(near, 30), rng.sample(near, 30)),
            ):
                found = database.execute(
                    """SELECT source::int, target::int, total
                       FROM graph_cost_matrix('g', %s::int[]::text[], %s::int[]::text[], 'w', 'back')""",
                    [sources, targets],
                )
                assert sorted(found) == sorted(
                    (a, b, costs[a][b]) for a in sources for b in targets if costs[a][b] < math.inf
                )


@pytest.mark.parametrize(
    ("procedure", "columns", "call"),
    [
        ("pageRank({damping: 0.5, iterations: 3})", "node score", "pagerank('g', 0.5, 3)"),
        ("pageRank({types: []})", "node score", "pagerank('g', labels => '{}')"),
        ("components({types: 'edge'})", "node component", "components('g')"),
        ("components({strong: true})", "node component", "components('g', true)"),
        ("communities({weight: 'weight'})", "node community", "communities('g', 'leiden', 'weight')"),
        ("clustering(null)", "node triangles coefficient", "clustering('g')"),
        ("betweenness({samples: 9, weight: null})", "node score", "betweenness('g', 9)"),
        ("costMatrix([a, b, a, null], b)", "source target total", "cost_matrix('g', '{1,22}', '{22}')"),
        ("reach(a, 1, {weight: 'weight', reverseWeight: 'weight'})", "node total source relationship",
         "reach('g', '{1}', 1, 'weight', 'weight')"),
        ("reach(null, 1)", "node", "reach('g', NULL, 1)"),
    ],
)  # fmt: skip
def test_cypher_gives_what_sql_does(database, peer, procedure, columns, call):
    names = ", ".join(columns.split())
    query = f"""MATCH (a), (b) WHERE id(a) = 1 AND id(b) = 22
                CALL graph.{procedure} YIELD {names} RETURN [{names}] AS row"""
    found = [
        [cell["id"] if isinstance(cell, dict) else cell for cell in result["row"]]
        for result in cypher(database, "g", query)
    ]
    rows = database.execute(f"SELECT * FROM graph_{call}")
    assert found == [[int(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def test_cypher_routes_are_paths(database, peer):
    query = """MATCH (a), (b) WHERE id(a) = 1
               CALL graph.routes(a, b, 2, {weight: 'weight', reverseWeight: 'weight'}) YIELD path, total, costs
               WHERE [r IN relationships(path) | r.weight] = costs AND last(nodes(path)) = b
               RETURN id(b) AS target, min(total) AS total"""
    [costs] = peer.distances(1, weights="weight", mode="all")
    assert {row["target"]: row["total"] for row in cypher(database, "g", query)} == pytest.approx(
        {target: cost for target, cost in enumerate(costs) if cost < math.inf}
    )


@pytest.mark.filterwarnings("ignore:Couldn.t reach")
def test_gremlin_finds_every_shortest_path(database, peer):
    """Decimal lengths tie only if they are added exactly."""
    plain = peer.as_undirected("each")
    tenths = [round(weight * 10) for weight in peer.es["weight"]]
    gremlin(
        database,
        "g",
        "g.E().property('exact', values('weight').asString().asNumber(GType.BIGDECIMAL))",
    )
    for option, weights in (("", None), (".with(ShortestPath.distance, 'exact')", tenths)):
        query = f"g.V(1, 30).shortestPath(){option}.map(unfold().id().fold())"
        known = (plain.get_all_shortest_paths(source, weights=weights) for source in (1, 30))
        expected = {tuple(path) for paths in known for path in paths}
        assert sorted(map(tuple, gremlin(database, "g", query))) == sorted(expected)


def test_gremlin_agrees_with_and_without_the_kept_arrays(database, peer):
    def computed(step):
        query = f"g.V().{step}.with({step[0].upper()}{step[1:-2]}.propertyName, 'x').order().by(id)"
        return gremlin(database, "g", f"{query}.values('x')")

    groups = peer.connected_components("weak")
    for optimize in ("on", "off"):
        database.execute(f"SET graticule.optimize = {optimize}")
        assert computed("connectedComponent()") == [
            min(map(str, groups[group])) for group in groups.membership
        ]
        assert computed("pageRank()") == pytest.approx(
            by_vertex(database, "graph_pagerank('g')", "score"), abs=1e-5
        )


def test_a_writer_that_searched_conflicts_with_a_change_of_the_way(database):
    cypher_call = "MATCH (a:A), (b:B) CALL graph.route(a, b, {weight: 'w'}) YIELD total"
    database.execute("SELECT graph_create('g')")
    cypher(database, "g", "CREATE (:A)-[:TO {w: 1}]->()-[:FAR {w: 1}]->(:B)")
    database.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert cypher(database, "g", f"{cypher_call} RETURN total") == [{"total": 2}]
    with connect_again(database) as other:
        cypher(other, "g", "MATCH ()-[r:FAR]->() SET r.w = 5")
    with pytest.raises(errors.SerializationFailure):
        cypher(database, "g", f"{cypher_call} SET a.total = total")
    database.execute("ROLLBACK")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("route(a, a, {wieght: 'w'})", 'no option "wieght"'),
        ("route(a, a, {damping: 1})", 'no option "damping"'),
        ("routes(a, a, -1)", "k must be at least 0"),
        ("reach([a, 1], 5)", "takes NODE"),
        ("pageRank({iterations: 'ten'})", "INTEGER for iterations"),
        ("components({types: [null]})", "STRING for a type"),
    ],
)
def test_mistakes_in_cypher_are_named(database, call, message):
    database.execute("SELECT graph_create('g'), cypher('g', 'CREATE ()')")
    with pytest.raises(errors.DataError, match=message):
        cypher(database, "g", f"MATCH (a) CALL graph.{call} RETURN 1")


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
