-- ALTER TYPE cannot set this.
UPDATE pg_catalog.pg_type SET typispreferred = true WHERE oid = 'graticule.geometry'::pg_catalog.regtype;

-- include 32_catalog.sql
-- include 33_geography_type.sql
-- include 34_geography_index.sql
-- include 35_geography_functions.sql
-- include 36_reference_systems.sql
-- include 37_postgis_names.sql
-- include 38_move_from_postgis.sql

ALTER FUNCTION reference_system_wkt COST 10;
ALTER FUNCTION reference_system_proj COST 10;
