-- The same geometry with its vertices moved, added, dropped or reordered.

CREATE FUNCTION ST_SetSRID(geom geometry, srid integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_set_srid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_SetSRID(geometry, integer) IS 'The same coordinates under another SRID.';

CREATE FUNCTION ST_Polygon(geometry, integer) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ST_SetSRID(ST_MakePolygon($1), $2);
COMMENT ON FUNCTION ST_Polygon(geometry, integer) IS 'A polygon from a closed line, with an SRID.';

CREATE FUNCTION ST_Force2D(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_2d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Force2D(geometry) IS 'Drops Z and M.';

CREATE FUNCTION ST_Force3DZ(geom geometry, zvalue float8 DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_3dz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Force3DZ(geometry, float8) IS 'Gives X, Y and Z.';

CREATE FUNCTION ST_Force3D(geom geometry, zvalue float8 DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_3dz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Force3D(geometry, float8) IS 'The same as ST_Force3DZ.';

CREATE FUNCTION ST_Force3DM(geom geometry, mvalue float8 DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_3dm' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Force3DM(geometry, float8) IS 'Gives X, Y and M.';

CREATE FUNCTION ST_Force4D(geom geometry, zvalue float8 DEFAULT 0, mvalue float8 DEFAULT 0)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_4d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Force4D(geometry, float8, float8) IS 'Gives X, Y, Z and M.';

CREATE FUNCTION ST_FlipCoordinates(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_flip_coordinates'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_FlipCoordinates(geometry) IS 'Swaps X and Y.';

CREATE FUNCTION ST_Reverse(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_reverse' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Reverse(geometry) IS 'Reverses each line and ring.';

CREATE FUNCTION ST_ForcePolygonCW(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_polygon_cw'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_ForcePolygonCW(geometry) IS
    'Turns shells clockwise and holes the other way.';

CREATE FUNCTION ST_ForcePolygonCCW(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_polygon_ccw'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_ForcePolygonCCW(geometry) IS
    'Turns shells counter-clockwise and holes the other way.';

CREATE FUNCTION ST_Normalize(geom geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_normalize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_Normalize(geometry) IS
    'Puts members, rings and vertices in a canonical order.';

CREATE FUNCTION ST_Affine(
    geometry, float8, float8, float8, float8, float8, float8, float8, float8, float8, float8,
    float8, float8
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_affine' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Affine(
    geometry, float8, float8, float8, float8, float8, float8, float8, float8, float8, float8,
    float8, float8
) IS 'Applies a 3 by 3 matrix, row by row, then three offsets.';

CREATE FUNCTION ST_Affine(geometry, float8, float8, float8, float8, float8, float8)
    RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Affine($1, $2, $3, 0, $4, $5, 0, 0, 0, 1, $6, $7, 0);
COMMENT ON FUNCTION ST_Affine(geometry, float8, float8, float8, float8, float8, float8) IS
    'Applies a 2 by 2 matrix, row by row, then two offsets.';

CREATE FUNCTION ST_Translate(geometry, float8, float8, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Affine($1, 1, 0, 0, 0, 1, 0, 0, 0, 1, $2, $3, $4);
COMMENT ON FUNCTION ST_Translate(geometry, float8, float8, float8) IS
    'Moves by X, Y and Z offsets.';

CREATE FUNCTION ST_Translate(geometry, float8, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Translate($1, $2, $3, 0);
COMMENT ON FUNCTION ST_Translate(geometry, float8, float8) IS 'Moves by X and Y offsets.';

CREATE FUNCTION ST_Rotate(geometry, float8, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_rotate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Rotate(geometry, float8, float8, float8) IS
    'Rotates counter-clockwise by radians about an X and a Y.';

CREATE FUNCTION ST_Rotate(geometry, float8, geometry) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Rotate($1, $2, ST_X($3), ST_Y($3));
COMMENT ON FUNCTION ST_Rotate(geometry, float8, geometry) IS 'Rotates about a point.';

CREATE FUNCTION ST_Rotate(geometry, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Rotate($1, $2, 0, 0);
COMMENT ON FUNCTION ST_Rotate(geometry, float8) IS 'Rotates about the origin.';

CREATE FUNCTION ST_Scale(geometry, geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_scale' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Scale(geometry, geometry) IS 'Multiplies by the ordinates of a point.';

CREATE FUNCTION ST_Scale(geometry, geometry, origin geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_scale' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Scale(geometry, geometry, geometry) IS 'Scales about another origin.';

CREATE FUNCTION ST_Scale(geometry, float8, float8, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Scale($1, ST_MakePoint($2, $3, $4));
COMMENT ON FUNCTION ST_Scale(geometry, float8, float8, float8) IS 'Multiplies X, Y and Z.';

CREATE FUNCTION ST_Scale(geometry, float8, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_Scale($1, $2, $3, 1);
COMMENT ON FUNCTION ST_Scale(geometry, float8, float8) IS 'Multiplies X and Y.';

CREATE FUNCTION ST_SnapToGrid(geometry, float8, float8, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_snap_to_grid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_SnapToGrid(geometry, float8, float8, float8, float8) IS
    'Rounds to a grid given its origin''s X and Y and its cell''s width and height.';

CREATE FUNCTION ST_SnapToGrid(geometry, float8, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_SnapToGrid($1, 0, 0, $2, $3);
COMMENT ON FUNCTION ST_SnapToGrid(geometry, float8, float8) IS
    'Rounds to a grid of the given width and height.';

CREATE FUNCTION ST_SnapToGrid(geometry, float8) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 50
    RETURN ST_SnapToGrid($1, 0, 0, $2, $2);
COMMENT ON FUNCTION ST_SnapToGrid(geometry, float8) IS 'Rounds to a square grid.';

CREATE FUNCTION ST_SnapToGrid(geom1 geometry, geom2 geometry, float8, float8, float8, float8)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_snap_to_grid_4d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_SnapToGrid(geometry, geometry, float8, float8, float8, float8) IS
    'Rounds X, Y, Z and M to a grid whose origin is a point.';

CREATE FUNCTION ST_RemoveRepeatedPoints(geom geometry, tolerance float8 DEFAULT 0) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_remove_repeated_points'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_RemoveRepeatedPoints(geometry, float8) IS
    'Drops vertices within the tolerance of the one before.';

CREATE FUNCTION ST_Simplify(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_simplify' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_Simplify(geometry, float8) IS
    'Douglas-Peucker simplification; NULL if nothing is left.';

CREATE FUNCTION ST_Simplify(geometry, float8, boolean) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_simplify' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_Simplify(geometry, float8, boolean) IS
    'With true, keeps shapes that would collapse.';

CREATE FUNCTION ST_SimplifyPreserveTopology(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_simplify_preserve_topology'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_SimplifyPreserveTopology(geometry, float8) IS
    'Simplifies without making rings cross.';

CREATE FUNCTION ST_Segmentize(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_segmentize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_Segmentize(geometry, float8) IS
    'Splits segments evenly, to at most the given length.';

CREATE FUNCTION ST_Snap(geom1 geometry, geom2 geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_snap' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Snap(geometry, geometry, float8) IS
    'Snaps vertices and segments to another geometry''s vertices.';

CREATE FUNCTION ST_ReducePrecision(geom geometry, gridsize float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_reduce_precision'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_ReducePrecision(geometry, float8) IS 'Rounds to a grid and stays valid.';
