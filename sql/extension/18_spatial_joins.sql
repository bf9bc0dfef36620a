-- Spatial joins need the library to be loaded before a query is planned. Any support function does
-- that, so the functions that a join can use, and that need no other support, get this one.

CREATE FUNCTION geometry_join_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_join_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_join_support(internal)
    IS 'planner support that makes spatial joins available';

ALTER FUNCTION geometry_overlaps(geometry, geometry) SUPPORT geometry_join_support;
ALTER FUNCTION geometry_contains(geometry, geometry) SUPPORT geometry_join_support;
ALTER FUNCTION geometry_within(geometry, geometry) SUPPORT geometry_join_support;
ALTER FUNCTION geometry_same(geometry, geometry) SUPPORT geometry_join_support;
ALTER FUNCTION geometry_distance(geometry, geometry) SUPPORT geometry_join_support;
ALTER FUNCTION ST_Distance(geometry, geometry) SUPPORT geometry_join_support;
