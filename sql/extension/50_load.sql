-- Loading graphs.

CREATE FUNCTION graph_load(graph text, data text, format text, base_iri text DEFAULT NULL,
                           named_graph text DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS bigint AS 'MODULE_PATHNAME', 'graticule_graph_load_text' LANGUAGE c;
COMMENT ON FUNCTION graph_load(text, text, text, text, text, jsonb) IS
    'adds a document to a graph; returns the number of elements or quads added';

CREATE FUNCTION graph_load(graph text, data bytea, format text, base_iri text DEFAULT NULL,
                           named_graph text DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS bigint AS 'MODULE_PATHNAME', 'graticule_graph_load_bytea' LANGUAGE c;
COMMENT ON FUNCTION graph_load(text, bytea, text, text, text, jsonb) IS
    'adds the bytes of a document to a graph; returns the number of elements or quads added';

CREATE FUNCTION graph_load_file(graph text, path text, format text DEFAULT NULL,
                                base_iri text DEFAULT NULL, named_graph text DEFAULT NULL,
                                options jsonb DEFAULT '{}')
RETURNS bigint AS 'MODULE_PATHNAME', 'graticule_graph_load_file' LANGUAGE c;
COMMENT ON FUNCTION graph_load_file IS
    'adds a server file, plain or gzipped, to a graph; needs pg_read_server_files';

CREATE FUNCTION graph_load_object(graph text, object oid, format text, base_iri text DEFAULT NULL,
                                  named_graph text DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS bigint AS 'MODULE_PATHNAME', 'graticule_graph_load_object' LANGUAGE c;
COMMENT ON FUNCTION graph_load_object IS
    'adds a large object, plain or gzipped, to a graph; this is how a client streams a file in';

CREATE FUNCTION graph_load_query(graph text, query text, options jsonb DEFAULT '{}')
RETURNS bigint AS 'MODULE_PATHNAME', 'graticule_graph_load_query' LANGUAGE c;
COMMENT ON FUNCTION graph_load_query IS
    'adds the rows of a SELECT to a graph, as vertices ("~id", "~label") or edges (also "~from", "~to")';
