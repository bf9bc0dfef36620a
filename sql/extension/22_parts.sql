-- Taking a geometry apart.

CREATE FUNCTION ST_GeometryN(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_member_at' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_GeometryN(geometry, integer) IS 'A member, counted from 1.';

CREATE FUNCTION ST_ExteriorRing(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_shell' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_ExteriorRing(geometry) IS 'The shell of a polygon, as a line.';

CREATE FUNCTION ST_InteriorRingN(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_hole_at' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_InteriorRingN(geometry, integer) IS 'A hole of a polygon, counted from 1.';

CREATE FUNCTION ST_PointN(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_vertex_at' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_PointN(geometry, integer) IS
    'A vertex of a line, counted from 1, or back from -1.';

CREATE FUNCTION ST_StartPoint(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_start_point' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_StartPoint(geometry) IS 'The first vertex.';

CREATE FUNCTION ST_EndPoint(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_end_point' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_EndPoint(geometry) IS 'The last vertex of a line.';

CREATE FUNCTION ST_Points(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_vertices' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Points(geometry) IS 'Every vertex, as a multipoint.';

CREATE FUNCTION ST_Boundary(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_boundary' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Boundary(geometry) IS 'The rings of polygons, and the ends of lines.';

CREATE FUNCTION ST_CollectionExtract(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_collection_extract'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_CollectionExtract(geometry) IS 'The members of the highest dimension.';

CREATE FUNCTION ST_CollectionExtract(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_collection_extract'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_CollectionExtract(geometry, integer) IS
    'The points (1), lines (2) or polygons (3).';

CREATE TYPE geometry_dump AS (path integer[], geom geometry);
COMMENT ON TYPE geometry_dump IS 'A piece of a geometry, and the positions that lead to it.';

CREATE FUNCTION ST_Dump(geometry) RETURNS SETOF geometry_dump
    AS 'MODULE_PATHNAME', 'graticule_dump'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50 ROWS 10;
COMMENT ON FUNCTION ST_Dump(geometry) IS 'Each point, line and polygon, with its path.';

CREATE FUNCTION ST_DumpRings(geometry) RETURNS SETOF geometry_dump
    AS 'MODULE_PATHNAME', 'graticule_dump_rings'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50 ROWS 2;
COMMENT ON FUNCTION ST_DumpRings(geometry) IS
    'Each ring of a polygon as a polygon; the shell has path {0}.';

CREATE FUNCTION ST_DumpPoints(geometry) RETURNS SETOF geometry_dump
    AS 'MODULE_PATHNAME', 'graticule_dump_points'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50 ROWS 100;
COMMENT ON FUNCTION ST_DumpPoints(geometry) IS 'Each vertex, with its path.';

CREATE FUNCTION ST_DumpSegments(geometry) RETURNS SETOF geometry_dump
    AS 'MODULE_PATHNAME', 'graticule_dump_segments'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50 ROWS 100;
COMMENT ON FUNCTION ST_DumpSegments(geometry) IS 'Each segment, with its path.';
