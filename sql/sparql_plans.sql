-- The choices of the SPARQL planner, and the work that they save.
SET search_path = graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('kb', 'rdf');
SELECT graph_load('kb', 'PREFIX : <x:> ' || string_agg(format(
    ':p%s :age %s; :town :t%s; :knows :p%s, :p%s; :at "POINT(%s %s)"^^<http://www.opengis.net/ont/geosparql#wktLiteral> .
     :t%3$s :name "town %3$s" .', i, i % 100, i % 50, (i + 1) % 2000, (i + 7) % 2000, i % 50, i / 50), ' '), 'turtle')
FROM generate_series(0, 1999) i;

-- A compaction in the background would drop the copies that later plans show.
SELECT graph_pack('kb');

-- Shows how many rows each operator gave.
CREATE FUNCTION pg_temp.plan(query text) RETURNS TABLE (line text) BEGIN ATOMIC
    SELECT regexp_replace(line, '  \(estimate=\d+\)| time=[\d.]+ ms', '', 'g')
    FROM sparql_explain('kb', 'PREFIX : <x:> PREFIX geo: <http://www.opengis.net/ont/geosparql#>
        PREFIX geof: <http://www.opengis.net/def/function/geosparql/> ' || query, run => true) line;
END;

-- The order in which patterns are written does not matter.
SELECT pg_temp.plan('SELECT ?age { ?f :age ?age . ?p :knows ?f . ?p :town ?t . ?t :name "town 3" }');
SET graticule.optimize = off;
SELECT pg_temp.plan('SELECT ?age { ?f :age ?age . ?p :knows ?f . ?p :town ?t . ?t :name "town 3" }');
RESET graticule.optimize;

-- Filters narrow the scans.
SELECT pg_temp.plan('SELECT ?p { ?p :town ?t; :age ?age FILTER(?age > 10 && ?age < 12) }');
SELECT pg_temp.plan('SELECT ?p { ?p :town ?t FILTER(?t IN (:t1, :t2)) }');
SELECT pg_temp.plan('SELECT ?name { :p1 :town ?a . ?b :name ?name FILTER(?a = ?b) }');

-- What nothing reads is counted, and LIMIT and EXISTS stop early.
SELECT pg_temp.plan('SELECT (COUNT(*) AS ?n) { ?p :knows ?f }');
SELECT pg_temp.plan('SELECT * { ?p :knows ?f . ?f :age ?age } LIMIT 3');
SELECT pg_temp.plan('SELECT ?p { ?p :age ?age } ORDER BY DESC(?age) LIMIT 3');
SELECT pg_temp.plan('SELECT ?p { ?p :town :t1 FILTER EXISTS { ?p :knows ?f . ?f :age ?age FILTER(?age > 50) } MINUS { ?p :age 1 } }');
SELECT pg_temp.plan('SELECT ?f { ?f :knows+ :p1 } LIMIT 5');

-- A subquery runs once, or for each of a few keys.
SELECT pg_temp.plan('SELECT * { :p1 :knows/:town ?t { SELECT ?t (AVG(?age) AS ?mean) { ?p :town ?t; :age ?age } GROUP BY ?t } }');
SELECT pg_temp.plan('SELECT * { ?q :town ?t { SELECT DISTINCT ?t { ?p :town ?t; :knows [] } } }');
SELECT pg_temp.plan('SELECT * { { :p1 :knows ?f } UNION { ?f :knows :p1 } OPTIONAL { ?f :age ?age FILTER(?age < 5) } }');

-- The spatial index serves filters, distances and joins.
SELECT pg_temp.plan('SELECT ?p { ?p :at ?at FILTER geof:sfWithin(?at, "POLYGON((0.5 0.5,3.5 0.5,0.5 3.5,0.5 0.5))"^^geo:wktLiteral) }');
SELECT pg_temp.plan('SELECT ?p ?d { ?p :at ?at BIND(geof:metricDistance(?at, "POINT(5 5)"^^geo:wktLiteral) AS ?d) FILTER(?d < 120000) }');
SELECT pg_temp.plan('SELECT ?p ?q { ?p :town :t1; :at ?a . ?q :at ?b FILTER geof:sfEquals(?a, ?b) }');

-- An update runs only when asked to.
SELECT sparql_explain('kb', 'DELETE WHERE { ?p <x:age> 1 }; CLEAR ALL');
SELECT pg_temp.plan('DELETE WHERE { ?p :age 1 }');

SELECT graph_drop('kb');
