-- Graphs from tables.
SET search_path = public, graticule;
SET timezone = 'Europe/Paris';
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never

CREATE TABLE towns (id bigint, name text, people numeric, founded date, tags text[], geom geometry);
INSERT INTO towns VALUES (1, 'Ash', 1200.50, '1850-03-01', '{old,NULL}', 'SRID=4326;POINT(1 2)'),
                         (2, '', NULL, NULL, '{}', NULL);

SELECT graph_create('g');
SELECT graph_load_query('g', $$
    SELECT id AS "~id", 'town' AS "~label", name, people, founded, tags, geom FROM towns $$);
SELECT graph_load_query('g', $$
    SELECT 'r' AS "~id", 1 AS "~from", '2' AS "~to", 'road' AS "~label", 3::smallint AS lanes,
           1.5::real AS km, true AS open, timestamptz '2024-01-01 01:00+01' AS checked,
           '{"a": 1}'::jsonb AS notes, interval '1 hour' AS takes, '{{1},{2}}'::int[] AS grid $$);
SELECT graph_export('g', 'csv');

SELECT graph_load_query('g', 'SELECT id, name FROM towns');
SELECT graph_load_query('g', 'SELECT 3 AS "~id" UNION ALL SELECT 3');
SELECT graph_load_query('g', 'SELECT 1 AS "~from", 9 AS "~to"');
SELECT graph_load_query('g', 'SELECT NULL::int AS "~id"');
SELECT graph_load_query('g', 'SELECT 3 AS "~id", 1 AS a, 2 AS a');
SELECT graph_load_query('g', $$SELECT 3 AS "~id", 'infinity'::date AS day$$);
SELECT graph_load_query('g', 'DELETE FROM towns RETURNING id AS "~id"');
SELECT graph_load_query('g', 'SELECT 3 AS "~id"; SELECT 4');
SELECT graph_load_query('g', '');

-- The query runs with the caller's rights, and files need their role.
CREATE ROLE regress_loader;
SELECT graph_grant('g', 'regress_loader', 'write');
SET ROLE regress_loader;
SELECT graph_load_query('g', 'SELECT id + 10 AS "~id" FROM towns');
SELECT graph_load_file('g', 'towns.csv');
RESET ROLE;

SELECT graph_drop('g');
DROP OWNED BY regress_loader;
DROP ROLE regress_loader;
DROP TABLE towns;
