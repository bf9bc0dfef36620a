-- Each mistake gives its place, its kind, and the nearest name.
\pset format unaligned
\pset tuples_only on
SET search_path = public, graticule;
SELECT graph_create('g'), graph_create('r', 'rdf');

SELECT cypher('g', $$ MATCH (n)
    RETRUN n $$);
SELECT cypher('g', $$ MATCH (person) RETURN persn.name $$);
SELECT cypher('g', $$ RETURN toUper('a') $$);
SELECT cypher('g', $$ CALL db.lables() $$);
SELECT cypher('g', $$ RETURN $nmae $$, '{"name": 1}');
SELECT cypher('g', $$ RETURN 'é' + 'open $$);
SELECT cypher('g', $$ MATCH (a)-[:R]-> RETURN a $$);
SELECT cypher('g', $$ MATCH (n) $$);
SELECT cypher('g', '');
SELECT cypher('g', $$ RETURN left('a') $$);
SELECT cypher('g', $$ MATCH (n) RETURN n.a + count(*) $$);
SELECT cypher('g', $$ WITH 1 AS x LET x = 2 RETURN x $$);
SELECT cypher('g', $$ WITH 1 AS x CALL { RETURN x AS y } RETURN y $$);

-- While it runs.
SELECT cypher('g', $$ UNWIND [1, 0] AS n RETURN 1, 6 / n $$);
SELECT cypher('g', $$ RETURN 9223372036854775807 + 1 $$);
SELECT cypher('g', $$ UNWIND ['a', 1] AS v RETURN toUpper(v) LIMIT 5 $$);
SELECT cypher('g', $$ RETURN 'a' =~ '(' $$);
SELECT cypher('g', $$ RETURN geometry('POINT(1)') $$);
SELECT cypher('g', $$ WITH $x AS n MATCH (n)-->() RETURN n $$, '{"x": 5}');

-- What other servers take.
SELECT cypher('g', $$ EXPLAIN RETURN 1 $$);
SELECT cypher('g', $$ LOAD CSV FROM 'file:///a.csv' AS row RETURN row $$);
SELECT cypher('g', $$ CALL { CREATE () } IN TRANSACTIONS $$);
SELECT cypher('r', $$ MATCH (n) RETURN n $$);

SELECT count(*) FROM cypher('g', NULL);
SELECT cypher('g', 'RETURN 1', NULL);
SELECT graph_drop('g'), graph_drop('r');
