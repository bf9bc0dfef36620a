-- SPARQL updates: what they count, and that a request is all or nothing.
SET search_path = graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('kb', 'rdf');
CREATE FUNCTION pg_temp.change(request text, params jsonb DEFAULT '{}') RETURNS bigint
    RETURN sparql_update('kb', 'PREFIX : <x:> ' || request, params);
CREATE TEMP VIEW quads AS SELECT line FROM graph_export('kb', 'nquads') line ORDER BY line COLLATE "C";

-- Only quads that really come or go are counted.
SELECT pg_temp.change('INSERT DATA { :a :p :b, :b, :c . GRAPH :g { :a :p :b } }');
SELECT pg_temp.change('INSERT DATA { :a :p :b }; DELETE DATA { :a :p :never }');
SELECT pg_temp.change('DELETE { ?s :p ?o } INSERT { ?s :p :b, :d } WHERE { ?s :p ?o }');
TABLE quads;

-- An operation sees the ones before it, but not its own changes.
SELECT pg_temp.change('INSERT DATA { :n :is 1 }; INSERT { :n :is ?next } WHERE { :n :is ?n BIND(?n + 1 AS ?next) }');
SELECT pg_temp.change('DELETE WHERE { :n :is ?n }', '{"n": 2}');
SELECT sparql('kb', 'SELECT ?n { ?s <x:is> ?n }');

-- Each solution gets its own blank nodes. Triples that RDF forbids are left out.
SELECT pg_temp.change('INSERT { [] :marks :a } WHERE { :a :p [] }');
SELECT pg_temp.change('INSERT { ?n :p :a . :a ?n :a . :a :p ?unbound . GRAPH ?n { :a :p :a } } WHERE { :n :is ?n }');
SELECT pg_temp.change('DELETE WHERE { ?node :marks :a }; DELETE WHERE { :n :is ?n }');

-- So does each operation, though they give BNODE the same text.
SELECT pg_temp.change(repeat('INSERT { ?node :marks :a } WHERE { BIND(BNODE("b") AS ?node) };', 2));
SELECT pg_temp.change('DELETE WHERE { ?node :marks :a }');

-- Whole graphs.
SELECT pg_temp.change('COPY DEFAULT TO :g');
SELECT pg_temp.change('MOVE :g TO :h');
SELECT pg_temp.change('WITH :h DELETE { ?s :p :d } WHERE { ?s :p :b }; CLEAR DEFAULT');
SELECT pg_temp.change('CREATE GRAPH :empty; ADD :empty TO :h; DROP GRAPH :empty');
TABLE quads;

-- A failed request changes nothing.
SELECT pg_temp.change('DROP ALL; INSERT DATA { GRAPH :k { :a :p 1 } }; CREATE GRAPH :k');
SELECT pg_temp.change('COPY :misspelt TO :h');
SELECT pg_temp.change('DROP ALL; LOAD <http://example.org/data.ttl>');
TABLE quads;

-- A silent failure leaves the operations around it alone.
SELECT pg_temp.change('INSERT DATA { :a :p 1 }; LOAD SILENT <file:///no/such/file.ttl>;
                       LOAD SILENT <http://example.org/data.ttl>; INSERT DATA { :a :p 2 }');

-- Many quads at once.
SELECT pg_temp.change(format('INSERT { ?s :to ?b } WHERE { VALUES ?a { %s } VALUES ?b { %1$s } BIND(IRI(CONCAT("x:", STR(?a))) AS ?s) }',
                             string_agg(i::text, ' ')))
FROM generate_series(1, 50) i;
SELECT pg_temp.change('DROP ALL');
SELECT graph_check('kb');

SELECT graph_drop('kb');
