-- Geometry as a property, and the predicates on it.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('places');
SELECT gremlin('places', $$
    g.addV().property('name', 'origin').property('at', geometry('POINT(0 0)'))
     .addV().property('name', 'east').property('at', geometry('SRID=4326;POINT(1 0)'))
     .addV().property('name', 'dateline').property('at', geometry('POINT(-179.9 0)'))
     .addV().property('name', 'square').property('at', geometry('POLYGON((-2 -2,2 -2,2 2,-2 2,-2 -2))'))
     .addV().property('name', 'nowhere').property('at', geometry('POINT EMPTY'))
     .addV().property('name', 'text').property('at', 'POINT(0 0)')
     .iterate()
$$);

-- Through the index and one by one, the answers are the same.
SELECT predicate,
       gremlin('places', format('g.V().has("at", %s).values("name").order().fold()', predicate)),
       gremlin('places', format('g.V().filter(values("at").fold().any(%s)).values("name").order().fold()',
                                predicate))
FROM unnest(ARRAY[
    $$geoWithin(geometry('POLYGON((-1 -1,1 -1,1 1,-1 1,-1 -1))'))$$,
    $$geoIntersect(geometry('POLYGON((-1 -1,1 -1,1 1,-1 1,-1 -1))'))$$,
    $$geoContains(geometry('{"type": "Point", "coordinates": [1, 0]}'))$$,
    $$geoDisjoint(geometry('POINT(0 0)'))$$,
    $$geoWithinDistance(geometry('POINT(0 0)'), 111319)$$,
    $$geoWithinDistance(geometry('POINT(0 0)'), 111320)$$,
    $$geoWithinDistance(geometry('POINT(179.9 0)'), 23000)$$,
    $$geoIntersect(geometry('POINT EMPTY'))$$
]) AS predicate;

-- Joins, with the scanned vertex on either side of the predicate.
SELECT gremlin('places', $$g.V().has('name', 'text').drop()$$);
SELECT gremlin('places', $$g.addV().property('name', 'turned').property('at', geometry('POINT(180.1 0)')).id().count()$$);
CREATE TEMP VIEW joins AS
SELECT test, gremlin('places', format($$
    g.V().as('a').V().has('name').as('b').where(%s).by('at').by('at')
     .format('%%{_}-%%{name}').by(select('a').values('name')).order().fold()$$, test)) AS pairs
FROM unnest(ARRAY[$$geoWithin('a')$$, $$'a', geoWithin('b')$$, $$'b', geoContains('a')$$,
                  $$'a', geoWithinDistance('b', 60000)$$, $$eq('a')$$]) AS test;
CREATE TEMP TABLE indexed AS TABLE joins;
SET graticule.optimize = off;
SELECT test, pairs, pairs = (SELECT pairs FROM indexed WHERE test = joins.test) FROM joins;
RESET graticule.optimize;
SELECT gremlin_explain('places', $$g.V().as('a').V().where(geoWithin('a')).by('at')$$);

-- A geometry column's value as a parameter, which is GeoJSON.
SELECT gremlin('places', 'g.V().has("at", geoWithin(geometry(area))).values("name")',
               jsonb_build_object('area', ST_Buffer(ST_Point(1, 0, 4326), 0.5)));

SELECT gremlin('places', $$g.V().has('at', geoWithin(geometry('POINT(0')))$$);
SELECT gremlin('places', $$g.V().has('at', geoWithinDistance(geometry('POINT(0 95)'), 1))$$);
SELECT gremlin('places', $$g.V().has('at', geoWithinDistance(geometry('POINT(0 0)'), -1))$$);
SELECT gremlin('places', $$g.V().has('at', geoIntersect(geometry('SRID=3857;POINT(1 0)')))$$);

SELECT graph_drop('places');
