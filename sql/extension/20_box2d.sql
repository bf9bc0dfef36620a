-- Rectangles, as ST_Extent returns them.

CREATE TYPE box2d;

CREATE FUNCTION box2d_in(cstring) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_box2d_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box2d_in(cstring) IS 'Reads BOX(xmin ymin,xmax ymax).';

CREATE FUNCTION box2d_out(box2d) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_box2d_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box2d_out(box2d) IS 'Writes a box as text.';

CREATE FUNCTION box2d_recv(internal) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_box2d_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box2d_recv(internal) IS 'Reads a box from four doubles.';

CREATE FUNCTION box2d_send(box2d) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_box2d_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box2d_send(box2d) IS 'Writes a box as four doubles.';

CREATE TYPE box2d (
    INPUT = box2d_in, OUTPUT = box2d_out, RECEIVE = box2d_recv, SEND = box2d_send,
    INTERNALLENGTH = 32, ALIGNMENT = double
);
COMMENT ON TYPE box2d IS 'A rectangle with sides along the axes, and no SRID.';

CREATE FUNCTION box2d(geometry) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_box2d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box2d(geometry) IS 'The bounding box; NULL if empty.';

CREATE FUNCTION geometry(box2d) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_box2d_to_geometry' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry(box2d) IS 'The polygon, line or point that a box covers.';

CREATE CAST (geometry AS box2d) WITH FUNCTION box2d(geometry) AS IMPLICIT;
CREATE CAST (box2d AS geometry) WITH FUNCTION geometry(box2d) AS IMPLICIT;

CREATE FUNCTION ST_MakeBox2D(geom1 geometry, geom2 geometry) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_make_box2d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_MakeBox2D(geometry, geometry) IS 'The box between two points.';

CREATE FUNCTION ST_Expand(box box2d, dx float8, dy float8) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_box2d_expand' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Expand(box2d, float8, float8) IS 'The box, grown on every side.';

CREATE FUNCTION ST_Expand(box2d, float8) RETURNS box2d
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 1
    RETURN ST_Expand($1, $2, $2);
COMMENT ON FUNCTION ST_Expand(box2d, float8) IS 'The box, grown on every side.';

CREATE FUNCTION extent_add(box2d, geometry) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_extent_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION extent_add(box2d, geometry) IS 'Transition function of ST_Extent.';

CREATE FUNCTION extent_combine(box2d, box2d) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_extent_combine' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION extent_combine(box2d, box2d) IS 'Combine function of ST_Extent.';

CREATE AGGREGATE ST_Extent(geometry) (
    SFUNC = extent_add, STYPE = box2d, COMBINEFUNC = extent_combine, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_Extent(geometry) IS 'The box around all the geometries.';
