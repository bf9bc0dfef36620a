# A drop waits for the graph's users, and those who waited for a drop find what took its place.

setup
{
    SELECT graticule.graph_create('g');
    SELECT count(*) FROM graticule.gremlin('g', $$g.addV('old')$$);
}
teardown { SELECT graticule.graph_drop('g', true); }

session user
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step read { SELECT graticule.gremlin('g', 'g.V().label()'); }
step write { SELECT graticule.gremlin('g', $$g.addV('mine').V().label()$$); }
step user_commit { COMMIT; }

session owner
setup { BEGIN; }
step owner_write { SELECT graticule.gremlin('g', 'g.addV().count()'); }
step drop { SELECT graticule.graph_drop('g'); }
step create { SELECT graticule.graph_create('g'); }
step load { SELECT graticule.graph_load('g', E'~id,~label\n1,new', 'csv'); }
step owner_commit { COMMIT; }

permutation read_committed read drop read user_commit owner_commit read
permutation repeatable_read read drop read user_commit owner_commit read
permutation drop read owner_commit
permutation owner_write write drop owner_commit
permutation read drop create write owner_commit
permutation drop create load read owner_commit
permutation serializable drop create read owner_commit user_commit read
