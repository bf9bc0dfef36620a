-- Further ways to edit vertices, simplify and cut.

CREATE FUNCTION ST_AddPoint(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_add_point' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_AddPoint(geometry, geometry) IS 'The line with a vertex added at its end.';

CREATE FUNCTION ST_AddPoint(geom1 geometry, geom2 geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_add_point' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_AddPoint(geometry, geometry, integer) IS
    'The same, before a position counted from 0.';

CREATE FUNCTION ST_SetPoint(geometry, integer, geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_set_point' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_SetPoint(geometry, integer, geometry) IS
    'The line with a vertex replaced, counted from 0 or back from -1.';

CREATE FUNCTION ST_RemovePoint(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_remove_point'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_RemovePoint(geometry, integer) IS
    'The line without a vertex, counted from 0.';

CREATE FUNCTION ST_Scroll(geometry, geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_scroll' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Scroll(geometry, geometry) IS
    'A closed line, started at another of its vertices.';

CREATE FUNCTION ST_LineExtend(
    geom geometry, distance_forward float8, distance_backward float8 DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_extend' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_LineExtend(geometry, float8, float8) IS
    'The line, carried straight on past its ends.';

CREATE FUNCTION ST_SwapOrdinates(geom geometry, ords cstring) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_swap_ordinates'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_SwapOrdinates(geometry, cstring) IS 'Swaps two axes, named as in ''zm''.';

CREATE FUNCTION ST_ShiftLongitude(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_shift_longitude'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_ShiftLongitude(geometry) IS
    'Adds 360 to each X below 0, and takes it from each above 180.';

CREATE FUNCTION ST_WrapX(geom geometry, wrap float8, move float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_wrap_x' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_WrapX(geometry, float8, float8) IS
    'Cuts at an X, and moves the part that then passes over the cut.';

CREATE FUNCTION ST_QuantizeCoordinates(
    g geometry, prec_x integer, prec_y integer DEFAULT NULL, prec_z integer DEFAULT NULL,
    prec_m integer DEFAULT NULL
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_quantize_coordinates'
    LANGUAGE c IMMUTABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_QuantizeCoordinates(geometry, integer, integer, integer, integer) IS
    'Zeroes the bits that so many decimals do not need.';

CREATE FUNCTION ST_RotateX(geometry, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 10
    RETURN ST_Affine($1, 1, 0, 0, 0, cos($2), -sin($2), 0, sin($2), cos($2), 0, 0, 0);
COMMENT ON FUNCTION ST_RotateX(geometry, float8) IS 'Rotates about the X axis.';

CREATE FUNCTION ST_RotateY(geometry, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 10
    RETURN ST_Affine($1, cos($2), 0, sin($2), 0, 1, 0, -sin($2), 0, cos($2), 0, 0, 0);
COMMENT ON FUNCTION ST_RotateY(geometry, float8) IS 'Rotates about the Y axis.';

CREATE FUNCTION ST_RotateZ(geometry, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 10
    RETURN ST_Rotate($1, $2);
COMMENT ON FUNCTION ST_RotateZ(geometry, float8) IS 'Rotates about the Z axis.';

CREATE FUNCTION ST_TransScale(geometry, float8, float8, float8, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 10
    RETURN ST_Affine($1, $4, 0, 0, $5, $2 * $4, $3 * $5);
COMMENT ON FUNCTION ST_TransScale(geometry, float8, float8, float8, float8) IS
    'Moves by X and Y offsets, and then multiplies by X and Y factors.';

CREATE FUNCTION ST_ForceRHR(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_polygon_cw'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_ForceRHR(geometry) IS 'The same as ST_ForcePolygonCW.';

CREATE FUNCTION ST_ChaikinSmoothing(
    geometry, integer DEFAULT 1, boolean DEFAULT false
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_chaikin_smoothing'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_ChaikinSmoothing(geometry, integer, boolean) IS
    'Cuts corners up to five times. With true, rings keep their first vertex.';

CREATE FUNCTION ST_SimplifyVW(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_set_effective_area'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_SimplifyVW(geometry, float8) IS
    'Visvalingam-Whyatt simplification: drops vertices whose triangle has less area.';

CREATE FUNCTION ST_SetEffectiveArea(geometry, float8 DEFAULT -1, integer DEFAULT 1) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_set_effective_area'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_SetEffectiveArea(geometry, float8, integer) IS
    'The same, with the area of each vertex as its M unless the last argument is 0.';

CREATE FUNCTION ST_SimplifyPolygonHull(
    geom geometry, vertex_fraction float8, is_outer boolean DEFAULT true
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_simplify_polygon_hull'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_SimplifyPolygonHull(geometry, float8, boolean) IS
    'A polygon of fewer vertices that covers it, or lies inside it.';

CREATE FUNCTION ST_RemoveSmallParts(geometry, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_remove_small_parts'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_RemoveSmallParts(geometry, float8, float8) IS
    'Drops lines and rings that are narrower or lower than that.';

CREATE FUNCTION ST_RemoveIrrelevantPointsForView(
    geometry, box2d, boolean DEFAULT false
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_remove_irrelevant_points'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_RemoveIrrelevantPointsForView(geometry, box2d, boolean) IS
    'Drops vertices that make no difference inside the box. The hint is ignored.';

CREATE FUNCTION ST_CollectionHomogenize(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_collection_homogenize'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_CollectionHomogenize(geometry) IS
    'The members of a collection, under the simplest type that holds them.';

CREATE FUNCTION ST_CleanGeometry(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_clean_geometry'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_CleanGeometry(geometry) IS
    'As ST_MakeValid, but NULL if that would change the dimension or mix types.';

CREATE FUNCTION ST_Split(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_split' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Split(geometry, geometry) IS
    'A collection of the pieces into which the second cuts lines or polygons.';
