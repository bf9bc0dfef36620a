CREATE FUNCTION gremlin(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF jsonb
    AS 'MODULE_PATHNAME', 'graticule_gremlin' LANGUAGE c;
COMMENT ON FUNCTION gremlin IS 'runs Gremlin and gives each result as plain JSON';

CREATE FUNCTION gremlin_rows(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_gremlin_rows' LANGUAGE c;
COMMENT ON FUNCTION gremlin_rows IS 'runs Gremlin and gives each result as a row of the columns declared with AS';

CREATE FUNCTION gremlin_graphson(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'graticule_gremlin_graphson' LANGUAGE c;
COMMENT ON FUNCTION gremlin_graphson IS 'runs Gremlin and gives each result as typed GraphSON 3';

CREATE FUNCTION gremlin_explain(graph text, query text, params jsonb DEFAULT '{}', run boolean DEFAULT false)
    RETURNS SETOF text AS 'MODULE_PATHNAME', 'graticule_gremlin_explain' LANGUAGE c;
COMMENT ON FUNCTION gremlin_explain IS 'shows the plan of a traversal; with run, also counts and time for each step';
