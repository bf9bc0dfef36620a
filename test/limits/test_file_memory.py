"""Loads and exports keep to graticule.memory_limit, and sorting values leaves no garbage."""

import psycopg
import pytest

from support.database import value
from support.process import memory

LIMIT = 16 * 2**20
BULK = '{"@type": "g:BulkSet", "@value": [true, 30000000]}'
PREFIXES = "".join(f"PREFIX p{n}: <{n}>" for n in range(2000))

# Small documents that take far more memory than their size.
GREEDY = {
    "bulk": ("web", "graphson", '{"id": "x", "properties": {"a": [{"value": ' + BULK + "}]}}"),
    "lists": ("web", "graphson", '{"id": "x", "label": [' + "[]," * 3_000_000 + "[]]}"),
    "values": ("web", "csv", "~id,a:String[]\nx," + ";" * 10_000_000),
    "prefixes": ("facts", "turtle", f"BASE <urn:{'a' * 100_000}/> {PREFIXES}"),
    "attributes": (
        "web",
        "graphml",
        "<graphml " + " ".join(f"a{n}=''" for n in range(300_000)) + "/>",
    ),
}


def load_past_the_limit(backend, name):
    graph, format, document = GREEDY[name]
    backend.execute(f"SET graticule.memory_limit = '{LIMIT}B'")
    with pytest.raises(psycopg.errors.OutOfMemory, match="graph load needs more memory"):
        backend.execute("SELECT graph_load(%s, %s, %s)", [graph, document, format])


@pytest.mark.parametrize("name", GREEDY)
def test_a_greedy_document_is_refused(backend, name):
    stored = "SELECT count(*) FROM graph_export(%s, 'nquads')"
    before = value(backend, stored, GREEDY[name][0])
    load_past_the_limit(backend, name)
    assert value(backend, stored, GREEDY[name][0]) == before


@pytest.mark.parametrize("name", GREEDY)
def test_peak_memory_stays_near_the_limit(backend, name):
    before = memory(backend.info.backend_pid, "VmHWM")
    load_past_the_limit(backend, name)
    assert memory(backend.info.backend_pid, "VmHWM") - before < 5 * LIMIT


@pytest.fixture
def ring(backend):
    """Is loaded and then read under a limit far below its size."""
    with backend.transaction(force_rollback=True):
        backend.execute(
            """SET LOCAL graticule.memory_limit = '1MB';
               SELECT graph_create('ring');
               SELECT graph_load_query('ring', $$
                   SELECT md5(n::text) AS "~id" FROM generate_series(0, 29999) AS n $$);
               SELECT graph_load_query('ring', $$
                   SELECT md5(n::text) AS "~from", md5(((n + 1) % 30000)::text) AS "~to"
                   FROM generate_series(0, 29999) AS n $$)"""
        )
        yield backend


def test_exports_stream(ring):
    lines = {"graphson": 30_000, "csv": 60_002, "dot": 60_002, "ntriples": 90_000}
    for format, count in lines.items():
        assert value(ring, "SELECT count(*) FROM graph_export('ring', %s)", format) == count


def test_ordering_elements_leaves_no_garbage(ring):
    """Each comparison reads two ids, which together come to four times the limit."""
    ring.execute(f"SET LOCAL graticule.memory_limit = '{LIMIT}B'")
    assert value(ring, "SELECT gremlin('ring', 'g.V().order().fold().count(local)')") == 30_000
