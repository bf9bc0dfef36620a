-- Overlay of two geometries, and validity.

CREATE FUNCTION ST_Intersection(geom1 geometry, geom2 geometry, gridSize float8 DEFAULT -1)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_intersection'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Intersection(geometry, geometry, float8) IS 'what both cover';

CREATE FUNCTION ST_Union(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_union_pair'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Union(geometry, geometry) IS 'what either covers';

CREATE FUNCTION ST_Union(geom1 geometry, geom2 geometry, gridSize float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_union_pair'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Union(geometry, geometry, float8) IS 'what either covers, on a grid';

CREATE FUNCTION ST_Difference(geom1 geometry, geom2 geometry, gridSize float8 DEFAULT -1)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_difference'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Difference(geometry, geometry, float8)
    IS 'what the first covers and the second does not';

CREATE FUNCTION ST_SymDifference(geom1 geometry, geom2 geometry, gridSize float8 DEFAULT -1)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_symmetric_difference'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_SymDifference(geometry, geometry, float8) IS 'what just one of them covers';

CREATE TYPE valid_detail AS (valid boolean, reason varchar, location geometry);
COMMENT ON TYPE valid_detail IS 'the result of ST_IsValidDetail';

CREATE FUNCTION ST_IsValid(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_valid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2500;
COMMENT ON FUNCTION ST_IsValid(geometry)
    IS 'whether it is valid by the OGC''s rules; if not, a notice says why';

CREATE FUNCTION ST_IsValid(geometry, integer) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_valid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2500;
COMMENT ON FUNCTION ST_IsValid(geometry, integer)
    IS 'whether it is valid; flag 1 lets a ring touch itself to form a hole';

CREATE FUNCTION ST_IsValidReason(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_is_valid_reason'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2500;
COMMENT ON FUNCTION ST_IsValidReason(geometry) IS 'why and where it is invalid, or Valid Geometry';

CREATE FUNCTION ST_IsValidReason(geometry, integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_is_valid_reason'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2500;
COMMENT ON FUNCTION ST_IsValidReason(geometry, integer)
    IS 'why it is invalid under the flags of ST_IsValid, or Valid Geometry';

CREATE FUNCTION ST_IsValidDetail(geom geometry, flags integer DEFAULT 0) RETURNS valid_detail
    AS 'MODULE_PATHNAME', 'graticule_is_valid_detail'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2500;
COMMENT ON FUNCTION ST_IsValidDetail(geometry, integer)
    IS 'whether it is valid, and if not why and where';

CREATE FUNCTION ST_MakeValid(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_valid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MakeValid(geometry) IS 'a valid geometry that keeps all the vertices';

CREATE FUNCTION ST_MakeValid(geom geometry, params text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_make_valid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MakeValid(geometry, text)
    IS 'a valid geometry, by method=linework or structure, with keepcollapsed=true or false';

CREATE FUNCTION geos_version() RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geos_version'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geos_version() IS 'the version of GEOS in use';

