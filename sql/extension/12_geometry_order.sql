-- The order and hash of geometries, in which only identical values are equal.

CREATE FUNCTION geometry_lt(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_lt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_lt(geometry, geometry) IS 'the first sorts before the second';

CREATE OPERATOR < (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_lt,
    COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);

CREATE FUNCTION geometry_le(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_le'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_le(geometry, geometry) IS 'the first does not sort after the second';

CREATE OPERATOR <= (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_le,
    COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);

CREATE FUNCTION geometry_eq(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_eq'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_eq(geometry, geometry) IS 'the first is identical to the second';

CREATE OPERATOR = (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);

CREATE FUNCTION geometry_ne(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_ne'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_ne(geometry, geometry) IS 'the first is not identical to the second';

CREATE OPERATOR <> (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
);

CREATE FUNCTION geometry_ge(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_ge'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_ge(geometry, geometry) IS 'the first does not sort before the second';

CREATE OPERATOR >= (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_ge,
    COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel
);

CREATE FUNCTION geometry_gt(geom1 geometry, geom2 geometry) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_gt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_gt(geometry, geometry) IS 'the first sorts after the second';

CREATE OPERATOR > (
    LEFTARG = geometry, RIGHTARG = geometry, FUNCTION = geometry_gt,
    COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);

CREATE FUNCTION geometry_cmp(geom1 geometry, geom2 geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_cmp'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_cmp(geometry, geometry) IS 'B-tree support';

CREATE FUNCTION geometry_sortsupport(internal) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_geometry_sortsupport'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_sortsupport(internal) IS 'B-tree support';

CREATE OPERATOR CLASS btree_geometry_ops DEFAULT FOR TYPE geometry USING btree AS
    OPERATOR 1 <,
    OPERATOR 2 <=,
    OPERATOR 3 =,
    OPERATOR 4 >=,
    OPERATOR 5 >,
    FUNCTION 1 geometry_cmp(geometry, geometry),
    FUNCTION 2 geometry_sortsupport(internal);

CREATE FUNCTION geometry_hash(geometry) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_hash'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_hash(geometry) IS 'hash support';

CREATE FUNCTION geometry_hash_extended(geometry, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME', 'graticule_geometry_hash_extended'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_hash_extended(geometry, bigint) IS 'hash support';

CREATE OPERATOR CLASS hash_geometry_ops DEFAULT FOR TYPE geometry USING hash AS
    OPERATOR 1 =,
    FUNCTION 1 geometry_hash(geometry),
    FUNCTION 2 geometry_hash_extended(geometry, bigint);

