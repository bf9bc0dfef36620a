-- What a geometry is: its type, dimensions, counts and ordinates.

CREATE FUNCTION GeometryType(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_type_keyword' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION GeometryType(geometry) IS 'The type as a keyword, such as POINT or POINTM.';

CREATE FUNCTION ST_GeometryType(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_type_name' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_GeometryType(geometry) IS 'The type as a name, such as ST_Point.';

CREATE FUNCTION ST_SRID(geom geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_srid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_SRID(geometry) IS 'The spatial reference identifier; 0 if unknown.';

CREATE FUNCTION ST_X(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_x' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_X(geometry) IS 'The X of a point.';

CREATE FUNCTION ST_Y(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_y' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Y(geometry) IS 'The Y of a point.';

CREATE FUNCTION ST_Z(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_z' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Z(geometry) IS 'The Z of a point, if it has one.';

CREATE FUNCTION ST_M(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_m' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_M(geometry) IS 'The M of a point, if it has one.';

CREATE FUNCTION ST_XMin(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_x_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_XMin(geometry) IS 'The least X of a geometry or a box.';

CREATE FUNCTION ST_XMax(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_x_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_XMax(geometry) IS 'The greatest X of a geometry or a box.';

CREATE FUNCTION ST_YMin(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_y_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_YMin(geometry) IS 'The least Y of a geometry or a box.';

CREATE FUNCTION ST_YMax(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_y_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_YMax(geometry) IS 'The greatest Y of a geometry or a box.';

CREATE FUNCTION ST_ZMin(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_z_min' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_ZMin(geometry) IS 'The least Z; 0 without Z.';

CREATE FUNCTION ST_ZMax(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_z_max' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_ZMax(geometry) IS 'The greatest Z; 0 without Z.';

CREATE FUNCTION ST_NDims(geometry) RETURNS smallint
    AS 'MODULE_PATHNAME', 'graticule_ordinate_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_NDims(geometry) IS 'Ordinates in each vertex: 2, 3 or 4.';

CREATE FUNCTION ST_CoordDim(geometry geometry) RETURNS smallint
    AS 'MODULE_PATHNAME', 'graticule_ordinate_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_CoordDim(geometry) IS 'The same as ST_NDims.';

CREATE FUNCTION ST_Dimension(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_dimension' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Dimension(geometry) IS
    '0 for points, 1 for lines, 2 for polygons; the greatest in a collection.';

CREATE FUNCTION ST_HasZ(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_has_z' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_HasZ(geometry) IS 'Whether vertices have a Z.';

CREATE FUNCTION ST_HasM(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_has_m' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_HasM(geometry) IS 'Whether vertices have an M.';

CREATE FUNCTION ST_IsEmpty(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_empty' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_IsEmpty(geometry) IS 'Whether it has no vertex.';

CREATE FUNCTION ST_IsCollection(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_collection' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_IsCollection(geometry) IS
    'Whether the type is a multi type or a collection.';

CREATE FUNCTION ST_IsClosed(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_closed' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_IsClosed(geometry) IS 'Whether every line ends where it starts.';

CREATE FUNCTION ST_IsRing(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_ring' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_IsRing(geometry) IS 'Whether a line is closed and simple.';

CREATE FUNCTION ST_IsSimple(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_simple' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_IsSimple(geometry) IS 'Whether it is free of self-intersections.';

CREATE FUNCTION ST_IsPolygonCW(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_polygon_cw'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_IsPolygonCW(geometry) IS
    'Whether shells run clockwise and holes the other way.';

CREATE FUNCTION ST_IsPolygonCCW(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_polygon_ccw'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_IsPolygonCCW(geometry) IS
    'Whether shells run counter-clockwise and holes the other way.';

CREATE FUNCTION ST_NPoints(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_vertex_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_NPoints(geometry) IS 'The number of vertices.';

CREATE FUNCTION ST_NumPoints(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_line_vertex_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_NumPoints(geometry) IS
    'The number of vertices of a line; NULL for other types.';

CREATE FUNCTION ST_NumGeometries(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_member_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_NumGeometries(geometry) IS
    'The number of members; 1 for a single geometry, 0 if empty.';

CREATE FUNCTION ST_NRings(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_ring_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_NRings(geometry) IS 'The number of rings, shells included.';

CREATE FUNCTION ST_NumInteriorRings(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_hole_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_NumInteriorRings(geometry) IS
    'The number of holes of a polygon; NULL for other types.';

CREATE FUNCTION ST_NumInteriorRing(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_hole_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_NumInteriorRing(geometry) IS 'The same as ST_NumInteriorRings.';
