"""At a vertex with many edges, a hop seeks the far ends that can pass, and misses none."""

import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

import pytest

from support.database import Connection, column

VERTICES = 2000

SEEKS = [
    "out('a').hasId(x)",
    "in('a', 'b').hasId(xs)",
    "both().hasId(xs).path().by(T.id)",
    "out().has(T.id, within(xs)).count()",
    "to(IN).as('n').has('odd').hasId(xs).select('n')",
    "both('b').where(id().is(x))",
    "out().id().is(within(xs))",
    "out().dedup().hasId(xs)",
    "outE('a').inV().hasId(xs)",
    "outE().as('e').inV().hasId(xs).select('e')",
    "inE().has(T.label, 'a').outV().hasId(xs)",
    "inE('b').where(outV().hasId(xs))",
    "bothE().where(otherV().hasId(xs))",
    "where(out().hasId(x))",
    "not(in('a').hasId(x))",
    "as('h').V(xs).as('n').select('h').outE().where(inV().as('n'))",
    "as('h').V(xs).as('n').select('h').inE('a').as('e').outV().where(eq('n')).select('e')",
]

# In each, something before the filter sees or counts the other edges, or the filter is elsewhere.
READS_ALL = [
    "out().limit(500).hasId(xs)",
    "out().aggregate('all').hasId(x).cap('all').count(local)",
    "out().filter(aggregate('all')).hasId(x).cap('all').count(local)",
    "out().dedup().by('odd').hasId(xs)",
    "out().not(hasId(xs)).count()",
    "out().or(hasId(x), has('odd')).count()",
    "bothE().inV().hasId(xs).count()",
    "outE().outV().hasId(xs).count()",
    "outE().where(inV().in().hasId(xs)).count()",
    "as('n').outE().inV().as('n').where(eq('n')).path().count()",
]


@pytest.fixture(scope="module")
def hubs(module_database: Connection) -> Connection:
    """The same edges in both models, some parallel, some packed and some recent."""
    random = Random(3)
    others = [0] * 5 + [7] * 600 + random.choices(range(VERTICES), k=6000)
    edges = [(*random.sample([0, other], 2), random.choice("abc")) for other in others]
    vertices = "".join(f"urn:{n},v,{'1' * (n % 2)}\n" for n in range(VERTICES))
    module_database.execute("SELECT graph_create('property'), graph_create('rdf', 'rdf')")
    load = "SELECT graph_load(%s, %s, %s)"
    module_database.execute(load, ["property", "~id,~label,odd\n" + vertices, "csv"])
    for part in (edges[:6000], edges[6000:]):
        module_database.execute("SELECT graph_pack('property'), graph_pack('rdf')")
        rows = "".join(f"urn:{start},urn:{end},{label}\n" for start, end, label in part)
        module_database.execute(load, ["property", "~from,~to,~label\n" + rows, "csv"])
        triples = "".join(
            f"<urn:{start}> <urn:{name}> <urn:{end}> .\n" for start, end, name in part
        )
        module_database.execute(load, ["rdf", triples, "ntriples"])
    return module_database


@pytest.fixture
def graphs(hubs: Connection) -> Iterator[Connection]:
    with hubs.transaction(force_rollback=True):
        yield hubs


def ask(graphs: Connection, function: str, graph: str, query: str) -> list[Any]:
    ids = [f"urn:{n}" for n in (1999, 0, 7, 7, 50, 51, 52, 900, 901, "none")]
    parameters = json.dumps({"x": "urn:7", "xs": ids})
    if graph == "rdf":
        query = re.sub(r"'([abc])'", r"'urn:\1'", query)
    return column(graphs, f"SELECT {function}", graph, query, parameters)


@pytest.mark.parametrize("writes", ["", "g.V('none').drop(); "])
@pytest.mark.parametrize("steps", SEEKS + READS_ALL)
def test_same_answers(graphs: Connection, steps: str, writes: str) -> None:
    for graph in ["property"] if writes else ["property", "rdf"]:
        answers = []
        for optimize in ("off", "on"):
            graphs.execute(f"SET graticule.optimize = {optimize}")
            query = f"{writes}g.V('urn:0', 'urn:50', 'urn:7').{steps}"
            answers.append(ask(graphs, "gremlin(%s, %s, %s)", graph, query))
        assert answers[0] == answers[1]


@pytest.mark.parametrize("graph", ["property", "rdf"])
@pytest.mark.parametrize("steps", SEEKS)
def test_few_edges_are_read(graphs: Connection, graph: str, steps: str) -> None:
    query = f"g.V('urn:0').{steps}".replace("(xs)", "('urn:50', 'urn:900')").replace("(x)", "('-')")
    plan = "\n".join(ask(graphs, "gremlin_explain(%s, %s, %s, true)", graph, query))
    assert max(int(count) for count in re.findall(r"traversers=(\d+)", plan)) < 30, plan


def test_far_end_that_the_call_adds(graphs: Connection) -> None:
    query = """g.inject(1, 2).coalesce(V('urn:0').out('a').hasId('new').constant('found'),
               addV().property(T.id, 'new').addE('a').from(V('urn:0')).constant('added'))"""
    assert ask(graphs, "gremlin(%s, %s, %s)", "property", query) == ["added", "found"]
