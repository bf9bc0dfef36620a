-- Further measures and properties, and measures along lines.

CREATE FUNCTION ST_Area2D(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_area' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Area2D(geometry) IS 'The same as ST_Area.';

CREATE FUNCTION ST_Length2D(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_length' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Length2D(geometry) IS 'The same as ST_Length.';

CREATE FUNCTION ST_Perimeter2D(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_perimeter' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Perimeter2D(geometry) IS 'The same as ST_Perimeter.';

CREATE FUNCTION ST_MaxDistance(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_max_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_MaxDistance(geometry, geometry) IS 'The greatest distance between them.';

CREATE FUNCTION ST_LongestLine(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_longest_line'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_LongestLine(geometry, geometry) IS 'The line that spans it.';

CREATE FUNCTION ST_DFullyWithin(geom1 geometry, geom2 geometry, float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_fully_within'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000 SUPPORT geometry_overlaps_support;
COMMENT ON FUNCTION ST_DFullyWithin(geometry, geometry, float8) IS
    'Whether all of the second is within that distance of the first.';

CREATE FUNCTION ST_Angle(
    pt1 geometry, pt2 geometry, pt3 geometry, pt4 geometry DEFAULT 'POINT EMPTY'
) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_angle' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Angle(geometry, geometry, geometry, geometry) IS
    'Radians clockwise at the second of three points, or between two pairs.';

CREATE FUNCTION ST_Angle(line1 geometry, line2 geometry) RETURNS float8
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 10
    RETURN ST_Angle(ST_StartPoint($1), ST_EndPoint($1), ST_StartPoint($2), ST_EndPoint($2));
COMMENT ON FUNCTION ST_Angle(geometry, geometry) IS
    'The same between two lines, each taken from its start to its end.';

CREATE FUNCTION ST_LineCrossingDirection(line1 geometry, line2 geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_line_crossing_direction'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_LineCrossingDirection(geometry, geometry) IS
    '0 for no crossing; 1 for one, 2 for an odd number, 3 for an even; negative if to the left.';

CREATE FUNCTION ST_PointInsideCircle(geometry, float8, float8, float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_point_inside_circle' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_PointInsideCircle(geometry, float8, float8, float8) IS
    'Whether a point is nearer to an X and a Y than a radius.';

CREATE FUNCTION ST_Zmflag(geometry) RETURNS smallint
    AS 'MODULE_PATHNAME', 'graticule_zm_flag' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_Zmflag(geometry) IS '0 for XY, 1 for XYM, 2 for XYZ and 3 for XYZM.';

CREATE FUNCTION ST_MemSize(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_stored_size' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_MemSize(geometry) IS 'The bytes of the value, uncompressed.';

CREATE FUNCTION ST_Summary(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_summary' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Summary(geometry) IS 'An outline of its types and counts.';

CREATE FUNCTION ST_AddMeasure(geometry, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_add_measure' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_AddMeasure(geometry, float8, float8) IS
    'Lines whose M runs evenly from one number to another.';

CREATE FUNCTION ST_InterpolatePoint(line geometry, point geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_interpolate_point'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_InterpolatePoint(geometry, geometry) IS
    'The M of a line where it is nearest to a point.';

CREATE FUNCTION ST_LocateAlong(
    geometry geometry, measure float8, leftrightoffset float8 DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_locate_along'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_LocateAlong(geometry, float8, float8) IS
    'The places that have a measure, moved left by the offset.';

CREATE FUNCTION ST_LocateBetween(
    geometry geometry, frommeasure float8, tomeasure float8, leftrightoffset float8 DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_locate_between'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_LocateBetween(geometry, float8, float8, float8) IS
    'The parts whose M is in a range.';

CREATE FUNCTION ST_LocateBetweenElevations(
    geometry geometry, fromelevation float8, toelevation float8
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_locate_between_elevations'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_LocateBetweenElevations(geometry, float8, float8) IS
    'The parts whose Z is in a range.';

CREATE FUNCTION ST_FilterByM(
    geometry, float8, float8 DEFAULT NULL, boolean DEFAULT false
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_filter_by_m' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_FilterByM(geometry, float8, float8, boolean) IS
    'The vertices whose M is in a range. With true, they keep their M.';

CREATE FUNCTION ST_IsValidTrajectory(geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_is_valid_trajectory'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_IsValidTrajectory(geometry) IS
    'Whether it is a line whose M, a time, rises at each vertex.';

CREATE FUNCTION ST_ClosestPointOfApproach(geometry, geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_approach_time'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_ClosestPointOfApproach(geometry, geometry) IS
    'The time at which two trajectories are closest; NULL if they share no moment.';

CREATE FUNCTION ST_DistanceCPA(geometry, geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_approach_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_DistanceCPA(geometry, geometry) IS 'Their distance at that time.';

CREATE FUNCTION ST_CPAWithin(geometry, geometry, float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_approach_within'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_CPAWithin(geometry, geometry, float8) IS
    'Whether they ever come that close.';
