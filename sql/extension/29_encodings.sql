-- GeoHash, encoded polylines, TWKB, KML, and degrees as text.

CREATE FUNCTION ST_GeoHash(geom geometry, maxchars integer DEFAULT 0) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geohash' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_GeoHash(geometry, integer) IS
    'The GeoHash of the centre; by default, of the smallest cell around it.';

CREATE FUNCTION ST_Box2dFromGeoHash(text, integer DEFAULT NULL) RETURNS box2d
    AS 'MODULE_PATHNAME', 'graticule_box_from_geohash' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_Box2dFromGeoHash(text, integer) IS
    'The cell of a GeoHash, or of its first so many characters.';

CREATE FUNCTION ST_GeomFromGeoHash(text, integer DEFAULT NULL) RETURNS geometry
    LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 10
    RETURN ST_Box2dFromGeoHash($1, $2)::geometry;
COMMENT ON FUNCTION ST_GeomFromGeoHash(text, integer) IS 'The same, as a polygon.';

CREATE FUNCTION ST_PointFromGeoHash(text, integer DEFAULT NULL) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_point_from_geohash' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_PointFromGeoHash(text, integer) IS 'The centre of that cell.';

CREATE FUNCTION ST_AsEncodedPolyline(geom geometry, nprecision integer DEFAULT 5) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_encoded_polyline'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_AsEncodedPolyline(geometry, integer) IS
    'A line in SRID 4326 as an encoded polyline.';

CREATE FUNCTION ST_LineFromEncodedPolyline(
    txtin text, nprecision integer DEFAULT 5
) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_line_from_encoded_polyline'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_LineFromEncodedPolyline(text, integer) IS 'Reads an encoded polyline.';

CREATE FUNCTION ST_AsTWKB(
    geom geometry, prec integer DEFAULT NULL, prec_z integer DEFAULT NULL,
    prec_m integer DEFAULT NULL, with_sizes boolean DEFAULT NULL, with_boxes boolean DEFAULT NULL
) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_as_twkb' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_AsTWKB(geometry, integer, integer, integer, boolean, boolean) IS
    'Tiny WKB, by default with 5 decimals for degrees and otherwise none.';

CREATE FUNCTION ST_AsTWKB(
    geom geometry[], ids bigint[], prec integer DEFAULT NULL, prec_z integer DEFAULT NULL,
    prec_m integer DEFAULT NULL, with_sizes boolean DEFAULT NULL, with_boxes boolean DEFAULT NULL
) RETURNS bytea
    AS 'MODULE_PATHNAME', 'graticule_array_as_twkb' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_AsTWKB(geometry[], bigint[], integer, integer, integer, boolean, boolean) IS
    'The same for many geometries, with an id for each.';

CREATE FUNCTION ST_GeomFromTWKB(bytea) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_from_twkb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION ST_GeomFromTWKB(bytea) IS 'Reads Tiny WKB.';

CREATE FUNCTION ST_AsKML(
    geom geometry, maxdecimaldigits integer DEFAULT 15, nprefix text DEFAULT ''
) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_kml' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 250;
COMMENT ON FUNCTION ST_AsKML(geometry, integer, text) IS
    'A KML geometry, transformed to longitude and latitude.';

CREATE FUNCTION ST_AsKML(text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 250
    RETURN ST_AsKML($1::geometry, 15);
COMMENT ON FUNCTION ST_AsKML(text) IS 'The same, from the text of a geometry.';

CREATE FUNCTION ST_GeomFromKML(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_from_kml' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_GeomFromKML(text) IS 'Reads a KML geometry.';

CREATE FUNCTION ST_GMLToSQL(text) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_from_gml' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_GMLToSQL(text) IS 'The same as ST_GeomFromGML.';

CREATE FUNCTION ST_GMLToSQL(text, integer) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_from_gml' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ST_GMLToSQL(text, integer) IS 'The same, with an SRID.';

CREATE FUNCTION ST_AsLatLonText(geom geometry, tmpl text DEFAULT '') RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_as_lat_lon_text'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION ST_AsLatLonText(geometry, text) IS
    'A point by a template of D, M and S for degrees, minutes and seconds, and C for the compass.';
