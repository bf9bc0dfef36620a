-- Reading a geometry, taking it apart and putting it together.
SET search_path = public, graticule;
\pset null NULL
CREATE TEMP TABLE shapes AS SELECT g::geometry FROM unnest(ARRAY[
    'POINT EMPTY', 'SRID=4326;POINTM(1 2 3)', 'LINESTRING(0 0 1,2 0 2,2 2 3,0 0 1)',
    'POLYGON((0 0,4 0,4 4,0 0),(2 1,3 1,3 2,2 1))', 'MULTILINESTRING((0 0,1 1),(1 1,2 0))',
    'GEOMETRYCOLLECTION(POINT(5 5),LINESTRING(0 0,3 4))']) g;
SELECT GeometryType(g), ST_GeometryType(g), ST_SRID(g), ST_NDims(g), ST_Dimension(g),
       ST_IsEmpty(g), ST_IsClosed(g), ST_IsSimple(g) FROM shapes;
SELECT ST_NPoints(g), ST_NumPoints(g), ST_NumGeometries(g), ST_NumInteriorRings(g), ST_XMax(g),
       ST_ZMax(g), g::box2d FROM shapes;
SELECT ST_AsEWKT(ST_StartPoint(g)) AS first, ST_AsEWKT(ST_PointN(g, -2)) AS last_but_one,
       ST_AsEWKT(ST_InteriorRingN(g, 1)) AS hole, ST_AsEWKT(ST_GeometryN(g, 2)) AS second FROM shapes;
SELECT ST_AsEWKT(ST_Boundary(g)) AS boundary, ST_AsEWKT(ST_Envelope(g)) AS envelope FROM shapes;
SELECT ST_X(p), ST_Y(p), ST_Z(p), ST_M(p) FROM ST_MakePointM(1, 2, 3) p;
SELECT ST_X('LINESTRING(0 0,1 1)');

SELECT path, ST_AsText(geom) FROM ST_Dump('GEOMETRYCOLLECTION(POINT(1 1),MULTIPOINT(2 2,3 3))');
SELECT path, ST_AsText(geom) FROM ST_DumpPoints('MULTIPOLYGON(((0 0,1 0,1 1,0 0)))');
SELECT path, ST_AsText(geom) FROM ST_DumpRings('POLYGON((0 0,4 0,4 4,0 0),(2 1,3 1,3 2,2 1))');

SELECT ST_AsText(ST_MakeLine('LINESTRING(0 0,1 1)', 'LINESTRING(1 1,2 0)'));
SELECT ST_AsText(ST_MakePolygon('LINESTRING(0 0,1 0,1 1,0 0)'));
SELECT ST_MakePolygon('LINESTRING(0 0,1 0,1 1,0 1)');
SELECT ST_AsEWKT(ST_Expand(ST_MakeEnvelope(0, 0, 1, 2, 3857), 1));
SELECT ST_AsText(ST_CollectionExtract('GEOMETRYCOLLECTION(POINT(5 5),LINESTRING(0 0,3 4))'));
SELECT ST_Collect('SRID=4326;POINT(0 0)', 'POINT(0 0)');
SELECT 'BOX(1 2,3)'::box2d;

-- Aggregates pass over NULL, and give NULL for no rows.
SELECT ST_AsText(ST_Collect(p ORDER BY i)), ST_AsText(ST_MakeLine(p ORDER BY i DESC)), ST_Extent(p)
FROM generate_series(0, 3) i, ST_MakePoint(nullif(i, 2), i * i) p;
SELECT ST_Union(g), ST_Collect(g), ST_Extent(g) FROM shapes WHERE false;
SELECT ST_AsText(ST_Normalize(ST_Union(ST_MakeEnvelope(x, 0, x + 2, 1))))
FROM unnest(ARRAY[0, 2, 10]) x;
SELECT x, ST_ClusterDBSCAN(ST_MakePoint(x, 0), 1, 2) OVER (PARTITION BY x > 100)
FROM unnest(ARRAY[0, 1, 2, 5, 8, 9, 200, 201, NULL]) x ORDER BY x;

-- No function makes a box that its own input would refuse.
SELECT ST_Expand('BOX(0 0,1 1)'::box2d, 'NaN', 0);

-- Casts can be spelt as calls, as in PostGIS.
SELECT ST_AsText(geometry(point(1, 2))), ST_AsText(geometry(path '[(0,0),(1,1)]')), ST_AsText(geometry(polygon '((0,0),(1,0),(1,1))'));
SELECT point(ST_Point(1, 2)), path(geometry 'LINESTRING(0 0,1 1)'), polygon(g), box(g) FROM ST_MakeEnvelope(0, 0, 1, 1) AS g;
