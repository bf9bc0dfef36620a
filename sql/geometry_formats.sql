-- Reading and writing geometries.
SET search_path = graticule;
\pset format unaligned
\pset null (null)

-- Every type and every set of axes, in each format.
CREATE TEMP TABLE samples AS
SELECT wkt::geometry AS geom
FROM unnest(ARRAY[
    'POINT(1 2)', 'point z (1 2 3)', 'POINTM(1 2 3)', 'SRID=4326;POINT(1 2 3 4)', 'POINT EMPTY',
    'LINESTRING(0 0,1.5 -2e3)', 'LINESTRING M EMPTY',
    'SRID=3857;POLYGON((0 0,4 0,4 4,0 0),(2 1,3 1,3 2,2 1))',
    'MULTIPOINT(1 2,(3 4),EMPTY)', 'MULTILINESTRING(EMPTY,(1 2,3 4))',
    'MULTIPOLYGON Z (((0 0 1,1 0 1,1 1 1,0 0 1)))',
    'GEOMETRYCOLLECTION M (POINT M (1 2 3),MULTIPOINT M EMPTY)']) AS wkt;
SELECT ST_AsText(geom), ST_AsEWKT(geom) FROM samples;
SELECT ST_AsGeoJSON(geom) FROM samples;
SELECT bool_and(geom::text::geometry = geom) AS hex, bool_and(geom::bytea::geometry = geom) AS ewkb,
       bool_and(ST_GeomFromEWKB(ST_AsEWKB(geom, 'XDR')) = geom) AS big_endian,
       bool_and(ST_AsText(ST_GeomFromWKB(ST_AsBinary(geom))) = ST_AsText(geom)) AS iso
FROM samples;
SELECT geom, ST_AsBinary(geom, 'XDR'), geom::json, geom::jsonb FROM geometry('SRID=4326;POINT M(1 2 3)') AS geom;

-- Digits: the shortest that identify the number, then rounded half to even.
SELECT ST_AsText(ST_Point(x, y), decimals)
FROM (VALUES (0.1::float8 + 0.2, 1 / 3::float8, 15), (0.1::float8 + 0.2, 1 / 3::float8, 17), (0.5, 1.5, 0), (0.125, 2.675, 2),
             (-0.001, 99.996, 2), (1e15, 1e-8, 15), (123456789012345678, 0.00000002, 15),
             ('NaN', '-Infinity', 15)) AS cases (x, y, decimals);
SELECT ST_AsGeoJSON('SRID=4326;LINESTRING(1.26 2 5,3 4 6)'::geometry, 1, options)
FROM unnest(ARRAY[0, 1, 2, 4, 8]) AS options;
SELECT ST_Point('NaN', 'Infinity')::jsonb;

-- GeoJSON: members in any order, heights on some positions, a CRS, foreign members.
SELECT ST_AsEWKT(ST_GeomFromGeoJSON(document)), ST_GeomFromGeoJSON(document) = ST_GeomFromGeoJSON(document::jsonb)
FROM unnest(ARRAY[
    '{"coordinates": [[1, 2], [3, 4, 5, 6]], "x": {"y": [true, "\u00e9"]}, "type": "LineString"}',
    '{"type": "Point", "coordinates": [1, 2], "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}}',
    '{"type": "Polygon", "coordinates": [[]]}',
    '{"geometries": [{"coordinates": [], "type": "Point"}], "type": "GeometryCollection"}']) AS document;
SELECT ST_AsEWKT(geometry), properties, id
FROM ST_GeoJSONFeatures('{"features": [
    {"type": "Feature", "id": 7, "properties": {"name": "a"}, "geometry": {"type": "Point", "coordinates": [1, 2]}},
    {"type": "Feature", "properties": null, "geometry": null}], "type": "FeatureCollection"}');
SELECT ST_AsEWKT(geometry) FROM ST_GeoJSONFeatures('{"type": "Point", "coordinates": [1, 2]}');
SELECT ST_AsGeoJSON(places, id_column => 'n')
FROM (VALUES (1, 'say "a"', ST_Point(1, 2, 4326))) AS places (n, name, geom);
SELECT ST_AsEWKT(ST_PointFromText('POINT(1 2)', 4326)), ST_LineFromText('POINT(1 2)');

-- Bad input says where and what.
CREATE FUNCTION pg_temp.failure(query text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE query;
    RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT pg_temp.failure(format('SELECT %L::geometry', input))
FROM unnest(ARRAY[
    '', 'POINT(1)', 'POINT(1-2)', 'POINT(1 2', 'POINT(1 2) x', 'POINT Z (1 2)', 'LINESTRING(1 2)',
    'LINESTRING(1 2,3 4 5)', 'POLYGON((0 0,1 0,0 0))', 'POLYGON((0 0,1 0,1 1,0 1))',
    'SRID=1000000;POINT(1 2)', 'CIRCULARSTRING(0 0,1 1)', 'TIN(((0 0,1 0,1 1,0 1,0 0)))',
    '0101000000', '01010000000000000000000x3F0000000000000040', '0102000000FFFFFFFF', '0163000000',
    '010900000001000000010300000000000000', '010400000001000000010200000000000000',
    '{"type": "Point"}', '{"type": "Point", "coordinates": [1]}', '{"type": "Feature"}',
    '{"type": "Point", "coordinates": [[1, 2]]}', '{"type": "Point", "coordinates": [1, 2],}',
    repeat('GEOMETRYCOLLECTION(', 201), repeat('010700000001000000', 201),
    '{"x":' || repeat('[', 2000)]) AS input;
SELECT pg_temp.failure($$SELECT ST_GeoJSONFeatures('{"type": "FeatureCollection", "features": [{}]}')$$);

-- An open ring comes in as GeoJSON or hex, to be repaired, but not as WKB.
SELECT ST_AsText(geom::text::geometry), pg_temp.failure(format('SELECT %L::bytea::geometry', geom::bytea))
FROM ST_GeomFromGeoJSON('{"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}') AS geom;

-- The server's own geometric types.
SELECT ST_AsText(point(1, 2)::geometry) AS point, ST_AsText('[(0,0),(3,4)]'::path::geometry) AS path,
       ST_AsText('((0,0),(2,0),(2,2))'::polygon::geometry) AS polygon;
SELECT 'POINT Z(1 2 3)'::geometry::point, 'LINESTRING(0 0,3 4)'::geometry::path,
       'POLYGON((0 0,9 0,9 9,0 0),(5 1,6 1,6 2,5 1))'::geometry::polygon, 'MULTIPOINT(1 4,3 2)'::geometry::box;
SELECT 'POINT EMPTY'::geometry::point, 'POLYGON EMPTY'::geometry::polygon, 'POINT EMPTY'::geometry::box,
       pg_temp.failure($$SELECT 'MULTIPOINT(1 2)'::geometry::point$$);

-- Type modifiers.
CREATE TEMP TABLE typed (areas geometry(MultiPolygon, 4326), summit geometry(PointZ), anything geometry(Geometry, 3857));
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'typed'::regclass AND attnum > 0 ORDER BY attnum;
INSERT INTO typed VALUES ('POLYGON((0 0,1 0,1 1,0 0))', 'SRID=4326;POINT(1 2 3)', 'POINT(1 2)')
RETURNING ST_AsEWKT(areas), ST_AsEWKT(summit), ST_AsEWKT(anything);
SELECT pg_temp.failure(format('SELECT %L::text::geometry(%s)', input, modifier))
FROM (VALUES ('POINT(1 2)', 'Polygon'), ('POINT(1 2)', 'PointZ'), ('POINT M(1 2 3)', 'Geometry'),
             ('SRID=3857;POINT(1 2)', 'Point, 4326'), ('POINT(1 2)', 'Pointy'),
             ('POINT(1 2)', 'CurvePolygon'), ('POINT(1 2)', 'Point, 1, 2')) AS cases (input, modifier);
