-- Geometries to and from WKT, WKB and GeoJSON.

CREATE FUNCTION ST_GeomFromText(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeomFromText(text) IS 'reads WKT';

CREATE FUNCTION ST_GeomFromText(text, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeomFromText(text, integer) IS 'reads WKT, and sets the SRID';

CREATE FUNCTION ST_GeometryFromText(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeometryFromText(text) IS 'reads WKT';

CREATE FUNCTION ST_GeometryFromText(text, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeometryFromText(text, integer) IS 'reads WKT, and sets the SRID';

CREATE FUNCTION ST_GeomFromEWKT(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeomFromEWKT(text) IS 'reads EWKT';

CREATE FUNCTION ST_GeomFromWKB(bytea) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_GeomFromWKB(bytea) IS 'reads WKB';

CREATE FUNCTION ST_GeomFromWKB(bytea, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_GeomFromWKB(bytea, integer) IS 'reads WKB, and sets the SRID';

CREATE FUNCTION ST_GeomFromEWKB(bytea) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_GeomFromEWKB(bytea) IS 'reads EWKB';

CREATE FUNCTION ST_WKTToSQL(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_WKTToSQL(text) IS 'SQL/MM''s name for ST_GeomFromText';

CREATE FUNCTION ST_WKBToSQL(wkb bytea) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_WKBToSQL(wkb bytea) IS 'SQL/MM''s name for ST_GeomFromWKB';

CREATE FUNCTION ST_GeomFromGeoJSON(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_geojson'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeomFromGeoJSON(text) IS 'reads a GeoJSON geometry';

CREATE FUNCTION ST_GeomFromGeoJSON(json) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_geojson'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeomFromGeoJSON(json) IS 'reads a GeoJSON geometry';

CREATE FUNCTION ST_GeomFromGeoJSON(jsonb) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_GeomFromGeoJSON(jsonb) IS 'reads a GeoJSON geometry';

CREATE FUNCTION ST_GeoJSONFeatures(geojson text)
    RETURNS TABLE (geometry geometry, properties jsonb, id jsonb)
    AS 'MODULE_PATHNAME', 'graticule_geojson_features'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION ST_GeoJSONFeatures(text) IS 'a row for each feature of a GeoJSON document';

CREATE FUNCTION ST_AsText(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsText(geometry) IS 'writes ISO WKT';

CREATE FUNCTION ST_AsText(geometry, integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsText(geometry, integer) IS 'writes ISO WKT, with at most so many decimals';

CREATE FUNCTION ST_AsEWKT(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsEWKT(geometry) IS 'writes EWKT, which has the SRID';

CREATE FUNCTION ST_AsEWKT(geometry, integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkt'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsEWKT(geometry, integer) IS 'writes EWKT, with at most so many decimals';

CREATE FUNCTION ST_AsBinary(geometry) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsBinary(geometry) IS 'writes ISO WKB';

CREATE FUNCTION ST_AsBinary(geometry, text) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_wkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsBinary(geometry, text) IS 'writes ISO WKB, in NDR or XDR byte order';

CREATE FUNCTION ST_AsEWKB(geometry) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsEWKB(geometry) IS 'writes EWKB, which has the SRID';

CREATE FUNCTION ST_AsEWKB(geometry, text) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_ewkb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsEWKB(geometry, text) IS 'writes EWKB, in NDR or XDR byte order';

CREATE FUNCTION ST_AsHEXEWKB(geometry) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_hex'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsHEXEWKB(geometry) IS 'writes hex EWKB';

CREATE FUNCTION ST_AsHEXEWKB(geometry, text) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_hex'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION ST_AsHEXEWKB(geometry, text) IS 'writes hex EWKB, in NDR or XDR byte order';

CREATE FUNCTION ST_AsGeoJSON(
    geom geometry, maxdecimaldigits integer DEFAULT 9, options integer DEFAULT 8) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_as_geojson'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ST_AsGeoJSON(geometry, integer, integer)
    IS 'writes GeoJSON; options add: 1 a box, 2 a short CRS, 4 a long one, 8 a CRS unless 4326';

CREATE FUNCTION ST_AsGeoJSON(
    r record, geom_column text DEFAULT '', maxdecimaldigits integer DEFAULT 9,
    pretty_bool boolean DEFAULT false, id_column text DEFAULT '') RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_row_as_geojson'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsGeoJSON(record, text, integer, boolean, text)
    IS 'writes a row as a GeoJSON feature';

-- Without this one, a bare literal could be a geometry or a record.
CREATE FUNCTION ST_AsGeoJSON(text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 150
    RETURN ST_AsGeoJSON($1::geometry, 9, 0);
COMMENT ON FUNCTION ST_AsGeoJSON(text) IS 'rewrites a geometry''s text as GeoJSON';

CREATE FUNCTION geometry_of_type(geometry, text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_of_type'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION geometry_of_type(geometry, text)
    IS 'the geometry if it has the named type, otherwise NULL';

-- The OGC's readers for one type each, such as ST_PointFromText and ST_MPolyFromWKB.
DO $$
DECLARE
    reader record;
BEGIN
    FOR reader IN
        SELECT pg_catalog.format('graticule.ST_%sFrom%s(%s%s)', prefix, format, input, srid_type)
                   AS signature,
               format, srid, type
        FROM (VALUES ('Point', 'Point'),
                     ('Line', 'LineString'), ('LineString', 'LineString'),
                     ('Poly', 'Polygon'), ('Polygon', 'Polygon'),
                     ('MPoint', 'MultiPoint'), ('MultiPoint', 'MultiPoint'),
                     ('MLine', 'MultiLineString'), ('MultiLine', 'MultiLineString'),
                     ('MultiLineString', 'MultiLineString'),
                     ('MPoly', 'MultiPolygon'), ('MultiPoly', 'MultiPolygon'),
                     ('MultiPolygon', 'MultiPolygon'),
                     ('GeomColl', 'GeometryCollection')) AS types (prefix, type),
             (VALUES ('Text', 'text'), ('WKB', 'bytea')) AS formats (format, input),
             (VALUES ('', ''), (', integer', ', $2')) AS srids (srid_type, srid)
    LOOP
        EXECUTE pg_catalog.format(
            'CREATE FUNCTION %s RETURNS graticule.geometry
                 LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
                 RETURN graticule.geometry_of_type(graticule.ST_GeomFrom%s($1%s), %L)',
            reader.signature, reader.format, reader.srid, reader.type);
        EXECUTE pg_catalog.format('COMMENT ON FUNCTION %s IS %L', reader.signature,
            pg_catalog.format('reads a %s; NULL for any other type', reader.type));
    END LOOP;
END
$$;

