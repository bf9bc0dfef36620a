-- What the calls of arguments.py read and change. Running it again undoes their changes.
DROP SCHEMA IF EXISTS p, r, made1, made2, made3, old1, old2, old3, spots, t CASCADE;
DROP TABLE IF EXISTS places;

CREATE TABLE places (g1 geometry(Point, 4326), g2 geometry(Polygon, 3857), g3 geometry CHECK (ST_NDims(g3) = 2));
INSERT INTO places (g1) VALUES (ST_Point(1, 2, 4326));

SELECT graph_create('p'), graph_create('r', 'rdf'), graph_create('old1'), graph_create('old2', 'rdf');
SELECT graph_load_query('p', $$ SELECT i AS "~id", 'v' AS "~label", 'n' || i AS name, i AS n FROM generate_series(1, 6) i $$);
SELECT graph_load_query('p', $$
    SELECT 10 * i + j AS "~id", 'e' AS "~label", i AS "~from", j AS "~to"
    FROM generate_series(1, 6) i, generate_series(i + 1, 6) j $$);
SELECT sparql_update('r', $$ INSERT DATA { <urn:a> <urn:n> 1, 2, 3; <urn:name> "ann" . <urn:b> <urn:n> 4 } $$);

CREATE SCHEMA IF NOT EXISTS mapped;
CREATE TABLE IF NOT EXISTS mapped.mapped AS SELECT ST_MakeEnvelope(1, 2, 3, 4) AS mapped;
CREATE TABLE IF NOT EXISTS mapped AS TABLE mapped.mapped;
ANALYZE mapped, mapped.mapped;
SELECT graph_create('spots');
SELECT graph_load_query('spots', $$ SELECT i AS "~id", ST_Point(i, i) AS at FROM generate_series(1, 6) i $$);

CREATE TABLE IF NOT EXISTS staff (id int PRIMARY KEY);
SELECT graph_create('t', 'tables');
SELECT graph_map_vertices('t', label, 'staff') FROM unnest('{staff,gone1,gone2,gone3}'::text[]) label;
