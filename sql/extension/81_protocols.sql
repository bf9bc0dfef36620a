-- What the wire protocols need beyond the languages' other functions. The gateway calls these.

CREATE FUNCTION cypher_stream(graph text, query text, params jsonb DEFAULT '{}') RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'graticule_cypher_stream' LANGUAGE c ROWS 100;
COMMENT ON FUNCTION cypher_stream IS
    'runs Cypher or GQL, and gives its column names, then each row as an array of typed JSON, then its update counts';

CREATE FUNCTION sparql_stream(graph text, query text, params jsonb DEFAULT '{}', base_iri text DEFAULT NULL,
                              default_graphs text[] DEFAULT NULL, named_graphs text[] DEFAULT NULL,
                              formats text[] DEFAULT '{json,turtle}')
    RETURNS SETOF text
    AS 'MODULE_PATHNAME', 'graticule_sparql_stream' LANGUAGE c STABLE PARALLEL SAFE ROWS 2;
COMMENT ON FUNCTION sparql_stream IS
    'runs a SPARQL query on a dataset, and gives the first of the formats that suits it, then the document in pieces';

CREATE FUNCTION sparql_update_using(graph text, update text, params jsonb DEFAULT '{}', base_iri text DEFAULT NULL,
                                    default_graphs text[] DEFAULT NULL, named_graphs text[] DEFAULT NULL)
    RETURNS bigint
    AS 'MODULE_PATHNAME', 'graticule_sparql_update' LANGUAGE c;
COMMENT ON FUNCTION sparql_update_using IS 'as sparql_update, with the dataset that USING and USING NAMED would choose';
