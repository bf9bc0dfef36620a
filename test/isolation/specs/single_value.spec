# A single-valued property keeps one value, and an id one element, whoever comes second. A text
# that a compaction frees meanwhile is still there for the transaction that uses it.

setup
{
    SELECT graticule.graph_create('g');
    SELECT count(*) FROM graticule.gremlin('g', $$g.addV().property(T.id, 1).addV().property(T.id, 2).property('name', 'old')$$);
    SELECT graticule.graph_pack('g');
}
teardown { SELECT graticule.graph_drop('g'); }

session first
setup { BEGIN; }
step first_set { SELECT graticule.gremlin('g', $$g.V(1).property(single, 'name', 'old').count()$$); }
step first_add { SELECT graticule.gremlin('g', $$g.addV().property(T.id, 'x').count()$$); }
step first_commit { COMMIT; }

session second
step second_set { SELECT graticule.gremlin('g', $$g.V(1).property(single, 'name', 'new').count()$$); }
step second_add { SELECT graticule.gremlin('g', $$g.addV().property(T.id, 'x').count()$$); }
step free_old { SELECT graticule.gremlin('g', $$g.V(2).drop()$$); SELECT graticule.graph_pack('g'); }
step names { SELECT graticule.gremlin('g', $$g.V(1).values('name').fold()$$), ARRAY(SELECT graticule.graph_check('g')) AS problems; }

permutation first_set second_set first_commit names
permutation first_add second_add first_commit
permutation first_set free_old first_commit names
