-- Predicates, measures and constructions on the earth. Lengths are in metres.

CREATE FUNCTION ST_Intersects(geog1 geography, geog2 geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_intersects'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geography_support;
COMMENT ON FUNCTION ST_Intersects(geography, geography) IS 'they share a point';

CREATE FUNCTION ST_Covers(geog1 geography, geog2 geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_covers'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geography_support;
COMMENT ON FUNCTION ST_Covers(geography, geography) IS 'the first has every point of the second';

CREATE FUNCTION ST_CoveredBy(geog1 geography, geog2 geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_covered_by'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geography_support;
COMMENT ON FUNCTION ST_CoveredBy(geography, geography) IS 'the second has every point of the first';

CREATE FUNCTION ST_DWithin(
    geog1 geography, geog2 geography, tolerance float8, use_spheroid boolean DEFAULT true
) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_within_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geography_support;
COMMENT ON FUNCTION ST_DWithin(geography, geography, float8, boolean)
    IS 'they are no farther apart than so many metres';

CREATE FUNCTION ST_Distance(
    geog1 geography, geog2 geography, use_spheroid boolean DEFAULT true
) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_Distance(geography, geography, boolean) IS 'the least distance, in metres';

CREATE FUNCTION ST_ClosestPoint(
    geography, geography, use_spheroid boolean DEFAULT true
) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_closest_point'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_ClosestPoint(geography, geography, boolean)
    IS 'the place on the first that is nearest to the second';

CREATE FUNCTION ST_ShortestLine(
    geography, geography, use_spheroid boolean DEFAULT true
) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_shortest_line'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_ShortestLine(geography, geography, boolean)
    IS 'the line between their nearest places';

CREATE FUNCTION ST_Area(geog geography, use_spheroid boolean DEFAULT true) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_area'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Area(geography, boolean) IS 'the area of the polygons, in square metres';

CREATE FUNCTION ST_Length(geog geography, use_spheroid boolean DEFAULT true) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_length'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Length(geography, boolean) IS 'the length of the lines, in metres';

CREATE FUNCTION ST_Perimeter(geog geography, use_spheroid boolean DEFAULT true) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_perimeter'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Perimeter(geography, boolean) IS 'the length of the rings, in metres';

CREATE FUNCTION ST_Centroid(geography, use_spheroid boolean DEFAULT true) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_centroid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Centroid(geography, boolean) IS 'the place above the centre of mass';

CREATE FUNCTION ST_Azimuth(geog1 geography, geog2 geography) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_azimuth'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Azimuth(geography, geography)
    IS 'the course from one point to another, in radians clockwise from north';

CREATE FUNCTION ST_Project(geog geography, distance float8, azimuth float8) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_project'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Project(geography, float8, float8)
    IS 'the point so many metres along a course';

CREATE FUNCTION ST_Project(
    geog_from geography, geog_to geography, distance float8
) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_project_towards'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Project(geography, geography, float8)
    IS 'the point so many metres beyond the second';

CREATE FUNCTION ST_Segmentize(geog geography, max_segment_length float8) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_segmentize'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_Segmentize(geography, float8)
    IS 'with each edge halved until none is longer than so many metres';

CREATE FUNCTION ST_LineInterpolatePoint(
    geography, float8, use_spheroid boolean DEFAULT true
) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_line_interpolate_points'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_LineInterpolatePoint(geography, float8, boolean)
    IS 'the point at a fraction of a line';

CREATE FUNCTION ST_LineInterpolatePoints(
    geography, float8, use_spheroid boolean DEFAULT true, repeat boolean DEFAULT true
) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_line_interpolate_points'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_LineInterpolatePoints(geography, float8, boolean, boolean)
    IS 'the points at each multiple of a fraction of a line';

CREATE FUNCTION ST_LineLocatePoint(
    geography, geography, use_spheroid boolean DEFAULT true
) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_line_locate_point'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_LineLocatePoint(geography, geography, boolean)
    IS 'the fraction of a line at which it is nearest to a point';

CREATE FUNCTION ST_LineSubstring(geography, float8, float8) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_line_substring'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_LineSubstring(geography, float8, float8)
    IS 'the part of a line between two fractions';

CREATE FUNCTION ST_Buffer(geography, float8) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_buffer'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Buffer(geography, float8) IS 'the area within so many metres';

CREATE FUNCTION ST_Buffer(geography, float8, text) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_buffer'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Buffer(geography, float8, text)
    IS 'the same, with the options of a planar buffer';

CREATE FUNCTION ST_Buffer(geography, float8, integer) RETURNS geography
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 5000
    RETURN ST_Buffer($1, $2, 'quad_segs=' || $3::text);
COMMENT ON FUNCTION ST_Buffer(geography, float8, integer)
    IS 'the same, with so many segments to a quarter circle';

CREATE FUNCTION ST_Intersection(geography, geography) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_intersection'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Intersection(geography, geography) IS 'what they share';
