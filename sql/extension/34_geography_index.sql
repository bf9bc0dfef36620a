-- The GiST operator class of geography, and what the planner needs to use it.

CREATE TYPE geography_key;

CREATE FUNCTION geography_key_in(cstring) RETURNS geography_key
    AS 'MODULE_PATHNAME', 'graticule_geography_key_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_key_in(cstring) IS 'refuses input';

CREATE FUNCTION geography_key_out(geography_key) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geography_key_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_key_out(geography_key) IS 'writes a box';

CREATE TYPE geography_key (
    INPUT = geography_key_in, OUTPUT = geography_key_out, INTERNALLENGTH = 24, ALIGNMENT = int4
);
COMMENT ON TYPE geography_key IS 'the box in space that a GiST index keeps';

CREATE TYPE geography_region;

CREATE FUNCTION geography_region_in(cstring) RETURNS geography_region
    AS 'MODULE_PATHNAME', 'graticule_geography_key_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_region_in(cstring) IS 'refuses input';

CREATE FUNCTION geography_region_out(geography_region) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geography_region_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_region_out(geography_region) IS 'writes its reach and its box';

CREATE TYPE geography_region (
    INPUT = geography_region_in, OUTPUT = geography_region_out, ALIGNMENT = double
);
COMMENT ON TYPE geography_region IS 'the part of space that a GiST index searches';

CREATE FUNCTION geography_reach(geography, float8) RETURNS geography_region
    AS 'MODULE_PATHNAME', 'graticule_geography_reach'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION geography_reach(geography, float8)
    IS 'the region within so many metres, or a little more';

CREATE FUNCTION geography_overlaps(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_overlaps'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geography_overlaps(geography, geography) IS 'their boxes in space meet';

CREATE OPERATOR && (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_overlaps, COMMUTATOR = &&,
    RESTRICT = geometry_overlap_selectivity, JOIN = geometry_overlap_join_selectivity
);

CREATE FUNCTION geography_in_region(geography, geography_region) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_in_region'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geography_in_region(geography, geography_region)
    IS 'its box in space meets the region';

CREATE FUNCTION geography_region_selectivity(internal, oid, internal, integer) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_region_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_region_selectivity(internal, oid, internal, integer)
    IS 'restriction selectivity of a region';

CREATE OPERATOR &&* (
    LEFTARG = geography, RIGHTARG = geography_region, FUNCTION = geography_in_region,
    RESTRICT = geography_region_selectivity
);

CREATE FUNCTION geography_distance_knn(geography, geography) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_distance_knn'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION geography_distance_knn(geography, geography)
    IS 'the least distance in metres, on a sphere';

CREATE OPERATOR <-> (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_distance_knn, COMMUTATOR = <->
);

CREATE FUNCTION geography_gist_consistent(
    internal, geography, smallint, oid, internal
) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_consistent'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_consistent(internal, geography, smallint, oid, internal)
    IS 'GiST support';

CREATE FUNCTION geography_gist_union(internal, internal) RETURNS geography_key
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_union'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_union(internal, internal) IS 'GiST support';

CREATE FUNCTION geography_gist_compress(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_compress'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_compress(internal) IS 'GiST support';

CREATE FUNCTION geography_gist_penalty(internal, internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_penalty'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_penalty(internal, internal, internal) IS 'GiST support';

CREATE FUNCTION geography_gist_picksplit(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_picksplit'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_picksplit(internal, internal) IS 'GiST support';

CREATE FUNCTION geography_gist_same(geography_key, geography_key, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_same'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_same(geography_key, geography_key, internal) IS 'GiST support';

CREATE FUNCTION geography_gist_distance(internal, geography, smallint, oid, internal) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_distance'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_distance(internal, geography, smallint, oid, internal)
    IS 'GiST support';

CREATE FUNCTION geography_gist_sortsupport(internal) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_geography_gist_sortsupport'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gist_sortsupport(internal) IS 'GiST support';

CREATE OPERATOR CLASS gist_geography_ops DEFAULT FOR TYPE geography USING gist AS
    STORAGE geography_key,
    OPERATOR 3 &&,
    OPERATOR 4 &&* (geography, geography_region),
    OPERATOR 13 <-> FOR ORDER BY pg_catalog.float_ops,
    FUNCTION 1 geography_gist_consistent(internal, geography, smallint, oid, internal),
    FUNCTION 2 geography_gist_union(internal, internal),
    FUNCTION 3 geography_gist_compress(internal),
    FUNCTION 5 geography_gist_penalty(internal, internal, internal),
    FUNCTION 6 geography_gist_picksplit(internal, internal),
    FUNCTION 7 geography_gist_same(geography_key, geography_key, internal),
    FUNCTION 8 geography_gist_distance(internal, geography, smallint, oid, internal),
    FUNCTION 11 geography_gist_sortsupport(internal);

CREATE FUNCTION geography_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_geography_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_support(internal)
    IS 'planner support for the predicates of geography';
