-- Geometries as SVG path data and as GML.

CREATE FUNCTION ST_AsSVG(geom geometry, rel integer DEFAULT 0, maxdecimaldigits integer DEFAULT 15)
    RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_svg' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsSVG(geometry, integer, integer) IS
    'SVG path data or point attributes, with Y negated; relative moves if rel is 1.';

CREATE FUNCTION ST_AsGML(
    version integer, geom geometry, maxdecimaldigits integer DEFAULT 15, options integer DEFAULT 0,
    nprefix text DEFAULT NULL, id text DEFAULT NULL
) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_gml' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsGML(integer, geometry, integer, integer, text, text) IS 'GML 2 or 3.';

CREATE FUNCTION ST_AsGML(
    geom geometry, maxdecimaldigits integer DEFAULT 15, options integer DEFAULT 0
) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 250
    RETURN ST_AsGML(2, $1, $2, $3);
COMMENT ON FUNCTION ST_AsGML(geometry, integer, integer) IS 'GML 2.';

CREATE FUNCTION ST_GeomFromGML(text, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_from_gml' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_GeomFromGML(text, integer) IS 'Reads GML 2 or 3, and gives it an SRID.';

CREATE FUNCTION ST_GeomFromGML(text) RETURNS geometry
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 500
    RETURN ST_GeomFromGML($1, 0);
COMMENT ON FUNCTION ST_GeomFromGML(text) IS 'Reads GML 2 or 3.';
