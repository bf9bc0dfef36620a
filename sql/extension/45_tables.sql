-- Graphs over tables.

CREATE FUNCTION graph_map_vertices(graph text, label text, source regclass, key text[] DEFAULT NULL)
    RETURNS void AS 'MODULE_PATHNAME', 'graticule_graph_map_vertices' LANGUAGE c;
COMMENT ON FUNCTION graph_map_vertices IS 'makes each row of a table or a view a vertex';

CREATE FUNCTION graph_map_edges(
    graph text, label text, source regclass, from_label text, from_key text[], to_label text, to_key text[],
    key text[] DEFAULT NULL, from_references text[] DEFAULT NULL, to_references text[] DEFAULT NULL
) RETURNS void AS 'MODULE_PATHNAME', 'graticule_graph_map_edges' LANGUAGE c;
COMMENT ON FUNCTION graph_map_edges IS 'makes each row of a table or a view an edge between two mapped vertices';

CREATE FUNCTION graph_unmap(graph text, label text) RETURNS void
    AS 'MODULE_PATHNAME', 'graticule_graph_unmap' LANGUAGE c;
COMMENT ON FUNCTION graph_unmap IS 'removes the mappings that have a label, and leaves their tables alone';

CREATE FUNCTION graph_mapping_rows(graph text)
    RETURNS TABLE (label text, kind text, source regclass, key text[], from_label text, from_key text[],
                   to_label text, to_key text[], missing_indexes text[])
    AS 'MODULE_PATHNAME', 'graticule_graph_mapping_rows' LANGUAGE c STRICT ROWS 10;
COMMENT ON FUNCTION graph_mapping_rows IS 'the rows of graph_mappings for one graph';

CREATE VIEW graph_mappings AS
SELECT graph, mappings.*
FROM (SELECT n.nspname::text COLLATE "default" AS graph
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.reloftype = 'graph_row'::regtype AND c.relname = 'recent') AS schemas,
     graph_mapping_rows(graph) AS mappings;
COMMENT ON VIEW graph_mappings IS 'the mappings of each graph over tables that the caller may read';
GRANT SELECT ON graph_mappings TO PUBLIC;

CREATE FUNCTION graph_map_schema(graph text, schema name) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
    part record;
    home oid := (SELECT n.oid FROM pg_namespace n WHERE n.nspname = schema);
BEGIN
    IF graph IS NULL OR schema IS NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = 'graph and schema must not be null';
    ELSIF (graticule.graph_summary(graph)).model <> 'tables' THEN
        RAISE feature_not_supported USING MESSAGE = format('graph "%s" stores its own data, and has no mappings', graph),
            HINT = 'Make a graph over tables with graph_create(name, ''tables'').';
    ELSIF home IS NULL THEN
        RAISE invalid_schema_name USING MESSAGE = format('schema "%s" does not exist', schema);
    END IF;

    FOR part IN
        WITH mapped AS (
            SELECT * FROM graticule.graph_mapping_rows(graph)
        ), keys AS (
            -- A foreign key to a partitioned table has a copy for each partition.
            SELECT k.oid, k.contype, k.conrelid, k.confrelid, k.conkey,
                   ARRAY(SELECT a.attname::text FROM unnest(k.conkey) WITH ORDINALITY u(number, place)
                         JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = u.number ORDER BY u.place) AS own,
                   ARRAY(SELECT a.attname::text FROM unnest(k.confkey) WITH ORDINALITY u(number, place)
                         JOIN pg_attribute a ON a.attrelid = k.confrelid AND a.attnum = u.number ORDER BY u.place) AS other
            FROM pg_constraint k
            WHERE k.connamespace = home AND k.contype IN ('p', 'f') AND k.conparentid = 0
        ), sources AS (
            SELECT c.oid, c.relname::text AS name, p.conkey, p.own
            FROM pg_class c LEFT JOIN keys p ON p.conrelid = c.oid AND p.contype = 'p'
            WHERE c.relnamespace = home AND c.relkind IN ('r', 'p') AND NOT c.relispartition
              AND c.reloftype <> 'graticule.graph_row'::regtype
              AND NOT EXISTS (SELECT FROM pg_depend d
                              WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
        ), links AS (
            SELECT DISTINCT ON (s.oid) s.oid, s.name, f.confrelid AS from_table, f.own AS from_key, f.other AS from_other,
                   t.confrelid AS to_table, t.own AS to_key, t.other AS to_other
            FROM sources s JOIN keys f ON f.conrelid = s.oid AND f.contype = 'f'
                           JOIN keys t ON t.conrelid = s.oid AND t.contype = 'f'
            WHERE s.conkey @> (f.conkey || t.conkey) AND s.conkey <@ (f.conkey || t.conkey)
              AND NOT f.conkey @> t.conkey AND NOT t.conkey @> f.conkey
            ORDER BY s.oid, (SELECT array_agg(array_position(s.conkey, n) ORDER BY array_position(s.conkey, n))
                             FROM unnest(f.conkey) n), f.oid, t.oid
        ), vertices AS (
            SELECT s.* FROM sources s WHERE s.conkey IS NOT NULL AND s.oid NOT IN (SELECT l.oid FROM links l)
        ), labels AS (
            SELECT DISTINCT ON (every.oid) every.oid, every.name
            FROM (SELECT m.source::oid, m.label, 1 FROM mapped m WHERE m.kind = 'vertices'
                  UNION ALL SELECT v.oid, v.name, 2 FROM vertices v) every(oid, name, rank)
            ORDER BY every.oid, every.rank, every.name
        ), edges AS (
            SELECT * FROM links
            UNION
            SELECT v.oid, regexp_replace(f.own[1], '(?<=.)_id$', ''), v.oid, v.own, v.own, f.confrelid, f.own, f.other
            FROM vertices v JOIN keys f ON f.conrelid = v.oid AND f.contype = 'f'
        )
        SELECT s.conkey IS NULL AS is_skipped, NULL::oid AS missing, 1 AS stage, s.oid::regclass AS source, s.name,
               NULL AS from_label, NULL::text[] AS from_key, NULL::text[] AS from_other,
               NULL AS to_label, NULL::text[] AS to_key, NULL::text[] AS to_other
        FROM sources s
        WHERE s.oid NOT IN (SELECT l.oid FROM links l)
          AND NOT EXISTS (SELECT FROM mapped m WHERE m.source = s.oid AND (m.kind = 'vertices' OR s.conkey IS NULL))
        UNION ALL
        SELECT f.name IS NULL OR t.name IS NULL, CASE WHEN f.name IS NULL THEN e.from_table ELSE e.to_table END, 2,
               e.oid, e.name, f.name, e.from_key, e.from_other, t.name, e.to_key, e.to_other
        FROM edges e LEFT JOIN labels f ON f.oid = e.from_table LEFT JOIN labels t ON t.oid = e.to_table
        WHERE NOT EXISTS (SELECT FROM mapped m WHERE m.source = e.oid AND m.from_key @> e.from_key AND m.from_key <@ e.from_key
                                                 AND m.to_key @> e.to_key AND m.to_key <@ e.to_key AND m.to_label = t.name)
        ORDER BY 3, 5, 4
    LOOP
        IF part.is_skipped AND part.stage = 1 THEN
            RAISE NOTICE '% is left out, since it has no primary key', part.source;
        ELSIF part.is_skipped THEN
            RAISE NOTICE 'the edges "%" of % are left out, since % gives no vertices',
                part.name, part.source, part.missing::regclass;
        ELSIF part.stage = 1 THEN
            PERFORM graticule.graph_map_vertices(graph, part.name, part.source);
        ELSE
            PERFORM graticule.graph_map_edges(graph, part.name, part.source, part.from_label, part.from_key, part.to_label,
                                              part.to_key, NULL, part.from_other, part.to_other);
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION graph_map_schema IS 'maps the tables of a schema as vertices, and their foreign keys as edges';
