-- Editing geometries, measuring along them, and computing new ones.
SET search_path = public, graticule;
\pset null NULL
\pset tuples_only on
\pset format unaligned
SELECT ST_AsText(ST_Translate(ST_Scale('LINESTRING M(0 0 7,1 1 8)', 2, 3), 1, 1));
SELECT ST_AsText(ST_Rotate('POINT(2 1)', pi() / 2, 1, 1), 9);
SELECT ST_AsText(ST_ForcePolygonCW('POLYGON((0 0,4 0,4 4,0 0),(2 1,3 1,3 2,2 1))'));
SELECT ST_AsText(ST_SnapToGrid('LINESTRING(0.1 0.1,0.4 0,2.6 1)', 1));
SELECT ST_AsText(ST_RemoveRepeatedPoints('LINESTRING(0 0,0 0,1 0,1.1 0,3 0,3.1 0)', 0.5));
SELECT ST_AsText(ST_Segmentize('LINESTRING M(0 0 0,10 0 4)', 3));
SELECT ST_AsText(ST_Simplify(g, 5)), ST_AsText(ST_Simplify(g, 5, true))
FROM ST_MakeEnvelope(0, 0, 1, 1) g;

SELECT ST_Length(g), ST_AsText(ST_LineInterpolatePoint(g, 0.25)), ST_LineLocatePoint(g, 'POINT(3 1)'),
       ST_AsText(ST_LineSubstring(g, 0.25, 0.75))
FROM ST_GeomFromText('LINESTRING M(0 0 0,2 0 10,2 2 30)') g;
SELECT ST_AsText(ST_ShortestLine('POINT(1 3)', ST_MakeEnvelope(0, 0, 2, 2)));
SELECT ST_HausdorffDistance(a, b), ST_FrechetDistance(a, b)
FROM ST_GeomFromText('LINESTRING(0 0,4 0)') a, ST_GeomFromText('LINESTRING(4 3,0 3)') b;

SELECT ST_Area(ST_Buffer('LINESTRING(0 0,4 0)', 1, style))
FROM unnest(ARRAY['endcap=flat', 'endcap=square', 'quad_segs=1', 'side=left']) style;
SELECT ST_Buffer('POINT(0 0)', 1, 'endcap=pointed');
SELECT ST_AsText(ST_OffsetCurve('LINESTRING(0 0,4 0,4 4)', 1));
SELECT ST_AsText(ST_LineMerge('MULTILINESTRING((0 0,1 1),(1 1,2 0))'));
SELECT ST_NumGeometries(ST_Polygonize(ARRAY[ST_Node('LINESTRING(0 0,2 2,2 0,0 2,0 0)')]));
SELECT ST_AsText(center, 1), round(radius::numeric, 1)
FROM ST_MaximumInscribedCircle(ST_MakeEnvelope(0, 0, 4, 4));

-- The limit on generated points counts the arcs that are drawn, and a smooth outline has few.
SELECT round(ST_Area(ST_Buffer(ST_Buffer('POINT(0 0)', 1, 1000), 1, 10000))::numeric / pi()::numeric, 4);
SELECT ST_Buffer(ST_Points(ST_Buffer('POINT(0 0)', 1, 1000)), 1, 'quad_segs=10000');
SELECT ST_OffsetCurve('LINESTRING(0 0,1 0)', 1, 'side=left');
SELECT ST_UnaryUnion('GEOMETRYCOLLECTION(POINT(1 1),POLYGON((0 0,4 0,4 4,0 0)))', 5e-324);
SELECT max(ST_NPoints(piece)) <= 10, round(sum(ST_Area(piece))::numeric, 6) = round(ST_Area(disc)::numeric, 6)
FROM ST_Buffer('POINT(0 0)', 1) disc, ST_Subdivide(disc, 10) piece GROUP BY disc;

-- Results that a number makes huge are refused at once.
SELECT ST_Segmentize('LINESTRING(0 0,1 0)', 1e-12);
SELECT ST_Buffer('POINT(0 0)', 1, 1000000000);
SELECT ST_LineInterpolatePoints('LINESTRING(0 0,1 0)', 1e-12);
