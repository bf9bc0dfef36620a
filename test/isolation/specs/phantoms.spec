# A write that depends on the absence of something waits for the writer that is adding it, however
# it looked: by a new term, a range, a count, a box, a named graph or a triple term.
# A spec cannot hold braces, so SPARQL's are written as guillemets.

setup
{
    SELECT graticule.graph_create('g'), graticule.graph_create('r', 'rdf');
    CREATE OR REPLACE FUNCTION braces(text) RETURNS text RETURN translate($1, '«»', chr(123) || chr(125));
    SELECT count(*) FROM graticule.gremlin('g', $$g.addV().property(T.id, 1).addV().property(T.id, 2)$$);
    CREATE FUNCTION add_once(kind text) RETURNS bigint LANGUAGE sql AS $f$
        SELECT CASE kind
        WHEN 'edge' THEN (SELECT count(*) FROM graticule.gremlin('g', $$g.mergeE([(T.label): 'to', (from): 1, (to): 2]).option(onMatch, [seen: true]).hasNot('seen')$$))
        WHEN 'range' THEN (SELECT count(*) FROM graticule.gremlin('g', $$g.inject(0).not(V().has('n', between(5, 9))).addV().property('n', 7.5)$$))
        WHEN 'count' THEN (SELECT count(*) FROM graticule.gremlin('g', $$g.V().hasLabel('seat').count().is(0).addV('seat')$$))
        WHEN 'text' THEN (SELECT count(*) FROM graticule.gremlin('g', $$g.inject(0).not(V().has('name', startingWith('an'))).addV().property('name', 'ann')$$))
        WHEN 'box' THEN graticule.sparql_update('r', braces($$PREFIX geo: <http://www.opengis.net/ont/geosparql#> PREFIX f: <http://www.opengis.net/def/function/geosparql/>
            INSERT « [] <urn:at> "POINT(1 1)"^^geo:wktLiteral » WHERE « FILTER NOT EXISTS « ?s <urn:at> ?at FILTER f:sfWithin(?at, "POLYGON((0 0,2 0,2 2,0 2,0 0))"^^geo:wktLiteral) » »$$))
        WHEN 'graph' THEN graticule.sparql_update('r', braces('INSERT « GRAPH <urn:g> « [] <urn:p> 1 » » WHERE « FILTER NOT EXISTS « GRAPH ?g « ?s <urn:p> 1 » » »'))
        WHEN 'triple' THEN graticule.sparql_update('r', braces('INSERT « [] <urn:says> <<( <urn:a> <urn:b> "c" )>> » WHERE « FILTER NOT EXISTS « ?s <urn:says> <<( <urn:a> <urn:b> "c" )>> » »'))
        END
    $f$;
}
teardown { SELECT graticule.graph_drop('g'), graticule.graph_drop('r'); DROP FUNCTION add_once; }

session first
setup { BEGIN; }
step add_all { SELECT kind, add_once(kind) FROM unnest(ARRAY['edge', 'range', 'count', 'text', 'box', 'graph', 'triple']) AS kind; }
step commit { COMMIT; }
step rollback { ROLLBACK; }

session second
step edge { SELECT add_once('edge'); }
step range { SELECT add_once('range'); }
step count { SELECT add_once('count'); }
step text { SELECT add_once('text'); }
step box { SELECT add_once('box'); }
step graph { SELECT add_once('graph'); }
step triple { SELECT add_once('triple'); }

permutation add_all edge commit
permutation add_all range commit
permutation add_all count commit
permutation add_all text commit
permutation add_all box commit
permutation add_all graph commit
permutation add_all triple commit
permutation add_all triple rollback
