-- The geometry type, its modifiers and its casts.

CREATE TYPE geometry;

CREATE FUNCTION geometry_in(cstring, oid, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_in(cstring, oid, integer) IS 'reads WKT, EWKT, hex WKB or GeoJSON';

CREATE FUNCTION geometry_out(geometry) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geometry_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_out(geometry) IS 'writes hex EWKB';

CREATE FUNCTION geometry_recv(internal, oid, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_receive'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_recv(internal, oid, integer) IS 'reads EWKB';

CREATE FUNCTION geometry_send(geometry) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_send(geometry) IS 'writes EWKB';

CREATE FUNCTION geometry_typmod_in(cstring[]) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_typmod_in(cstring[]) IS 'reads a type modifier';

CREATE FUNCTION geometry_typmod_out(integer) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_typmod_out(integer) IS 'writes a type modifier';

-- Coordinates compress poorly, and an uncompressed value gives up its box without being read whole.
-- Being preferred makes a bare literal a geometry where a function also takes geography.
CREATE TYPE geometry (
    INPUT = geometry_in,
    OUTPUT = geometry_out,
    RECEIVE = geometry_recv,
    SEND = geometry_send,
    TYPMOD_IN = geometry_typmod_in,
    TYPMOD_OUT = geometry_typmod_out,
    PREFERRED = true,
    DELIMITER = ':',
    ALIGNMENT = double,
    STORAGE = external
);
COMMENT ON TYPE geometry IS 'a point, line or polygon in the plane, or a collection of them';

CREATE FUNCTION geometry_typmod_srid(integer) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_srid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_typmod_srid(integer) IS 'the SRID in a type modifier, or 0';

CREATE FUNCTION geometry_typmod_type(integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_type'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_typmod_type(integer) IS 'the type in a type modifier, such as PointZ';

CREATE FUNCTION geometry_typmod_dims(integer) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_dims'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_typmod_dims(integer) IS 'the number of axes in a type modifier';

CREATE FUNCTION geometry(geometry, integer, boolean) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_enforce_typmod'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry(geometry, integer, boolean) IS 'fits a geometry to a type modifier';

CREATE FUNCTION geometry(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION geometry(text) IS 'reads WKT, EWKT, hex WKB or GeoJSON';

CREATE FUNCTION geometry(bytea) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry(bytea) IS 'reads WKB or EWKB';

CREATE FUNCTION geometry_to_text(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_hex'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_to_text(geometry) IS 'writes hex EWKB';

CREATE FUNCTION geometry_to_json(geometry) RETURNS json
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_json'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION geometry_to_json(geometry) IS 'writes GeoJSON';

CREATE FUNCTION geometry_to_jsonb(geometry) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION geometry_to_jsonb(geometry) IS 'writes GeoJSON';

CREATE CAST (geometry AS geometry) WITH FUNCTION geometry(geometry, integer, boolean) AS IMPLICIT;
CREATE CAST (text AS geometry) WITH FUNCTION geometry(text) AS IMPLICIT;
CREATE CAST (bytea AS geometry) WITH FUNCTION geometry(bytea) AS IMPLICIT;

-- Were these implicit, an operator or function that geometry lacks would run on its text or bytes.
CREATE CAST (geometry AS text) WITH FUNCTION geometry_to_text(geometry) AS ASSIGNMENT;
CREATE CAST (geometry AS bytea) WITH FUNCTION geometry_send(geometry) AS ASSIGNMENT;
CREATE CAST (geometry AS json) WITH FUNCTION geometry_to_json(geometry);
CREATE CAST (geometry AS jsonb) WITH FUNCTION geometry_to_jsonb(geometry);

CREATE FUNCTION ST_Point(float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xy'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_Point(float8, float8) IS 'a point from x and y';

CREATE FUNCTION ST_Point(float8, float8, srid integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xy'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_Point(float8, float8, integer) IS 'a point from x, y and an SRID';

CREATE FUNCTION ST_PointZ(
    xcoordinate float8, ycoordinate float8, zcoordinate float8, srid integer DEFAULT 0)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xyz'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_PointZ(float8, float8, float8, integer) IS 'a point from x, y and z';

CREATE FUNCTION ST_PointM(
    xcoordinate float8, ycoordinate float8, mcoordinate float8, srid integer DEFAULT 0)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xym'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_PointM(float8, float8, float8, integer) IS 'a point from x, y and m';

CREATE FUNCTION ST_PointZM(
    xcoordinate float8, ycoordinate float8, zcoordinate float8, mcoordinate float8,
    srid integer DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_xyzm'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_PointZM(float8, float8, float8, float8, integer)
    IS 'a point from x, y, z and m';

