-- These gain an argument, which a function cannot do in place.
DROP FUNCTION graph_load(text, text, text, text, text), graph_load(text, bytea, text, text, text),
    graph_load_file, graph_load_query;

-- include 50_load.sql
-- include 52_export_part.sql
