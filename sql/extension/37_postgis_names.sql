-- What tools call to learn whether a database has PostGIS, and what its columns hold.

-- Tools read the leading numbers, which are those of the PostGIS whose interface we follow.
CREATE FUNCTION postgis_lib_version() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (SELECT '3.6.0 (Graticule ' || extversion || ')'
            FROM pg_extension WHERE extname = 'graticule');
COMMENT ON FUNCTION postgis_lib_version() IS 'The PostGIS version that Graticule follows, and its own.';

CREATE FUNCTION postgis_version() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN replace(postgis_lib_version(), '.0 (', ' USE_GEOS=1 USE_PROJ=1 USE_STATS=1 (');
COMMENT ON FUNCTION postgis_version() IS 'The same, in the short form that has build options.';

CREATE FUNCTION postgis_geos_version() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN geos_version();
COMMENT ON FUNCTION postgis_geos_version() IS 'The version of GEOS.';

CREATE FUNCTION postgis_proj_version() RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_proj_version' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION postgis_proj_version() IS 'The version of PROJ.';

CREATE FUNCTION postgis_full_version() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN format('POSTGIS="%s" [EXTENSION] PGSQL="%s" GEOS="%s" PROJ="%s"', postgis_lib_version(),
                  current_setting('server_version_num')::integer / 1000, postgis_geos_version(),
                  postgis_proj_version());
COMMENT ON FUNCTION postgis_full_version() IS 'The versions of the extension and its libraries.';

CREATE FUNCTION postgis_typmod_dims(integer) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_dims' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION postgis_typmod_dims(integer) IS 'The number of axes in a type modifier.';

CREATE FUNCTION postgis_typmod_srid(integer) RETURNS integer
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_srid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION postgis_typmod_srid(integer) IS 'The SRID in a type modifier, or 0.';

CREATE FUNCTION postgis_typmod_type(integer) RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_geometry_typmod_type' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION postgis_typmod_type(integer) IS 'The type in a type modifier, such as PointZ.';

CREATE FUNCTION postgis_type_name(
    geomname varchar, coord_dimension integer, use_new_name boolean DEFAULT true
) RETURNS varchar LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
    SELECT CASE WHEN use_new_name THEN new_name ELSE old_name END
    FROM unnest(ARRAY['Geometry', 'Point', 'LineString', 'Polygon', 'MultiPoint', 'MultiLineString',
                      'MultiPolygon', 'GeometryCollection', 'CircularString', 'CompoundCurve',
                      'CurvePolygon', 'MultiCurve', 'MultiSurface', 'PolyhedralSurface', 'Triangle',
                      'Tin']) AS kind,
         (VALUES ('', '', 2), ('Z', '', 3), ('M', 'M', 3), ('ZM', '', 4)) AS axes(new, old, count),
         LATERAL (VALUES (kind || axes.new, upper(kind COLLATE "C") || axes.old)) AS names(new_name, old_name)
    WHERE upper(geomname COLLATE "C") IN (old_name, upper(new_name COLLATE "C"))
      AND axes.count = coord_dimension;
END;
COMMENT ON FUNCTION postgis_type_name(varchar, integer, boolean) IS
    'A type''s name as a modifier has it (PointZ), or as geometry_columns does (POINT).';

-- PostGIS refuses to install where it finds a postgis_version(): see beside_postgis.c.
CREATE FUNCTION make_way_for_postgis() RETURNS event_trigger
    AS 'MODULE_PATHNAME', 'graticule_make_way_for_postgis' LANGUAGE c;
COMMENT ON FUNCTION make_way_for_postgis() IS
    'Hides our version functions from the scripts that install and update PostGIS.';

CREATE EVENT TRIGGER graticule_before_postgis ON ddl_command_start
    WHEN TAG IN ('CREATE EXTENSION', 'ALTER EXTENSION') EXECUTE FUNCTION make_way_for_postgis();
CREATE EVENT TRIGGER graticule_after_postgis ON ddl_command_end
    WHEN TAG IN ('CREATE EXTENSION', 'ALTER EXTENSION') EXECUTE FUNCTION make_way_for_postgis();

-- A subscriber's session, or a restore, may have ordinary triggers turned off.
ALTER EVENT TRIGGER graticule_before_postgis ENABLE ALWAYS;
ALTER EVENT TRIGGER graticule_after_postgis ENABLE ALWAYS;
