-- Inputs that other systems get wrong.
SET search_path = public, graticule;
\pset tuples_only on
\pset format unaligned

-- The answer does not change once the polygon is cached.
SELECT ST_Contains(a, b)
FROM (SELECT 'POLYGON((0 0,10 0,0 10,0 0))'::geometry AS a,
             'GEOMETRYCOLLECTION(MULTIPOINT((0 0),(2 2)))'::geometry AS b
      FROM generate_series(1, 3) OFFSET 0) AS three;

-- A repair loses neither the whole to a collapsed member, nor half of a bow tie.
SELECT ST_IsValid(g), ST_Area(g)
FROM ST_MakeValid('MULTIPOLYGON(((5 5,5 5,5 5,5 5)),((0 0,4 0,4 4,0 0)))') g;
SELECT ST_Area(ST_MakeValid('POLYGON((0 0,2 2,2 0,0 2,0 0))'));

-- An overlay that fails says where, and what to do.
DO $$
DECLARE hint text;
BEGIN
    PERFORM ST_Intersection('POLYGON((0 0,2 2,2 0,0 2,0 0))', 'POLYGON((0 0,3 0,1 2,0 0))'::geometry);
EXCEPTION WHEN data_exception THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RAISE NOTICE 'names the point: %, names the cure: %', SQLERRM ~ '1 1', hint ~ 'ST_MakeValid';
END $$;

-- Empty members do not reach GEOS.
SELECT ST_AsText(ST_PointOnSurface('MULTIPOINT((0 0),EMPTY)'));

-- Clipping keeps the inside, where a vertex lies on the box, and of an invalid polygon too.
SELECT ST_Intersects(g, 'POINT(4 3.5)'), ST_Area(g)
FROM ST_ClipByBox2D('POLYGON((0 0,0 6,4 2,8 6,8 0,0 0))', 'BOX(2 2,6 4)') g;
SELECT ST_Area(ST_ClipByBox2D('POLYGON((0 0,2 2,2 0,0 2,0 0))', 'BOX(-1 -1,1.5 3)'));

-- A restore builds expression indexes with an empty search path.
CREATE TEMP TABLE sites AS SELECT ST_Point(1, 2, 4326) AS geom;
SET search_path = '';
CREATE INDEX ON sites USING gist (
    graticule.ST_Buffer(graticule.ST_Translate(graticule.ST_Transform(geom, 3857), 1, 1), 10, 2));
CREATE INDEX ON sites (graticule.ST_AsGML(graticule.ST_SnapToGrid(graticule.ST_Rotate(geom, 1), 1)));
