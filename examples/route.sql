-- Makes a network of the table roads (id, one_way, line), and draws the route from home to work and
-- the area within 2 km of home. Run town.sql first, or bring roads and places of your own.
--
--     psql -qAt -f examples/town.sql -f examples/route.sql > route.svg
--     psql -qAt -v home='POINT(-8.61 41.15)' -v work='POINT(-8.65 41.17)' -f examples/route.sql

\set ON_ERROR_STOP on
SET search_path = public, graticule;
\if :{?home} \else
    \set home 'POINT(4.892 52.367)'
    \set work 'POINT(4.925 52.382)'
\endif

-- A vertex for each end of a line, and an edge for each line. A one-way street has no cost backwards.
CREATE TABLE junctions AS
SELECT row_number() OVER (ORDER BY ST_X(at), ST_Y(at)) AS id, at
FROM (SELECT ST_StartPoint(line) AS at FROM roads UNION SELECT ST_EndPoint(line) FROM roads) AS ends;

SELECT graph_create('streets'),
       graph_load_query('streets', 'SELECT id AS "~id", at FROM junctions') AS vertices,
       graph_load_query('streets', $$
           SELECT r.id AS "~id", a.id AS "~from", b.id AS "~to", ST_Length(line::geography) AS metres,
                  CASE WHEN NOT one_way THEN ST_Length(line::geography) END AS metres_back
           FROM roads r JOIN junctions a ON a.at = ST_StartPoint(line)
                        JOIN junctions b ON b.at = ST_EndPoint(line) $$) AS edges \gset

-- Snap the two places to the network.
SELECT home.vertex AS source, work.vertex AS target
FROM graph_nearest('streets', 'at', ST_GeomFromText(:'home', 4326)) AS home,
     graph_nearest('streets', 'at', ST_GeomFromText(:'work', 4326)) AS work \gset

WITH route AS (
    SELECT ST_Collect(line ORDER BY seq) AS shape, format('%s m', round(max(total))) AS title
    FROM graph_route('streets', :'source', :'target', 'metres', 'metres_back') AS step
         JOIN roads ON roads.id = step.edge::bigint
), area AS (
    SELECT ST_ConcaveHull(ST_Collect(at), 0.15) AS shape, format('%s junctions', count(*)) AS title
    FROM graph_reach('streets', ARRAY[:'source'], 2000, 'metres', 'metres_back') AS reached
         JOIN junctions ON junctions.id = reached.vertex::bigint
), layer (name, title, shape, fill, stroke, width) AS (
    SELECT 'area', title, shape, '#b9d3e6', 'none', 0 FROM area
    UNION ALL SELECT 'roads', 'roads', ST_Collect(line ORDER BY id), 'none', '#8a949c', 12 FROM roads
    UNION ALL SELECT 'route', title, shape, 'none', '#c2410c', 50 FROM route
    UNION ALL SELECT 'ends', 'home and work', ST_Collect(ST_MakeLine(at, at) ORDER BY id), 'none', '#1d4f7c', 200
              FROM junctions WHERE id IN (:source, :target)
), drawn AS (
    SELECT name, title, ST_Transform(shape, 3857) AS shape, fill, stroke, width FROM layer
), frame AS (
    SELECT ST_Expand(ST_Extent(shape), 200) AS box FROM drawn
)
SELECT xmlelement(NAME svg,
    xmlattributes('http://www.w3.org/2000/svg' AS xmlns, 'round' AS "stroke-linecap",
                  concat_ws(' ', round(ST_XMin(box)), round(-ST_YMax(box)), round(ST_XMax(box) - ST_XMin(box)),
                            round(ST_YMax(box) - ST_YMin(box))) AS "viewBox"),
    (SELECT xmlagg(xmlelement(NAME path,
                xmlattributes(name AS id, ST_AsSVG(shape, 1, 0) AS d, fill, stroke, width AS "stroke-width"),
                xmlelement(NAME title, title)) ORDER BY width)
     FROM drawn))
FROM frame;
