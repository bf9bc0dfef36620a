-- How patterns are planned, and that the spatial index finds what a scan does.
\pset format unaligned
\pset tuples_only on
SET search_path = public, graticule;
SELECT graph_create('g');
SELECT cypher('g', $$
    UNWIND range(0, 999) AS i
    CREATE (:Stop {id: i, name: 'S' + i, at: geometry('POINT(' + i % 40 + ' ' + i / 40 + ')')});
    UNWIND range(0, 999) AS i UNWIND [1, 2, 997] AS step
    MATCH (a {id: i}), (b {id: (i + step) % 1000}) CREATE (a)-[:LINK]->(b) $$);
CREATE FUNCTION steps(query text) RETURNS SETOF text LANGUAGE sql AS $f$
    SELECT regexp_replace(line, '  \(estimate.*', '') FROM cypher_explain('g', query) line
$f$;

SELECT steps($$ MATCH (a:Stop)-[:LINK]->(b {id: 7}) RETURN a.name ORDER BY a.name LIMIT 2 $$);

-- Without loops in the graph, no two edges of a triangle can be one.
SELECT steps($$ MATCH (a)-[:LINK]->(b)-[:LINK]->(c)-[:LINK]->(a) RETURN count(*) $$);
SELECT steps($$ MATCH (a {id: 1})-[:LINK*]->(b) RETURN count(DISTINCT b) $$);
SELECT steps($$ MATCH p = shortestPath(({id: 1})-[*]-({id: 500})) RETURN length(p) $$);
SELECT steps($$ MATCH (a:Stop), (b:Stop) WHERE toLower(a.name) = 's' + (b.id + 1) RETURN count(*) $$);
SELECT steps($$ UNWIND [1, 2] AS i MERGE (a:Stop {id: i}) $$);

-- A condition is not tried on a node that lacks the labels.
SELECT cypher('g', $$
    CREATE (:Other {name: 5, id: 'x'});
    MATCH (a:Stop), (b:Stop) WHERE toLower(a.name) = 's' + b.id % 2 RETURN count(*) $$);

SELECT steps($$ MATCH (s:Stop) WHERE geo.within(s.at, geometry('POLYGON((0.5 0.5,3 0.5,3 2,0.5 0.5))')) RETURN s.id $$);
SELECT steps($$ MATCH (a {id: 41}), (b:Stop) WHERE geo.withinDistance(a.at, b.at, 120000) RETURN b.id $$);
CREATE VIEW places AS SELECT cypher('g', $$
    MATCH (s:Stop) WHERE geo.within(s.at, geometry('POLYGON((0.5 0.5,3.5 0.5,3.5 2.5,0.5 0.5))')) WITH s ORDER BY s.id
    WITH collect(s.id) AS inside
    MATCH (a {id: 41}), (b:Stop) WHERE geo.withinDistance(a.at, b.at, 120000) WITH inside, b ORDER BY b.id
    WITH inside, collect(b.id) AS near
    MATCH (c) WHERE geo.intersects(geometry({type: 'LineString', coordinates: [[0, 0], [2, 2]]}), c.at)
    RETURN inside, near, count(c) AS crossed $$);
TABLE places;
SET graticule.optimize = off;
TABLE places;
RESET graticule.optimize;

DROP VIEW places;
DROP FUNCTION steps;
SELECT graph_drop('g');
