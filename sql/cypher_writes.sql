-- Writing clauses, beyond what openCypher's kit shows.
\pset format unaligned
\pset tuples_only on
SET search_path = public, graticule;
SELECT graph_create('g');

-- Each row's MERGE sees the rows before it, and later clauses see them all.
SELECT cypher('g', $$
    UNWIND $rows AS row MERGE (p:Person {id: row.id}) ON CREATE SET p += row, p.seen = 1 ON MATCH SET p.seen = p.seen + 1
    RETURN p.id, p.seen $$, '{"rows": [{"id": 1, "name": "Ann"}, {"id": 2}, {"id": 1.0}]}');
SELECT cypher('g', $$ MERGE (:Person {id: $id}) $$, '{"id": null}');

-- Whole numbers beyond 64 bits keep their digits.
SELECT cypher('g', $$ UNWIND $sims AS sim MERGE (c:Card {sim: sim}) RETURN count(DISTINCT c) $$,
              '{"sims": [89014103211118510720, 89014103211118510721, 89014103211118510720]}');

-- A type, a label, a key and a string that are new in the query are found by its later clauses.
SELECT cypher('g', $$
    MATCH (a {id: 1}), (b {id: 2}) CREATE (a)-[:NEW]->(b) SET b:Fresh, b['dyn' + 'amic'] = 'un' + 'seen'
    WITH a MATCH (a)-[r]->(n:Fresh {dynamic: 'unseen'}) RETURN type(r), n.id $$);

-- FOREACH runs all its clauses for one item before the next, and CALL for one row before the next.
SELECT cypher('g', $$ CREATE (t {sum: 0}) FOREACH (i IN [1, 2, 3] | SET t.last = i SET t.sum = t.sum + t.last) RETURN t.sum $$);
SELECT cypher('g', $$
    UNWIND [1, 2, 3] AS i CALL () { CREATE (:Tick) WITH 1 AS one MATCH (t:Tick) RETURN count(t) AS ticks } RETURN collect(ticks) $$);
SELECT cypher('g', $$ UNWIND [1, 1] AS i CREATE (:Twice {r: rand()}) FINISH; MATCH (n:Twice) RETURN count(DISTINCT n.r); $$);

-- A node may be deleted before its relationships, but not without them. A failed call changes nothing.
SELECT cypher('g', $$ MATCH (a {name: 'Ann'}) SET a.name = 'gone' DELETE a RETURN 1 $$);
SELECT cypher('g', $$ MATCH (a {name: 'Ann'})-[r]->() DELETE a WITH r DELETE r RETURN type(r) $$);
SELECT cypher('g', $$ MATCH (b {id: 2}) DELETE b CREATE (b)-[:T]->() $$);
SELECT cypher('g', $$ OPTIONAL MATCH (x:None) CREATE (x)-[:T]->() $$);
SELECT cypher('g', $$ CREATE ({list: [1, null]}) $$);
SELECT cypher('g', $$ CREATE ({`~id`: 1}) $$);

-- Gremlin and SPARQL read what Cypher wrote.
SELECT cypher('g', $$ CREATE (:Site:Port {name: 'Hull', at: geometry('POINT(-0.33 53.74)'), berths: [1, 2]}) $$);
SELECT gremlin('g', $$ g.V().hasLabel('Port').project('label', 'berths').by(label).by('berths') $$);
SELECT sparql('g', $$ SELECT ?at { ?s a :Port, :Site; :at ?at } $$);

SELECT line FROM cypher_explain('g', $$ MATCH (p:Port) MERGE (p)-[:NEAR]->(:Town {name: 'Hull'}) REMOVE p:Site $$, run => true) line
WHERE line LIKE 'Nodes%';
SELECT graph_check('g');
SELECT graph_drop('g');
