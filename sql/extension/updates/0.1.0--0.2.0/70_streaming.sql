CREATE FUNCTION gremlin_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gremlin_support' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION gremlin_support IS 'planner support: estimates the rows of a Gremlin query, and lets them stream';

CREATE FUNCTION gremlin_read(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_gremlin_read'
    LANGUAGE c STABLE PARALLEL SAFE ROWS 100 SUPPORT gremlin_support;
COMMENT ON FUNCTION gremlin_read IS 'as gremlin_rows, but refuses a query that could write, and so allows parallel plans';

CREATE FUNCTION sparql_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_sparql_support' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sparql_support IS 'planner support: estimates the rows of a SPARQL query, and lets them stream';

ALTER FUNCTION gremlin ROWS 100 SUPPORT gremlin_support;
ALTER FUNCTION gremlin_rows ROWS 100 SUPPORT gremlin_support;
ALTER FUNCTION gremlin_graphson ROWS 100 SUPPORT gremlin_support;
ALTER FUNCTION sparql STABLE PARALLEL SAFE SUPPORT sparql_support;
ALTER FUNCTION sparql_rows STABLE PARALLEL SAFE SUPPORT sparql_support;
ALTER FUNCTION sparql_document STABLE PARALLEL SAFE;

