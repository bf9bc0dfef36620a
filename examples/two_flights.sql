-- Airports two flights from Austin, counted by the country polygon they stand in.
-- Run load.sql first.

SET search_path = public, graticule;

SELECT c.name, count(*)
FROM gremlin_rows('air', $$
       g.V().has('airport', 'code', origin).out('route').out('route').dedup().valueMap('lon', 'lat')
     $$, '{"origin": "AUS"}') AS a(lon float8, lat float8)
JOIN countries c ON ST_Covers(c.geom, ST_Point(a.lon, a.lat, 4326))
GROUP BY c.name ORDER BY 2 DESC;
