-- Cypher's dates, times and points, beyond what openCypher's kit covers.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SELECT graph_create('g');
CREATE FUNCTION pg_temp.give(expression text) RETURNS jsonb
    RETURN (SELECT row -> 'v' FROM cypher('g', 'RETURN ' || expression || ' AS v') row);

-- Clocks skip an hour in March, and show one twice in October.
SELECT pg_temp.give($$ datetime('2024-03-31T02:30[europe/paris]') $$);
SELECT pg_temp.give($$ datetime('2024-10-27T02:30[Europe/Paris]') $$);
SELECT pg_temp.give($$ datetime('2024-10-27T02:30[Europe/Paris]') + duration('PT1H') $$);
SELECT pg_temp.give($$ datetime.truncate('hour', datetime('2024-10-27T02:30+01:00[Europe/Paris]')) $$);
SELECT pg_temp.give($$ duration.between(datetime('2024-03-30T12:00[Europe/Paris]'), localdatetime('2024-03-31T12:00')) $$);
SELECT pg_temp.give($$ datetime({epochMillis: -1, timezone: 'Asia/Kathmandu'}) $$);

-- Ends of months, and the years before 1.
SELECT pg_temp.give($$ [date('2024-01-31') + duration('P1M'), date({date: date('2024-02-29'), year: 2023})] $$);
SELECT pg_temp.give($$ duration.between(date('2024-01-31'), date('2024-03-01')) $$);
SELECT pg_temp.give($$ [date('-0001-12-31').weekDay, date.truncate('decade', date('-0001-12-31'))] $$);
SELECT pg_temp.give($$ [duration({seconds: 1.001}), duration('PT1S') / 3, -duration('P1M-1D')] $$);

-- The clocks are those of SQL.
SELECT v = statement_timestamp() FROM cypher_rows('g', 'RETURN datetime() AS v') AS t(v timestamptz);
BEGIN;
SELECT v = now() FROM cypher_rows('g', 'RETURN datetime.transaction("Asia/Tokyo") AS v') AS t(v timestamptz);
COMMIT;

-- Mistakes.
SELECT pg_temp.give($$ date('31/01/2024') $$);
SELECT pg_temp.give($$ date({year: 2023, month: 2, day: 29}) $$);
SELECT pg_temp.give($$ date({year: 2023, day: 1}) $$);
SELECT pg_temp.give($$ date({year: 2023, mont: 1}) $$);
SELECT pg_temp.give($$ date({year: 2023, month: 1, week: 1}) $$);
SELECT pg_temp.give($$ localtime({hour: 1, minute: 1, second: 1, millisecond: 1, microsecond: 1000}) $$);
SELECT pg_temp.give($$ datetime({year: 2023, timezone: 'UTC+1'}) $$);
SELECT pg_temp.give($$ datetime('2024-01-01T00:00+05:00[Europe/Paris]') $$);
SELECT pg_temp.give($$ date.truncate('hour', datetime()) $$);
SELECT pg_temp.give($$ date().hour $$);
SELECT pg_temp.give($$ date('+999999999-12-31') + duration('P1D') $$);
SELECT pg_temp.give($$ duration({years: 1e300}) $$);

-- Points.
SELECT ST_AsEWKT(v) FROM cypher_rows('g', $$
    UNWIND [{x: 1, y: 2}, {x: 1, y: 2, z: 3}, {longitude: 190, latitude: 2}, {x: 1, y: 2, z: 3, crs: 'WGS-84-3D'},
            {x: 1, y: null}] AS map
    RETURN point(map) AS v $$) AS t(v geometry);
SELECT pg_temp.give($$ [p IN [point({latitude: 2, longitude: 1})] | [p.x, p.latitude, p.crs, p.srid, toString(p)]] $$);
SELECT pg_temp.give($$ point.distance(point({x: 0, y: 0}), point({x: 3, y: 4})) $$);
SELECT pg_temp.give($$ round(point.distance(point({longitude: 0, latitude: 0}), geometry('POINT(1 0)'))) $$);
SELECT pg_temp.give($$ point.distance(point({x: 0, y: 0}), point({longitude: 3, latitude: 4})) $$);
SELECT pg_temp.give($$ [x IN [179, -179, 0] | point.withinBBox(point({longitude: x, latitude: 0}),
    point({longitude: 170, latitude: -1}), point({longitude: -170, latitude: 1}))] $$);
SELECT pg_temp.give($$ point({longitude: 0, latitude: 91}) $$);
SELECT pg_temp.give($$ point({x: 1, y: 2}).latitude $$);

-- Both tests use the spatial index, and give what they give without it.
SELECT cypher('g', $$ UNWIND range(-179, 180) AS x UNWIND [-89, 0, 60] AS y
    CREATE ({at: point({longitude: x, latitude: y}), plane: point({x: x, y: y})}) $$);
CREATE TEMP TABLE tests (query text);
INSERT INTO tests SELECT format('MATCH (n) WHERE %s RETURN count(*) AS n', test) FROM unnest(ARRAY[
    'point.distance(n.at, point({longitude: 180, latitude: 60})) < 112000',
    'point.distance(point({longitude: 0, latitude: -90}), n.at) <= 111320',
    'point.distance(n.plane, point({x: 0, y: 0})) <= 2',
    'point.withinBBox(n.at, point({longitude: 179, latitude: -1}), point({longitude: -179, latitude: 1}))']) test;
SELECT cypher('g', query), EXISTS (SELECT FROM cypher_explain('g', query) line WHERE line ~ 'spatial index') FROM tests;
SET graticule.optimize = off;
SELECT cypher('g', query) FROM tests;
SELECT graph_drop('g');
