-- SPARQL queries through SQL: results, parameters, and answers that engines often get wrong.
SET search_path = graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('kb', 'rdf');
SELECT graph_load('kb', $$
    PREFIX : <urn:x:>
    PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    :a :p :b; :n "+01"^^xsd:int; :name "O'Neil $"@en; :born "2000-02-29T12:00:00Z"^^xsd:dateTime .
    :b :n 2.50, 1e3, "NaN"^^xsd:double; :ok true; :home [ :city "Oslo" ] .
    :c :says <<( :a :p 1 )>> .
    :g1 { :a :q 1, 2 }
    :g2 { :a :q 2, 3 }
$$, 'trig');
CREATE FUNCTION pg_temp.ask(query text, params jsonb DEFAULT '{}') RETURNS SETOF jsonb
    RETURN sparql('kb', 'PREFIX : <urn:x:> ' || query, params);

-- A term keeps its spelling and datatype.
SELECT sparql_document('kb', 'SELECT ?o { <urn:x:a> <urn:x:n> ?o }', 'tsv');

-- A path of no steps matches a constant, but a variable only if it is a node of the graph.
SELECT pg_temp.ask('SELECT * { VALUES ?x {:z} ?x :p* ?y }');
SELECT pg_temp.ask('SELECT * { :z :p* ?y }');

-- A row that passes both halves of a disjunction is still one row.
SELECT pg_temp.ask('SELECT * { ?s :p ?o FILTER(?o = :b || ?s = :a) }');
SELECT pg_temp.ask('SELECT * { ?s :p ?o FILTER(?o = :b || ?o IN (:b, :c)) }');

-- Counting nothing gives 0, unless there is a GROUP BY.
SELECT pg_temp.ask('SELECT (COUNT(*) AS ?n) { ?s :absent ?o }');
SELECT pg_temp.ask('SELECT (COUNT(*) AS ?n) { ?s :absent ?o } GROUP BY ?s');

-- An inner group does not see the variables of an outer one, nor a subquery's hidden ones.
SELECT pg_temp.ask('ASK { ?s :p ?o { FILTER(BOUND(?s)) } }');
SELECT pg_temp.ask('SELECT ?s ?o { { SELECT ?s { ?s :p ?o } } OPTIONAL { ?s :absent ?o } }');

-- A random value is drawn for each solution, even of those that are otherwise only counted.
SELECT pg_temp.ask('SELECT (COUNT(DISTINCT ?id) AS ?n) { :b :n [] BIND(UUID() AS ?id) }');

-- Plain values, for each form of query.
SELECT pg_temp.ask('SELECT ?o { ?s :n|:ok|:name|:says ?o } ORDER BY ?o');
SELECT pg_temp.ask('ASK { :a :p :b }');
SELECT pg_temp.ask('CONSTRUCT { ?s :has :numbers } { ?s :n ?o } ORDER BY ?s');
SELECT row->>'predicate' FROM pg_temp.ask('DESCRIBE ?o { :a :p ?o }') row ORDER BY row->>'predicate' COLLATE "C";
SELECT sparql_document('kb', 'PREFIX : <urn:x:> CONSTRUCT WHERE { ?s :p ?o }', 'turtle');
SELECT sparql_document('kb', 'ASK {}', 'json');

-- Columns go by name. A text column keeps the spelling.
SELECT n + 1, spelt, born = '2000-02-29 12:00Z', missing IS NULL, ST_AsEWKT(place)
FROM sparql_rows('kb', $$
    PREFIX : <urn:x:>
    SELECT ?born ?N (?N AS ?spelt) ?place {
        :a :n ?N; :born ?born
        BIND("<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(60 10)"^^<http://www.opengis.net/ont/geosparql#wktLiteral> AS ?place)
    }
$$) AS t(n int, spelt text, born timestamptz, missing text, place geometry);
SELECT * FROM sparql_rows('kb', 'ASK {}') AS t(answer boolean);

-- Parameters are terms, never query text, and they reach into subqueries.
SELECT pg_temp.ask('SELECT ?s { ?s :name ?name }', '{"name": {"type": "literal", "value": "O''Neil $", "xml:lang": "EN"}}');
SELECT pg_temp.ask('SELECT ?s ?n { { SELECT (COUNT(*) AS ?n) { ?s :n ?o } } }', '{"s": {"type": "uri", "value": "urn:x:b"}}');
SELECT pg_temp.ask('SELECT ?o { ?s :n ?o FILTER(?o > ?least) } ORDER BY ?o', '{"least": 1.5}');
SELECT pg_temp.ask('SELECT ?x {}', '{"x": "} DROP ALL"}');

-- The default graph is not the union of the named ones, and FROM merges without repeats.
SELECT pg_temp.ask('ASK { :a :q ?o }');
SELECT pg_temp.ask('SELECT (COUNT(*) AS ?n) FROM :g1 FROM :g2 { :a :q ?o }');
SELECT pg_temp.ask('SELECT ?g (SUM(?o) AS ?sum) { GRAPH ?g { :a :q ?o } } GROUP BY ?g ORDER BY ?g');
SELECT pg_temp.ask('SELECT ?g FROM NAMED :g2 { GRAPH ?g {} }');
SELECT pg_temp.ask('ASK { GRAPH :g1 { ?s :q 1 } FILTER EXISTS { ?s :p :b } }');

-- The same text means something else under another base, and once the data has changed.
SELECT sparql('kb', 'SELECT (<a> AS ?iri) {}', base_iri => base) FROM unnest('{http://one/,http://two/}'::text[]) base;
SELECT pg_temp.ask('ASK { :new :p :b }');
SELECT sparql_update('kb', 'INSERT DATA { <urn:x:new> <urn:x:p> <urn:x:b> }');
SELECT pg_temp.ask('ASK { :new :p :b }');

SELECT count(*) FROM sparql('kb', NULL);
SELECT graph_drop('kb');
