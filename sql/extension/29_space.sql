-- Measures with Z, operators on boxes of up to four dimensions, and their GiST operator class.

CREATE FUNCTION geometry_reach_3d(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_reach_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_reach_3d(geometry, float8) IS
    'The box that an index searches for ST_3DDWithin.';

CREATE FUNCTION geometry_overlaps_3d_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlaps_3d_support'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_overlaps_3d_support(internal) IS
    'Planner support for predicates in space.';

CREATE FUNCTION ST_3DDistance(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_3DDistance(geometry, geometry) IS 'The least distance in space.';

CREATE FUNCTION ST_3DDWithin(geom1 geometry, geom2 geometry, float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_within_distance_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250 SUPPORT geometry_overlaps_3d_support;
COMMENT ON FUNCTION ST_3DDWithin(geometry, geometry, float8) IS
    'Whether they are no further apart than that.';

CREATE FUNCTION ST_3DIntersects(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_within_distance_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250 SUPPORT geometry_overlaps_3d_support;
COMMENT ON FUNCTION ST_3DIntersects(geometry, geometry) IS 'Whether they share a point.';

CREATE FUNCTION ST_3DClosestPoint(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_closest_point_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_3DClosestPoint(geometry, geometry) IS
    'The point of the first that is nearest to the second.';

CREATE FUNCTION ST_3DShortestLine(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_shortest_line_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_3DShortestLine(geometry, geometry) IS 'The shortest line between them.';

CREATE FUNCTION ST_3DMaxDistance(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_max_distance_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_3DMaxDistance(geometry, geometry) IS 'The greatest distance between them.';

CREATE FUNCTION ST_3DLongestLine(geom1 geometry, geom2 geometry) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_longest_line_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_3DLongestLine(geometry, geometry) IS 'The line that spans it.';

CREATE FUNCTION ST_3DDFullyWithin(geom1 geometry, geom2 geometry, float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_fully_within_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250 SUPPORT geometry_overlaps_3d_support;
COMMENT ON FUNCTION ST_3DDFullyWithin(geometry, geometry, float8) IS
    'Whether the greatest distance is no more than that.';

CREATE FUNCTION ST_3DLength(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_length_3d' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_3DLength(geometry) IS 'The length of the lines.';

CREATE FUNCTION ST_3DPerimeter(geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_perimeter_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_3DPerimeter(geometry) IS 'The length of the rings.';

CREATE FUNCTION ST_3DLineInterpolatePoint(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_interpolate_point_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_3DLineInterpolatePoint(geometry, float8) IS
    'The point at a fraction of a line''s length.';

CREATE FUNCTION geometry_overlaps_nd(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlaps_nd'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_overlaps_nd(geometry, geometry) IS
    'The boxes meet on every axis that both have.';

CREATE OPERATOR &&& (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overlaps_nd, COMMUTATOR = &&&,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_contains_nd(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_contains_nd'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_contains_nd(geometry, geometry) IS
    'The first box covers the second on every axis that both have.';

CREATE OPERATOR ~~ (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_contains_nd, COMMUTATOR = @@,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_within_nd(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_within_nd'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_within_nd(geometry, geometry) IS
    'The second box covers the first on every axis that both have.';

CREATE OPERATOR @@ (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_within_nd, COMMUTATOR = ~~,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_same_nd(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_same_nd'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_same_nd(geometry, geometry) IS
    'The boxes are the same on every axis that both have.';

CREATE OPERATOR ~~= (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_same_nd, COMMUTATOR = ~~=,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_overlaps_3d(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlaps_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_overlaps_3d(geometry, geometry) IS 'The box3d values meet.';

CREATE OPERATOR &/& (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overlaps_3d, COMMUTATOR = &/&,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_contains_3d(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_contains_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_contains_3d(geometry, geometry) IS
    'The first box3d covers the second.';

CREATE OPERATOR @>> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_contains_3d, COMMUTATOR = <<@,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_contained_3d(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_contained_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_contained_3d(geometry, geometry) IS
    'The second box3d covers the first.';

CREATE OPERATOR <<@ (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_contained_3d, COMMUTATOR = @>>,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_same_3d(geometry, geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_same_3d'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_same_3d(geometry, geometry) IS 'The box3d values are the same.';

CREATE OPERATOR ~== (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_same_3d, COMMUTATOR = ~==,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_distance_nd(geometry, geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_distance_nd'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION geometry_distance_nd(geometry, geometry) IS
    'The distance on every axis that both have.';

CREATE FUNCTION geometry_distance_cpa(geometry, geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_approach_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION geometry_distance_cpa(geometry, geometry) IS 'The same as ST_DistanceCPA.';

CREATE OPERATOR <<->> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_distance_nd, COMMUTATOR = <<->>
);

CREATE OPERATOR |=| (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_distance_cpa, COMMUTATOR = |=|
);

CREATE TYPE geometry_nd_key;

CREATE FUNCTION geometry_nd_key_in(cstring) RETURNS geometry_nd_key
    AS 'MODULE_PATHNAME', 'graticule_geometry_key_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_nd_key_in(cstring) IS 'Refuses: only an index makes these keys.';

CREATE FUNCTION geometry_nd_key_out(geometry_nd_key) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geometry_nd_key_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_nd_key_out(geometry_nd_key) IS 'Writes an index key as text.';

CREATE TYPE geometry_nd_key (
    INPUT = geometry_nd_key_in, OUTPUT = geometry_nd_key_out, INTERNALLENGTH = 32, ALIGNMENT = int4
);
COMMENT ON TYPE geometry_nd_key IS 'A single-precision box of X, Y, Z and M, as an index keeps it.';

CREATE FUNCTION geometry_gist_nd_consistent(
    internal, geometry, smallint, oid, internal
) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_consistent'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_consistent(internal, geometry, smallint, oid, internal) IS
    'GiST support.';

CREATE FUNCTION geometry_gist_nd_union(internal, internal) RETURNS geometry_nd_key
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_union'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_union(internal, internal) IS 'GiST support.';

CREATE FUNCTION geometry_gist_nd_compress(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_compress'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_compress(internal) IS 'GiST support.';

CREATE FUNCTION geometry_gist_nd_penalty(internal, internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_penalty'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_penalty(internal, internal, internal) IS 'GiST support.';

CREATE FUNCTION geometry_gist_nd_picksplit(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_picksplit'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_picksplit(internal, internal) IS 'GiST support.';

CREATE FUNCTION geometry_gist_nd_same(geometry_nd_key, geometry_nd_key, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_same'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_same(geometry_nd_key, geometry_nd_key, internal) IS
    'GiST support.';

CREATE FUNCTION geometry_gist_nd_distance(
    internal, geometry, smallint, oid, internal
) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_nd_distance'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_nd_distance(internal, geometry, smallint, oid, internal) IS
    'GiST support.';

CREATE OPERATOR CLASS gist_geometry_ops_nd FOR TYPE geometry USING gist AS
    STORAGE geometry_nd_key,
    OPERATOR 3 &&&,
    OPERATOR 6 ~~=,
    OPERATOR 7 ~~,
    OPERATOR 8 @@,
    OPERATOR 13 <<->> FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 20 |=| FOR ORDER BY pg_catalog.float_ops,
    FUNCTION 1 geometry_gist_nd_consistent(internal, geometry, smallint, oid, internal),
    FUNCTION 2 geometry_gist_nd_union(internal, internal),
    FUNCTION 3 geometry_gist_nd_compress(internal),
    FUNCTION 5 geometry_gist_nd_penalty(internal, internal, internal),
    FUNCTION 6 geometry_gist_nd_picksplit(internal, internal),
    FUNCTION 7 geometry_gist_nd_same(geometry_nd_key, geometry_nd_key, internal),
    FUNCTION 8 geometry_gist_nd_distance(internal, geometry, smallint, oid, internal);
