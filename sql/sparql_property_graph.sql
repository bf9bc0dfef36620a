-- SPARQL reads a property graph as it stands.
SET search_path = public, graticule;
SELECT graph_create('air');
SELECT graph_load('air', $$~id,~label,code:String,runways:Long,opened:Date,at:Geometry,odd key
1,airport,ATL,5,1926-09-15,POINT(-84.4 33.6),
3,airport,AUS,2,,POINT(-97.7 30.2),
north america,continent,NA,,,,yes$$, 'csv');
SELECT graph_load('air', $$~id,~label,~from,~to,dist:Int
7,route,3,1,809
8,route,3,1,810
9,contains,north america,3,$$, 'csv');

-- All of it, with the prefixes that queries need not declare. Parallel edges are one triple.
SELECT graph_export('air', 'turtle');

SELECT sparql('air', 'ASK { v:3 a :airport; :code "AUS"; :runways 2 . v:3 :route v:1 ~ e:7 {| :dist 809 |} }');
SELECT * FROM sparql_rows('air', $$
    SELECT ?code ?dist ?at { ?a :code "AUS"; :route ?b {| :dist ?dist |} . ?b :code ?code; :at ?at } ORDER BY ?dist
$$) AS t(code text, dist int, at text);
SELECT sparql('air', 'SELECT ?c ?odd { ?c :contains/:route [ :opened ?d ]; :odd%20key ?odd FILTER(YEAR(?d) = 1926) }');

-- Another spelling of an IRI is another IRI.
SELECT sparql('air', 'ASK { <urn:graticule:vertex:%33> ?p ?o }');

-- It is live, and Gremlin's to write.
SELECT gremlin('air', $$ g.E(8).drop() $$);
SELECT sparql('air', 'SELECT ?e { v:3 :route v:1 ~ ?e }');
SELECT sparql_update('air', 'INSERT DATA { v:3 :code "X" }');
SELECT graph_drop('air');
