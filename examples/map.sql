-- Draws the flights from Austin, and the airports one flight further, over the countries.
-- Run load.sql first.
--
--     psql -qAt -f examples/map.sql > map.svg

SET search_path = public, graticule;

WITH flight AS (
    SELECT * FROM gremlin_rows('air', $$
        g.V().has('airport', 'code', 'AUS').as('a').out('route').order().by('code')
         .project('x0', 'y0', 'x1', 'y1')
         .by(select('a').values('lon')).by(select('a').values('lat')).by('lon').by('lat')
    $$) AS flight(x0 float8, y0 float8, x1 float8, y1 float8)
), airport AS (
    SELECT code, ST_Point(lon, lat, 4326) AS geom FROM gremlin_rows('air', $$
        g.V().has('airport', 'code', 'AUS').out('route').out('route').dedup()
         .valueMap('code', 'lon', 'lat')
    $$) AS airport(code text, lon float8, lat float8)
), country AS (
    SELECT name, ST_Simplify(geom, 0.3) AS outline,
           EXISTS (SELECT FROM airport WHERE ST_Covers(countries.geom, airport.geom)) AS reached
    FROM countries WHERE name <> 'Antarctica'
)
SELECT xmlelement(NAME svg,
    xmlattributes('http://www.w3.org/2000/svg' AS xmlns, '-180 -84 360 142' AS "viewBox"),
    xmlelement(NAME rect,
        xmlattributes(-180 AS x, -84 AS y, 360 AS width, 142 AS height, '#f4f8fb' AS fill)),
    xmlelement(NAME g, xmlattributes('#fff' AS stroke, 0.15 AS "stroke-width"),
        (SELECT xmlagg(xmlelement(NAME path,
                    xmlattributes(ST_AsSVG(outline, 0, 1) AS d,
                                  CASE WHEN reached THEN '#b9d3e6' ELSE '#dfe3e6' END AS fill),
                    xmlelement(NAME title, name)) ORDER BY name)
         FROM country WHERE NOT ST_IsEmpty(outline))),
    xmlelement(NAME path, xmlattributes('#1d4f7c' AS stroke, 0.7 AS "stroke-width",
        'round' AS "stroke-linecap",
        (SELECT string_agg(format('M%s %sh0', round(ST_X(geom)::numeric, 1),
                                  round(-ST_Y(geom)::numeric, 1)), '' ORDER BY code)
         FROM airport) AS d)),
    xmlelement(NAME path, xmlattributes('#c2410c' AS stroke, 0.15 AS "stroke-width",
        (SELECT string_agg(ST_AsSVG(ST_MakeLine(ST_Point(x0, y0), ST_Point(x1, y1)), 0, 1), ' ')
         FROM flight) AS d)));
