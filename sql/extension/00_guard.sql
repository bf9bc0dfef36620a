\echo Use CREATE EXTENSION or ALTER EXTENSION to load this file. \quit

-- Begins the install script and every update script.
--
-- Names in a script, and some at run time, are looked up in the schema graticule, which may have been
-- there before us. Whoever can put a function or an operator in it could have that called in place
-- of ours or PostgreSQL's, with the caller's rights.
DO $$
DECLARE
    script_path pg_catalog.text := pg_catalog.current_setting('search_path');
    risk record;
BEGIN
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

    WITH home AS (
        SELECT oid, nspowner, nspacl FROM pg_namespace WHERE nspname = 'graticule'
    ), used AS (
        -- What an earlier script bound to may since have been moved to another schema.
        SELECT d.refclassid, d.refobjid
        FROM pg_extension e
        JOIN pg_depend m ON (m.refclassid, m.refobjid, m.deptype) = (e.tableoid, e.oid, 'e')
        LEFT JOIN pg_rewrite r ON (m.classid, m.objid) = ('pg_class'::regclass, r.ev_class)
        JOIN pg_depend d ON (d.classid, d.objid) = (coalesce(r.tableoid, m.classid), coalesce(r.oid, m.objid))
        WHERE e.extname = 'graticule'
    ), callable(class, id, namespace, owner) AS (
        SELECT tableoid, oid, pronamespace, proowner FROM pg_proc
        UNION ALL
        SELECT tableoid, oid, oprnamespace, oprowner FROM pg_operator
    ), power(rank, holder, what, remedy) AS (
        SELECT 1, nspowner, 'owns the schema', 'Run ALTER SCHEMA graticule OWNER TO CURRENT_USER.'
        FROM home
        UNION ALL
        SELECT 2, grantee, 'may create objects in the schema', 'Revoke CREATE on the schema.'
        FROM home, aclexplode(nspacl) WHERE privilege_type = 'CREATE'
        UNION ALL
        SELECT 3, owner, 'owns ' || pg_describe_object(class, id, 0),
               'Drop it, or read what it does and make a superuser its owner.'
        FROM callable
        WHERE namespace = (SELECT oid FROM home) OR (class, id) IN (SELECT * FROM used)
    )
    SELECT coalesce(rolname, 'public') AS holder, what, remedy INTO risk
    FROM power LEFT JOIN pg_roles ON pg_roles.oid = power.holder
    WHERE rolsuper IS NOT TRUE
    ORDER BY rank, what;

    IF FOUND THEN
        RAISE insufficient_privilege USING
            MESSAGE = 'only superusers may control the schema "graticule"',
            DETAIL = format('Role "%s" %s.', risk.holder, risk.what),
            HINT = risk.remedy;
    END IF;
    PERFORM set_config('search_path', script_path, true);
END
$$;

