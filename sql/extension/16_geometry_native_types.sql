-- Casts to and from the server's own geometric types.

CREATE FUNCTION geometry(point) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_point'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry(point) IS 'a point with no SRID';
CREATE CAST (point AS geometry) WITH FUNCTION geometry(point);

CREATE FUNCTION geometry(path) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_path'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry(path) IS 'a line with no SRID';
CREATE CAST (path AS geometry) WITH FUNCTION geometry(path);

CREATE FUNCTION geometry(polygon) RETURNS geometry
    AS 'MODULE_PATHNAME', 'graticule_geometry_from_polygon'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION geometry(polygon) IS 'a polygon with no SRID';
CREATE CAST (polygon AS geometry) WITH FUNCTION geometry(polygon);

CREATE FUNCTION point(geometry) RETURNS point
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_point'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION point(geometry) IS 'the x and y of a point; NULL if it is empty';
CREATE CAST (geometry AS point) WITH FUNCTION point(geometry);

CREATE FUNCTION path(geometry) RETURNS path
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_path'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION path(geometry) IS 'a line as an open path; NULL if it is empty';
CREATE CAST (geometry AS path) WITH FUNCTION path(geometry);

CREATE FUNCTION polygon(geometry) RETURNS polygon
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_polygon'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION polygon(geometry) IS 'the shell of a polygon; NULL if it is empty';
CREATE CAST (geometry AS polygon) WITH FUNCTION polygon(geometry);

CREATE FUNCTION box(geometry) RETURNS box
    AS 'MODULE_PATHNAME', 'graticule_geometry_to_box'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION box(geometry) IS 'the bounding box; NULL if it is empty';
CREATE CAST (geometry AS box) WITH FUNCTION box(geometry) AS ASSIGNMENT;
