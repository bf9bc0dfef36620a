-- Tables with each kind of key and column, as the graph "live", and the same data as "stored".
SELECT setseed(0.17);
CREATE TYPE mood AS ENUM ('sad', 'calm', 'glad');
CREATE SCHEMA shop;
CREATE TABLE shop.city (code text PRIMARY KEY, name varchar(30), alias text UNIQUE, area geometry(Polygon, 4326));
CREATE TABLE shop.person (
    id int PRIMARY KEY, name text, age smallint, big bigint, score float8, ratio real, price numeric(8, 2), amount numeric,
    active boolean, mood mood, born date, seen timestamptz, wake timestamp, token uuid, tags int[], extra jsonb,
    geom geometry(Point, 4326), city_id text REFERENCES shop.city, boss_id int REFERENCES shop.person);
CREATE TABLE shop.item (id uuid PRIMARY KEY, name text, price numeric(8, 2), origin text REFERENCES shop.city (alias));
CREATE TABLE shop.shelf (room text, place int, name text, item_id uuid REFERENCES shop.item, PRIMARY KEY (room, place));
CREATE TABLE shop.visit (day date PRIMARY KEY, place int, room text, FOREIGN KEY (place, room) REFERENCES shop.shelf (place, room));
CREATE TABLE shop.bought (person int REFERENCES shop.person, item uuid REFERENCES shop.item, count int, PRIMARY KEY (person, item));
CREATE TABLE knows (a bigint, b int, weight float8);

INSERT INTO shop.city SELECT (ARRAY['a:b', 'c\d', '7', 'é x', 'AMS', 'ams'])[i], 'city ' || i, 'alias' || i,
    ST_MakeEnvelope(i * 2, 0, i * 2 + 3, 9, 4326) FROM generate_series(1, 6) i;
CREATE FUNCTION pg_temp.maybe(anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT $1 WHERE random() < 0.9';
INSERT INTO shop.person
SELECT i, pg_temp.maybe((ARRAY['ann', 'Bob', 'bob', 'cy', 'Édith', 'zed', ''])[1 + i % 7] || CASE WHEN i % 3 > 0 THEN i::text ELSE '' END),
       pg_temp.maybe(i % 60), pg_temp.maybe(i::bigint * 9007199254741 * (i % 3 - 1)),
       pg_temp.maybe(CASE WHEN i % 97 = 0 THEN 'NaN' WHEN i % 89 = 0 THEN 1e300 ELSE round(random() * 400) / 4 END),
       pg_temp.maybe(i % 16 / 8.0), pg_temp.maybe(i % 500 / 10.0), pg_temp.maybe(round(i % 40 / 3.0, 8 * (i % 2))),
       pg_temp.maybe(i % 2 = 0), pg_temp.maybe((enum_range(NULL::mood))[1 + i % 3]), pg_temp.maybe(date '1990-01-01' + i % 300),
       pg_temp.maybe(timestamptz '2024-01-01 00:00Z' + i % 200 * interval '1 hour' - (i % 211 = 0)::int * interval '500 years'),
       pg_temp.maybe(timestamp '2024-01-01' + i % 50 * interval '1 minute'), pg_temp.maybe(md5((i % 100)::text)::uuid),
       pg_temp.maybe(ARRAY[i % 3, i % 5]), pg_temp.maybe(jsonb_build_object('k', i % 4)),
       pg_temp.maybe(ST_Point(round(random() * 160) / 10, round(random() * 100) / 10, 4326)),
       pg_temp.maybe((SELECT code FROM shop.city WHERE alias = 'alias' || 1 + abs(i) % 6)), CASE WHEN i > 1 THEN i / 3 END
FROM generate_series(-1, 1500) i;
INSERT INTO shop.item SELECT md5(i::text)::uuid, 'item ' || i % 30, i / 4.0, pg_temp.maybe('alias' || 1 + i % 6) FROM generate_series(1, 40) i;
INSERT INTO shop.shelf SELECT (ARRAY['x', 'y:', '\'])[1 + i % 3], i / 3, 'shelf ' || i, md5((1 + i % 40)::text)::uuid FROM generate_series(0, 59) i;
INSERT INTO shop.visit SELECT date '2020-01-01' + i, i % 20, 'y:' FROM generate_series(0, 29) i;
INSERT INTO shop.bought SELECT DISTINCT ON (1, 2) (random() ^ 2 * 300)::int, md5((1 + i % 40)::text)::uuid, i % 5 FROM generate_series(1, 600) i ORDER BY 1, 2, 3;

-- With loops, parallel edges, nulls, and ends that are no person.
INSERT INTO knows SELECT pg_temp.maybe((random() ^ 2 * 1550)::int), (random() ^ 2 * 1550)::int, pg_temp.maybe(i % 9) FROM generate_series(1, 4000) i;
INSERT INTO knows VALUES (5, 5, 1), (5, 6, 2), (5, 6, 2), (6, 5, 3);
CREATE INDEX ON knows (a);
CREATE INDEX ON shop.person USING gist (geom);
CREATE VIEW likes AS SELECT a, b, weight FROM knows WHERE weight = 2;

SELECT graph_create('live', 'tables'), graph_create('stored');
SELECT graph_map_schema('live', 'shop');
SELECT graph_map_edges('live', 'knows', 'knows', 'person', '{a}', 'person', '{b}');
SELECT graph_map_edges('live', 'likes', 'likes', 'person', '{a}', 'person', '{b}');

CREATE FUNCTION shelf_id(room text, place int) RETURNS text
    RETURN 'shelf:' || regexp_replace(room, '([:\\])', '\\\1', 'g') || ':' || place;
SELECT graph_load_query('stored', format('SELECT %s AS "~id", %L AS "~label", * FROM shop.%I', id, label, label))
FROM (VALUES ('city', $$'city:' || code$$), ('person', $$'person:' || id$$), ('item', $$'item:' || id$$),
             ('shelf', 'shelf_id(room, place)'), ('visit', $$'visit:' || day$$)) vertices(label, id);
SELECT graph_load_query('stored', format('SELECT %L AS "~label", %s AS "~from", %s AS "~to", e.* FROM %s', label, one, other, source))
FROM (VALUES ('city', $$'person:' || id$$, $$'city:' || city_id$$, 'shop.person e WHERE city_id IS NOT NULL'),
             ('boss', $$'person:' || id$$, $$'person:' || boss_id$$, 'shop.person e WHERE boss_id IS NOT NULL'),
             ('origin', $$'item:' || id$$, $$'city:' || code$$, 'shop.item e JOIN shop.city ON alias = origin'),
             ('item', 'shelf_id(room, place)', $$'item:' || item_id$$, 'shop.shelf e'),
             ('place', $$'visit:' || day$$, 'shelf_id(room, place)', 'shop.visit e'),
             ('bought', $$'person:' || person$$, $$'item:' || item$$, 'shop.bought e'),
             ('knows', $$'person:' || a$$, $$'person:' || b$$, 'knows e WHERE a <= 1500 AND b <= 1500'),
             ('likes', $$'person:' || a$$, $$'person:' || b$$, 'likes e WHERE a <= 1500 AND b <= 1500')
     ) edges(label, one, other, source);
ANALYZE shop.person, knows;
