-- Lengths, distances, and positions along lines, in the units of the coordinates.

CREATE FUNCTION ST_Length(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_length' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_Length(geometry) IS 'The length of the lines.';

CREATE FUNCTION ST_Perimeter(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_perimeter' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_Perimeter(geometry) IS 'The length of the polygons'' rings.';

CREATE FUNCTION ST_Azimuth(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_azimuth' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION ST_Azimuth(geometry, geometry) IS
    'Radians clockwise from north, from one point to another.';

CREATE FUNCTION ST_HausdorffDistance(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_hausdorff_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_HausdorffDistance(geometry, geometry) IS 'The discrete Hausdorff distance.';

CREATE FUNCTION ST_HausdorffDistance(geom1 geometry, geom2 geometry, float8) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_hausdorff_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_HausdorffDistance(geometry, geometry, float8) IS
    'The same, with segments split into the given fraction.';

CREATE FUNCTION ST_FrechetDistance(geom1 geometry, geom2 geometry, float8 DEFAULT -1)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_frechet_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_FrechetDistance(geometry, geometry, float8) IS
    'The discrete Fréchet distance, with segments split into a fraction if it is positive.';

CREATE FUNCTION ST_MinimumClearance(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_minimum_clearance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MinimumClearance(geometry) IS
    'How far a vertex can move before the geometry may turn invalid.';

CREATE FUNCTION ST_MinimumClearanceLine(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_minimum_clearance_line'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MinimumClearanceLine(geometry) IS
    'The line that spans the minimum clearance.';

CREATE FUNCTION ST_ClosestPoint(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_closest_point'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_ClosestPoint(geometry, geometry) IS
    'The point of the first geometry that is nearest to the second.';

CREATE FUNCTION ST_ShortestLine(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_shortest_line'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_ShortestLine(geometry, geometry) IS
    'The shortest line from one geometry to another.';

CREATE FUNCTION ST_LineInterpolatePoint(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_interpolate_point'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_LineInterpolatePoint(geometry, float8) IS
    'The point at a fraction of a line''s length.';

CREATE FUNCTION ST_LineInterpolatePoints(geometry, float8, repeat boolean DEFAULT true)
    RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_interpolate_points'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_LineInterpolatePoints(geometry, float8, boolean) IS
    'The points at each multiple of a fraction.';

CREATE FUNCTION ST_LineLocatePoint(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_line_locate_point'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_LineLocatePoint(geometry, geometry) IS
    'The fraction of a line at which it is nearest to a point.';

CREATE FUNCTION ST_LineSubstring(geometry, float8, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_substring'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_LineSubstring(geometry, float8, float8) IS
    'The stretch of a line between two fractions.';
