-- Gremlin on an RDF graph.
SET search_path = public, graticule;
\pset format unaligned
\pset tuples_only on
SELECT graph_create('people', 'rdf');
SELECT graph_load('people', $$
    PREFIX : <http://e/>
    PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    PREFIX geo: <http://www.opengis.net/ont/geosparql#>
    :ann a :Person, :Pilot; :name "Ann"@en, "Anne"@fr; :age "+040"^^xsd:int; :likes "tea", :bob;
        :knows :bob {| :since 2019 |};
        :at "<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(50 4)"^^geo:wktLiteral .
    :bob a :Person; :name "Bob"; :age 40.0; :born "1984-02-29"^^xsd:date; :knows :cy; :at "POINT("^^geo:wktLiteral .
    :cy :age "old"^^xsd:integer .
    :other { :ann a :Person; :knows :bob; :name "Ann"@en }
$$, 'trig');

-- The indexes give what testing each vertex gives.
CREATE FUNCTION pg_temp.run(traversal text, optimize text) RETURNS jsonb LANGUAGE sql AS $$
    SELECT set_config('graticule.optimize', optimize, true);
    SELECT gremlin('people', traversal);
$$;
SELECT step, pg_temp.run(ids, 'on'), pg_temp.run(ids, 'on') = pg_temp.run(ids, 'off'),
       pg_temp.run(format('g.V().%s.count()', step), 'on')
FROM unnest(ARRAY[
    'hasLabel(":Person")', 'hasLabel(":Person", "http://e/Pilot")', 'hasLabel("vertex").has(":age")',
    'has(":name", "Ann")', 'has(":name", startingWith("An"))', 'has(":age", 40)',
    'has(":age", gt(39.5))', 'has(":age", "old")', 'has(":likes")', 'has(":likes", "http://e/bob")',
    'has(":knows")', 'has(":born", lt(datetime("2000-01-01T00:00Z")))',
    'has(":at", geoWithinDistance(geometry("POINT(4 50)"), 10))', 'has(":at", containing("POINT"))',
    'has(":at", geoDisjoint(geometry("POINT(0 0)")))', 'has(":absent", 1)'
]) AS step, format('g.V().%s.id().order().fold()', step) AS ids;
SELECT gremlin_explain('people', 'g.V().has(":name", "Bob")');

-- A triple that is in two graphs is one edge, with its reifier's literals.
SELECT gremlin('people', 'g.V(":ann").outE(":knows")');
SELECT gremlin('people', 'g.E("http://e/ann http://e/knows http://e/bob").values(":since")');
SELECT gremlin('people', 'g.V(":ann").repeat(out(":knows")).emit().id()');
SELECT gremlin('people', 'g.V(":bob")');
SELECT gremlin_graphson('people', 'g.V(":ann").values(":age", ":at")');
SELECT gremlin('people', $$
    g.V(':ann').shortestPath().with(ShortestPath.edges, outE(':knows'))
     .with(ShortestPath.target, hasId(':cy')).unfold().id()
$$);
SELECT gremlin('people', $$
    g.V(':cy').connectedComponent().with(ConnectedComponent.edges, bothE(':knows'))
     .values(ConnectedComponent.component)
$$);

-- A short name serves in every test of an id, a label or a key, and as the key of a map.
SELECT traversal, gremlin('people', traversal || '.fold()') FROM unnest(ARRAY[
    'g.V().hasLabel(":Person").hasId(neq(":ann")).id()',
    'g.V().hasLabel(":Person").hasId(without(":bob", ":nobody")).id()',
    'g.V(":ann").outE(":knows", ":likes").hasLabel(neq(":knows")).label()',
    'g.V(":ann").outE().hasLabel(eq(":knows").or(eq(":likes"))).label().order()',
    'g.V(":bob").properties().hasKey(":name").value()',
    'g.V(":bob").elementMap().select(":name")',
    'g.V(":bob").elementMap().project("name").by(":name")'
]) AS traversal;
SELECT * FROM gremlin_rows('people', 'g.V(":bob").valueMap()') AS t(":name" text, ":absent" text);

-- Strings and edges are looked up in what aggregate() has gathered.
SELECT gremlin('people', $$
    g.V(':ann').values(':name').aggregate('seen').limit(1).V().values(':name').where(without('seen'))
$$);
SELECT gremlin('people', $$
    g.V(':ann').outE(':knows').aggregate('seen').E().where(within('seen')).id()
$$);

SELECT gremlin('people', 'g.addV()');
SELECT graph_drop('people');
