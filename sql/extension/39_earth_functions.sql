-- Pipelines of PROJ, lengths on a spheroid, and encodings of a geography.

CREATE FUNCTION ST_TransformPipeline(
    geom geometry, pipeline text, to_srid integer DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_transform_pipeline'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_TransformPipeline(geometry, text, integer) IS
    'Runs a PROJ pipeline, or a coordinate operation given by its name.';

CREATE FUNCTION ST_InverseTransformPipeline(
    geom geometry, pipeline text, to_srid integer DEFAULT 0
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_inverse_transform_pipeline'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_InverseTransformPipeline(geometry, text, integer) IS 'The same, backwards.';

CREATE FUNCTION ST_LengthSpheroid(geometry, spheroid) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_length_spheroid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_LengthSpheroid(geometry, spheroid) IS
    'Metres along lon/lat lines and rings, with Z as a height.';

CREATE FUNCTION ST_Length2DSpheroid(geometry, spheroid) RETURNS float8
    AS 'MODULE_PATHNAME', 'graticule_length_2d_spheroid'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_Length2DSpheroid(geometry, spheroid) IS 'The same, without heights.';

CREATE FUNCTION ST_AsKML(
    geog geography, maxdecimaldigits integer DEFAULT 15, nprefix text DEFAULT ''
) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_kml' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsKML(geography, integer, text) IS 'A KML geometry.';

CREATE FUNCTION ST_GeoHash(geog geography, maxchars integer DEFAULT 0) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geohash' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_GeoHash(geography, integer) IS
    'The GeoHash of the centre of its box in longitude and latitude.';

CREATE FUNCTION ST_Summary(geography) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_summary' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_Summary(geography) IS 'An outline of its types and counts.';
