-- Shortest, quantified and restricted paths, on a square a-b-d-c with a tail d-e.
\pset format unaligned
\pset tuples_only on
SET search_path = public, graticule;
SELECT graph_create('g');
SELECT cypher('g', $$
    CREATE (a {n: 'a'})-[:R {km: 1}]->(b {n: 'b'})-[:R {km: 5}]->(d {n: 'd'})-[:R {km: 1}]->(e {n: 'e'}),
           (a)-[:R {km: 2}]->(c {n: 'c'})-[:R {km: 2}]->(d), ({n: 'alone'}) $$);
CREATE FUNCTION ways(query text) RETURNS jsonb LANGUAGE sql AS $f$
    SELECT cypher('g', query || ' WITH reduce(s = "", x IN nodes(p) | s + x.n) AS way ORDER BY way RETURN collect(way) AS w') -> 'w'
$f$;

SELECT ways($$ MATCH p = allShortestPaths(({n: 'a'})-[*]->({n: 'e'})) $$);
SELECT ways($$ MATCH p = shortestPath(({n: 'a'})-[*..2]->({n: 'e'})) $$);
SELECT ways($$ MATCH (a {n: 'a'}) MATCH p = shortestPath((a)-[*]-(a)) $$);
SELECT ways($$ MATCH (a {n: 'a'}) MATCH p = ALL SHORTEST (a)--+(a) $$);

-- WHERE narrows what shortestPath() chooses from, and filters what SHORTEST has chosen.
SELECT ways($$ MATCH p = shortestPath(({n: 'b'})-[rs*]-({n: 'd'})) WHERE all(r IN rs WHERE r.km < 5) $$);
SELECT ways($$ MATCH p = shortestPath(({n: 'b'})-[*]-({n: 'd'})) WHERE length(p) > 1 $$);
SELECT ways($$ MATCH p = shortestPath(({n: 'a'})-[*]-({n: 'e'})) WHERE none(x IN nodes(p) WHERE x.n = 'c') $$);
SELECT ways($$ MATCH p = ANY SHORTEST ({n: 'b'})--+({n: 'd'}) WHERE length(p) > 1 $$);
SELECT ways($$ MATCH ANY SHORTEST (p = ({n: 'b'})--+({n: 'd'}) WHERE length(p) > 1) $$);
SELECT ways($$ MATCH p = SHORTEST 2 ({n: 'b'})--+({n: 'e'}) $$);
SELECT ways($$ MATCH p = ANY SHORTEST ({n: 'b'})--+(via {n: 'a'})--+({n: 'e'}) $$);
SELECT cypher('g', $$
    MATCH (a {n: 'a'}), (z) WHERE z.n IN ['e', 'alone'] RETURN z.n, length(shortestPath((a)-[*]-(z))) AS hops ORDER BY hops $$);

-- Modes.
SELECT ways($$ MATCH p = WALK ({n: 'e'})--{2}() $$);
SELECT ways($$ MATCH p = TRAIL ({n: 'e'})--{5}() $$);
SELECT ways($$ MATCH p = SIMPLE ({n: 'd'})--{4,}() $$);
SELECT ways($$ MATCH p = ACYCLIC ({n: 'd'})--{4,}() $$);
SELECT ways($$ MATCH REPEATABLE ELEMENTS p = ({n: 'e'})--()--({n: 'e'}) $$);
SELECT ways($$ MATCH p = WALK ()--+() $$);

-- Outside a quantified pattern its variables are lists.
SELECT cypher('g', $$
    MATCH ({n: 'a'}) ((x)-[r WHERE r.km < 3]->(y) WHERE x.n < y.n){2,} (z)
    RETURN [n IN x | n.n] AS x, [e IN r | e.km] AS r, [n IN y | n.n] AS y, z.n ORDER BY z.n $$);
SELECT ways($$ MATCH p = ({n: 'a'}) ((x)-[r]->()-[s]->() WHERE r.km = s.km)+ $$);
SELECT ways($$ MATCH p = (((x)-->(y))+ ()-->())+ $$);

DROP FUNCTION ways;
SELECT graph_drop('g');
