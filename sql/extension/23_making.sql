-- Geometries from numbers and from other geometries.

CREATE FUNCTION ST_MakePoint(float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xy' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_MakePoint(float8, float8) IS 'A point from X and Y.';

CREATE FUNCTION ST_MakePoint(float8, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xyz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_MakePoint(float8, float8, float8) IS 'A point from X, Y and Z.';

CREATE FUNCTION ST_MakePoint(float8, float8, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xyzm' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_MakePoint(float8, float8, float8, float8) IS 'A point from X, Y, Z and M.';

CREATE FUNCTION ST_MakePointM(float8, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xym' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_MakePointM(float8, float8, float8) IS 'A point from X, Y and M.';

CREATE FUNCTION ST_MakeLine(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_line_pair'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_MakeLine(geometry, geometry) IS 'A line through two points or lines.';

CREATE FUNCTION ST_MakeLine(geometry[]) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_line_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_MakeLine(geometry[]) IS 'A line through points, multipoints and lines.';

CREATE FUNCTION ST_MakePolygon(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_polygon'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_MakePolygon(geometry) IS 'A polygon from a closed line.';

CREATE FUNCTION ST_MakePolygon(geometry, geometry[]) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_polygon'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_MakePolygon(geometry, geometry[]) IS 'A polygon from a shell and holes.';

CREATE FUNCTION ST_MakeEnvelope(float8, float8, float8, float8, integer DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_envelope'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_MakeEnvelope(float8, float8, float8, float8, integer) IS
    'A rectangle from xmin, ymin, xmax, ymax and an SRID.';

CREATE FUNCTION ST_Envelope(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_envelope' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_Envelope(geometry) IS 'The bounding box as a geometry.';

CREATE FUNCTION ST_Expand(
    geom geometry, dx float8, dy float8, dz float8 DEFAULT 0, dm float8 DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_expand' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_Expand(geometry, float8, float8, float8, float8) IS
    'The bounding box, grown along each axis.';

CREATE FUNCTION ST_Expand(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_expand' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_Expand(geometry, float8) IS 'The bounding box, grown on every side.';

CREATE FUNCTION ST_Collect(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_collect_pair' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Collect(geometry, geometry) IS 'Two geometries as one collection.';

CREATE FUNCTION ST_Collect(geometry[]) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_collect_array'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Collect(geometry[]) IS 'The geometries as one collection.';

CREATE FUNCTION ST_Multi(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_multi' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Multi(geometry) IS 'A single geometry as a multi type of one member.';

CREATE FUNCTION ST_ForceCollection(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_collection'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_ForceCollection(geometry) IS 'The same members in a GeometryCollection.';
