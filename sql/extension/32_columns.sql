-- The catalog of geometry columns, and the functions that shp2pgsql and ogr2ogr call to manage them.

-- A column's modifier is read back from its text, such as "graticule.geometry(PointZ,4326)".
CREATE VIEW geometry_columns WITH (security_invoker) AS
SELECT current_database()::varchar(256) AS f_table_catalog,
       n.nspname AS f_table_schema,
       c.relname AS f_table_name,
       a.attname AS f_geometry_column,
       2 + coalesce(length(modifier[2]), 0) AS coord_dimension,
       coalesce(modifier[3]::integer, 0) AS srid,
       (coalesce(upper(modifier[1] COLLATE "C"), 'GEOMETRY')
        || CASE modifier[2] WHEN 'M' THEN 'M' ELSE '' END)::varchar(30) AS type
FROM pg_attribute AS a
JOIN pg_class AS c ON c.oid = a.attrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
CROSS JOIN regexp_match(format_type(a.atttypid, a.atttypmod),
                        '[(]([A-Za-z]*[a-z])(Z?M?)(?:,([0-9]+))?[)]$') AS modifier
WHERE a.atttypid = 'geometry'::regtype
  AND NOT a.attisdropped
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND NOT pg_is_other_temp_schema(n.oid)
  AND has_column_privilege(c.oid, a.attnum, 'SELECT');
COMMENT ON VIEW geometry_columns IS 'The geometry columns that the current user may read.';
GRANT SELECT ON geometry_columns TO PUBLIC;

CREATE FUNCTION named_table(schema_name varchar, table_name varchar) RETURNS regclass
    LANGUAGE sql STABLE
    RETURN concat_ws('.', quote_ident(nullif(schema_name, '')), quote_ident(table_name))::regclass;
COMMENT ON FUNCTION named_table(varchar, varchar) IS
    'A table by its exact names; an empty schema means the search path.';

CREATE FUNCTION geometry_column(relation regclass, column_name varchar) RETURNS geometry_columns
    LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    entry graticule.geometry_columns;
BEGIN
    SELECT g.* INTO entry
    FROM graticule.geometry_columns AS g, pg_class AS c, pg_namespace AS n
    WHERE c.oid = relation AND n.oid = c.relnamespace
      AND (f_table_schema, f_table_name, f_geometry_column) = (nspname, relname, column_name);
    IF NOT FOUND THEN
        RAISE undefined_column USING
            MESSAGE = format('%s has no geometry column "%s"', relation, column_name);
    END IF;
    RETURN entry;
END
$$;
COMMENT ON FUNCTION geometry_column(regclass, varchar) IS
    'A column''s row in geometry_columns; an error if it has none.';

CREATE FUNCTION geometry_column_type(type_name varchar, dimensions integer, srid integer)
    RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    kind text := upper(type_name COLLATE "C");
BEGIN
    IF dimensions NOT BETWEEN 2 AND 4 THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('a geometry has 2, 3 or 4 dimensions, not %s', dimensions);
    END IF;
    IF kind !~ '[ZM]$' THEN
        kind := kind || (ARRAY['', 'Z', 'ZM'])[dimensions - 1];
    END IF;
    RETURN format('graticule.geometry(%L, %s)', kind, greatest(srid, 0));
END
$$;
COMMENT ON FUNCTION geometry_column_type(varchar, integer, integer) IS
    'The SQL type of a column, from what geometry_columns says of it.';

CREATE FUNCTION add_geometry_column(
    relation regclass, column_name varchar, srid integer, type_name varchar, dimensions integer
) RETURNS text LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ADD COLUMN %I %s', relation, column_name,
                   graticule.geometry_column_type(type_name, dimensions, srid));
    RETURN format('%s.%s SRID:%s TYPE:%s DIMS:%s ', relation, column_name, greatest(srid, 0),
                  type_name, dimensions);
END
$$;
COMMENT ON FUNCTION add_geometry_column(regclass, varchar, integer, varchar, integer) IS
    'Does the work of AddGeometryColumn.';

CREATE FUNCTION drop_geometry_column(relation regclass, column_name varchar) RETURNS text
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM graticule.geometry_column(relation, column_name);
    EXECUTE format('ALTER TABLE %s DROP COLUMN %I', relation, column_name);
    RETURN format('%s.%s effectively removed.', relation, column_name);
END
$$;
COMMENT ON FUNCTION drop_geometry_column(regclass, varchar) IS
    'Does the work of DropGeometryColumn.';

CREATE FUNCTION update_geometry_srid(relation regclass, column_name varchar, srid integer)
    RETURNS text LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    entry graticule.geometry_columns := graticule.geometry_column(relation, column_name);
BEGIN
    EXECUTE format('ALTER TABLE %s ALTER COLUMN %2$I TYPE %3$s USING graticule.ST_SetSRID(%2$I, %4$s)',
                   relation, column_name,
                   graticule.geometry_column_type(entry.type, entry.coord_dimension, srid), srid);
    RETURN format('%s.%s SRID changed to %s', relation, column_name, greatest(srid, 0));
END
$$;
COMMENT ON FUNCTION update_geometry_srid(regclass, varchar, integer) IS
    'Does the work of UpdateGeometrySRID.';

CREATE FUNCTION Find_SRID(varchar, varchar, varchar) RETURNS integer
    LANGUAGE sql STABLE STRICT
    RETURN (geometry_column(named_table($1, $2), $3)).srid;
COMMENT ON FUNCTION Find_SRID(varchar, varchar, varchar) IS
    'The SRID of a column, given its schema, table and name.';

CREATE FUNCTION AddGeometryColumn(
    table_name varchar, column_name varchar, new_srid integer, new_type varchar, new_dim integer,
    use_typmod boolean DEFAULT true
) RETURNS text LANGUAGE sql STRICT
    RETURN add_geometry_column(named_table('', table_name), column_name,
                               new_srid, new_type, new_dim);
COMMENT ON FUNCTION AddGeometryColumn(varchar, varchar, integer, varchar, integer, boolean)
    IS 'Adds a geometry column with a type and an SRID.';

CREATE FUNCTION AddGeometryColumn(
    schema_name varchar, table_name varchar, column_name varchar, new_srid integer,
    new_type varchar, new_dim integer, use_typmod boolean DEFAULT true
) RETURNS text LANGUAGE sql STRICT
    RETURN add_geometry_column(named_table(schema_name, table_name), column_name,
                               new_srid, new_type, new_dim);
COMMENT ON FUNCTION AddGeometryColumn(varchar, varchar, varchar, integer, varchar, integer, boolean)
    IS 'Adds a geometry column with a type and an SRID.';

CREATE FUNCTION AddGeometryColumn(
    catalog_name varchar, schema_name varchar, table_name varchar, column_name varchar,
    new_srid_in integer, new_type varchar, new_dim integer, use_typmod boolean DEFAULT true
) RETURNS text LANGUAGE sql STRICT
    RETURN add_geometry_column(named_table(schema_name, table_name), column_name,
                               new_srid_in, new_type, new_dim);
COMMENT ON FUNCTION AddGeometryColumn(varchar, varchar, varchar, varchar, integer, varchar, integer, boolean)
    IS 'Adds a geometry column with a type and an SRID.';

CREATE FUNCTION DropGeometryColumn(
    table_name varchar, column_name varchar
) RETURNS text LANGUAGE sql STRICT
    RETURN drop_geometry_column(named_table('', table_name), column_name);
COMMENT ON FUNCTION DropGeometryColumn(varchar, varchar)
    IS 'Drops a geometry column.';

CREATE FUNCTION DropGeometryColumn(
    schema_name varchar, table_name varchar, column_name varchar
) RETURNS text LANGUAGE sql STRICT
    RETURN drop_geometry_column(named_table(schema_name, table_name), column_name);
COMMENT ON FUNCTION DropGeometryColumn(varchar, varchar, varchar)
    IS 'Drops a geometry column.';

CREATE FUNCTION DropGeometryColumn(
    catalog_name varchar, schema_name varchar, table_name varchar, column_name varchar
) RETURNS text LANGUAGE sql STRICT
    RETURN drop_geometry_column(named_table(schema_name, table_name), column_name);
COMMENT ON FUNCTION DropGeometryColumn(varchar, varchar, varchar, varchar)
    IS 'Drops a geometry column.';

CREATE FUNCTION UpdateGeometrySRID(
    table_name varchar, column_name varchar, new_srid integer
) RETURNS text LANGUAGE sql STRICT
    RETURN update_geometry_srid(named_table('', table_name), column_name, new_srid);
COMMENT ON FUNCTION UpdateGeometrySRID(varchar, varchar, integer)
    IS 'Sets the SRID of a column and its values.';

CREATE FUNCTION UpdateGeometrySRID(
    schema_name varchar, table_name varchar, column_name varchar, new_srid integer
) RETURNS text LANGUAGE sql STRICT
    RETURN update_geometry_srid(named_table(schema_name, table_name), column_name, new_srid);
COMMENT ON FUNCTION UpdateGeometrySRID(varchar, varchar, varchar, integer)
    IS 'Sets the SRID of a column and its values.';

CREATE FUNCTION UpdateGeometrySRID(
    catalog_name varchar, schema_name varchar, table_name varchar, column_name varchar,
    new_srid_in integer
) RETURNS text LANGUAGE sql STRICT
    RETURN update_geometry_srid(named_table(schema_name, table_name), column_name, new_srid_in);
COMMENT ON FUNCTION UpdateGeometrySRID(varchar, varchar, varchar, varchar, integer)
    IS 'Sets the SRID of a column and its values.';
