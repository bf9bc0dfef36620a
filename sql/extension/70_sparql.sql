-- SPARQL. The functions are not strict, since NULL is the default of base_iri.

CREATE FUNCTION sparql_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_sparql_support' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sparql_support IS 'planner support: estimates the rows of a SPARQL query, and lets them stream';

CREATE FUNCTION sparql(graph text, query text, params jsonb DEFAULT '{}', base_iri text DEFAULT NULL)
    RETURNS SETOF jsonb
    AS 'MODULE_PATHNAME', 'graticule_sparql' LANGUAGE c STABLE PARALLEL SAFE ROWS 100 SUPPORT sparql_support;
COMMENT ON FUNCTION sparql IS 'runs a SPARQL query, and gives an object of plain values for each solution';

CREATE FUNCTION sparql_rows(graph text, query text, params jsonb DEFAULT '{}', base_iri text DEFAULT NULL)
    RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_sparql_rows' LANGUAGE c STABLE PARALLEL SAFE ROWS 100 SUPPORT sparql_support;
COMMENT ON FUNCTION sparql_rows IS 'runs a SPARQL query, and fills the declared columns by variable name';

CREATE FUNCTION sparql_document(graph text, query text, format text, params jsonb DEFAULT '{}',
                                base_iri text DEFAULT NULL)
    RETURNS text
    AS 'MODULE_PATHNAME', 'graticule_sparql_document' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION sparql_document IS 'runs a SPARQL query, and gives its result as json, xml, csv, tsv, turtle or ntriples';

CREATE FUNCTION sparql_update(graph text, update text, params jsonb DEFAULT '{}', base_iri text DEFAULT NULL)
    RETURNS bigint
    AS 'MODULE_PATHNAME', 'graticule_sparql_update' LANGUAGE c;
COMMENT ON FUNCTION sparql_update IS 'runs a SPARQL update, and returns how many quads it removed and added';

CREATE FUNCTION sparql_explain(graph text, query text, params jsonb DEFAULT '{}', base_iri text DEFAULT NULL,
                               run boolean DEFAULT false)
    RETURNS SETOF text
    AS 'MODULE_PATHNAME', 'graticule_sparql_explain' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION sparql_explain IS 'lists the plan of a SPARQL query or update; with run, also runs it and gives rows and times';
