CREATE TYPE graph_row AS (id bigint, data bytea);
COMMENT ON TYPE graph_row IS 'the row of a graph''s tables; a schema with tables of this type is a graph';

CREATE FUNCTION graph_create(name text, model text DEFAULT 'property') RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_create' LANGUAGE c;
COMMENT ON FUNCTION graph_create IS 'makes an empty graph of the model ''property'' or ''rdf'', as a new schema';

CREATE FUNCTION graph_drop(name text, missing_ok boolean DEFAULT false) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_drop' LANGUAGE c;
COMMENT ON FUNCTION graph_drop IS 'removes a graph and its schema';

CREATE FUNCTION graph_grant(graph text, role name, access text) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_grant' LANGUAGE c;
COMMENT ON FUNCTION graph_grant IS 'sets a role''s access to a graph: ''read'', ''write'' or ''none''';

CREATE FUNCTION graph_pack(graph text) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_pack' LANGUAGE c;
COMMENT ON FUNCTION graph_pack IS 'folds a graph''s recent changes into its packed blocks now, and drops unused terms';

CREATE FUNCTION graph_inconsistencies(graph text) RETURNS SETOF text
    AS 'MODULE_PATHNAME', 'graticule_graph_inconsistencies' LANGUAGE c STRICT;
COMMENT ON FUNCTION graph_inconsistencies IS 'the part of graph_check that raises an error on unreadable data';

CREATE FUNCTION graph_check(graph text) RETURNS SETOF text
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY SELECT * FROM graticule.graph_inconsistencies(graph);
EXCEPTION WHEN data_corrupted THEN
    RETURN NEXT SQLERRM;
END
$$;
COMMENT ON FUNCTION graph_check IS 'reads a whole graph, and gives a line for each inconsistency';

CREATE TYPE graph_counts AS (model text, vertices bigint, edges bigint, properties bigint, quads bigint);
COMMENT ON TYPE graph_counts IS 'the model of a graph and how much it holds';

CREATE FUNCTION graph_summary(graph text) RETURNS graph_counts
    AS 'MODULE_PATHNAME', 'graticule_graph_summary' LANGUAGE c;
COMMENT ON FUNCTION graph_summary IS 'the model of a graph and how much it holds';

-- One graph that is damaged, or someone else's, must not keep the others from being listed.
CREATE FUNCTION graph_summary_or_null(graph text) RETURNS graph_counts
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN graticule.graph_summary(graph);
EXCEPTION WHEN insufficient_privilege OR data_corrupted OR feature_not_supported OR undefined_object THEN
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION graph_summary_or_null IS 'graph_summary, or null for a graph that the caller cannot read';

CREATE VIEW graphs AS
SELECT name, model, owner, vertices, edges, properties, quads, bytes
FROM (SELECT n.nspname::text COLLATE "default" AS name,
             pg_get_userbyid(max(c.relowner) FILTER (WHERE c.relname = 'recent')) AS owner,
             sum(pg_total_relation_size(c.oid))::bigint AS bytes
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.reloftype = 'graph_row'::regtype
      GROUP BY n.nspname) AS schemas,
     graph_summary_or_null(name);
COMMENT ON VIEW graphs IS 'the graphs of this database, with the counts of those that the caller may read';
GRANT SELECT ON graphs TO PUBLIC;

