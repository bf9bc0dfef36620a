-- Stored text is compared and matched as UTF-8, with no conversion on the way in or out.
DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = pg_catalog.format('graticule needs a UTF8 database, and this one is %s',
                                        pg_catalog.getdatabaseencoding()),
            HINT = 'Create the database with ENCODING ''UTF8''.';
    END IF;
END
$$;

GRANT USAGE ON SCHEMA graticule TO PUBLIC;

