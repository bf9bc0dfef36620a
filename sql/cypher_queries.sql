-- What Cypher has gained since openCypher's kit, and GQL's spellings.
\pset format unaligned
\pset tuples_only on
SET search_path = public, graticule;
SELECT graph_create('g');
SELECT cypher('g', $$
    INSERT (ann:Person:Admin {name: 'Ann', age: 41}), (bob:Person {name: 'Bob', age: 29}), (cy {name: 'Cy'}),
           (ann)-[:KNOWS {since: 2001}]->(bob)-[:KNOWS {since: 2015}]->(cy), (ann)-[:OWNS]->(:Dog {name: 'Rex'})
$$);

-- Label expressions, and conditions inside a pattern.
SELECT cypher('g', $$ MATCH (n:(Person&!Admin)|Dog) RETURN n.name AS name ORDER BY name $$);
SELECT cypher('g', $$ MATCH (n:!%) RETURN n.name, n:Person|Dog AS either $$);
SELECT cypher('g', $$ MATCH (n) WHERE n IS Admin|Dog RETURN count(n) AS n, timestamp() = datetime().epochMillis AS now $$);
SELECT cypher('g', $$ MATCH (a IS Person WHERE a.age > 30)-[r:!KNOWS]->(b) RETURN type(r), b.name $$);
SELECT cypher('g', $$ MATCH (n) WITH collect(n) AS all RETURN [n IN all WHERE n:Admin|Dog | n.name] AS names $$);

-- Subqueries.
SELECT cypher('g', $$
    MATCH (a:Person) RETURN a.name, COUNT { (a)-->() } AS out, EXISTS { (a)-[:OWNS]->(:Dog) } AS owns,
        COLLECT { MATCH (a)-[*]->(b) RETURN b.name ORDER BY b.name DESC } AS reach ORDER BY a.name $$);
SELECT cypher('g', $$
    MATCH (a) CALL (a) { MATCH (a)-[:KNOWS]->(b) WITH count(b) AS n RETURN a.name + n AS both } RETURN both ORDER BY both $$);
SELECT cypher('g', $$
    MATCH (a:Person) OPTIONAL CALL { WITH a MATCH (a)-[:OWNS]->(d) RETURN d.name AS dog } RETURN a.name, dog ORDER BY dog $$);
SELECT cypher('g', $$ CALL { RETURN 1 AS n UNION RETURN 1.0 AS n UNION RETURN 2 AS n } RETURN sum(n) $$);

-- Map projections, CASE, types and strings.
SELECT cypher('g', $$ MATCH (a {name: 'Bob'}) WITH a, 1 AS one RETURN a {.*, .missing, age: a.age + 1, one} $$);
SELECT cypher('g', $$
    UNWIND [1, 2, 7, 'x', null] AS v
    RETURN collect(CASE v WHEN 1, 2 THEN 'small' WHEN > 5 THEN 'large' WHEN IS NULL THEN 'none' ELSE valueType(v) END) AS kinds $$);
SELECT cypher('g', $$
    RETURN [1, null] IS :: LIST<INTEGER> AS a, [1, null] IS :: LIST<INTEGER NOT NULL> AS b, 1.5 IS NOT TYPED STRING | INT AS c,
           null IS TRUE AS d, 1 < 1 + 1 < 3 AS e $$);
SELECT cypher('g', $$ RETURN 'ab' =~ 'a|ab' AS whole, 'abc' =~ 'b' AS part, 'A1' =~ '(?i)a\d' AS flags, 1 =~ '1' AS number $$);
SELECT cypher('g', $$
    RETURN split('a,b;;c', [',', ';']) AS a, split('né', '') AS b, replace('né', '', '-') AS c, trim(LEADING 'x' FROM 'xax') AS d,
           reverse('né😀') AS e, size(normalize('é', NFD)) AS f, 'a' || 'b' AS g, right('né', 5) AS h $$);
SELECT cypher('g', $$
    RETURN round(-2.5) AS a, round(2.675, 2) AS b, round(2.5, 0, 'HALF_EVEN') AS c, round(-1.21, 1, 'FLOOR') AS d, -7 % 3 AS e,
           toIntegerList(['1', '2.9', 'x', []]) AS f, 9007199254740993 > 9007199254740992.0 AS g, 0.0 / 0 AS h $$);
SELECT cypher('g', $$
    UNWIND [1, 2, 2, 7] AS n
    RETURN avg(n) AS a, round(stDev(n), 4) AS b, percentileCont(n, 0.75) AS c, percentileDisc(n, $p) AS d $$, '{"p": 0.75}');

-- Equivalent values make one group, and each group keeps a value of its own.
SELECT cypher_typed('g', $$ UNWIND [[1, 'a'], [1.0, 'a'], [1.0, 'b']] AS r RETURN r[0] AS n, r[1] AS s, count(*) AS rows $$);

-- GQL.
SELECT cypher('g', $$
    MATCH (a IS Person)-[IS KNOWS]->{1,2}(b) LET years = a.age * 2 FILTER b.name <> 'Bob'
    RETURN a.name AS name, years NEXT FOR i IN [1, 2] RETURN name, years + i AS n ORDER BY n OFFSET 1 LIMIT 2 $$);
SELECT cypher('g', $$ MATCH (n) ORDER BY n.age NULLS FIRST, n.name LIMIT 3 RETURN collect_list(n.name) AS names $$);
SELECT cypher('g', $$ MATCH (a)->(b) WHERE EXISTS (MATCH (b)->()) RETURN a.name, DATE '2024-02-29' AS day $$);

-- Procedures.
SELECT cypher('g', $$ CALL db.labels() $$);
SELECT cypher('g', $$ CALL db.relationshipTypes() YIELD relationshipType AS t WHERE t > 'L' RETURN t $$);
SELECT cypher('g', $$ CALL db.propertyKeys() YIELD propertyKey RETURN collect(propertyKey) AS keys $$);

-- What Gremlin wrote: ids of its own, several values, and types that Cypher lacks.
SELECT gremlin('g', $$
    g.addV('Thing').property(id, 't').property(list, 'tag', 'x').property(list, 'tag', 'y').property('half', 0.5f)
     .property('exact', 0.25m).property('uuid', UUID('00000000-0000-0000-0000-000000000001')).iterate() $$);
SELECT cypher('g', $$ MATCH (n) WHERE elementId(n) = 't' RETURN n $$);
SELECT cypher('g', $$ MATCH (n {tag: ['x', 'y'], half: 0.5, exact: 0.25, uuid: '00000000-0000-0000-0000-000000000001'}) RETURN id(n) $$);
SELECT cypher('g', $$ MATCH (n {tag: 'x'}) RETURN count(n) $$);

-- Maps compare by size, then by keys, then by values.
SELECT cypher('g', $$ RETURN [{b: 1} < {a: 1, b: 1}, {a: 2} < {b: 1}, {a: 2} <= {a: 1.0}, {a: null} < {a: 1}] AS less $$);

-- Declared columns.
SELECT * FROM cypher_rows('g', $$ MATCH (a:Admin) RETURN a.name, a.age AS Years, labels(a) AS labels, a {.age} AS map $$)
    AS t(years int, name text, labels text[], map jsonb);
SELECT * FROM cypher_rows('g', $$ MATCH (a)-->(b) RETURN a.name, b.name $$) AS t(name text);
SELECT * FROM cypher_rows('g', $$ RETURN 1 AS total $$) AS t(totl int);
SELECT * FROM cypher_read('g', $$ CREATE () RETURN 1 AS n $$) AS t(n int);
SELECT graph_drop('g');
