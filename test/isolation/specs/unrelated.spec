# Writers of unrelated elements neither wait nor fail, even where the graph's labels and keys are
# new, they share a vertex, or a compaction comes between.
# A spec cannot hold braces, so SPARQL's are written as guillemets.

setup
{
    SELECT graticule.graph_create('g'), graticule.graph_create('r', 'rdf');
    CREATE OR REPLACE FUNCTION braces(text) RETURNS text RETURN translate($1, '«»', chr(123) || chr(125));
    SELECT count(*) FROM graticule.gremlin('g', $$g.addV('hub').property(T.id, 'hub')$$);
}
teardown { SELECT graticule.graph_drop('g'), graticule.graph_drop('r'); }

session first
setup { BEGIN; }
step first_writes
{
    SELECT graticule.gremlin('g', $$g.mergeV([(T.label): 'user', name: 'ann']).addE('follows').to(V('hub')).count()$$);
    SELECT graticule.gremlin('g', $$g.V().has('user', 'mail', 'a@x').fold().coalesce(unfold(), addV('user').property('mail', 'a@x')).count()$$);
    SELECT graticule.gremlin('g', $$g.mergeV([(T.id): 1L]).as('v').mergeE([(T.label): 'likes', (from): 1L, (to): 'hub']).count()$$);
    SELECT graticule.graph_load('g', E'~id,~label\nx,user', 'csv');
    SELECT graticule.sparql_update('r', braces('INSERT « <urn:ann> <urn:age> 30; <urn:has> [] » WHERE « FILTER NOT EXISTS « <urn:ann> <urn:age> ?any » »'));
    SELECT graticule.sparql_update('r', braces('DELETE « ?s <urn:age> ?n » INSERT « ?s <urn:age> ?m » WHERE « VALUES ?s « <urn:ann> » ?s <urn:age> ?n; <urn:has> ?thing BIND(?n + 1 AS ?m) »'));
}
step first_commit { COMMIT; }

session second
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; SELECT 1 AS started; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS started; }
step second_writes
{
    SELECT graticule.gremlin('g', $$g.mergeV([(T.label): 'user', name: 'bob']).addE('follows').to(V('hub')).count()$$);
    SELECT graticule.gremlin('g', $$g.V().has('user', 'mail', 'b@x').fold().coalesce(unfold(), addV('user').property('mail', 'b@x')).count()$$);
    SELECT graticule.gremlin('g', $$g.mergeV([(T.id): 2L]).as('v').mergeE([(T.label): 'likes', (from): 2L, (to): 'hub']).count()$$);
    SELECT graticule.graph_load('g', E'~id,~label\ny,user', 'csv');
    SELECT graticule.sparql_update('r', braces('INSERT « <urn:bob> <urn:age> 40; <urn:has> [] » WHERE « FILTER NOT EXISTS « <urn:bob> <urn:age> ?any » »'));
    SELECT graticule.sparql_update('r', braces('DELETE « ?s <urn:age> ?n » INSERT « ?s <urn:age> ?m » WHERE « VALUES ?s « <urn:bob> » ?s <urn:age> ?n; <urn:has> ?thing BIND(?n + 1 AS ?m) »'));
}
step second_commit { COMMIT; }

session other
step pack { SELECT graticule.graph_pack('g'), graticule.graph_pack('r'); }
step count
{
    SELECT name, vertices, edges, quads, ARRAY(SELECT graticule.graph_check(name)) AS problems FROM graticule.graphs ORDER BY name;
    SELECT graticule.sparql('r', braces('SELECT (COUNT(DISTINCT ?thing) AS ?things) (SUM(?n) AS ?ages) « ?s <urn:age> ?n; <urn:has> ?thing »'));
}

permutation read_committed first_writes second_writes second_commit pack first_commit count
permutation repeatable_read first_writes second_writes first_commit second_commit count
permutation repeatable_read first_writes first_commit pack second_writes second_commit count
