CREATE FUNCTION graph_route(graph text, source text, target text, weight text DEFAULT NULL,
        reverse_weight text DEFAULT NULL, labels text[] DEFAULT NULL)
    RETURNS TABLE (seq integer, vertex text, edge text, cost float8, total float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_route' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 100;
COMMENT ON FUNCTION graph_route IS 'the cheapest route between two vertices, step by step';

CREATE FUNCTION graph_routes(graph text, source text, target text, k integer, weight text DEFAULT NULL,
        reverse_weight text DEFAULT NULL, labels text[] DEFAULT NULL)
    RETURNS TABLE (route integer, seq integer, vertex text, edge text, cost float8, total float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_routes' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 300;
COMMENT ON FUNCTION graph_routes IS 'the k cheapest routes without loops';

CREATE FUNCTION graph_cost_matrix(graph text, sources text[], targets text[], weight text DEFAULT NULL,
        reverse_weight text DEFAULT NULL, labels text[] DEFAULT NULL)
    RETURNS TABLE (source text, target text, total float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_cost_matrix' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 1000;
COMMENT ON FUNCTION graph_cost_matrix IS 'the cost of the cheapest route from each source to each target';

CREATE FUNCTION graph_reach(graph text, sources text[], max_cost float8, weight text DEFAULT NULL,
        reverse_weight text DEFAULT NULL, labels text[] DEFAULT NULL)
    RETURNS TABLE (vertex text, total float8, source text, edge text)
    AS 'MODULE_PATHNAME', 'graticule_graph_reach' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 1000;
COMMENT ON FUNCTION graph_reach IS 'the vertices within a cost of any source, nearest first';

CREATE FUNCTION graph_nearest(graph text, key text, place geometry, k integer DEFAULT 1)
    RETURNS TABLE (vertex text, distance float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_nearest' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 1;
COMMENT ON FUNCTION graph_nearest IS 'the k vertices whose geometry is nearest to a place';

CREATE FUNCTION graph_pagerank(graph text, damping float8 DEFAULT 0.85, iterations integer DEFAULT 20,
        labels text[] DEFAULT NULL)
    RETURNS TABLE (vertex text, score float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_pagerank' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 10000;
COMMENT ON FUNCTION graph_pagerank IS 'the PageRank of each vertex';

CREATE FUNCTION graph_components(graph text, strong boolean DEFAULT false,
        labels text[] DEFAULT NULL)
    RETURNS TABLE (vertex text, component text)
    AS 'MODULE_PATHNAME', 'graticule_graph_components' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 10000;
COMMENT ON FUNCTION graph_components IS 'the connected component of each vertex';

CREATE FUNCTION graph_communities(graph text, method text DEFAULT 'leiden', weight text DEFAULT NULL,
        labels text[] DEFAULT NULL, iterations integer DEFAULT NULL)
    RETURNS TABLE (vertex text, community text)
    AS 'MODULE_PATHNAME', 'graticule_graph_communities' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 10000;
COMMENT ON FUNCTION graph_communities IS 'the community of each vertex';

CREATE FUNCTION graph_clustering(graph text, labels text[] DEFAULT NULL)
    RETURNS TABLE (vertex text, triangles bigint, coefficient float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_clustering' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 10000;
COMMENT ON FUNCTION graph_clustering IS 'the triangles and the local clustering coefficient of each vertex';

CREATE FUNCTION graph_betweenness(graph text, samples integer DEFAULT NULL, weight text DEFAULT NULL,
        labels text[] DEFAULT NULL)
    RETURNS TABLE (vertex text, score float8)
    AS 'MODULE_PATHNAME', 'graticule_graph_betweenness' LANGUAGE c STABLE PARALLEL SAFE COST 10000 ROWS 10000;
COMMENT ON FUNCTION graph_betweenness IS 'how many shortest paths pass through each vertex';
