-- Indexes, statistics, order and hashing.
SET search_path = graticule;
\pset format unaligned
\pset null (null)

CREATE TEMP TABLE grid AS
SELECT x * 100 + y AS id, ST_Point(x, y) AS geom FROM generate_series(0, 99) AS x, generate_series(0, 99) AS y;
INSERT INTO grid VALUES (-1, NULL), (-2, 'POINT EMPTY');
CREATE INDEX ON grid USING gist (geom);
ANALYZE grid;

CREATE FUNCTION pg_temp.plan(condition text, OUT index_operator text, OUT matches bigint, OUT well_estimated boolean)
LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT json) SELECT * FROM ' || condition INTO plan;
    EXECUTE 'SELECT count(*) FROM ' || condition INTO matches;
    index_operator := substring(jsonb_path_query_first(plan, '$.**."Index Cond"') #>> '{}' FROM ' (\S+) ');
    well_estimated := (plan #>> '{0,Plan,Plan Rows}')::float8 BETWEEN matches / 2 AND matches * 2 + 1;
END $$;

-- Predicates use the index by themselves, with the column on either side.
SELECT condition, plan.*
FROM unnest(ARRAY[
         'geom && %L', 'geom @ %L', '%L ~ geom', 'ST_Intersects(geom, %L)', 'ST_Contains(%L, geom)',
         'ST_Covers(%L, geom)', 'ST_Within(geom, %L)', 'ST_CoveredBy(geom, %L)', 'ST_ContainsProperly(%L, geom)',
         'ST_DWithin(geom, %L, 1)', 'ST_Equals(geom, %L)']) AS condition,
     pg_temp.plan('grid WHERE ' || format(condition, 'POLYGON((10 10,20 10,20 20,10 20,10 10))')) AS plan;
CREATE TEMP TABLE sites AS SELECT geom FROM grid WHERE id % 97 = 0;
ANALYZE sites;
SET graticule.spatial_join = off;
SELECT * FROM pg_temp.plan('sites JOIN grid ON ST_DWithin(sites.geom, grid.geom, 3)');

EXPLAIN (COSTS OFF) SELECT id FROM grid ORDER BY geom <-> 'POINT(0 0)' LIMIT 1;
SELECT id, round((geom <-> line)::numeric, 3)
FROM geometry('LINESTRING(-10 95.25,10 115.25)') AS line,
     LATERAL (SELECT * FROM grid ORDER BY geom <-> line LIMIT 1) AS nearest;

SELECT a && b, a ~ b, a @ b, a ~= b, a << b, a &< b, a <<| b, a <#> b
FROM (VALUES ('LINESTRING(0 0,2 2)'::geometry, 'POINT(2 0)'::geometry), ('POINT(0 0)', 'POINT(3 4)')) AS pairs (a, b);
SELECT geom && geom, geom ~= geom, geom <-> geom FROM geometry('POINT EMPTY') AS geom;

-- The estimator takes nothing else for a geometry.
CREATE OPERATOR pg_temp.=== (LEFTARG = integer, RIGHTARG = integer, FUNCTION = int4eq, RESTRICT = geometry_overlap_selectivity);
SELECT count(*) FROM generate_series(1, 3) AS n WHERE n OPERATOR(pg_temp.===) 2;

-- Only identical values group together, whether by sorting or by hashing.
CREATE TEMP VIEW groups AS
SELECT ST_AsEWKT(wkt::geometry) AS ewkt, count(*)
FROM unnest(ARRAY['POINT(1 2)', 'POINT (1.0 2.0)', 'SRID=4326;POINT(1 2)', 'POINT(1 2 0)', 'MULTIPOINT(1 2)',
                  'LINESTRING(0 0,1 1)', 'LINESTRING(1 1,0 0)', 'POINT EMPTY', 'POINT EMPTY']) AS wkt
GROUP BY wkt::geometry;
SET enable_hashagg = off;
CREATE TEMP TABLE sorted AS TABLE groups;
RESET enable_hashagg;
SELECT * FROM sorted ORDER BY ewkt;
SET enable_sort = off;
TABLE groups EXCEPT TABLE sorted;
RESET enable_sort;

-- Restoring a dump builds expression indexes with an empty search path.
SET search_path = '';
CREATE INDEX ON grid USING gist (graticule.ST_PointFromText(graticule.ST_AsText(graticule.ST_MakeValid(geom))));
SELECT count(*) FROM grid WHERE graticule.ST_DWithin(geom, 'POINT(5 5)', 1);
