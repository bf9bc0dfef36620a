-- Makes the table roads for route.sql: a made-up town of 6 by 4 km, with two bridges over its river.

\set ON_ERROR_STOP on
CREATE EXTENSION IF NOT EXISTS graticule;
SET search_path = public, graticule;

CREATE TABLE roads (id serial PRIMARY KEY, one_way boolean, line geometry(LineString, 4326));

WITH corner AS (
    SELECT x, y, ST_Point(4.86 + 0.003 * (x + 0.6 * sin(y / 3.0) + 0.15 * sin(x * y)),
                          52.35 + 0.0018 * (y + 0.8 * sin(x / 4.0) + 0.15 * cos(x + y * y)), 4326) AS at
    FROM generate_series(0, 29) AS x, generate_series(0, 20) AS y
)
INSERT INTO roads (one_way, line)
SELECT a.x = b.x AND a.x % 4 = 1, ST_MakeLine(a.at, b.at)
FROM corner a JOIN corner b ON (b.x, b.y) IN ((a.x + 1, a.y), (a.x, a.y + 1))
WHERE CASE WHEN a.y = 11 AND b.y = 12 THEN a.x IN (6, 26) ELSE sin(a.x * b.y * 7 + b.x * b.x + a.y * 3) < 0.9 END
ORDER BY a.x, a.y, b.x;
