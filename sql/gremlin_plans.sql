-- What Gremlin's planner does, and the inputs that other systems get wrong.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('town');
CREATE FUNCTION pg_temp.g(query text, params jsonb DEFAULT '{}') RETURNS jsonb LANGUAGE sql
    RETURN (SELECT jsonb_agg(result) FROM gremlin('town', query, params) AS result);
SELECT graph_load_query('town', $$
    SELECT n AS "~id", 'person' AS "~label", 'p' || n AS name, n % 90 AS age
    FROM generate_series(1, 2000) AS n $$);
SELECT graph_load_query('town', $$
    SELECT n AS "~from", n % 1998 + 3 AS "~to", 'knows' AS "~label" FROM generate_series(3, 2000) AS n
    UNION ALL VALUES (1, 2, 'knows'), (2, 1, 'knows') $$);
SELECT graph_pack('town');
CREATE FUNCTION pg_temp.work(query text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT regexp_replace(line, ' time=[^)]*', '')
    FROM gremlin_explain('town', query, run => true) AS line
$$;

-- A scan starts from its most selective condition, however that is written.
SELECT pg_temp.work($$ g.V().hasLabel('person').has('age', lt(50)).has('name', 'p7') $$);
SELECT gremlin_explain('town', $$ g.V().where(values('name').is('p7')) $$);
SET graticule.optimize = off;
SELECT gremlin_explain('town', $$ g.V().where(values('name').is('p7')) $$);
RESET graticule.optimize;

-- A cycle ends the loop, and nothing else is read.
SELECT pg_temp.g($$ g.V(1).repeat(out().simplePath()).emit().id() $$);
SELECT pg_temp.work($$ g.V(1).repeat(out().simplePath()).emit() $$);

-- A limit stops the work.
SELECT pg_temp.work($$ g.V().out().limit(2) $$);
SELECT pg_temp.work($$ g.V().order().by('age', desc).limit(3) $$);

-- Other rewrites.
SELECT gremlin_explain('town', $$ g.V().repeat(out()).times(2).outE().inV().count() $$);
SELECT gremlin_explain('town', $$ g.V(1).as('a').out().out().where(eq('a')) $$);
SELECT gremlin_explain('town', $$ g.V().groupCount().by('age') $$);
SELECT gremlin_explain('town', $$ g.V(3).repeat(out()).until(hasId(9)).path().limit(1) $$);
SELECT gremlin_explain('town', $$ g.V(3).until(hasId(9)).repeat(out()).path().limit(1) $$);
SELECT gremlin_explain('town', $$ g.V().outE('knows').values('since').sum() $$);
SELECT gremlin_explain('town', $$
    g.inject([a: 3, b: 'p4']).as('row').addE('met').
      from(V().where(eq('row')).by(id).by('a')).to(V().where(eq('row')).by('name').by(select('b')))
$$);

-- Explaining a write does not make it.
SELECT gremlin_explain('town', $$ g.V(1).drop() $$);
SELECT pg_temp.g($$ g.V(1).count() $$);

-- A cached plan finds a name that the graph did not have when it was made.
CREATE TABLE wanted AS SELECT 'O''Neil $$' AS name;
PREPARE find AS
    SELECT w.name, found FROM wanted AS w,
        gremlin('town', $q$ g.V().has('name', x).label() $q$, jsonb_build_object('x', w.name)) AS found;
EXECUTE find;
SELECT pg_temp.g($q$ g.addV('guest').property('name', "O'Neil $$").iterate() $q$);
EXECUTE find;

-- A role that may only read cannot write.
CREATE ROLE regress_gremlin_reader;
SELECT graph_grant('town', 'regress_gremlin_reader', 'read');
SET ROLE regress_gremlin_reader;
\set VERBOSITY sqlstate
SELECT gremlin('town', $$ g.V().drop() $$);
SELECT gremlin('town', $$ g.V().count() $$);
RESET ROLE;

DROP TABLE wanted;
SELECT graph_drop('town');
DROP ROLE regress_gremlin_reader;
