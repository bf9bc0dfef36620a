# A snapshot from before a fold and a vacuum still reads the old blocks, cached or not.

setup
{
    SELECT graticule.graph_create('g');
    SELECT graticule.graph_load_query('g', 'SELECT i AS "~id", i AS n FROM generate_series(1, 1000) i');
    SELECT graticule.graph_pack('g');
}
teardown { SELECT graticule.graph_drop('g'); }

session reader
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; SELECT 1 AS started; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS started; }
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT 1 AS started; }
step sum { SELECT graticule.gremlin('g', $$g.V().values('n').sum()$$); }
step commit { COMMIT; }

session writer
step delete { SELECT graticule.gremlin('g', $$g.V().has('n', gt(10)).drop()$$); }
step fold { SELECT graticule.graph_pack('g'); }
step vacuum { VACUUM g.blocks, g.recent; }

permutation read_committed sum delete fold vacuum sum commit
permutation repeatable_read delete fold vacuum sum commit sum
permutation serializable sum delete fold vacuum sum commit sum
