-- Something of every stored kind. Each graph has packed blocks and recent changes.
SET search_path = public, graticule;

CREATE TABLE shapes (id int PRIMARY KEY, geom geometry(Geometry, 4326));
INSERT INTO shapes SELECT i, ST_MakeEnvelope(i, i % 7, i + 3, i % 7 + 3, 4326) FROM generate_series(1, 20) i;
INSERT INTO shapes VALUES
    (21, 'SRID=4326;POINT(5 5)'),
    (22, 'SRID=4326;POLYGON EMPTY'),
    (23, 'SRID=4326;GEOMETRYCOLLECTION(LINESTRING(0 0,10 10),MULTIPOINT(1 2,3 4))'),
    (24, ST_Segmentize(ST_MakeEnvelope(0, 0, 64, 64, 4326), 1));
CREATE INDEX ON shapes USING gist (geom);
CREATE INDEX ON shapes (geom) WHERE id < 24;
CREATE INDEX ON shapes (ST_Area(geom));

SELECT graph_create('roads');
SELECT graph_load_query('roads', $$
    SELECT i AS "~id", 'town' AS "~label", 'town ' || i AS name, i / 8::float8 AS size,
           ST_Point(i % 12, i / 12) AS at
    FROM generate_series(1, 90) i $$);
SELECT graph_load_query('roads', $$
    SELECT 1000 + i AS "~id", 'road' AS "~label", i AS "~from", i * 7 % 90 + 1 AS "~to", i::bigint AS km
    FROM generate_series(1, 90) i $$);
SELECT gremlin('roads', $$
    g.addV('odd').property(T.id, 'named').property(list, 'tag', 'a', 'since', 1999).property(list, 'tag', 'b').
      property('kinds', [1b, 2s, 3n, 4.5f, 6.70m, 1e300d, true, ['key': {'set'}]]).
      property('when', datetime('2001-02-03T04:05:06+07:00')).
      property('uuid', UUID('00112233-4455-6677-8899-aabbccddeeff')).property('long', text)
    $$, jsonb_build_object('text', repeat('long ', 300)));
SELECT graph_pack('roads');
SELECT gremlin('roads', $$ g.V(3).drop(); g.addV('town').property('at', geometry('POINT(4 4)')) $$);

SELECT graph_create('facts', 'rdf');
SELECT graph_load('facts', '@prefix : <urn:example:> .' || string_agg(format(':s%s :p %s .', i % 30, i), ' '), 'turtle')
FROM generate_series(1, 300) i;
SELECT sparql_update('facts', $$
    PREFIX : <urn:example:> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    INSERT DATA { :s7 :q "+01"^^xsd:int, 1.50, 2.5E0, true, "chat"@fr--ltr, "2001-02-03"^^xsd:date, [], <<( :a :b :c )>> .
                  GRAPH :named { :s1 :at "POINT(1 2)"^^<http://www.opengis.net/ont/geosparql#wktLiteral> } } $$);
SELECT graph_pack('facts');
SELECT sparql_update('facts', $$
    DELETE DATA { <urn:example:s7> <urn:example:p> 7 }; INSERT DATA { <urn:example:s7> <urn:example:p> "new" } $$);
