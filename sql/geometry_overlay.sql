-- Overlay, validity and repair.
SET search_path = graticule;
\pset format unaligned
\pset null (null)

SELECT ST_AsEWKT(ST_Intersection(a, b)), ST_Area(ST_Union(a, b)), ST_Area(ST_Difference(a, b)), ST_Area(ST_SymDifference(a, b))
FROM geometry('SRID=4326;POLYGON((0 0,2 0,2 2,0 2,0 0))') AS a, geometry('SRID=4326;POLYGON((1 1,3 1,3 3,1 3,1 1))') AS b;
SELECT ST_AsText(ST_Intersection('LINESTRING(0 0,10 3)', 'LINESTRING(4 -5,4 5)', grid)) FROM unnest(ARRAY[-1, 1]) AS grid;
SELECT ST_AsText(ST_Intersection('LINESTRING(0 0 0,2 0 10)', 'LINESTRING(1 -1,1 1)'));

-- Operands that are apart, and empty ones.
SELECT ST_AsText(ST_Intersection(a, b)), ST_AsText(ST_Difference(a, b))
FROM (VALUES ('POLYGON((0 0,1 0,1 1,0 0))', 'LINESTRING(5 5,6 6)'), ('POINT(1 2)', 'POLYGON EMPTY'),
             ('POLYGON EMPTY', 'POINT(1 2)')) AS pairs (a, b);

-- Collections, whose members may overlap or be empty.
SELECT ST_Area(ST_Intersection(a, b)), ST_Area(ST_Union(a, b)), ST_Area(ST_Difference(a, b)), ST_Area(ST_SymDifference(a, b)),
       ST_Covers(ST_Difference(a, b), 'POINT(9 9)')
FROM geometry('GEOMETRYCOLLECTION(POLYGON((0 0,2 0,2 2,0 2,0 0)),POLYGON((1 0,3 0,3 2,1 2,1 0)),POINT(9 9),LINESTRING EMPTY)') AS a,
     geometry('POLYGON((0 1,4 1,4 3,0 3,0 1))') AS b;
SELECT ST_AsText(ST_Union('POLYGON((0 0,4 0,4 4,0 4,0 0))', 'GEOMETRYCOLLECTION(LINESTRING(2 1,7 2.2))', 0.5)) ~ '\.[^5]' AS off_grid;
SELECT ST_AsText(ST_Difference(a, 'LINESTRING(4 4,4 8)')), ST_Covers(ST_SymDifference(a, 'POINT(9 9)'), 'POINT(9 9)')
FROM geometry('GEOMETRYCOLLECTION(POINT(4 4),LINESTRING(0 4,0 5))') AS a;

-- A failure names the place and the remedy.
DO $$
DECLARE
    hint text;
BEGIN
    PERFORM ST_Intersection('POLYGON((0 0,2 2,2 0,0 2,0 0))', 'POLYGON((-1 -1,3 -1,3 3,-1 3,-1 -1))');
EXCEPTION WHEN data_exception THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RAISE NOTICE '% / %', substring(SQLERRM FROM 'at 1 1'), hint;
END $$;
SELECT ST_Union('POINT(1 2)', 'POINT(3 4)', 'NaN');

CREATE TEMP TABLE faulty AS
SELECT input::geometry AS geom
FROM unnest(ARRAY[
    'POLYGON((0 0,1 0,1 1,0 0))',
    'POLYGON((0 0,2 2,2 0,0 2,0 0))',
    'MULTIPOLYGON(((5 5,5 5,5 5,5 5)),((0 0,4 0,4 4,0 0)))',
    'GEOMETRYCOLLECTION(MULTIPOLYGON(((5 5,5 5,5 5,5 5)),((0 0,4 0,4 4,0 0))))',
    'POLYGON((5 5,5 5,5 5,5 5))',
    'LINESTRING(0 0,NaN 1,2 2)',
    '{"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1]]]}',
    '{"type": "LineString", "coordinates": [[1, 1]]}']) AS input;
SELECT ST_IsValidReason(geom), valid, ST_AsText(location) FROM faulty, ST_IsValidDetail(geom);
SELECT ST_IsValid(linework) AND ST_IsValid(structure), ST_Area(linework), ST_Area(structure),
       substring(ST_AsText(linework) FROM '\w+')
FROM faulty, ST_MakeValid(geom) AS linework, ST_MakeValid(geom, 'method=structure keepcollapsed=false') AS structure;
SELECT ST_IsValid(geom), ST_IsValid(geom, 1) FROM geometry('POLYGON((0 0,4 0,4 4,2 4,3 2,1 2,2 4,0 4,0 0))') AS geom;
SELECT ST_MakeValid('POINT(1 2)', 'method=magic');
