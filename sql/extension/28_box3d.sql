-- Boxes with a height, and further functions of boxes.

CREATE TYPE box3d;

CREATE FUNCTION box3d_in(cstring) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box3d_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box3d_in(cstring) IS 'Reads BOX3D(xmin ymin zmin,xmax ymax zmax).';

CREATE FUNCTION box3d_out(box3d) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_box3d_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box3d_out(box3d) IS 'Writes a box as text.';

CREATE FUNCTION box3d_recv(internal) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box3d_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box3d_recv(internal) IS 'Reads a box from six doubles.';

CREATE FUNCTION box3d_send(box3d) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_box3d_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box3d_send(box3d) IS 'Writes a box as six doubles.';

CREATE TYPE box3d (
    INPUT = box3d_in, OUTPUT = box3d_out, RECEIVE = box3d_recv, SEND = box3d_send,
    INTERNALLENGTH = 56, ALIGNMENT = double
);
COMMENT ON TYPE box3d IS 'A box with sides along the X, Y and Z axes.';

CREATE FUNCTION box3d(geometry) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_box3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION box3d(geometry) IS
    'The bounding box with its Z, which is 0 if there is none; NULL if empty.';

CREATE FUNCTION box3d(box2d) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box2d_to_box3d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box3d(box2d) IS 'The box at a height of 0.';

CREATE FUNCTION box2d(box3d) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_box3d_to_box2d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION box2d(box3d) IS 'The box without its height.';

CREATE FUNCTION geometry(box3d) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_box3d_to_geometry'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry(box3d) IS
    'The closed surface, polygon, line or point that a box covers.';

-- Calls, since a restore would not know to make the casts before this function.
CREATE FUNCTION box(box3d) RETURNS box
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 10
    RETURN box(geometry(box2d($1)));
COMMENT ON FUNCTION box(box3d) IS 'The box without its height.';

CREATE CAST (geometry AS box3d) WITH FUNCTION box3d(geometry) AS IMPLICIT;
CREATE CAST (box2d AS box3d) WITH FUNCTION box3d(box2d) AS IMPLICIT;
CREATE CAST (box3d AS box2d) WITH FUNCTION box2d(box3d) AS IMPLICIT;
CREATE CAST (box3d AS geometry) WITH FUNCTION geometry(box3d) AS IMPLICIT;
CREATE CAST (box3d AS box) WITH FUNCTION box(box3d) AS ASSIGNMENT;

-- ST_XMin and its kin. A bare literal may spell a box3d or a geometry.
DO $$
DECLARE
    side record;
BEGIN
    FOR side IN
        SELECT pg_catalog.format('graticule.ST_%s%s', axis, bound) AS name, type, argument
        FROM (VALUES ('X'), ('Y'), ('Z')) AS axes (axis),
             (VALUES ('Min'), ('Max')) AS bounds (bound),
             (VALUES ('graticule.box3d', '$1::graticule.geometry'),
                     ('text', 'CASE WHEN $1 ~* ''^\s*BOX3D'' THEN $1::graticule.box3d::graticule.geometry
                               ELSE $1::graticule.geometry END')) AS types (type, argument)
    LOOP
        EXECUTE pg_catalog.format(
            'CREATE FUNCTION %1$s(%2$s) RETURNS float8 LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
                 RETURN %1$s(%3$s);
             COMMENT ON FUNCTION %1$s(%2$s) IS %4$L', side.name, side.type, side.argument,
            'One side of a box.');
    END LOOP;
END
$$;

CREATE FUNCTION ST_3DMakeBox(geom1 geometry, geom2 geometry) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_make_box3d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_3DMakeBox(geometry, geometry) IS 'The box between two points.';

CREATE FUNCTION ST_Expand(box box3d, dx float8, dy float8, dz float8 DEFAULT 0) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box3d_expand' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Expand(box3d, float8, float8, float8) IS 'The box, grown along each axis.';

CREATE FUNCTION ST_Expand(box3d, float8) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box3d_expand' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Expand(box3d, float8) IS 'The box, grown on all six sides.';

CREATE FUNCTION ST_CombineBBox(box2d, geometry) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_extent_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ST_CombineBBox(box2d, geometry) IS
    'The box around a box and a geometry, either of which may be NULL.';

CREATE FUNCTION ST_CombineBBox(box3d, geometry) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box3d_add_geometry' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_CombineBBox(box3d, geometry) IS 'The same, with Z.';

CREATE FUNCTION ST_CombineBBox(box3d, box3d) RETURNS box3d
    AS 'MODULE_PATHNAME', 'graticule_box3d_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ST_CombineBBox(box3d, box3d) IS 'The same for two boxes.';

CREATE AGGREGATE ST_3DExtent(geometry) (
    SFUNC = ST_CombineBBox, STYPE = box3d, COMBINEFUNC = ST_CombineBBox, PARALLEL = SAFE
);
COMMENT ON AGGREGATE ST_3DExtent(geometry) IS 'The box around all the geometries, with Z.';

CREATE FUNCTION ST_FindExtent(text, text) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_find_extent'
    LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 5000;
COMMENT ON FUNCTION ST_FindExtent(text, text) IS
    'ST_Extent of a table''s column, given their names.';

CREATE FUNCTION ST_FindExtent(text, text, text) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_find_extent'
    LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 5000;
COMMENT ON FUNCTION ST_FindExtent(text, text, text) IS 'The same, given a schema first.';
