"""What a strategy hides is in no result, and what it forbids is not written."""

import psycopg
import pytest

from support.database import Connection, column

STRATEGIES = [
    "SubgraphStrategy(vertexProperties: hasKey('name'))",
    "PartitionStrategy(partitionKey: 'part', readPartitions: ['a'], includeMetaProperties: true)",
]

READS = [
    "V()",
    "V().toSet()",
    "V().fold()",
    "V().out().path()",
    "V().group().by(label)",
    "V().elementMap()",
    "V().valueMap()",
    "V().local(elementMap('name', 'pin'))",
    "V().project('name', 'pin').by('name').by('pin')",
    "V().union(format('%{name}'), format('%{pin}'))",
    "E().subgraph('s').cap('s')",
    "call('tinker.search').with('regex', 'ann|secret')",
]


@pytest.fixture(scope="module")
def graph(module_database: Connection) -> Connection:
    module_database.execute("""SELECT graph_create('p'); SELECT gremlin('p', $$
        g.addV().property('part', 'a').property('name', 'ann', 'part', 'a')
         .property('pin', 'secret', 'part', 'b').as('v').addE('self').to('v').property('part', 'a')
    $$)""")
    return module_database


@pytest.mark.parametrize("strategies", [*STRATEGIES, ", ".join(STRATEGIES)])
@pytest.mark.parametrize("steps", READS)
def test_hidden_property(graph: Connection, strategies: str, steps: str) -> None:
    for function in ("gremlin", "gremlin_graphson"):
        query = f"SELECT {function}('p', %s)"
        assert "secret" in str(column(graph, query, f"g.{steps}"))
        shown = str(column(graph, query, f"g.withStrategies({strategies}).{steps}"))
        assert "ann" in shown
        assert "secret" not in shown


@pytest.mark.parametrize(
    "strategies", [*STRATEGIES, ", ".join(STRATEGIES), ", ".join(reversed(STRATEGIES))]
)
@pytest.mark.parametrize(
    "test, passes",
    [
        ("has('pin')", False),
        ("has('pin', 'secret')", False),
        ("has(k, v)", False),
        ("has('vertex', 'pin', startingWith('s'))", False),
        ("where(out().has('pin', neq('')))", False),
        ("match(as('a').has('pin', 'secret'), as('a').out().as('b'))", False),
        ("hasNot('pin').as('a').select('a')", True),
        ("hasNot('name')", False),
        ("has('name').as('a').has('name', within('ann', v)).select('a')", True),
        ("has(T.label, 'vertex').outE().has('part', 'a')", True),
    ],
)
def test_has_cannot_probe_a_hidden_property(graph, strategies, test, passes):
    query = f"g.withStrategies({strategies}).V().{test}.count()"
    parameters = '{"k": "pin", "v": "secret"}'
    assert column(graph, "SELECT gremlin('p', %s, %s)", query, parameters) == [int(passes)]


@pytest.mark.parametrize("parameters", ['{"k": "id", "m": {}}', '{"k": "a", "m": {"label": 1}}'])
def test_reserved_key_from_a_parameter(graph: Connection, parameters: str) -> None:
    query = """g.withStrategies(ReservedKeysVerificationStrategy(throwException: true))
                .addV().property(k, 1).property(m)"""
    with pytest.raises(psycopg.errors.DataException, match="reserved word"):
        graph.execute("SELECT gremlin('p', %s, %s)", [query, parameters])
