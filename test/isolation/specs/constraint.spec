# Constraints hold when writers overlap, and when one is made while another transaction writes.

setup
{
    SELECT graticule.graph_create('g');
    SELECT count(*) FROM graticule.cypher('g', $$
        CREATE CONSTRAINT one_each FOR (n:User) REQUIRE n.name IS UNIQUE;
        CREATE (g:Guest), (t:Town) SET g.name = 'ann', t.name = 'Ash' $$);
}
teardown { SELECT graticule.graph_drop('g'); }

session first
setup { BEGIN; }
step first_add { SELECT graticule.cypher('g', $$CREATE (n:User) SET n.name = 'ann'$$); }
step first_unique { SELECT graticule.cypher('g', $$CREATE CONSTRAINT FOR (n:Town) REQUIRE n.name IS UNIQUE$$); }
step first_required { SELECT graticule.cypher('g', $$CREATE CONSTRAINT FOR (n:Town) REQUIRE n.name IS NOT NULL$$); }
step first_town { SELECT graticule.gremlin('g', $$g.addV('Town').property('name', 'Ash').iterate()$$); }
step first_commit { COMMIT; }
step first_rollback { ROLLBACK; }

session second
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step second_add { SELECT graticule.gremlin('g', $$g.addV('User').property('name', 'ann').iterate()$$); }
step second_label { SELECT graticule.cypher('g', $$MATCH (n:Guest) SET n:User$$); }
step second_load { SELECT graticule.graph_load('g', E'~id,~label,name\n7,User,ann', 'csv'); }
step second_town { SELECT graticule.cypher('g', $$CREATE (n:Town) SET n.name = 'Ash'$$); }
step second_remove { SELECT graticule.cypher('g', $$MATCH (n:Town) REMOVE n.name$$); }
step second_unique { SELECT graticule.cypher('g', $$CREATE CONSTRAINT FOR (n:Town) REQUIRE n.name IS UNIQUE$$); }
step second_commit { COMMIT; }
step users { SELECT graticule.gremlin('g', $$g.V().hasLabel('User').count()$$); }

permutation read_committed first_add second_add first_commit second_commit users
permutation read_committed first_add second_add first_rollback second_commit users
permutation repeatable_read first_add second_add first_commit second_commit users
permutation read_committed first_add second_label first_commit second_commit users
permutation read_committed first_add second_load first_commit second_commit users
permutation read_committed first_unique second_town first_commit second_commit
permutation read_committed first_required second_remove first_commit second_commit
permutation read_committed first_town second_unique first_commit second_commit
