-- Exporting graphs.

CREATE FUNCTION graph_export(graph text, format text)
RETURNS SETOF text AS 'MODULE_PATHNAME', 'graticule_graph_export' LANGUAGE c STRICT;
COMMENT ON FUNCTION graph_export(text, text) IS 'writes a graph in a file format, a row for each line';
