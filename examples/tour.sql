-- A short tour on a made-up archipelago: islands in a table, and ferries in a graph.
-- scripts/demo runs it.

\set ECHO all
CREATE EXTENSION IF NOT EXISTS graticule;
SET search_path = public, graticule;

-- 1. Geometry has PostGIS's names. The outline of Skerry crosses itself, and is repaired.
CREATE TABLE islands (name text, geom geometry(Geometry, 4326));
INSERT INTO islands VALUES
    ('Mainland', 'POLYGON((0 0, 4 0, 4 3, 2 4, 0 3, 0 0))'),
    ('Longholm', 'POLYGON((5 0, 9 1, 9 2, 5 2, 5 0))'),
    ('Skerry', 'POLYGON((6 4, 8 6, 8 4, 6 6, 6 4))');

SELECT name, ST_IsValidReason(geom) AS validity, ST_Area(ST_MakeValid(geom)) AS area FROM islands;
UPDATE islands SET geom = ST_MakeValid(geom) WHERE NOT ST_IsValid(geom);

-- 2. A graph loads from files, or as here from any query.
SELECT graph_create('ferries'),
       graph_load_query('ferries', $$
           SELECT name AS "~id", 'port' AS "~label", name, ST_Point(lon, lat, 4326) AS location
           FROM (VALUES ('Westhaven', 0.5, 1.0), ('Eastgate', 3.8, 1.5), ('Saltby', 5.2, 1.0),
                        ('Farpoint', 8.8, 1.5), ('Gullrock', 6.2, 5.0)) AS port(name, lon, lat)
       $$) AS ports,
       graph_load_query('ferries', $$
           SELECT 'ferry' AS "~label", *
           FROM (VALUES ('Westhaven', 'Eastgate', 9), ('Eastgate', 'Saltby', 4),
                        ('Saltby', 'Farpoint', 10), ('Eastgate', 'Gullrock', 12),
                        ('Farpoint', 'Gullrock', 11)) AS ferry("~from", "~to", hours)
       $$) AS ferries;

-- 3. Gremlin finds every way from Westhaven to Gullrock.
SELECT gremlin('ferries', $$
    g.V('Westhaven').repeat(out('ferry').simplePath()).until(hasId('Gullrock')).path().by('name')
$$) AS way;

-- 4. A traversal is a table to SQL. On which islands are the ports two ferries away?
SELECT port.name AS port, islands.name AS island
FROM gremlin_rows('ferries', $$ g.V(origin).out().out().valueMap('name', 'location') $$,
                  '{"origin": "Westhaven"}') AS port(name text, location geometry)
JOIN islands ON ST_Covers(islands.geom, port.location)
ORDER BY 1;

-- 5. Geometry in a graph is indexed. Which ports lie within 200 km of this point?
SELECT gremlin('ferries', $$
    g.V().has('location', geoWithinDistance(geometry('POINT(4.5 1)'), 200000)).values('name').order()
$$) AS port;

-- 6. Cypher reads and writes it too. What is the quickest way from Westhaven to each island?
SELECT DISTINCT ON (islands.name) islands.name AS island, trip.ports, trip.hours
FROM cypher_rows('ferries', $$
    MATCH way = (:port {name: 'Westhaven'})-[legs:ferry*]->(destination)
    RETURN [port IN nodes(way) | port.name] AS ports, destination.location,
           reduce(total = 0, leg IN legs | total + leg.hours) AS hours
$$) AS trip(ports text[], location geometry, hours int)
JOIN islands ON ST_Covers(islands.geom, trip.location)
ORDER BY islands.name, trip.hours;

-- 7. SPARQL reads the same graph, with no copy. Which ferries end in the north?
SELECT * FROM sparql_rows('ferries', $$
    PREFIX geo: <http://www.opengis.net/ont/geosparql#>
    PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
    SELECT ?origin ?destination ?hours {
        ?a :ferry ?b {| :hours ?hours |} ; :name ?origin .
        ?b :name ?destination ; :location ?location .
        FILTER geof:sfWithin(?location, "POLYGON((0 3, 9 3, 9 9, 0 9, 0 3))"^^geo:wktLiteral)
    } ORDER BY ?hours
$$) AS ferry(origin text, destination text, hours int);
