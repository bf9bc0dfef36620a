-- The functions that shp2pgsql and ogr2ogr call to manage geometry columns.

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
