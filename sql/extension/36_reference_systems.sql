-- The view spatial_ref_sys: PROJ's reference systems, and those that users add.

CREATE TABLE user_reference_systems (
    srid integer PRIMARY KEY CHECK (srid BETWEEN 1 AND 999999 AND srid <> 4326),
    auth_name varchar(256),
    auth_srid integer,
    srtext varchar,
    proj4text varchar
);
COMMENT ON TABLE user_reference_systems IS 'The rows that were added to spatial_ref_sys.';
GRANT SELECT ON user_reference_systems TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('user_reference_systems', '');

CREATE OR REPLACE VIEW spatial_ref_sys WITH (security_invoker) AS
SELECT srid,
       authority::varchar(256) AS auth_name,
       srid AS auth_srid,
       reference_system_wkt(srid)::varchar AS srtext,
       replace(reference_system_proj(srid), ' +type=crs', '')::varchar AS proj4text
FROM reference_systems()
WHERE srid NOT IN (SELECT own.srid FROM user_reference_systems AS own)
UNION ALL
SELECT srid, auth_name, auth_srid, srtext, proj4text FROM user_reference_systems;
COMMENT ON VIEW spatial_ref_sys IS 'The reference systems of PROJ, and those that users have added.';
GRANT SELECT ON spatial_ref_sys TO PUBLIC;

CREATE FUNCTION change_reference_system() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_OP <> 'INSERT'
       AND NOT EXISTS (SELECT FROM graticule.user_reference_systems WHERE srid = OLD.srid) THEN
        RAISE feature_not_supported USING
            MESSAGE = format('SRID %s is built in, and cannot be changed or deleted', OLD.srid),
            HINT = 'Add your own definition under another SRID.';
    END IF;
    IF NEW.srid IS DISTINCT FROM OLD.srid AND graticule.reference_system_wkt(NEW.srid) IS NOT NULL THEN
        RAISE unique_violation USING
            MESSAGE = format('SRID %s is already in spatial_ref_sys', NEW.srid);
    END IF;
    CASE TG_OP
    WHEN 'INSERT' THEN
        INSERT INTO graticule.user_reference_systems VALUES (NEW.*);
    WHEN 'UPDATE' THEN
        UPDATE graticule.user_reference_systems
        SET (srid, auth_name, auth_srid, srtext, proj4text) = ROW(NEW.*) WHERE srid = OLD.srid;
    ELSE
        DELETE FROM graticule.user_reference_systems WHERE srid = OLD.srid;
        RETURN OLD;
    END CASE;
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION change_reference_system() IS
    'Passes changes of spatial_ref_sys on to user_reference_systems.';

CREATE TRIGGER change_reference_system INSTEAD OF INSERT OR UPDATE OR DELETE ON spatial_ref_sys
    FOR EACH ROW EXECUTE FUNCTION change_reference_system();
