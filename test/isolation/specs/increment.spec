# No increment is lost, a new label is no conflict, and a reader never waits for a writer.

setup
{
    SELECT graticule.graph_create('g');
    SELECT count(*) FROM graticule.gremlin('g', $$g.addV().property(T.id, 1).property('n', 0)$$);
}
teardown { SELECT graticule.graph_drop('g'); }

session first
setup { BEGIN; }
step first_add { SELECT graticule.gremlin('g', $$g.addV('fresh').V(1).property('n', union(values('n'), constant(1)).sum()).values('n')$$); }
step first_commit { COMMIT; }

session second
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step second_add { SELECT graticule.gremlin('g', $$g.addV('fresh').V(1).property('n', union(values('n'), constant(1)).sum()).values('n')$$); }
step second_commit { COMMIT; }
step read { SELECT graticule.gremlin('g', $$g.V(1).project('n', 'fresh').by('n').by(V().hasLabel('fresh').count())$$); }

permutation read_committed first_add read second_add first_commit read second_commit
permutation repeatable_read read first_add first_commit read second_add second_commit read
permutation serializable read first_add first_commit read second_add second_commit read
