-- Loads the air routes as the graph air, and Natural Earth's countries as a table.
-- The files are those of scripts/fetch; psql reads them, so the server may be anywhere.
--
--     psql -f examples/load.sql -f examples/two_flights.sql

\set ON_ERROR_STOP on
CREATE EXTENSION IF NOT EXISTS graticule;
SET search_path = public, graticule;

\set airports `cat "${GRATICULE_SHARED:-../shared}/data/air-routes/air-routes-latest-nodes.csv"`
\set routes `cat "${GRATICULE_SHARED:-../shared}/data/air-routes/air-routes-latest-edges.csv"`
SELECT graph_create('air');
SELECT graph_load('air', :'airports', 'csv') AS vertices;
SELECT graph_load('air', :'routes', 'csv') AS edges;

CREATE TABLE countries (
    name text,
    code text,
    continent text,
    population numeric,
    geom geometry(Geometry, 4326)
);
\copy countries FROM PROGRAM 'gzip -dc "${GRATICULE_SHARED:-../shared}/data/natural-earth/countries-10m.tsv.gz"' (HEADER)
CREATE INDEX ON countries USING gist (geom);
ANALYZE countries;
