"""Long chains and large collections, on which work that grew faster than the job would not end."""

import pytest

from support.database import column

LENGTH = 50_000
TO_THE_END = f"until(hasId({LENGTH}))"

ANSWERS = {
    f"g.V(1).shortestPath().with(ShortestPath.target, hasId({LENGTH})).count(local)": LENGTH,
    f"g.V(1).shortestPath().with(ShortestPath.target, hasId({LENGTH}))"
    ".with(ShortestPath.includeEdges).count(local)": 2 * LENGTH - 1,
    f"g.V(1).repeat(out().simplePath()).{TO_THE_END}.path().count(local)": LENGTH,
    "g.V(1).repeat(out()).emit().order().by('n', desc).limit(1).path().count(local)": LENGTH,
    "g.V(1).repeat(out().as('a')).emit().barrier().tail().select(all, 'a').count(local)": LENGTH
    - 1,
    "g.V().values('n').fold().as('x').V().values('n').where(within('x')).count()": LENGTH,
    "g.V().limit(30000).fold().as('x').V().where(without('x')).count()": LENGTH - 30_000,
    "g.V().both().aggregate('x').by('n').where(within('x')).by('n').by().count()": 2 * LENGTH - 2,
    "g.V().fold().as('x').unfold().repeat(out()).emit().times(2).barrier()"
    ".where(within('x')).count()": 2 * LENGTH - 3,
    "g.V().group('m').by('n').by(out().count()).as('v')"
    ".select('m').select(select('v').values('n')).sum()": LENGTH - 1,
    "g.V().sample(30000).by('n').dedup().count()": 30_000,
    "g.V().project('n').by('n').as('row').addE('same')"
    ".from(V().where(eq('row')).by('n')).to(V().where(eq('row')).by(id).by('n'))"
    ".count()": LENGTH,
    "g.inject(1)" + ".fold()" * 3000 + ".count()": 1,
}


@pytest.fixture(scope="module")
def chain(module_database):
    module_database.execute(f"""
        SELECT graph_create('chain');
        SELECT graph_load_query('chain', $$
            SELECT n AS "~id", 'link' AS "~label", n FROM generate_series(1, {LENGTH}) AS n $$);
        SELECT graph_load_query('chain', $$
            SELECT n - 1 AS "~from", n AS "~to", 'next' AS "~label"
            FROM generate_series(2, {LENGTH}) AS n $$);
        SET graticule.memory_limit = '128MB'""")
    return module_database


@pytest.mark.parametrize("traversal", ANSWERS, ids=lambda traversal: traversal[:70])
def test_a_long_chain_takes_little_memory(chain, traversal):
    with chain.transaction(force_rollback=True):
        assert column(chain, "SELECT gremlin('chain', %s)", traversal) == [ANSWERS[traversal]]
