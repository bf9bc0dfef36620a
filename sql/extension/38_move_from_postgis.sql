-- Lists the statements that move a database's columns from PostGIS's types to ours.
--
-- Definitions are printed with PostGIS's schema as the search path, so its names come out bare. They
-- are then run with our schema first on the path, which makes those names ours.

CREATE FUNCTION postgis_members() RETURNS TABLE (classid oid, objid oid)
    LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH members AS (
        SELECT d.classid, d.objid
        FROM pg_extension AS e
        JOIN pg_depend AS d ON (d.refclassid, d.refobjid, d.deptype) = (e.tableoid, e.oid, 'e')
        WHERE e.extname = 'postgis'
    )
    SELECT * FROM members
    UNION
    -- Their parts, such as a type's array or a view's rules.
    SELECT d.classid, d.objid
    FROM members AS m JOIN pg_depend AS d ON (d.refclassid, d.refobjid) = (m.classid, m.objid)
    WHERE d.deptype IN ('i', 'a')
    UNION
    SELECT tableoid, oid FROM pg_extension WHERE extname = 'postgis';
END;
COMMENT ON FUNCTION postgis_members() IS 'The objects of PostGIS, for move_from_postgis.';

CREATE FUNCTION postgis_definition(home regnamespace, class regclass, object oid) RETURNS text
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    kind "char" := CASE class WHEN 'pg_class'::regclass THEN 'i'
                              WHEN 'pg_constraint'::regclass THEN 'c' ELSE 'd' END;
    expression pg_node_tree;
    relation oid;
BEGIN
    SELECT adbin, adrelid INTO expression, relation FROM pg_attrdef WHERE oid = object AND kind = 'd';
    PERFORM set_config('search_path', home::text, true);
    RETURN CASE WHEN kind OPERATOR(pg_catalog.=) 'i' THEN pg_catalog.pg_get_indexdef(object)
                WHEN kind OPERATOR(pg_catalog.=) 'c' THEN pg_catalog.pg_get_constraintdef(object)
                ELSE pg_catalog.pg_get_expr(expression, relation) END;
END
$$;
COMMENT ON FUNCTION postgis_definition(regnamespace, regclass, oid) IS
    'An index, constraint or default with the names of one schema bare, for move_from_postgis.';

-- A step belongs to the table at the top of its inheritance tree, which takes the others with it.
CREATE FUNCTION postgis_move_steps(home regnamespace)
    RETURNS TABLE (classid oid, objid oid, objsubid integer, root regclass, undo text, change text, redo text)
    LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE family(root, relation) AS (
        SELECT c.oid, c.oid FROM pg_class AS c
        WHERE relkind IN ('r', 'p') AND relpersistence <> 't'
          AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
          AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (c.tableoid, c.oid, 'e'))
        UNION ALL
        SELECT root, inhrelid FROM family JOIN pg_inherits ON inhparent = relation AND inhseqno = 1
    ), users AS MATERIALIZED (
        SELECT DISTINCT d.classid, d.objid
        FROM pg_depend AS d
        JOIN graticule.postgis_members() AS m ON (d.refclassid, d.refobjid) = (m.classid, m.objid)
    )
    SELECT 'pg_class'::regclass::oid, relation, attnum::integer, root::regclass, NULL,
           CASE WHEN attinhcount = 0 THEN
               format('ALTER COLUMN %1$I TYPE %2$s USING %1$I::text::%2$s', attname,
                      overlay(format_type(atttypid, atttypmod) PLACING 'graticule' FROM 1 FOR length(home::text)))
           END, NULL
    FROM family
    JOIN pg_attribute ON attrelid = relation AND attgenerated = ''
    JOIN pg_type AS theirs ON theirs.oid = atttypid AND theirs.typnamespace = home
    JOIN graticule.postgis_members() AS m ON (m.classid, m.objid) = (theirs.tableoid, theirs.oid)
    WHERE theirs.typname ~ '^_?(geometry|geography|box2d|box3d)$'
    UNION ALL
    SELECT users.*, 0, root::regclass,
           format('ALTER TABLE ONLY %s ALTER COLUMN %I DROP DEFAULT', relation::regclass, attname), NULL,
           format('ALTER TABLE ONLY %s ALTER COLUMN %I SET DEFAULT %s', relation::regclass, attname,
                  graticule.postgis_definition(home, users.classid, users.objid))
    FROM users
    JOIN pg_attrdef AS d ON (d.tableoid, d.oid) = (users.classid, users.objid)
    JOIN pg_attribute ON (attrelid, attnum, attgenerated) = (adrelid, adnum, '')
    JOIN family ON relation = adrelid
    UNION ALL
    SELECT users.*, 0, root::regclass,
           CASE WHEN coninhcount = 0 THEN
               format('ALTER TABLE %s DROP CONSTRAINT %I', relation::regclass, conname) END, NULL,
           CASE WHEN coninhcount = 0 THEN
               format('ALTER TABLE %s ADD CONSTRAINT %I %s', relation::regclass, conname,
                      graticule.postgis_definition(home, users.classid, users.objid))
               || coalesce(format(E';\n    COMMENT ON CONSTRAINT %I ON %s IS ', conname, relation::regclass)
                           || quote_literal(obj_description(c.oid, 'pg_constraint')), '') END
    FROM users
    JOIN pg_constraint AS c ON (c.tableoid, c.oid) = (users.classid, users.objid) AND contype = 'c'
    JOIN family ON relation = conrelid
    UNION ALL
    -- ALTER TABLE itself rebuilds the indexes of constraints. We have no SP-GiST or BRIN class.
    SELECT users.*, 0, root::regclass,
           CASE WHEN is_own THEN format('DROP INDEX %s', i.oid::regclass) END, NULL,
           CASE WHEN is_own THEN concat_ws(E';\n    ',
               regexp_replace(
                   regexp_replace(graticule.postgis_definition(home, users.classid, users.objid),
                                  '^(CREATE (?:UNIQUE )?INDEX (?:"(?:[^"]|"")+"|[^" ]+) ON) ONLY', '\1'),
                   ' USING (?:spgist|brin) [(]("(?:[^"]|"")+"|[^"(), ]+)[)](?: WITH [(][^()]*[)])?',
                   ' USING gist (\1)'),
               (SELECT format('ALTER INDEX %s SET TABLESPACE %I', i.oid::regclass, spcname)
                FROM pg_tablespace WHERE oid = i.reltablespace),
               CASE WHEN indisclustered THEN
                   format('ALTER TABLE %s CLUSTER ON %I', relation::regclass, i.relname) END,
               format('COMMENT ON INDEX %s IS ', i.oid::regclass)
                   || quote_literal(obj_description(i.oid, 'pg_class'))) END
    FROM users
    JOIN pg_class AS i ON (i.tableoid, i.oid) = (users.classid, users.objid)
    JOIN pg_index ON indexrelid = i.oid
    JOIN family ON relation = indrelid
    CROSS JOIN LATERAL (VALUES (
        NOT i.relispartition
        AND NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, conindid) = (relation, i.oid)))) AS own(is_own)
$$;
COMMENT ON FUNCTION postgis_move_steps(regnamespace) IS
    'What must be dropped, changed and made again in each table, for move_from_postgis.';

CREATE FUNCTION move_from_postgis() RETURNS SETOF text
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $function$
DECLARE
    home regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'postgis');
    work text;
    quote text;
BEGIN
    IF home IS NULL THEN
        RETURN;
    END IF;

    -- What the steps do not convert. A line break in a name would end its comment.
    RETURN QUERY
    SELECT DISTINCT translate(format('-- %s depends on PostGIS, and is not converted',
                                     pg_describe_object(whole.class, whole.id, whole.part)), E'\n\r', '  ')
    FROM (SELECT d.classid, d.objid, d.objsubid
          FROM pg_depend AS d
          JOIN graticule.postgis_members() AS m ON (d.refclassid, d.refobjid) = (m.classid, m.objid)
          WHERE d.deptype = 'n'
          UNION
          SELECT d.classid, d.objid, d.objsubid
          FROM pg_depend AS d
          JOIN graticule.postgis_move_steps(home) AS s
            ON (d.refclassid, d.refobjid, d.refobjsubid) = (s.classid, s.objid, s.objsubid)
          WHERE d.deptype = 'n' AND s.objsubid > 0 AND d.classid <> 'pg_constraint'::regclass
          EXCEPT
          SELECT s.classid, s.objid, s.objsubid FROM graticule.postgis_move_steps(home) AS s) AS o
    LEFT JOIN pg_rewrite AS r ON (r.tableoid, r.oid, r.rulename) = (o.classid, o.objid, '_RETURN')
    LEFT JOIN pg_class AS v ON (v.tableoid, v.oid) = (o.classid, o.objid) AND v.relkind IN ('v', 'm')
    CROSS JOIN LATERAL (VALUES (CASE WHEN r.oid IS NULL THEN o.classid ELSE 'pg_class'::regclass::oid END,
                                coalesce(r.ev_class, o.objid),
                                CASE WHEN v.oid IS NULL THEN o.objsubid ELSE 0 END)) AS whole(class, id, part)
    WHERE (o.classid, o.objid) NOT IN (SELECT * FROM graticule.postgis_members())
      AND NOT EXISTS (SELECT FROM pg_depend AS e
                      WHERE (e.classid, e.objid, e.deptype) = (whole.class, whole.id, 'e'))
    ORDER BY 1;

    RETURN NEXT format($$INSERT INTO graticule.user_reference_systems
SELECT srid, auth_name, auth_srid, srtext, proj4text FROM %s.spatial_ref_sys
WHERE srid <> 4326 AND NOT coalesce((srid, auth_name::text, auth_srid) IN (
    SELECT srid, authority, srid FROM graticule.reference_systems()), false)
ON CONFLICT DO NOTHING$$, home);

    FOR work IN
        SELECT concat_ws(E';\n    ', string_agg(undo, E';\n    '), string_agg(change, E';\n    '),
                         string_agg(redo, E';\n    '))
        FROM (SELECT root, undo, NULL, redo FROM graticule.postgis_move_steps(home)
              UNION ALL
              SELECT root, NULL,
                     format('ALTER TABLE %s ', objid::regclass) || string_agg(change, E',\n        ' ORDER BY objsubid),
                     NULL
              FROM graticule.postgis_move_steps(home) WHERE change IS NOT NULL GROUP BY root, objid
              ORDER BY 2, 3) AS steps(root, undo, change, redo)
        GROUP BY root
        HAVING count(undo) + count(change) > 0
        ORDER BY root::text
    LOOP
        work := format($$
DECLARE
    caller_path text := pg_catalog.current_setting('search_path');
BEGIN
    SET LOCAL search_path = graticule, %s;
    %s;
    PERFORM pg_catalog.set_config('search_path', caller_path, true);
END $$, home, work);
        quote := '$move$';
        WHILE strpos(work, quote) > 0 LOOP
            quote := replace(quote, 'move', 'move_');
        END LOOP;
        RETURN NEXT 'DO ' || quote || work || quote;
    END LOOP;
END
$function$;
COMMENT ON FUNCTION move_from_postgis() IS
    'Lists the statements that convert PostGIS''s columns and indexes, and names what else depends on it.';
