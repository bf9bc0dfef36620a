-- The view that lists geometry columns, and what depends on how it reads their constraints.

-- A constraint counts only if it is the whole test, as PostGIS writes it, and holds for every row.
CREATE FUNCTION column_constraints(relation regclass, column_number smallint)
    RETURNS TABLE (constraint_name name, property text, setting text)
    LANGUAGE sql STABLE PARALLEL SAFE ROWS 3
BEGIN ATOMIC
    SELECT conname, replace(found[1], 'st_', ''), found[2]
    FROM pg_constraint,
         regexp_match(pg_get_expr(conbin, conrelid),
                      '^[(]+(?:graticule[.])?(st_srid|st_ndims|(?:st_)?geometrytype)'
                      '[(](?:"(?:[^"]|"")+"|[^"()]+)[)] = ''?(?:ST_)?([0-9]{1,6}|[A-Za-z]+)(?:''::text)?[)]'
                      '(?: OR [(](?:"(?:[^"]|"")+"|[^"()]+) IS NULL[)][)])?$') AS found
    WHERE conrelid = relation AND contype = 'c' AND conkey = ARRAY[column_number] AND convalidated
      AND found IS NOT NULL;
END;
COMMENT ON FUNCTION column_constraints(regclass, smallint) IS
    'The CHECK constraints that fix the srid, ndims or geometrytype of a column.';

-- A column's modifier is read back from its text, such as "graticule.geometry(PointZ,4326)".
CREATE OR REPLACE VIEW geometry_columns WITH (security_invoker) AS
SELECT current_database()::varchar(256) AS f_table_catalog,
       n.nspname AS f_table_schema,
       c.relname AS f_table_name,
       a.attname AS f_geometry_column,
       coalesce(2 + length(modifier[2]), checked.ndims, 2) AS coord_dimension,
       coalesce(modifier[3]::integer, checked.srid, 0) AS srid,
       coalesce(CASE WHEN modifier[1] <> 'Geometry' OR checked.type IS NULL
                     THEN upper(modifier[1] COLLATE "C")
                          || CASE modifier[2] WHEN 'M' THEN 'M' ELSE '' END END,
                checked.type, 'GEOMETRY')::varchar(30) AS type
FROM pg_attribute AS a
JOIN pg_class AS c ON c.oid = a.attrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
CROSS JOIN regexp_match(format_type(a.atttypid, a.atttypmod),
                        '[(]([A-Za-z]*[a-z])(Z?M?)(?:,([0-9]+))?[)]$') AS modifier
CROSS JOIN LATERAL (
    SELECT min(setting::integer) FILTER (WHERE property = 'srid') AS srid,
           min(setting::integer) FILTER (WHERE property = 'ndims') AS ndims,
           min(upper(setting COLLATE "C")) FILTER (WHERE property = 'geometrytype') AS type
    FROM column_constraints(c.oid, a.attnum)
) AS checked
WHERE a.atttypid = 'geometry'::regtype
  AND NOT a.attisdropped
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND NOT pg_is_other_temp_schema(n.oid)
  AND has_column_privilege(c.oid, a.attnum, 'SELECT');
COMMENT ON VIEW geometry_columns IS 'The geometry columns that the current user may read.';
GRANT SELECT ON geometry_columns TO PUBLIC;

CREATE OR REPLACE FUNCTION update_geometry_srid(relation regclass, column_name varchar, srid integer)
    RETURNS text LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    entry graticule.geometry_columns := graticule.geometry_column(relation, column_name);
    outdated text := (
        SELECT string_agg(format('DROP CONSTRAINT %I, ', constraint_name), '')
        FROM pg_attribute, graticule.column_constraints(attrelid, attnum)
        WHERE attrelid = relation AND attname = column_name AND property = 'srid');
BEGIN
    EXECUTE format('ALTER TABLE %s %sALTER COLUMN %3$I TYPE %4$s USING graticule.ST_SetSRID(%3$I, %5$s)',
                   relation, outdated, column_name,
                   graticule.geometry_column_type(entry.type, entry.coord_dimension, srid), srid);
    RETURN format('%s.%s SRID changed to %s', relation, column_name, greatest(srid, 0));
END
$$;
COMMENT ON FUNCTION update_geometry_srid(regclass, varchar, integer) IS
    'Does the work of UpdateGeometrySRID.';
