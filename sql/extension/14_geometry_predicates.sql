-- Predicates, distance and area.

CREATE FUNCTION ST_Intersects(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_intersects'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_overlaps_support;
COMMENT ON FUNCTION ST_Intersects(geometry, geometry) IS 'they share a point';

CREATE FUNCTION ST_Disjoint(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_disjoint'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_Disjoint(geometry, geometry) IS 'they share no point';

CREATE FUNCTION ST_Touches(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_touches'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_overlaps_support;
COMMENT ON FUNCTION ST_Touches(geometry, geometry) IS 'they meet, but their interiors do not';

CREATE FUNCTION ST_Crosses(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_crosses'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_overlaps_support;
COMMENT ON FUNCTION ST_Crosses(geometry, geometry)
    IS 'their interiors meet in a lower dimension, and neither covers the other';

CREATE FUNCTION ST_Overlaps(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_overlaps'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_overlaps_support;
COMMENT ON FUNCTION ST_Overlaps(geometry, geometry)
    IS 'they share part of the dimension of both, and neither covers the other';

CREATE FUNCTION ST_Equals(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_equals'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_same_support;
COMMENT ON FUNCTION ST_Equals(geometry, geometry) IS 'they are the same set of points';

CREATE FUNCTION ST_OrderingEquals(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_eq'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2 SUPPORT geometry_same_support;
COMMENT ON FUNCTION ST_OrderingEquals(geometry, geometry) IS 'they are identical, point for point';

CREATE FUNCTION ST_Contains(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_contains'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_contains_support;
COMMENT ON FUNCTION ST_Contains(geometry, geometry)
    IS 'the first covers the second, and their interiors meet';

CREATE FUNCTION ST_ContainsProperly(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_contains_properly'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_contains_support;
COMMENT ON FUNCTION ST_ContainsProperly(geometry, geometry)
    IS 'the second lies in the interior of the first';

CREATE FUNCTION ST_Covers(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_covers'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_contains_support;
COMMENT ON FUNCTION ST_Covers(geometry, geometry) IS 'no point of the second is outside the first';

CREATE FUNCTION ST_Within(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_within'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_within_support;
COMMENT ON FUNCTION ST_Within(geometry, geometry)
    IS 'the second covers the first, and their interiors meet';

CREATE FUNCTION ST_CoveredBy(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_covered_by'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_within_support;
COMMENT ON FUNCTION ST_CoveredBy(geometry, geometry)
    IS 'no point of the first is outside the second';

CREATE FUNCTION ST_DWithin(geom1 geometry, geom2 geometry, float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_within_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 SUPPORT geometry_overlaps_support;
COMMENT ON FUNCTION ST_DWithin(geometry, geometry, float8)
    IS 'they are no farther apart than the distance';

CREATE FUNCTION ST_Relate(geom1 geometry, geom2 geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_relate'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Relate(geometry, geometry) IS 'the DE-9IM matrix';

CREATE FUNCTION ST_Relate(geom1 geometry, geom2 geometry, integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_relate'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Relate(geometry, geometry, integer)
    IS 'the DE-9IM matrix under a boundary node rule, from 1 to 4';

CREATE FUNCTION ST_Relate(geom1 geometry, geom2 geometry, text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_relate_pattern'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_Relate(geometry, geometry, text) IS 'the DE-9IM matrix matches a pattern';

CREATE FUNCTION ST_RelateMatch(text, text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_relate_match'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_RelateMatch(text, text) IS 'a DE-9IM matrix matches a pattern';

CREATE FUNCTION ST_Distance(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_Distance(geometry, geometry)
    IS 'the least planar distance; NULL if either is empty';

CREATE FUNCTION ST_Area(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_area'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_Area(geometry) IS 'the planar area';

