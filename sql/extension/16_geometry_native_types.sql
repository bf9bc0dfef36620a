-- Casts to and from the server's own geometric types.

CREATE FUNCTION geometry_from_point(point) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_point'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_from_point(point) IS 'a point with no SRID';
CREATE CAST (point AS geometry) WITH FUNCTION geometry_from_point(point);

CREATE FUNCTION geometry_from_path(path) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_path'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_from_path(path) IS 'a line with no SRID';
CREATE CAST (path AS geometry) WITH FUNCTION geometry_from_path(path);

CREATE FUNCTION geometry_from_polygon(polygon) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_polygon'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_from_polygon(polygon) IS 'a polygon with no SRID';
CREATE CAST (polygon AS geometry) WITH FUNCTION geometry_from_polygon(polygon);

CREATE FUNCTION geometry_to_point(geometry) RETURNS point
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_point'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_to_point(geometry) IS 'the x and y of a point; NULL if it is empty';
CREATE CAST (geometry AS point) WITH FUNCTION geometry_to_point(geometry);

CREATE FUNCTION geometry_to_path(geometry) RETURNS path
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_path'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_to_path(geometry) IS 'a line as an open path; NULL if it is empty';
CREATE CAST (geometry AS path) WITH FUNCTION geometry_to_path(geometry);

CREATE FUNCTION geometry_to_polygon(geometry) RETURNS polygon
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_polygon'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_to_polygon(geometry) IS 'the shell of a polygon; NULL if it is empty';
CREATE CAST (geometry AS polygon) WITH FUNCTION geometry_to_polygon(geometry);

CREATE FUNCTION geometry_to_box(geometry) RETURNS box
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_box'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry_to_box(geometry) IS 'the bounding box; NULL if it is empty';
CREATE CAST (geometry AS box) WITH FUNCTION geometry_to_box(geometry) AS ASSIGNMENT;
