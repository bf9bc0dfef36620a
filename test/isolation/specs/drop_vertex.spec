# Whichever goes first, a vertex drop and an edge insert leave no edge without its ends.

setup
{
    SELECT graticule.graph_create('g');
    SELECT count(*) FROM graticule.gremlin('g', $$g.addV().property(T.id, 1).addV().property(T.id, 2)$$);
}
teardown { SELECT graticule.graph_drop('g'); }

session dropper
setup { BEGIN; }
step drop_vertex { SELECT graticule.gremlin('g', $$g.V(1).drop()$$); }
step drop_commit { COMMIT; }

session linker
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step link { SELECT graticule.gremlin('g', $$g.V(1).addE('to').to(V(2)).count()$$); }
step link_commit { COMMIT; }
step edges { SELECT vertices, edges, ARRAY(SELECT graticule.graph_check('g')) AS problems FROM graticule.graphs; }

permutation read_committed drop_vertex link drop_commit link_commit edges
permutation repeatable_read drop_vertex link drop_commit link_commit edges
permutation serializable drop_vertex link drop_commit link_commit edges
permutation read_committed link drop_vertex link_commit drop_commit edges
