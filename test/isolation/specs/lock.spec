# graph_lock waits for the graph's writers, and then keeps them out. A large load does the same only
# if it need not wait, or is too large for a row; a compaction after its snapshot does not fail it.

setup
{
    SELECT graticule.graph_create('g');
    SELECT count(*) FROM graticule.gremlin('g', 'g.addV()');
}
teardown { SELECT graticule.graph_drop('g'); }

session locker
setup { SET graticule.fold_threshold = 100; }
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS started; }
step lock { SELECT graticule.graph_lock('g'); }
step large_load { SELECT graticule.graph_load_query('g', 'SELECT ''a'' AS "~label", i AS n FROM generate_series(1, 150) i'); }
step huge_load { SELECT graticule.graph_load_query('g', 'SELECT ''a'' AS "~label", i AS n FROM generate_series(1, 5000) i'); }
step huge_write { SELECT graticule.gremlin('g', $$g.inject(0).repeat(sideEffect(addV())).times(5000)$$); }
step count { SELECT graticule.gremlin('g', 'g.V().count()'), ARRAY(SELECT graticule.graph_check('g')) AS problems; }
step commit { COMMIT; }

session writer
step writer_begin { BEGIN; }
step writer_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS started; }
step write { SELECT graticule.gremlin('g', 'g.addV().count()'); }
step pack { SELECT graticule.graph_pack('g'); }
step writer_commit { COMMIT; }

permutation read_committed lock write count commit count
permutation writer_begin write read_committed lock writer_commit count commit
permutation repeatable_read write lock commit
permutation repeatable_read pack lock count commit
permutation writer_begin write large_load count writer_commit count
permutation writer_begin write huge_load writer_commit count
permutation writer_begin write huge_write writer_commit count
permutation repeatable_read pack huge_load count huge_write count commit count
permutation writer_repeatable huge_load write writer_commit
