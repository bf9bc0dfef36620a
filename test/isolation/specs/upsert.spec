# Two upserts of one key make one vertex. A writer whose snapshot is too old gets 40001.

setup { SELECT graticule.graph_create('g'); }
teardown { SELECT graticule.graph_drop('g'); }

session first
setup { BEGIN; }
step first_merge { SELECT graticule.gremlin('g', $$g.mergeV([k:1]).count()$$); }
step first_commit { COMMIT; }
step first_rollback { ROLLBACK; }

session second
step read_committed { BEGIN ISOLATION LEVEL READ COMMITTED; }
step repeatable_read { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step second_merge { SELECT graticule.gremlin('g', $$g.mergeV([k:1]).count()$$); }
step second_commit { COMMIT; }
step vertices { SELECT graticule.gremlin('g', $$g.V().count()$$); }

permutation read_committed first_merge second_merge first_commit second_commit vertices
permutation repeatable_read first_merge second_merge first_commit second_commit vertices
permutation serializable first_merge second_merge first_commit second_commit vertices
permutation repeatable_read first_merge second_merge first_rollback second_commit vertices
