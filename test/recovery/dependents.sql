-- A user's objects that depend on the extension's, over the data of fill.sql. The tests read each
-- relation whose name begins with own_.
SET search_path = public, graticule;

CREATE VIEW own_towns AS
SELECT t.name, s.id
FROM gremlin_rows('roads', $$ g.V().hasLabel('town').has('name').valueMap('name', 'at') $$) AS t(name text, at geometry)
JOIN shapes s ON ST_Covers(s.geom, ST_SetSRID(t.at, 4326));

CREATE VIEW own_traversals AS
SELECT gremlin('roads', 'g.V(n).out().id()', '{"n": 5}')::text
UNION ALL SELECT gremlin_graphson('roads', 'g.E().count()')::text;

CREATE VIEW own_solutions AS
SELECT o::text FROM sparql_rows('facts', 'SELECT ?o { <urn:example:s8> ?p ?o }') AS t(o int)
UNION ALL SELECT sparql('facts', 'ASK { ?s ?p 300 }')::text
UNION ALL SELECT sparql_document('facts', 'SELECT (COUNT(*) AS ?n) { ?s ?p ?o }', 'csv');

CREATE VIEW own_catalog AS
SELECT name, model, vertices, edges, quads, Find_SRID('public', 'shapes', 'geom'), f_table_name
FROM graphs, geometry_columns WHERE f_table_name = 'shapes';

CREATE VIEW own_shapes AS
SELECT a.id, ST_Extent(b.geom)::text AS extent, ST_Area(ST_Union(b.geom)) AS area,
       max(a.geom <-> b.geom) AS farthest, a.geom::text AS hex, a.geom::json::text AS json
FROM shapes a JOIN shapes b ON a.geom && b.geom AND ST_DWithin(a.geom, b.geom, 1)
WHERE a.id <= 20 AND b.id <= 20 GROUP BY a.id;

CREATE MATERIALIZED VIEW own_degrees AS
SELECT * FROM gremlin_rows('roads', $$ g.V().project('id', 'degree').by(id).by(both().count()) $$) AS t(id text, degree int);

CREATE TABLE own_places (
    geom geometry(Point, 4326) CHECK (ST_IsValid(geom)),
    moved geometry GENERATED ALWAYS AS (ST_Translate(geom, 1, 2)) STORED
);
INSERT INTO own_places SELECT ST_Point(i, -i, 4326) FROM generate_series(1, 5) i;
CREATE INDEX places_by_hash ON own_places USING hash (geom);
CREATE INDEX places_by_reach ON own_places USING gist (ST_Expand(geom, 1));

-- 0.1.0 knew only the first of these systems, and left the others and KML out of the spatial index.
SELECT graph_create('placed', 'rdf');
SELECT sparql_update('placed', $$
    PREFIX geo: <http://www.opengis.net/ont/geosparql#>
    INSERT { ?s <urn:at> ?at } WHERE {
        { VALUES (?s ?text) {
            (<urn:usual> "POINT(-96 37.5)")
            (<urn:esri> "<http://www.opengis.net/def/crs/ESRI/0/102003> POINT(0 0)")
            (<urn:nad83> "<http://www.opengis.net/def/crs/OGC/1.3/CRS83> POINT(-96 37.5)") } }
        UNION { VALUES ?a { 1 2 3 4 5 6 7 8 9 } VALUES ?b { 1 2 3 4 5 6 7 8 9 } VALUES ?c { 1 2 3 4 5 }
                BIND(BNODE() AS ?s) BIND(CONCAT("POINT(", STR(?a), STR(?b), " ", STR(?c), ")") AS ?text) }
        BIND(STRDT(?text, geo:wktLiteral) AS ?at) } $$);
SELECT sparql_update('placed', $$ INSERT DATA { <urn:kml> <urn:at>
    "<Point><coordinates>-96,37.5</coordinates></Point>"^^<http://www.opengis.net/ont/geosparql#kmlLiteral> } $$);
SELECT graph_pack('placed');
