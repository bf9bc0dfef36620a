"""The patterns of match() wait for the labels that they read."""

import pytest

from support.graphs import gremlin


@pytest.mark.parametrize("optimize", ["on", "off"])
@pytest.mark.parametrize(
    "patterns",
    [
        "as('a').where(eq({})), as('a').out().as('b'), as('b').out().as('c')",
        "where('a', neq({})), as('a').out().as('b'), as('b').both().as('c')",
        "as('a').out().as('b'), as('b').out().where(eq({})).as('d'), as('d').out().as('e'), as('b').out().as('c')",
    ],
)
def test_a_parameter_may_name_a_label_that_a_later_pattern_binds(database, patterns, optimize):
    database.execute(f"SELECT graph_create('m'); SET graticule.optimize = {optimize}")
    gremlin(
        database,
        "m",
        "g.addV().as('a').addV().as('b').addE('k').from('a').to('b').addE('k').from('b').to('a').addV().addE('k').to('b')",
    )
    query = f"g.V().match({patterns}).count()"
    assert (
        gremlin(database, "m", query.format("p"), p="c")
        == gremlin(database, "m", query.format("'c'"))
        != [0]
    )
