CREATE FUNCTION gremlin_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_gremlin_support' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION gremlin_support IS 'planner support: estimates the rows of a Gremlin query, and lets them stream';

CREATE FUNCTION gremlin(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF jsonb
    AS 'MODULE_PATHNAME', 'graticule_gremlin' LANGUAGE c ROWS 100 SUPPORT gremlin_support;
COMMENT ON FUNCTION gremlin IS 'runs Gremlin and gives each result as plain JSON';

CREATE FUNCTION gremlin_rows(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_gremlin_rows' LANGUAGE c ROWS 100 SUPPORT gremlin_support;
COMMENT ON FUNCTION gremlin_rows IS 'runs Gremlin and gives each result as a row of the columns declared with AS';

CREATE FUNCTION gremlin_read(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_gremlin_read'
    LANGUAGE c STABLE PARALLEL SAFE ROWS 100 SUPPORT gremlin_support;
COMMENT ON FUNCTION gremlin_read IS 'as gremlin_rows, but refuses a query that could write, and so allows parallel plans';

CREATE FUNCTION gremlin_graphson(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'graticule_gremlin_graphson' LANGUAGE c ROWS 100 SUPPORT gremlin_support;
COMMENT ON FUNCTION gremlin_graphson IS 'runs Gremlin and gives each result as typed GraphSON 3';

CREATE FUNCTION gremlin_explain(graph text, query text, params jsonb DEFAULT '{}', run boolean DEFAULT false)
    RETURNS SETOF text AS 'MODULE_PATHNAME', 'graticule_gremlin_explain' LANGUAGE c;
COMMENT ON FUNCTION gremlin_explain IS 'shows the plan of a traversal; with run, also counts and time for each step';
