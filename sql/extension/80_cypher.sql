CREATE FUNCTION cypher_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'graticule_cypher_support' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cypher_support IS 'planner support: estimates the rows of a Cypher query, and lets them stream';

CREATE FUNCTION cypher(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF jsonb
    AS 'MODULE_PATHNAME', 'graticule_cypher' LANGUAGE c ROWS 100 SUPPORT cypher_support;
COMMENT ON FUNCTION cypher IS 'runs Cypher or GQL, and gives each row as an object of plain JSON';

CREATE FUNCTION cypher_rows(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_cypher_rows' LANGUAGE c ROWS 100 SUPPORT cypher_support;
COMMENT ON FUNCTION cypher_rows IS 'runs Cypher or GQL, and fills the columns declared with AS by name';

CREATE FUNCTION cypher_read(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF record
    AS 'MODULE_PATHNAME', 'graticule_cypher_read'
    LANGUAGE c STABLE PARALLEL SAFE ROWS 100 SUPPORT cypher_support;
COMMENT ON FUNCTION cypher_read IS 'as cypher_rows, but refuses a query that could write, and so allows parallel plans';

CREATE FUNCTION cypher_typed(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'graticule_cypher_typed' LANGUAGE c ROWS 100 SUPPORT cypher_support;
COMMENT ON FUNCTION cypher_typed IS 'runs Cypher or GQL, and gives each row as an object of typed JSON, in column order';

CREATE FUNCTION cypher_explain(graph text, query text, params jsonb DEFAULT '{}', run boolean DEFAULT false)
    RETURNS SETOF text AS 'MODULE_PATHNAME', 'graticule_cypher_explain' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION cypher_explain IS 'lists the plan of a Cypher query; with run, also runs it and gives rows and times';
