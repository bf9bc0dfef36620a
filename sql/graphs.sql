-- Making, listing, sharing and dropping graphs.
SET search_path = public, graticule;
\set VERBOSITY sqlstate

SELECT graph_create('people'), graph_create('Odd "name"; --', 'rdf');
SELECT gremlin('people', $$ g.addV('person').property('name', 'Ada').as('a').addV().addE('knows').from('a').count() $$);
SELECT sparql_update('Odd "name"; --', 'INSERT DATA { <urn:a> <urn:p> 1, 2 GRAPH <urn:g> { <urn:a> <urn:p> 1 } }');
SELECT name, model, owner = current_user AS mine, vertices, edges, properties, quads, bytes > 0 AS has_bytes
FROM graphs ORDER BY name COLLATE "C";

-- A compaction leaves one row of history and the same graph.
SELECT count(*) FROM people.recent;
SELECT graph_pack('people');
SELECT count(*) FROM people.recent;
SELECT gremlin('people', $$ g.V().has('name', 'Ada').out().count() $$);
SELECT * FROM graph_check('people');

-- It also leaves no trace of values that are gone, short or long.
SELECT gremlin('people', $$ g.addV('leaver').property('a', 'secret').property('b', text).count() $$,
               jsonb_build_object('text', repeat('secret', 300)));
SELECT graph_pack('people');
SELECT count(*) FROM people.dictionary WHERE position('secret' IN data) > 0;
SELECT gremlin('people', $$ g.V().hasLabel('leaver').drop() $$);
SELECT graph_pack('people');
SELECT count(*) FROM people.dictionary WHERE position('secret' IN data) > 0;
SELECT * FROM graph_check('people');

-- Bad arguments.
SELECT graph_create('people');
SELECT graph_create('x', 'table');
SELECT graph_create('');
SELECT graph_create(NULL);
SELECT graph_create(repeat('x', 64));
SELECT graph_pack('absent');
SELECT graph_check('absent');
SELECT graph_drop('absent');
SELECT graph_drop('absent', missing_ok => true);
SELECT graph_drop('public', missing_ok => true);
SELECT graph_grant('people', 'regress_absent', 'read');
SELECT graph_grant('people', current_user, 'everything');

-- A drop takes nothing but the graph.
CREATE TABLE people.notes (note text);
SELECT graph_drop('people');
DROP TABLE people.notes;

-- A read-only transaction reads, and takes no transaction id.
BEGIN READ ONLY;
SELECT gremlin('people', 'g.V().count()'), pg_current_xact_id_if_assigned();
SELECT gremlin('people', 'g.addV()');
ROLLBACK;

-- A stranger, a reader and a writer.
CREATE ROLE regress_graph_user;
SET ROLE regress_graph_user;
SELECT gremlin('people', 'g.V().count()');
SELECT name, model, vertices FROM graphs WHERE name = 'people';
RESET ROLE;
SELECT graph_grant('people', 'regress_graph_user', 'read');
SET ROLE regress_graph_user;
SELECT gremlin('people', 'g.V().count()');
SELECT gremlin('people', 'g.V().drop()');
SELECT graph_pack('people');
RESET ROLE;
SELECT graph_grant('people', 'regress_graph_user', 'write');
SET ROLE regress_graph_user;
SELECT gremlin('people', 'g.addV().V().count()'), graph_pack('people');
SELECT graph_grant('people', 'public', 'read');
SELECT graph_drop('people');
RESET ROLE;
SELECT graph_grant('people', 'regress_graph_user', 'none');
SET ROLE regress_graph_user;
SELECT gremlin('people', 'g.V().count()');
RESET ROLE;
DROP ROLE regress_graph_user;

-- A domain's check runs inside the call that fills the column. It may read the graph, but not write it too.
CREATE FUNCTION gremlin_count(query text) RETURNS int RETURN (SELECT gremlin('people', query)::int);
CREATE DOMAIN reads AS int CHECK (gremlin_count('g.V().count()') > 0);
CREATE DOMAIN writes AS int CHECK (gremlin_count('g.addV().count()') > 0);
SELECT * FROM gremlin_rows('people', 'g.addV().count()') AS t(n reads);
SELECT * FROM gremlin_rows('people', 'g.addV().count()') AS t(n writes);
DROP DOMAIN reads, writes;
DROP FUNCTION gremlin_count;

-- An id that was rolled back is not given again.
BEGIN;
SELECT gremlin('people', 'g.addV().id()') AS rolled_back \gset
ROLLBACK;
SELECT id > :'rolled_back' AS later FROM gremlin('people', 'g.addV().id()') AS id;

-- A graph is a schema, and one made under an old name has nothing of the old one.
ALTER SCHEMA people RENAME TO folk;
SELECT gremlin('folk', $$ g.V().values('name') $$);
SET client_min_messages = warning;
DROP SCHEMA folk CASCADE;
SELECT graph_create('folk');
SELECT gremlin('folk', $$ g.addV('robot').property('model', 'R2').V().valueMap() $$), graph_pack('folk');
SELECT graph_drop('folk'), graph_drop('Odd "name"; --');
SELECT count(*) FROM graphs;
