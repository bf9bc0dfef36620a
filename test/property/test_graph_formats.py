"""A property graph that is exported and loaded again is the same graph."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.database import column
from support.graphson import Digits, decode, dump, tagged

TRICKY = " ,;\"\\\n\r\t:~<&'é😀"
texts = st.text(TRICKY + "ab1\0\x01", max_size=6)
names = st.text(TRICKY + "ab", min_size=1, max_size=3).filter(lambda name: name[0] != "~")
ids = st.integers(0, 2**31 - 1) | names | st.sampled_from(["~id", "007", "-0", "1.0"])


def typed(name, contents):
    return contents.map(lambda content: tagged(name, content))


def integers(bits):
    return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def reals(width):
    finite = st.floats(width=width, allow_nan=False, allow_infinity=False)
    return finite | st.sampled_from(["NaN", "Infinity", "-Infinity"])


def iso(moment):
    return moment.isoformat()


scalars = st.one_of(
    texts,
    st.booleans(),
    typed("gx:Byte", integers(8)),
    typed("gx:Int16", integers(16)),
    typed("g:Int32", integers(32)),
    typed("g:Int64", integers(64)),
    typed("gx:BigInteger", integers(100)),
    typed("g:Float", reals(32)),
    typed("g:Double", reals(64)),
    typed("gx:BigDecimal", st.decimals(-(10**20), 10**20, places=3).map(Digits)),
    typed("g:UUID", st.uuids().map(str)),
    typed("gx:OffsetDateTime", st.datetimes().map(lambda time: time.isoformat() + "-03:30")),
    typed("gx:LocalDateTime", st.datetimes().map(iso)),
    typed("gx:LocalDate", st.dates().map(iso)),
    typed("gx:LocalTime", st.times().map(iso)),
    typed("gx:Duration", st.sampled_from(["PT0S", "PT-0.5S", "PT26H3M"])),
)
values = scalars | st.one_of(
    typed("g:List", st.lists(scalars, max_size=3)),
    typed("g:Map", st.tuples(scalars, scalars).map(list)),
)
keys = names | st.sampled_from(["a", "labelV", "labelE"])


def graphson_id(id):
    return tagged("g:Int32", id) if isinstance(id, int) else id


@st.composite
def graphs(draw):
    vertices = []
    for id in draw(st.lists(ids, min_size=1, max_size=4, unique=True)):
        held = draw(st.dictionaries(keys, st.lists(values, min_size=1, max_size=3), max_size=3))
        properties = {key: [{"value": it} for it in several] for key, several in held.items()}
        labels = draw(st.lists(names, max_size=3, unique=True))
        vertices.append({"id": graphson_id(id), "labels": labels, "properties": properties})
    for id in draw(st.lists(ids, max_size=4, unique=True)):
        start, end = (vertices[draw(st.integers(0, len(vertices) - 1))] for _ in range(2))
        properties = draw(st.dictionaries(keys, values, max_size=2))
        edge = {"id": graphson_id(id), "inV": end["id"], "properties": properties}
        start.setdefault("outE", {}).setdefault(draw(names), []).append(edge)
    return vertices


def statements(vertices):
    """All that a graph says, apart from the ids of vertex properties."""
    said = Counter()
    for vertex in vertices:
        id = decode(vertex["id"])
        labels = vertex["labels"] if "labels" in vertex else [vertex["label"]]
        said["vertex", id, *labels[:1], frozenset(labels)] += 1
        for key, several in vertex.get("properties", {}).items():
            said.update(("has", id, key, decode(it["value"])) for it in several)
        for label, edges in vertex.get("outE", {}).items():
            for edge in edges:
                held = frozenset(
                    (key, decode(it)) for key, it in edge.get("properties", {}).items()
                )
                said["edge", decode(edge["id"]), id, label, decode(edge["inV"]), held] += 1
    return said


def export(connection, graph, format):
    return column(connection, "SELECT graph_export(%s, %s)", graph, format)


@pytest.fixture(scope="module")
def two_graphs(module_database):
    module_database.execute("SELECT graph_create('original'), graph_create('copy')")
    return module_database


@pytest.mark.parametrize("format", ["graphson", "graphml", "csv", "csv_vertices csv_edges"])
@settings(max_examples=80)
@given(vertices=graphs())
def test_export_then_load(two_graphs, format, vertices):
    with two_graphs.transaction(force_rollback=True):
        graphson = "\n".join(map(dump, vertices))
        two_graphs.execute("SELECT graph_load('original', %s, 'graphson')", [graphson])
        for part in format.split():
            document = "\n".join(export(two_graphs, "original", part))
            two_graphs.execute("SELECT graph_load('copy', %s, %s)", [document, part])
        lines = export(two_graphs, "copy", "graphson")
    assert statements(json.loads(it, parse_float=Digits) for it in lines) == statements(vertices)


def test_graphml_keeps_the_types_of_ids(two_graphs):
    uuid = {"@type": "g:UUID", "@value": "41d2e28a-20a4-4ab0-b379-d810dede3786"}
    edge = {"id": "7", "inV": uuid}
    vertices = [{"id": "1", "outE": {"e": [edge]}}, {"id": uuid}, {"id": 2}]
    with two_graphs.transaction(force_rollback=True):
        graphson = "\n".join(map(json.dumps, vertices))
        two_graphs.execute("SELECT graph_load('original', %s, 'graphson')", [graphson])
        document = "\n".join(export(two_graphs, "original", "graphml"))
        two_graphs.execute("SELECT graph_load('copy', %s, 'graphml')", [document])
        original, copy = (export(two_graphs, name, "graphson") for name in ("original", "copy"))
    assert sorted(copy) == sorted(original)
