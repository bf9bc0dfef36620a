CREATE OR REPLACE VIEW graphs AS
SELECT name, model, owner, vertices, edges, properties, quads, bytes
FROM (SELECT n.nspname::text COLLATE "default" AS name,
             pg_get_userbyid(max(c.relowner) FILTER (WHERE c.relname = 'recent')) AS owner,
             sum(pg_total_relation_size(c.oid))::bigint AS bytes
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.reloftype = 'graph_row'::regtype
      GROUP BY n.nspname) AS schemas,
     graph_summary_or_null(name);

-- An RDF graph is known by the name of this key even when its tables are empty. Its base has the
-- model after a checksum and 18 bytes.
DO $$
DECLARE
    graph record;
    is_rdf boolean;
BEGIN
    FOR graph IN
        SELECT c.oid::regclass AS recent, k.conindid::regclass AS key
        FROM pg_class c JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
        WHERE c.reloftype = 'graph_row'::regtype AND c.relname = 'recent' AND c.relkind = 'r'
          AND NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = c.relnamespace AND relname = 'rdf_graph')
    LOOP
        EXECUTE format($q$SELECT substr(data, 5, 2) = '\x0142' AND substr(data, 23, 1) = '\x02'
                          FROM ONLY %s ORDER BY id LIMIT 1$q$, graph.recent) INTO is_rdf;
        IF is_rdf THEN
            EXECUTE format('ALTER INDEX %s RENAME TO rdf_graph', graph.key);
        END IF;
    END LOOP;
END
$$;

-- include 41_operating.sql
