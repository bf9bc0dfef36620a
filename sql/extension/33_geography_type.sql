-- The geography type, its casts, its order and its formats. It has the bytes of a geometry, so most
-- of this is geometry's code under another name.

CREATE TYPE geography;

CREATE FUNCTION geography_in(cstring, oid, integer) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_in(cstring, oid, integer) IS 'reads WKT, EWKT, hex WKB or GeoJSON';

CREATE FUNCTION geography_out(geography) RETURNS cstring
    AS 'MODULE_PATHNAME', 'graticule_geometry_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_out(geography) IS 'writes hex EWKB';

CREATE FUNCTION geography_recv(internal, oid, integer) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_receive'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_recv(internal, oid, integer) IS 'reads EWKB';

CREATE FUNCTION geography_send(geography) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_send(geography) IS 'writes EWKB';

CREATE FUNCTION geography_typmod_in(cstring[]) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geography_typmod_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_typmod_in(cstring[]) IS 'reads a type modifier';

CREATE TYPE geography (
    INPUT = geography_in,
    OUTPUT = geography_out,
    RECEIVE = geography_recv,
    SEND = geography_send,
    TYPMOD_IN = geography_typmod_in,
    TYPMOD_OUT = geometry_typmod_out,
    ANALYZE = geometry_analyze,
    DELIMITER = ':',
    ALIGNMENT = double,
    STORAGE = external
);
COMMENT ON TYPE geography IS 'a shape on the earth, in degrees, which is measured in metres';

CREATE FUNCTION geography(geography, integer, boolean) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geometry_enforce_typmod'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography(geography, integer, boolean) IS 'fits a geography to a type modifier';

CREATE FUNCTION geography(geometry) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_from_geometry'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION geography(geometry) IS 'the same vertices, on the earth';

CREATE FUNCTION geography(bytea) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geography(bytea) IS 'reads WKB or EWKB';

CREATE FUNCTION geometry(geography) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geography_to_geometry'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry(geography) IS 'the same vertices, in the plane';

CREATE CAST (geography AS geography) WITH FUNCTION geography(geography, integer, boolean) AS IMPLICIT;
CREATE CAST (geometry AS geography) WITH FUNCTION geography(geometry) AS IMPLICIT;
CREATE CAST (bytea AS geography) WITH FUNCTION geography(bytea) AS IMPLICIT;
CREATE CAST (geography AS geometry) WITH FUNCTION geometry(geography);
CREATE CAST (geography AS bytea) WITH FUNCTION geography_send(geography) AS ASSIGNMENT;

CREATE FUNCTION geography_lt(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_lt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_lt(geography, geography) IS 'the first sorts before the second';

CREATE OPERATOR < (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_lt,
    COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);

CREATE FUNCTION geography_le(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_le'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_le(geography, geography)
    IS 'the first does not sort after the second';

CREATE OPERATOR <= (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_le,
    COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);

CREATE FUNCTION geography_eq(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_eq'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_eq(geography, geography) IS 'the first is identical to the second';

CREATE OPERATOR = (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);

CREATE FUNCTION geography_ne(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_ne'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_ne(geography, geography)
    IS 'the first is not identical to the second';

CREATE OPERATOR <> (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
);

CREATE FUNCTION geography_ge(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_ge'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_ge(geography, geography)
    IS 'the first does not sort before the second';

CREATE OPERATOR >= (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_ge,
    COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel
);

CREATE FUNCTION geography_gt(geography, geography) RETURNS boolean
    AS 'MODULE_PATHNAME', 'graticule_geometry_gt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_gt(geography, geography) IS 'the first sorts after the second';

CREATE OPERATOR > (
    LEFTARG = geography, RIGHTARG = geography, FUNCTION = geography_gt,
    COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);

CREATE FUNCTION geography_cmp(geography, geography) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_cmp'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_cmp(geography, geography) IS 'B-tree support';

CREATE OPERATOR CLASS btree_geography_ops DEFAULT FOR TYPE geography USING btree AS
    OPERATOR 1 <,
    OPERATOR 2 <=,
    OPERATOR 3 =,
    OPERATOR 4 >=,
    OPERATOR 5 >,
    FUNCTION 1 geography_cmp(geography, geography),
    FUNCTION 2 geometry_sortsupport(internal);

CREATE FUNCTION geography_hash(geography) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_hash'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_hash(geography) IS 'hash support';

CREATE FUNCTION geography_hash_extended(geography, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME', 'graticule_geometry_hash_extended'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geography_hash_extended(geography, bigint) IS 'hash support';

CREATE OPERATOR CLASS hash_geography_ops DEFAULT FOR TYPE geography USING hash AS
    OPERATOR 1 =,
    FUNCTION 1 geography_hash(geography),
    FUNCTION 2 geography_hash_extended(geography, bigint);

CREATE FUNCTION ST_GeogFromText(text) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_from_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeogFromText(text) IS 'reads WKT or EWKT';

CREATE FUNCTION ST_GeographyFromText(text) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_from_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeographyFromText(text) IS 'reads WKT or EWKT';

CREATE FUNCTION ST_GeogFromWKB(bytea) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_GeogFromWKB(bytea) IS 'reads WKB or EWKB';

CREATE FUNCTION ST_AsText(geography) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsText(geography) IS 'writes ISO WKT';

CREATE FUNCTION ST_AsText(geography, integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsText(geography, integer)
    IS 'writes ISO WKT, with at most so many decimals';

CREATE FUNCTION ST_AsEWKT(geography) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsEWKT(geography) IS 'writes EWKT, which has the SRID';

CREATE FUNCTION ST_AsEWKT(geography, integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsEWKT(geography, integer) IS 'writes EWKT, with at most so many decimals';

CREATE FUNCTION ST_AsBinary(geography) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsBinary(geography) IS 'writes ISO WKB';

CREATE FUNCTION ST_AsBinary(geography, text) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsBinary(geography, text) IS 'writes ISO WKB, in NDR or XDR byte order';

CREATE FUNCTION ST_AsGeoJSON(
    geog geography, maxdecimaldigits integer DEFAULT 9, options integer DEFAULT 0
) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_geojson'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsGeoJSON(geography, integer, integer) IS 'writes GeoJSON';

CREATE FUNCTION ST_AsSVG(
    geog geography, rel integer DEFAULT 0, maxdecimaldigits integer DEFAULT 15
) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_svg'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsSVG(geography, integer, integer) IS 'writes SVG path data';

-- A long name of the system (1) stands for its own order of axes, which is latitude first (16).
CREATE FUNCTION ST_AsGML(
    version integer, geog geography, maxdecimaldigits integer DEFAULT 15, options integer DEFAULT 0,
    nprefix text DEFAULT 'gml', id text DEFAULT ''
) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 250
    RETURN ST_AsGML($1, geometry($2), $3, $4 | ($4 & 1) * 16, $5, nullif($6, ''));
COMMENT ON FUNCTION ST_AsGML(integer, geography, integer, integer, text, text)
    IS 'writes GML 2 or 3';

CREATE FUNCTION ST_AsGML(
    geog geography, maxdecimaldigits integer DEFAULT 15, options integer DEFAULT 0,
    nprefix text DEFAULT 'gml', id text DEFAULT ''
) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 250
    RETURN ST_AsGML(2, $1, $2, $3, $4, $5);
COMMENT ON FUNCTION ST_AsGML(geography, integer, integer, text, text) IS 'writes GML 2';

CREATE FUNCTION GeometryType(geography) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_type_keyword'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION GeometryType(geography) IS 'the type, such as POINT';

CREATE FUNCTION ST_SRID(geog geography) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_srid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_SRID(geography) IS 'the SRID';

CREATE FUNCTION ST_SetSRID(geog geography, srid integer) RETURNS geography
    AS 'MODULE_PATHNAME', 'graticule_geography_set_srid'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ST_SetSRID(geography, integer) IS 'the same vertices under another SRID';

CREATE VIEW geography_columns WITH (security_invoker) AS
SELECT current_database() AS f_table_catalog,
       n.nspname AS f_table_schema,
       c.relname AS f_table_name,
       a.attname AS f_geography_column,
       geometry_typmod_dims(a.atttypmod) AS coord_dimension,
       geometry_typmod_srid(a.atttypmod) AS srid,
       geometry_typmod_type(a.atttypmod) AS type
FROM pg_attribute AS a
JOIN pg_class AS c ON c.oid = a.attrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE a.atttypid = 'geography'::regtype
  AND NOT a.attisdropped
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND NOT pg_is_other_temp_schema(n.oid)
  AND has_column_privilege(c.oid, a.attnum, 'SELECT');
COMMENT ON VIEW geography_columns IS 'The geography columns that the current user may read.';
GRANT SELECT ON geography_columns TO PUBLIC;
