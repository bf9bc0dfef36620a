-- What SPARQL refuses, and how it says so.
SET search_path = graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('kb', 'rdf'), graph_create('people');
SELECT sparql_update('kb', format('INSERT DATA { <x:a> <x:p> %s }', string_agg(i::text, ', '))) FROM generate_series(1, 1000) i;

CREATE FUNCTION pg_temp.outcome(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    hint text;
BEGIN
    EXECUTE statement;
    RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(' ', SQLSTATE, SQLERRM, '/ ' || nullif(hint, ''));
END $$;
CREATE FUNCTION pg_temp.query(query text, params jsonb DEFAULT '{}') RETURNS text
    RETURN pg_temp.outcome(format('SELECT sparql(''kb'', %L, %L)', query, params));

-- Syntax.
SELECT pg_temp.query(text) FROM (VALUES
    ('SELCT * {}'),
    (E'SELECT * {\n  ?s ?p ?o\n  FILTER(STRLENN(?o) > 1) }'),
    ('SELECT * { ?s ?p ?o OPTINAL { ?s ?q ?r } }'),
    ('SELECT * { ?s ?p ?o ?s ?p ?o }'),
    ('SELECT * { ?s ?p }'),
    ('SELECT * { ?s ?p ?o'),
    ('SELECT * { ?s ex:p ?o }'),
    ('SELECT * { ?s <p> ?o }'),
    ('SELECT * { ?s ?p ?o } LIMIT -1'),
    ('SELECT * { ?s ?p ?o BIND(1 AS ?o) }'),
    ('SELECT * { ?s ?p ?o LATERAL { BIND(1 AS ?o) } }'),
    ('SELECT ?o (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?s'),
    ('SELECT * { ?s ?p ?o FILTER(COUNT(*) > 1) }'),
    ('SELECT (STRLEN("a", "b") AS ?n) {}'),
    ('INSERT DATA { <x:a> <x:p> 1 }'),
    ('')) AS queries(text);
SELECT pg_temp.outcome($$SELECT sparql_update('kb', 'SELECT * {}')$$);
SELECT pg_temp.outcome($$SELECT sparql_update('kb', 'DELETE DATA { [] <x:p> 1 }')$$);
SELECT pg_temp.outcome($$SELECT sparql_update('kb', 'INSERT DATA { "x:a" <x:p> 1 }')$$);
SELECT pg_temp.outcome($$SELECT sparql_update('kb', 'INSERT DATA { <x:a> <x:p> <<( 1 <x:p> 1 )>> }')$$);

-- Arguments.
SELECT pg_temp.query('ASK {}', params::jsonb) FROM (VALUES
    ('[]'),
    ('{"x": [[1]]}'),
    ('{"?x": 1}'),
    ('{"x": {"type": "bnode", "value": "a b"}}'),
    ('{"x": {"type": "uri", "value": "x:a> <x:b"}}'),
    ('{"x": {"type": "literal", "value": "a", "xml:lang": "not a tag"}}'),
    ('{"x": {"type": "triple", "value": {"subject": 1, "predicate": 2, "object": 3}}}')) AS cases(params);
SELECT pg_temp.outcome($$SELECT sparql('nowhere', 'ASK {}')$$);
SELECT pg_temp.outcome($$SELECT sparql_document('kb', 'ASK {}', 'turtle')$$);
SELECT pg_temp.outcome($$SELECT * FROM sparql_rows('kb', 'SELECT ("many" AS ?n) {}') AS t(n int)$$);

-- What is not supported is refused even when no row would reach it.
SELECT pg_temp.query('SELECT * { ?s <x:absent> ?o SERVICE <http://example.org/> { ?s ?p ?o } }');
SELECT pg_temp.query('SELECT * { SERVICE SILENT <http://example.org/> { ?s ?p ?o } }');
SELECT pg_temp.query('ASK { FILTER <http://www.opengis.net/def/function/geosparql/sfWithinn>(1, 2) }');
SELECT pg_temp.outcome($$SELECT sparql_update('people', 'INSERT DATA { v:1 :name "Ann" }')$$);
BEGIN READ ONLY;
SELECT pg_temp.outcome($$SELECT sparql_update('kb', 'DROP ALL')$$);
SELECT pg_temp.outcome($$SELECT sparql_explain('kb', 'DROP ALL', run => true)$$);
COMMIT;

-- Limits.
SELECT pg_temp.query('ASK ' || repeat('{', 300) || repeat('}', 300));
SELECT pg_temp.query('ASK { FILTER' || repeat('(', 300) || 1 || repeat(')', 300) || '}');
SELECT pg_temp.query('ASK {' || repeat('?s ?p ?o . ', 10001) || '}');
SELECT pg_temp.query('ASK {' || repeat('{ ?s ?p ?o } UNION ', 100001) || '{} }');
SELECT pg_temp.query('ASK { ?s ' || repeat('a/', 10000) || 'a ?o }');
SELECT pg_temp.query('SELECT (COUNT(*) AS ?n) {' || repeat('[] <x:p> [] . ', 7) || '}');
SET graticule.memory_limit = '4MB';
SET temp_file_limit = '4MB';
SELECT pg_temp.query('SELECT (GROUP_CONCAT(?c) AS ?all) { ?s ?p ?a, ?b, ?c }');
SELECT left(pg_temp.query('SELECT DISTINCT * { ?s ?p ?a, ?b, ?c } OFFSET 1000000000'), 5);
SELECT left(pg_temp.query('SELECT * { ?s ?p ?a, ?b, ?c } ORDER BY ?a'), 5);
SELECT pg_temp.query('SELECT * { ?s ?p ?a, ?b } ORDER BY ?b LIMIT 3');
RESET graticule.memory_limit;
RESET temp_file_limit;

-- Below the limits, long queries run.
SELECT sparql('kb', 'ASK {' || repeat('[] <x:p> [] . ', 7) || '}');
SELECT sparql('kb', 'SELECT (COUNT(*) AS ?n) {' || repeat('[] <x:p> [] . ', 6) || '}');
SELECT sparql('kb', format('SELECT (COUNT(*) AS ?n) { %s }', string_agg(format('{ ?s ?p %s }', i), ' UNION '))) FROM generate_series(1, 3000) i;
SELECT sparql('kb', format('SELECT ?o500 { ?s ?p 1 %s }', string_agg(format('OPTIONAL { ?s ?p %s BIND(%1$s AS ?o%1$s) }', i), ' '))) FROM generate_series(1, 500) i;

SELECT graph_drop('kb'), graph_drop('people');
