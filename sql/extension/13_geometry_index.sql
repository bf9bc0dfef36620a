-- Operators on boxes, the GiST operator class, and what the planner needs to use it.

CREATE FUNCTION geometry_analyze(internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_analyze'
    LANGUAGE C VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_analyze(internal) IS 'gathers the distribution of boxes';

ALTER TYPE geometry SET (ANALYZE = geometry_analyze);

CREATE FUNCTION geometry_overlap_selectivity(internal, oid, internal, integer) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlap_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_overlap_selectivity(internal, oid, internal, integer)
    IS 'restriction selectivity of meeting boxes';

CREATE FUNCTION geometry_overlap_join_selectivity(internal, oid, internal, smallint, internal)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlap_join_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_overlap_join_selectivity(internal, oid, internal, smallint, internal)
    IS 'join selectivity of meeting boxes';

CREATE FUNCTION geometry_left(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_left'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_left(geometry, geometry) IS 'the first box is left of the second';

CREATE OPERATOR << (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_left, COMMUTATOR = >>,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_overleft(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overleft'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_overleft(geometry, geometry)
    IS 'the first box reaches no farther right than the second';

CREATE OPERATOR &< (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overleft,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_overlaps(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlaps'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_overlaps(geometry, geometry) IS 'the first box meets the second';

CREATE OPERATOR && (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overlaps, COMMUTATOR = &&,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_overright(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overright'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_overright(geometry, geometry)
    IS 'the first box reaches no farther left than the second';

CREATE OPERATOR &> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overright,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_right(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_right'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_right(geometry, geometry) IS 'the first box is right of the second';

CREATE OPERATOR >> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_right, COMMUTATOR = <<,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_same(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_same'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_same(geometry, geometry) IS 'the first box is the second';

CREATE OPERATOR ~= (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_same, COMMUTATOR = ~=,
    RESTRICT = contsel, JOIN = contjoinsel
);

CREATE FUNCTION geometry_contains(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_contains'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_contains(geometry, geometry) IS 'the first box covers the second';

CREATE OPERATOR ~ (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_contains, COMMUTATOR = @,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_within(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_within'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_within(geometry, geometry) IS 'the first box is covered by the second';

CREATE OPERATOR @ (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_within, COMMUTATOR = ~,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geometry_overbelow(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overbelow'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_overbelow(geometry, geometry)
    IS 'the first box reaches no higher than the second';

CREATE OPERATOR &<| (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overbelow,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_below(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_below'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_below(geometry, geometry) IS 'the first box is below the second';

CREATE OPERATOR <<| (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_below, COMMUTATOR = |>>,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_above(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_above'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_above(geometry, geometry) IS 'the first box is above the second';

CREATE OPERATOR |>> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_above, COMMUTATOR = <<|,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_overabove(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overabove'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_overabove(geometry, geometry)
    IS 'the first box reaches no lower than the second';

CREATE OPERATOR |&> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overabove,
    RESTRICT = positionsel, JOIN = positionjoinsel
);

CREATE FUNCTION geometry_neutral_selectivity(internal, oid, internal, integer) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_neutral_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_neutral_selectivity(internal, oid, internal, integer)
    IS 'restriction selectivity of 1';

CREATE FUNCTION geometry_neutral_join_selectivity(internal, oid, internal, smallint, internal)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_neutral_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_neutral_join_selectivity(internal, oid, internal, smallint, internal)
    IS 'join selectivity of 1';

CREATE FUNCTION geometry_overlaps_parts(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlaps_parts'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geometry_overlaps_parts(geometry, geometry)
    IS 'the second is a single shape, or has a member whose box meets the first box';

CREATE OPERATOR &&* (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_overlaps_parts,
    RESTRICT = geometry_neutral_selectivity, JOIN = geometry_neutral_join_selectivity
);

CREATE FUNCTION geometry_distance(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION geometry_distance(geometry, geometry) IS 'the least planar distance';

CREATE OPERATOR <-> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_distance, COMMUTATOR = <->
);

CREATE FUNCTION geometry_distance_box(geom1 geometry, geom2 geometry) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_distance_box'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geometry_distance_box(geometry, geometry) IS 'the distance between boxes';

CREATE OPERATOR <#> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_distance_box, COMMUTATOR = <#>
);

CREATE TYPE geometry_key;

CREATE FUNCTION geometry_key_in(cstring) RETURNS geometry_key
    AS 'MODULE_PATHNAME', 'graticule_geometry_key_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_key_in(cstring) IS 'refuses input';

CREATE FUNCTION geometry_key_out(geometry_key) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geometry_key_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_key_out(geometry_key) IS 'writes a box';

CREATE TYPE geometry_key (
    INPUT = geometry_key_in, OUTPUT = geometry_key_out, INTERNALLENGTH = 16, ALIGNMENT = int4
);
COMMENT ON TYPE geometry_key IS 'the single-precision box that a GiST index keeps';

CREATE FUNCTION geometry_gist_consistent(internal, geometry, smallint, oid, internal)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_consistent'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_consistent(internal, geometry, smallint, oid, internal)
    IS 'GiST support';

CREATE FUNCTION geometry_gist_union(internal, internal) RETURNS geometry_key
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_union'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_union(internal, internal) IS 'GiST support';

CREATE FUNCTION geometry_gist_compress(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_compress'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_compress(internal) IS 'GiST support';

CREATE FUNCTION geometry_gist_penalty(internal, internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_penalty'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_penalty(internal, internal, internal) IS 'GiST support';

CREATE FUNCTION geometry_gist_picksplit(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_picksplit'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_picksplit(internal, internal) IS 'GiST support';

CREATE FUNCTION geometry_gist_same(geometry_key, geometry_key, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_same'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_same(geometry_key, geometry_key, internal) IS 'GiST support';

CREATE FUNCTION geometry_gist_distance(internal, geometry, smallint, oid, internal) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_distance(internal, geometry, smallint, oid, internal)
    IS 'GiST support';

CREATE FUNCTION geometry_gist_sortsupport(internal) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_geometry_gist_sortsupport'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gist_sortsupport(internal) IS 'GiST support';

CREATE OPERATOR CLASS gist_geometry_ops_2d DEFAULT FOR TYPE geometry USING gist AS
    STORAGE geometry_key,
    OPERATOR 1 <<,
    OPERATOR 2 &<,
    OPERATOR 3 &&,
    OPERATOR 4 &>,
    OPERATOR 5 >>,
    OPERATOR 6 ~=,
    OPERATOR 7 ~,
    OPERATOR 8 @,
    OPERATOR 9 &<|,
    OPERATOR 10 <<|,
    OPERATOR 11 |>>,
    OPERATOR 12 |&>,
    OPERATOR 13 <-> FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 14 <#> FOR ORDER BY pg_catalog.float_ops,
    OPERATOR 15 &&*,
    FUNCTION 1 geometry_gist_consistent(internal, geometry, smallint, oid, internal),
    FUNCTION 2 geometry_gist_union(internal, internal),
    FUNCTION 3 geometry_gist_compress(internal),
    FUNCTION 5 geometry_gist_penalty(internal, internal, internal),
    FUNCTION 6 geometry_gist_picksplit(internal, internal),
    FUNCTION 7 geometry_gist_same(geometry_key, geometry_key, internal),
    FUNCTION 8 geometry_gist_distance(internal, geometry, smallint, oid, internal),
    FUNCTION 11 geometry_gist_sortsupport(internal);

CREATE FUNCTION geometry_overlaps_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_overlaps_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_overlaps_support(internal)
    IS 'planner support for predicates that imply &&';

CREATE FUNCTION geometry_contains_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_contains_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_contains_support(internal)
    IS 'planner support for predicates that imply ~';

CREATE FUNCTION geometry_within_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_within_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_within_support(internal)
    IS 'planner support for predicates that imply @';

CREATE FUNCTION geometry_same_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geometry_same_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_same_support(internal)
    IS 'planner support for predicates that imply ~=';

CREATE FUNCTION geometry_reach(geometry, float8) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_reach'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION geometry_reach(geometry, float8)
    IS 'the rectangle that an index searches for ST_DWithin';

