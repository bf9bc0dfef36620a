"""A parameter that is ambiguous, missing, null or long never quietly does something else."""

import json
import random
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import psycopg
import pytest

from support.database import Connection, column, value

SETUP = """
    g.addV('user').property(T.id, 1).property('name', 'ann').as('a')
     .addV('user').property(T.id, 2).property('name', 'bob').addE('knows').from('a')
     .V(2).addE('knows').to('a').iterate()
"""


@pytest.fixture
def graph(module_database: Connection) -> Iterator[Connection]:
    with module_database.transaction(force_rollback=True):
        module_database.execute("SELECT graph_create('p')")
        run(module_database, SETUP)
        yield module_database


def run(graph: Connection, query: str, parameters: dict[str, Any] | str = "{}") -> list[Any]:
    text = parameters if isinstance(parameters, str) else json.dumps(parameters)
    rows = column(graph, "SELECT gremlin('p', %s, %s::jsonb)::text", query, text)
    return [json.loads(row, parse_float=Decimal) for row in rows]


def refused(graph: Connection, query: str, parameters: dict[str, Any], message: str) -> None:
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=message), graph.transaction():
        run(graph, query, parameters)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("g.addV('u').property(id, 'u2')", "id"),
        ("g.addV().property(label, 'u')", "label"),
        ("g.V(1).property(list, 'k', 1)", "list"),
        ("g.V(1).property(set, [k: 1])", "set"),
        ("g.V(1).property(single, 'k', 1, id, 77)", "id"),
        ("g.V().groupCount().by(label)", "label"),
        ("g.V().has(label, 'user')", "label"),
        ("g.V().has(id, gt(1))", "id"),
        ("g.V().properties().has(key, 'name')", "key"),
        ("g.V().properties().order().by(value)", "value"),
        ("g.V().order().by('name', desc)", "desc"),
        ("g.V().valueMap().select(values)", "values"),
        ("g.V().as('a').select(first, 'a')", "first"),
        ("g.V().fold().tail(local)", "local"),
        ("g.V().choose(label).option(none, id())", "none"),
        ("g.V().to(OUT)", "OUT"),
        ("g.mergeV([(id): 3])", "id"),
        ("g.mergeV([name: 'ann']).option(onMatch, [k: 1])", "onMatch"),
        ("g.mergeE([(from): 1, (IN): 2])", "from"),
        ("g.mergeE([(OUT): outV, (IN): 2]).option(Merge.outV, [(T.id): 1])", "outV"),
        ("g.withSack(0).inject(1).sack(max)", "max"),
        ("g.inject(datetime()).dateAdd(day, 1)", "day"),
        ("g.inject(1).is(typeOf(number))", "number"),
        ("g.inject(1).asNumber(long)", "long"),
        ("g.V(1).shortestPath().with(ShortestPath.edges, IN)", "IN"),
        ("g.inject(NaN)", "NaN"),
    ],
)
def test_name_of_both_a_token_and_a_parameter(graph: Connection, query: str, name: str) -> None:
    refused(graph, query, {name: "x"}, f'"{name}" could be .* or the parameter')
    run(graph, query)


@pytest.mark.parametrize(
    ("query", "parameters", "results"),
    [
        ("g.V(id).values('name')", {"id": 2}, ["bob"]),
        ("g.V().hasId(id).id()", {"id": 2}, [2]),
        ("g.V().has(T.id, neq(id)).id()", {"id": 2}, [1]),
        ("g.V().has(label, 'name', value).id()", {"label": "user", "value": "ann"}, [1]),
        ("g.addV(label).property(T.id, id).label()", {"label": "u", "id": 9}, ["u"]),
        ("g.V(1).property(key, value).values(key)", {"key": "k", "value": 5}, [5]),
        ("g.addE('e').from(from).to(to).inV().id()", {"from": 1, "to": 2}, [2]),
        ("g.mergeV([(T.id): id]).values('name')", {"id": 1}, ["ann"]),
        ("g.V().id().is(between(min, max))", {"min": 2, "max": 3}, [2]),
        ("g.inject(list).unfold()", {"list": [4]}, [4]),
        ("g.V().id().order().limit(first)", {"first": 1}, [1]),
    ],
)
def test_place_that_takes_only_values(
    graph: Connection, query: str, parameters: dict[str, Any], results: list[Any]
) -> None:
    for name in parameters:
        misspelt = {key + "x" * (key == name): given for key, given in parameters.items()}
        refused(graph, query, misspelt, f'no parameter binds the variable "{name}"')
    assert run(graph, query, parameters) == results


def test_keys_of_a_map_are_compared_with_bare_tokens(graph: Connection) -> None:
    query = "g.V(1).elementMap().unfold().where(select(keys).is(without(id, label)))"
    assert run(graph, query) == [{"name": "ann"}]


@pytest.mark.parametrize("empty", [None, []])
@pytest.mark.parametrize(
    "query",
    [
        "g.V(x)",
        "g.E(x)",
        "g.V(1).V(x)",
        "g.V().hasId(x)",
        "g.V().out().hasId(x)",
        "g.V().hasId(within(x))",
        "g.V().has('name', x)",
        "g.V().has('absent', x)",
        "g.V().has('name', within(x))",
        "g.V().has('name', lte(x))",
    ],
)
def test_nothing_matches_nothing(graph: Connection, query: str, empty: Any) -> None:
    assert run(graph, query, {"x": empty}) == []


@pytest.mark.parametrize(
    "step",
    [
        "has(x)",
        "has(x,'ann')",
        "hasLabel(x)",
        "out(x)",
        "bothE(x)",
        "values(x)",
        "properties(x)",
        "has('name',startingWith(x))",
        "has('name',regex(x))",
        "properties().hasKey(x)",
    ],
)
def test_null_name_matches_nothing(graph: Connection, step: str) -> None:
    assert run(graph, f"g.V().{step}", {"x": None}) == []


@pytest.mark.parametrize(
    "query",
    [
        "g.V().has('name', neq(x)).drop()",
        "g.V().hasId(without(x)).drop()",
        "g.V().hasNot(x).drop()",
        "g.V().not(has('name', x)).drop()",
        "g.V().has('name', not(eq(x))).drop()",
        "g.V().has('name', eq(x).negate()).drop()",
        "g.V().has('name', notContaining(x)).drop()",
        "g.V().where(values('name').fold().none(eq(x))).drop()",
        "g.mergeV(x)",
        "g.mergeE(x).drop()",
        "g.mergeV(x).option(onMatch, [k: 1])",
        "g.inject([x]).unfold().mergeV().property('k', 1)",
        "g.inject([row: x]).mergeV(select('row')).drop()",
        "g.V(1).property(x)",
        "g.V(1).property(single, x)",
        "g.addV().property(x)",
        "g.addV(x)",
        "g.addV().property(T.id, x)",
        "g.V(1).property(x, 1)",
        "g.mergeV([(T.id): x])",
        "g.mergeV([name: 'ann']).option(onMatch, x)",
        "g.mergeV([name: 'cy']).option(onCreate, x)",
        "g.V().limit(x).drop()",
        "g.withStrategies(PartitionStrategy(partitionKey: 'p', writePartition: x)).addV()",
    ],
)
def test_null_that_would_match_all_or_write_nothing(graph: Connection, query: str) -> None:
    refused(graph, query, {"x": None}, "null|wrong type")


def test_null_merge_does_not_change_an_only_vertex(graph: Connection) -> None:
    run(graph, "g.V(2).drop()")
    refused(graph, "g.mergeV(x).option(onMatch, [k: 1])", {"x": None}, "match everything")
    refused(graph, "g.mergeV(x).drop()", {"x": None}, "match everything")


def test_null_that_is_meant(graph: Connection) -> None:
    assert run(graph, "g.mergeV(null).count()") == [2]
    assert run(graph, "g.V().has('name', neq(null)).count()") == [2]
    assert run(graph, "g.V().not(constant(x).is(null))", {"x": None}) == []
    assert run(graph, "g.V(1).property('name', x).valueMap()", {"x": None}) == [{}]


@pytest.mark.parametrize(
    "call",
    ["gremlin(%s)", "gremlin_rows(%s) t(v text)", "gremlin_graphson(%s)", "gremlin_explain(%s)"],
)
def test_sql_null_for_params(graph: Connection, call: str) -> None:
    assert column(graph, "SELECT * FROM " + call % "'p', NULL") == []
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="params must not be NULL"):
        graph.execute("SELECT * FROM " + call % "'p', 'g.addV()', NULL")


@pytest.mark.parametrize(
    ("number", "type_name"),
    [
        ("9223372036854775807", "g:Int64"),
        ("9223372036854775808", "gx:BigInteger"),
        ("-89014103211118510721", "gx:BigInteger"),
        ("0.1", "g:Double"),
        ("0.30000000000000004", "g:Double"),
        ("19.9900000000000000000", "g:Double"),
        ("0.000000000000000000000", "g:Double"),
        ("5e-324", "g:Double"),
        ("0.30000000000000005", "gx:BigDecimal"),
        ("9007199254740993.0", "gx:BigDecimal"),
        ("3e-324", "gx:BigDecimal"),
        ("1e-400", "gx:BigDecimal"),
    ],
)
def test_type_of_a_json_number(graph: Connection, number: str, type_name: str) -> None:
    query = "SELECT gremlin_graphson('p', 'g.inject(x)', %s::jsonb) ->> '@type'"
    assert value(graph, query, f'{{"x": {number}}}') == type_name


def test_json_numbers_keep_their_digits(graph: Connection) -> None:
    draw = random.Random(1)
    numbers = [
        f"{draw.randrange(-(10**digits), 10**digits)}e{draw.choice([0, draw.randint(-340, 320)])}"
        for digits in range(1, 40)
        for _ in range(20)
    ]
    array, exact = f"[{','.join(numbers)}]", [[Decimal(number) for number in numbers]]
    assert run(graph, "g.inject(x)", f'{{"x": {array}}}') == exact

    line = f'{{"id": 11, "label": "n", "properties": {{"x": [{{"id": 900, "value": {array}}}]}}}}'
    graph.execute("SELECT graph_load('p', %s, 'graphson')", [line])
    for number, sql_type in [(12, "json"), (13, "jsonb")]:
        rows = f"""SELECT {number} AS "~id", '{array}'::{sql_type} AS x"""
        graph.execute("SELECT graph_load_query('p', %s)", [rows])
    assert run(graph, "g.V(11, 12, 13).values('x')") == exact * 3


def test_big_integers_are_distinct_keys(graph: Connection) -> None:
    sims = [89014103211118510720, 89014103211118510721, 2**63, 2**63 - 1, 2**130, 2**130 + 1]
    for sim in sims * 2:
        run(graph, "g.mergeV([sim: n]); g.mergeV([(T.id): n])", {"n": sim})
    assert run(graph, "g.V().values('sim').order()") == sorted(sims)
    assert run(graph, "g.V(ids).id()", {"ids": sims}) == sims
    assert run(graph, "g.V().has('sim', 9223372036854775807n).count()") == [1]


def test_keys_that_print_alike_are_all_kept(graph: Connection) -> None:
    counts = run(graph, "g.inject(1, 1L, 1L, '1', '1', '1').groupCount()")
    assert counts == [{"1 (Integer)": 1, "1 (Long)": 2, "1": 3}]
    shown = run(graph, "g.V(1).property('id', 'own').elementMap('id')")
    assert shown == [{"T.id": 1, "id": "own", "label": "user"}]


def test_each_traverser_has_its_own_sack(graph: Connection) -> None:
    assert run(graph, "g.withSack([]).inject([1], [2]).sack(addAll).sack()") == [[1], [2]]
    again = "g.withSack([0]).inject(1).fold().sack(addAll).constant(3).fold().sack(addAll).sack()"
    assert run(graph, again) == [[0, 3]]
