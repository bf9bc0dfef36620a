-- Curves and surfaces: their pieces, and conversions to and from the simple types.

CREATE FUNCTION ST_CurveToLine(
    geom geometry, tol float8 DEFAULT 32, toltype integer DEFAULT 0, flags integer DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_curve_to_line'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_CurveToLine(geometry, float8, integer, integer) IS
    'Arcs as segments: so many to a quarter circle, or within a distance (type 1) or an angle (2).';

CREATE FUNCTION ST_LineToCurve(geometry geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_to_curve'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_LineToCurve(geometry) IS 'Even steps around a circle as arcs.';

CREATE FUNCTION ST_ForceCurve(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_curve' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_ForceCurve(geometry) IS 'The same points under the matching curved type.';

CREATE FUNCTION ST_ForceSFS(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_sfs' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_ForceSFS(geometry) IS
    'Curves as lines, and triangles and surfaces as polygons.';

CREATE FUNCTION ST_ForceSFS(geometry, version text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_force_sfs' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_ForceSFS(geometry, text) IS
    'With version 1.2, keeps triangles and surfaces.';

CREATE FUNCTION ST_HasArc(geometry geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_has_arc' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_HasArc(geometry) IS 'Whether it holds a circular string.';

CREATE FUNCTION ST_NumCurves(geometry geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_curve_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION ST_NumCurves(geometry) IS
    'The number of pieces of a compound curve; NULL for other types.';

CREATE FUNCTION ST_CurveN(geometry geometry, i integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_curve_at' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_CurveN(geometry, integer) IS 'A piece of a compound curve, counted from 1.';

CREATE FUNCTION ST_NumPatches(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_patch_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION ST_NumPatches(geometry) IS
    'The number of faces of a TIN or a polyhedral surface.';

CREATE FUNCTION ST_PatchN(geometry, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_patch_at' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_PatchN(geometry, integer) IS
    'A face of a TIN or a polyhedral surface, counted from 1.';
