-- Exporting one graph of an RDF dataset. A default for the last argument would have replaced the
-- function of two arguments, on which views may depend.

CREATE FUNCTION graph_export(graph text, format text, named_graph text)
RETURNS SETOF text AS 'MODULE_PATHNAME', 'graticule_graph_export' LANGUAGE c;
COMMENT ON FUNCTION graph_export(text, text, text) IS
    'writes one named graph, or with ''default'' the default graph, in an RDF format';
