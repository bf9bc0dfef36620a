-- Reprojection and distances on the earth, through PROJ.

CREATE FUNCTION ST_Transform(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_transform' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Transform(geometry, integer) IS 'Reprojects to an SRID.';

CREATE FUNCTION ST_Transform(geom geometry, to_proj text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_transform_to_text'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Transform(geometry, text) IS
    'Reprojects to a system given as PROJ text, WKT or AUTHORITY:CODE.';

CREATE FUNCTION ST_Transform(geom geometry, from_proj text, to_proj text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_transform_text_to_text'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Transform(geometry, text, text) IS
    'Reprojects between two systems given as text.';

CREATE FUNCTION ST_Transform(geom geometry, from_proj text, to_srid integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_transform_text_to_srid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Transform(geometry, text, integer) IS
    'Reprojects from a system given as text to an SRID.';

CREATE FUNCTION reference_systems() RETURNS TABLE (srid integer, authority text)
    AS 'MODULE_PATHNAME', 'graticule_reference_systems'
    LANGUAGE c STABLE PARALLEL SAFE ROWS 10000;
COMMENT ON FUNCTION reference_systems() IS 'The SRIDs that PROJ knows.';

CREATE FUNCTION reference_system_wkt(srid integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_reference_system_wkt'
    LANGUAGE c STABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION reference_system_wkt(integer) IS 'An SRID''s definition as WKT.';

CREATE FUNCTION reference_system_proj(srid integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_reference_system_proj'
    LANGUAGE c STABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION reference_system_proj(integer) IS 'An SRID''s definition as a PROJ string.';

CREATE DOMAIN spheroid AS text;
COMMENT ON DOMAIN spheroid IS 'SPHEROID["name", semi-major axis, inverse flattening]';

CREATE FUNCTION ST_DistanceSphere(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance_sphere'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_DistanceSphere(geometry, geometry) IS
    'Metres between lon/lat geometries, on a sphere.';

CREATE FUNCTION ST_DistanceSphere(geom1 geometry, geom2 geometry, radius float8) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance_sphere'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_DistanceSphere(geometry, geometry, float8) IS
    'The same, on a sphere of the given radius.';

CREATE FUNCTION ST_DistanceSpheroid(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance_spheroid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_DistanceSpheroid(geometry, geometry) IS
    'Metres between lon/lat geometries, on their ellipsoid.';

CREATE FUNCTION ST_DistanceSpheroid(geom1 geometry, geom2 geometry, spheroid) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance_spheroid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_DistanceSpheroid(geometry, geometry, spheroid) IS
    'The same, on the given ellipsoid.';
