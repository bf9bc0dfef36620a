-- Reprojection, and distances on the earth.
SET search_path = public, graticule;
\pset null NULL
\pset tuples_only on
\pset format unaligned
SELECT ST_AsEWKT(ST_Transform('SRID=4326;LINESTRING M(1 0 5,2 45 6)', 3857), 2);
SELECT ST_AsEWKT(ST_Transform('SRID=32631;POINT(500000 0)', 4326), 6);
SELECT ST_AsEWKT(ST_Transform('SRID=4326;POINT(90 0)', 54009), 2);
SELECT ST_AsEWKT(ST_Transform('SRID=4326;POINT(1 0)', '+proj=merc +datum=WGS84'), 2);
SELECT ST_Transform('POINT(0 0)', 4326);
SELECT ST_Transform('SRID=4326;POINT(0 0)', 123456);
SELECT ST_Transform('SRID=4326;POINT(0 100)', 3857);
SELECT ST_Transform('SRID=4326;POINT(0 0)', '+proj=longlat +ellps=GRS80 +nadgrids=/grids/own.gsb');
SELECT ST_Transform('POINT(0 0)', 'VERTCRS["h",VDATUM["d"],GEOIDMODEL["PROJ /grids/own.gtx"]]', 4326);
SELECT ST_Transform('POINT(0 0)', 'PARAMETERFILE[“shift”,“/grids/own.gsb”]', 4326);
SELECT ST_Transform('POINT(0 0)', '+proj=longlat +ellps=GRS80 +nadgrids=grids/../../own.gsb', 4326);

-- PROJ's database, under the name and columns that clients look for.
SELECT srid, auth_name, auth_srid, split_part(srtext, '"', 2), proj4text
FROM spatial_ref_sys WHERE srid IN (0, 4326, 32631, 54009, 123456) ORDER BY srid;
SELECT count(*) > 5000, count(*) = count(DISTINCT srid) FROM spatial_ref_sys;
SELECT ST_AsText(ST_Transform('SRID=4326;POINT(3 0)', srtext), 3), ST_AsText(ST_Transform('SRID=4326;POINT(3 0)', proj4text), 3)
FROM spatial_ref_sys WHERE srid = 32631;

SELECT round(ST_DistanceSphere(a, b)::numeric, 2), round(ST_DistanceSpheroid(a, b)::numeric, 2)
FROM (VALUES
    ('POINT(0 0)'::geometry, 'POINT(1 0)'::geometry),
    ('POINT(179.5 0)', 'POINT(-179.5 0)'),
    ('POINT(0 90)', 'LINESTRING(-90 80,90 80)'),
    ('POINT(5 5)', 'POLYGON((0 0,10 0,10 10,0 10,0 0))'),
    ('POINT(5 5)', 'POLYGON((0 0,10 0,10 10,0 10,0 0),(4 4,6 4,6 6,4 6,4 4))'),
    ('POINT(0 0)', 'POINT EMPTY')) AS pairs(a, b);
SELECT ST_DistanceSphere('SRID=3857;POINT(0 0)', 'SRID=3857;POINT(1 1)');
