-- The graph algorithms, on a diamond with a long way round and a pair apart from it.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('roads');
SELECT graph_load_query('roads', $$SELECT id AS "~id" FROM unnest('{a,b,c,d,x,y}'::text[]) AS id$$);
SELECT graph_load_query('roads', $$
    SELECT * FROM (VALUES ('a', 'b', 1), ('a', 'b', 4), ('a', 'c', 1), ('b', 'd', 1), ('c', 'd', 1),
                          ('a', 'd', 5), ('b', 'c', 0), ('y', 'x', -1)) AS e("~from", "~to", km)
$$);

-- By hops, and by distance, where an edge of no length makes further paths as short.
SELECT gremlin('roads', $$g.V('a').shortestPath().map(unfold().id().fold()).order()$$);
SELECT gremlin('roads', $$
    g.V('a').shortestPath().with(ShortestPath.target, hasId('d')).with(ShortestPath.distance, 'km')
     .map(unfold().id().fold()).order()
$$);

-- Parallel edges make separate paths only when edges are shown.
SELECT gremlin('roads', $$
    g.V('a').shortestPath().with(ShortestPath.target, hasId('b')).with(ShortestPath.includeEdges)
     .count()
$$);
SELECT gremlin('roads', $$
    g.V('d').shortestPath().with(ShortestPath.edges, Direction.IN)
     .with(ShortestPath.distance, values('km')).with(ShortestPath.maxDistance, 1)
     .map(unfold().id().fold()).order()
$$);
SELECT gremlin('roads', $$g.V('x').shortestPath().with(ShortestPath.distance, 'km')$$);
SELECT gremlin('roads', $$g.V().shortestPath().with(ShortestPath.maxDistance, 'far')$$);

SELECT gremlin('roads', $$
    g.V().connectedComponent().order().by(id).group().by(ConnectedComponent.component).by(id)
$$);
SELECT gremlin('roads', $$
    g.V().peerPressure().with(PeerPressure.propertyName, 'c').order().by(id).group().by('c').by(id)
$$);

-- A strategy that hides edges or vertices hides them from the algorithms too.
SELECT gremlin('roads', $$
    g.withStrategies(SubgraphStrategy(vertices: __.not(hasId('c')), edges: has('km', 1)))
     .V('a').shortestPath().map(unfold().id().fold())
$$);
SELECT gremlin('roads', $$
    g.withStrategies(SubgraphStrategy(edges: has('km', 0)))
     .V().connectedComponent().values(ConnectedComponent.component).order().fold()
$$);

-- Ranks add up to one, and nothing is stored.
SELECT gremlin('roads', $$
    g.V().pageRank().with(PageRank.propertyName, 'rank').values('rank').sum()
     .math('floor(_ * 1e9 + 0.5) / 1e9')
$$);
SELECT gremlin('roads', $$
    g.V().pageRank().with(PageRank.propertyName, 'rank').order().by('rank', desc).limit(1).id()
$$);
SELECT gremlin('roads', $$g.V().properties().count()$$);

SELECT graph_drop('roads');
