CREATE FUNCTION graph_lock(graph text) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_lock' LANGUAGE c;
COMMENT ON FUNCTION graph_lock IS 'makes this transaction the graph''s only writer until it ends';

CREATE FUNCTION graph_set_owner(graph text, role name) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_set_owner' LANGUAGE c;
COMMENT ON FUNCTION graph_set_owner IS 'hands a graph over to another role';

CREATE TYPE graph_upkeep AS (backlog bigint, last_compaction timestamptz, awaits_erasure boolean);
COMMENT ON TYPE graph_upkeep IS 'how many changes of a graph await compaction, and when it last had one';

CREATE FUNCTION graph_backlog(graph text) RETURNS graph_upkeep
    AS 'MODULE_PATHNAME', 'graticule_graph_backlog' LANGUAGE c;
COMMENT ON FUNCTION graph_backlog IS 'how many changes of a graph await compaction, and when it last had one';

CREATE FUNCTION graph_backlog_or_null(graph text) RETURNS graph_upkeep
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN graticule.graph_backlog(graph);
EXCEPTION WHEN insufficient_privilege OR data_corrupted OR feature_not_supported OR undefined_object THEN
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION graph_backlog_or_null IS 'graph_backlog, or null for a graph that the caller cannot read';

CREATE VIEW graph_status AS
SELECT name, backlog, last_compaction, awaits_erasure
FROM (SELECT n.nspname::text COLLATE "default" AS name
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.reloftype = 'graph_row'::regtype AND c.relname = 'recent') AS schemas,
     graph_backlog_or_null(name);
COMMENT ON VIEW graph_status IS 'the backlog and the last compaction of each graph that the caller may read';
GRANT SELECT ON graph_status TO PUBLIC;

-- A crash empties an unlogged table, which would leave the graph's other tables without meaning.
CREATE FUNCTION graph_refuse_unlogged() RETURNS event_trigger
    AS 'MODULE_PATHNAME', 'graticule_graph_refuse_unlogged' LANGUAGE c;
COMMENT ON FUNCTION graph_refuse_unlogged IS 'keeps a graph''s tables from being made unlogged';

CREATE EVENT TRIGGER graticule_logged_graphs ON table_rewrite EXECUTE FUNCTION graph_refuse_unlogged();
