-- Further ways to make a geometry.

CREATE FUNCTION ST_LineFromMultiPoint(geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_from_multipoint'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_LineFromMultiPoint(geometry) IS 'A line through the points.';

CREATE FUNCTION ST_BdPolyFromText(text, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_polygon_from_boundary'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_BdPolyFromText(text, integer) IS
    'The polygon that the WKT of a multiline encloses, with an SRID.';

CREATE FUNCTION ST_BdMPolyFromText(text, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_multipolygon_from_boundary'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_BdMPolyFromText(text, integer) IS 'The same, as a multipolygon.';

CREATE FUNCTION ST_BoundingDiagonal(geom geometry, fits boolean DEFAULT false) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_bounding_diagonal'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_BoundingDiagonal(geometry, boolean) IS
    'The line from the least corner of the box to the greatest. It always fits exactly.';

CREATE FUNCTION ST_Project(geom1 geometry, distance float8, azimuth float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_project_at_bearing'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Project(geometry, float8, float8) IS
    'The point at a distance and a bearing.';

CREATE FUNCTION ST_Project(geom1 geometry, geom2 geometry, distance float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_project_beyond'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Project(geometry, geometry, float8) IS
    'The point at a distance past the second, on the way from the first.';

CREATE FUNCTION ST_GeneratePoints(area geometry, npoints integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_generate_points'
    LANGUAGE c VOLATILE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_GeneratePoints(geometry, integer) IS 'Random points inside polygons.';

CREATE FUNCTION ST_GeneratePoints(area geometry, npoints integer, seed integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_generate_points'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_GeneratePoints(geometry, integer, integer) IS
    'The same points for the same seed.';

CREATE FUNCTION ST_GeometricMedian(
    g geometry, tolerance float8 DEFAULT NULL, max_iter integer DEFAULT 10000,
    fail_if_not_converged boolean DEFAULT false
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometric_median' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_GeometricMedian(geometry, float8, integer, boolean) IS
    'The point with the least total distance to a multipoint, whose M is a weight.';

CREATE FUNCTION ST_MinimumBoundingCircle(
    inputgeom geometry, segs_per_quarter integer DEFAULT 48
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_minimum_bounding_circle'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MinimumBoundingCircle(geometry, integer) IS
    'A polygon around the smallest circle that holds it.';

CREATE FUNCTION ST_MinimumBoundingRadius(geometry, OUT center geometry, OUT radius float8)
    AS 'MODULE_PATHNAME', 'graticule_minimum_bounding_radius'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_MinimumBoundingRadius(geometry) IS
    'The centre and the radius of that circle.';

CREATE FUNCTION ST_SymmetricDifference(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_symmetric_difference'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_SymmetricDifference(geometry, geometry) IS 'The same as ST_SymDifference.';
