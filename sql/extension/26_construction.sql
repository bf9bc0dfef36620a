-- New shapes computed from a geometry.

CREATE FUNCTION ST_Buffer(geom geometry, radius float8, options text DEFAULT '') RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_buffer' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Buffer(geometry, float8, text) IS
    'The area within a distance. Options: quad_segs, endcap, join, mitre_limit, side.';

CREATE FUNCTION ST_Buffer(geom geometry, radius float8, quadsegs integer) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 5000
    RETURN ST_Buffer($1, $2, 'quad_segs=' || $3::text);
COMMENT ON FUNCTION ST_Buffer(geometry, float8, integer) IS
    'The same, with so many segments to a quarter circle.';

CREATE FUNCTION ST_OffsetCurve(line geometry, distance float8, params text DEFAULT '')
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_offset_curve'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_OffsetCurve(geometry, float8, text) IS
    'A parallel line, on the left if the distance is positive.';

CREATE FUNCTION ST_ConvexHull(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_convex_hull'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_ConvexHull(geometry) IS 'The smallest convex shape around it.';

CREATE FUNCTION ST_ConcaveHull(
    param_geom geometry, param_pctconvex float8, param_allow_holes boolean DEFAULT false
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_concave_hull'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ConcaveHull(geometry, float8, boolean) IS
    'A hull from tightest (0) to convex (1).';

CREATE FUNCTION ST_OrientedEnvelope(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_oriented_envelope'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_OrientedEnvelope(geometry) IS 'The smallest rotated rectangle around it.';

CREATE FUNCTION ST_Centroid(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_centroid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_Centroid(geometry) IS 'The centre of mass.';

CREATE FUNCTION ST_PointOnSurface(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_on_surface'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_PointOnSurface(geometry) IS 'A point that is surely on it.';

CREATE FUNCTION ST_MaximumInscribedCircle(
    geometry, OUT center geometry, OUT nearest geometry, OUT radius float8
) RETURNS record
    AS 'MODULE_PATHNAME', 'graticule_maximum_inscribed_circle'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MaximumInscribedCircle(geometry) IS 'The largest circle inside a polygon.';

CREATE FUNCTION ST_LargestEmptyCircle(
    geom geometry, tolerance float8 DEFAULT 0, boundary geometry DEFAULT 'POINT EMPTY',
    OUT center geometry, OUT nearest geometry, OUT radius float8
) RETURNS record
    AS 'MODULE_PATHNAME', 'graticule_largest_empty_circle'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_LargestEmptyCircle(geometry, float8, geometry) IS
    'The largest circle that avoids the geometry, centred within the boundary or else its hull.';

CREATE FUNCTION ST_DelaunayTriangles(
    g1 geometry, tolerance float8 DEFAULT 0, flags integer DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_delaunay_triangles'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_DelaunayTriangles(geometry, float8, integer) IS
    'The Delaunay triangles of the vertices, or with flags 1 their edges.';

CREATE FUNCTION ST_TriangulatePolygon(g1 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_triangulate_polygon'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_TriangulatePolygon(geometry) IS
    'The constrained Delaunay triangles of polygons.';

CREATE FUNCTION ST_VoronoiPolygons(
    g1 geometry, tolerance float8 DEFAULT 0, extend_to geometry DEFAULT NULL
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_voronoi_polygons' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_VoronoiPolygons(geometry, float8, geometry) IS
    'The Voronoi cells of the vertices.';

CREATE FUNCTION ST_VoronoiLines(
    g1 geometry, tolerance float8 DEFAULT 0, extend_to geometry DEFAULT NULL
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_voronoi_lines' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_VoronoiLines(geometry, float8, geometry) IS
    'The edges between Voronoi cells.';

CREATE FUNCTION ST_Node(g geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_node' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Node(geometry) IS 'Lines split where they cross.';

CREATE FUNCTION ST_LineMerge(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_merge'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_LineMerge(geometry) IS 'Lines joined end to end.';

CREATE FUNCTION ST_LineMerge(geometry, boolean) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_merge'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_LineMerge(geometry, boolean) IS
    'With true, joins only lines that run the same way.';

CREATE FUNCTION ST_SharedPaths(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_shared_paths'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_SharedPaths(geometry, geometry) IS
    'The stretches that two lines share, forwards and backwards.';

CREATE FUNCTION ST_Polygonize(geometry[]) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_polygonize_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Polygonize(geometry[]) IS 'The polygons that noded lines enclose.';

CREATE FUNCTION ST_BuildArea(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_build_area'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_BuildArea(geometry) IS
    'The area that lines enclose, inner rings being holes.';

CREATE FUNCTION ST_UnaryUnion(geometry, gridsize float8 DEFAULT -1) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_unary_union'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_UnaryUnion(geometry, float8) IS 'The union of a geometry''s own members.';

CREATE FUNCTION ST_Union(geometry[]) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_union_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Union(geometry[]) IS 'The union of all the geometries.';

CREATE FUNCTION ST_CoverageUnion(geometry[]) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_coverage_union_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_CoverageUnion(geometry[]) IS
    'The union of polygons that meet only along matching edges.';

CREATE FUNCTION ST_ClipByBox2D(geom geometry, box box2d) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_clip_by_box'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_ClipByBox2D(geometry, box2d) IS 'The part inside a box.';

CREATE FUNCTION ST_Subdivide(
    geom geometry, maxvertices integer DEFAULT 256, gridsize float8 DEFAULT -1
) RETURNS SETOF geometry
    AS 'MODULE_PATHNAME', 'graticule_subdivide'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000 ROWS 20;
COMMENT ON FUNCTION ST_Subdivide(geometry, integer, float8) IS
    'Pieces of at most so many vertices.';
