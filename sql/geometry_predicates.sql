-- Predicates, the DE-9IM matrix, distance and area.
SET search_path = graticule;
\pset format unaligned
\pset null (null)

CREATE TEMP TABLE others AS
SELECT wkt, wkt::geometry AS b, 'POLYGON((0 0,10 0,10 10,0 10,0 0),(4 4,6 4,6 6,4 6,4 4))'::geometry AS a
FROM unnest(ARRAY[
    'POINT(1 1)', 'POINT(0 0)', 'POINT(5 4)', 'POINT(5 5)', 'POINT(13 14)', 'MULTIPOINT(1 1,0 5)',
    'MULTIPOINT(1 1,5 5)', 'LINESTRING(1 1,2 2)', 'LINESTRING(0 0,10 0)', 'LINESTRING(-1 1,1 1)',
    'POLYGON((1 1,2 1,2 2,1 1))', 'POLYGON((3 3,7 3,7 7,3 7,3 3))', 'POLYGON((4 4,6 4,6 6,4 6,4 4))',
    'POLYGON((-1 -1,11 -1,11 11,-1 11,-1 -1))', 'POLYGON((0 10,0 0,10 0,10 10,0 10),(6 6,6 4,4 4,4 6,6 6))',
    'POINT EMPTY']) AS wkt;
CREATE TEMP VIEW relations AS
SELECT wkt, concat_ws(' ',
    CASE WHEN ST_Intersects(a, b) THEN 'intersects' END, CASE WHEN ST_Disjoint(a, b) THEN 'disjoint' END,
    CASE WHEN ST_Touches(a, b) THEN 'touches' END, CASE WHEN ST_Crosses(a, b) THEN 'crosses' END,
    CASE WHEN ST_Overlaps(a, b) THEN 'overlaps' END, CASE WHEN ST_Equals(a, b) THEN 'equals' END,
    CASE WHEN ST_Contains(a, b) THEN 'contains' END, CASE WHEN ST_ContainsProperly(a, b) THEN 'properly' END,
    CASE WHEN ST_Covers(a, b) THEN 'covers' END, CASE WHEN ST_Within(a, b) THEN 'within' END,
    CASE WHEN ST_CoveredBy(a, b) THEN 'covered' END) AS holding, ST_Distance(a, b), ST_DWithin(a, b, 1)
FROM others;
CREATE TEMP TABLE with_fast_paths AS TABLE relations;
TABLE with_fast_paths;
SET graticule.fast_paths = off;
TABLE relations EXCEPT TABLE with_fast_paths;
RESET graticule.fast_paths;

-- The answer does not change as an operand is used again.
SELECT ST_Contains('POLYGON((0 0,10 0,0 10,0 0))', wkt)
FROM unnest(array_fill('GEOMETRYCOLLECTION(MULTIPOINT((0 0),(2 2)))'::text, ARRAY[3])) AS wkt;

-- A collection is the union of its members.
SELECT ST_Contains(halves, 'POINT(1 0.5)'), ST_Covers(halves, 'LINESTRING(0.5 0.5,1.5 0.5)'),
       ST_Equals(halves, 'POLYGON((0 0,2 0,2 1,0 1,0 0))')
FROM geometry('GEOMETRYCOLLECTION(POLYGON((0 0,1 0,1 1,0 1,0 0)),POLYGON((1 0,2 0,2 1,1 1,1 0)))') AS halves;

-- One step of a double to either side of a slanting edge, and on it.
SELECT y, ST_Contains(triangle, ST_Point(0.5, y)), ST_Touches(triangle, ST_Point(0.5, y))
FROM geometry('POLYGON((-12 -12,24 24,24 -12,-12 -12))') AS triangle,
     unnest(ARRAY[0.49999999999999994, 0.5, 0.5000000000000001]::float8[]) AS y;

SELECT ST_Equals('POINT EMPTY', 'LINESTRING EMPTY'), ST_OrderingEquals('LINESTRING(0 0,1 1)', 'LINESTRING(1 1,0 0)');
SELECT ST_Relate(line, 'POINT(0 0)'), ST_Relate(line, 'POINT(0 0)', 2), ST_Relate(line, 'POINT(0 0)', 't********')
FROM geometry('LINESTRING(0 0,1 0,1 1,0 0)') AS line;
SELECT ST_RelateMatch('101202FFF', 'TTTTTTFFF'), ST_RelateMatch('101202FFF', 'T*F******');
SELECT ST_Area(a), ST_Area('LINESTRING(0 0,1 0,1 1,0 0)'), ST_Area('POLYGON((1e9 1e9,1000000001 1e9,1e9 1000000001,1e9 1e9))')
FROM others LIMIT 1;

SELECT ST_Intersects('SRID=4326;POINT(1 2)', 'POINT(1 2)');
SELECT ST_DWithin('POINT(1 2)', 'POINT(1 2)', -1);
SELECT ST_RelateMatch('101202FFF', 'T*F');
SELECT ST_Relate('POINT(1 2)', 'POINT(1 2)', 5);
SELECT ST_Touches('LINESTRING(0 0,NaN 1,2 2)', 'POINT(1 1)');

-- Collections of mixed dimension, on every version of GEOS.
SELECT ST_Relate(a, b), ST_Covers(a, b), ST_Touches(a, b), ST_Crosses(a, b)
FROM (VALUES ('POLYGON((0 0,4 0,4 4,0 4,0 0))', 'GEOMETRYCOLLECTION(LINESTRING(1 1,2 2),POINT(4 4))'),
             ('POLYGON((0 0,4 0,4 4,0 4,0 0))', 'GEOMETRYCOLLECTION(LINESTRING(5 5,6 6),POINT(4 4))'),
             ('GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 4,0 4,0 0)),LINESTRING(2 2,8 2))', 'LINESTRING(1 2,6 2)'),
             ('GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 4,0 4,0 0)),POINT(9 9))', 'LINESTRING(1 2,6 2)'),
             ('GEOMETRYCOLLECTION(POINT(2 3),POLYGON((8 4,8 8,6 8,6 4,8 4)))', 'POLYGON((7 5,7 8,6 8,6 5,7 5))')) AS pairs (a, b);

-- A point that is nowhere has no distance, as an index would have it.
SELECT ST_Distance(nowhere, 'POINT(1 1)'), ST_DWithin(nowhere, 'POINT(1 1)', 'Infinity')
FROM ST_Point('NaN', 1) AS nowhere;
