"""What JSON-LD's suite does not cover: messages, limits, and documents read in pieces."""

import json

import psycopg
import pytest
from psycopg.types.json import Jsonb

from support.database import column, value

VOCABULARY = {"@vocab": "urn:"}


@pytest.fixture(scope="module")
def created(module_database):
    module_database.execute("SELECT graph_create('g', 'rdf'), graph_create('copy', 'rdf')")
    return module_database


@pytest.fixture
def db(created):
    with created.transaction(force_rollback=True):
        yield created


def load(db, document, graph="g", **options):
    text = document if isinstance(document, str) else json.dumps(document)
    statement = "SELECT graph_load(%s, %s, 'jsonld', options => %s)"
    return value(db, statement, graph, text, Jsonb(options))


def quads(db, graph="g"):
    return sorted(column(db, "SELECT graph_export(%s, 'nquads')", graph))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (
            '{"@context": "https://schema.org"}',
            'pass <https://schema.org> in the option "contexts"',
        ),
        ('{"@id": "ann", "urn:p": 1}', "<ann> has no base to resolve against; pass base_iri"),
        ('[{"urn:p": 1},\n {"@id": 7}]', "line 2, column 10: invalid @id value"),
        ('{"@graph": [{},\n{"urn:p": 1 2}]}', 'line 2, column 13: expected "," or "}"'),
        ('{"@graph": [{} {}]}', 'expected "," or "]"'),
        ('{"@graph": [{}', 'expected "]"'),
        ('{"urn:p": "\\ud800"}', "half of a surrogate pair"),
        ("[{},]", "expected a value"),
        ("[{}", 'expected "," or "]"'),
        ("{} {}", "expected the end"),
        ("7", "expected an object or an array"),
        ("", "expected a value"),
    ],
)
def test_refused(db, document, cause):
    with pytest.raises(psycopg.errors.InvalidTextRepresentation) as caught:
        load(db, document)
    assert cause in str(caught.value)


def test_what_is_left_out_is_reported_once(db):
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    items = [{"@context": {"no": None}, "no": 1, "urn:p": n, "nmae": 2} for n in range(70_000)]
    assert load(db, items) == 70_000
    assert [text for text in warnings if "left out" in text] == [
        'JSON-LD left out 70000 entries, such as "nmae" at line 1, which no context defines'
    ]


def test_nothing_is_lost_to_a_repeated_key_a_large_integer_or_an_odd_label(db):
    load(db, '{"@id": "_:a b", "urn:p": 12345678901234567891, "urn:p": {"@id": "_:a b"}}')
    number, loop = (line.split() for line in quads(db))
    assert number[2].startswith('"12345678901234567891"^^')
    assert loop[0] == loop[2] == number[0]


def test_a_graph_is_named_and_has_its_context_after_its_items(db):
    graph = [{"@id": "ex:s", "p": [1]}]
    load(db, {"@graph": graph, "@id": "urn:g", "@context": VOCABULARY | {"ex": "http://e/"}})
    assert column(db, "SELECT graph_export('g', 'trig')") == [
        "@prefix ex: <http://e/> .",
        "",
        "<urn:g> {",
        "    ex:s <urn:p> 1 .",
        "}",
    ]


@pytest.mark.parametrize("shape", ["array", "graph"])
def test_a_large_document_needs_little_more_memory_than_one_item(db, shape):
    """Each item names a context of many terms, and applies a type's."""
    terms = {f"t{n}": f"urn:t{n}" for n in range(2000)}
    contexts = {"urn:c": {"@context": terms | {"T": {"@id": "urn:T", "@context": VOCABULARY}}}}
    items = [{"@context": "urn:c", "@type": "T", "p": n} for n in range(30_000)]
    db.execute("SET LOCAL graticule.memory_limit = '8MB'")
    assert load(db, items if shape == "array" else {"@graph": items}, contexts=contexts) == 60_000


def test_a_large_named_graph_is_exported_as_several_items(db):
    rows = """SELECT n / 70000 AS "~id", 'urn:g' AS "~graph", n FROM generate_series(0, 149999) n"""
    value(db, "SELECT graph_load_query('g', %s)", rows)
    document = "\n".join(column(db, "SELECT graph_export('g', 'jsonld')"))
    assert [item["@id"] for item in json.loads(document)] == ["urn:g", "urn:g"]
    assert load(db, document, "copy") == 150_000


def test_lists_that_nest_deeply_load_back(db):
    value(db, "SELECT graph_load('g', %s, 'turtle')", f"<urn:s> <urn:p> {'(' * 1500}{')' * 1500} .")
    document = "\n".join(column(db, "SELECT graph_export('g', 'jsonld')"))
    assert load(db, document, "copy") == len(quads(db))


@pytest.mark.parametrize(
    ("document", "contexts", "sqlstate", "cause"),
    [
        ('{"urn:p":' * 1001 + "1" + "}" * 1001, {}, "54001", "at most 1000 deep"),
        ({"@context": [{}] * 2001}, {}, "54001", "at most 2000 contexts"),
        ({"@context": "urn:a"}, {"urn:a": {"@context": "urn:a"}}, "22P02", "context overflow"),
        ({"urn:p": [0] * 1_000_000}, {}, "53200", "needs more memory"),
        ({"@context": {"@vocab": "urn:" + "a" * 10**6}} | dict.fromkeys(map(str, range(99)), 1),
         {}, "53200", "needs more memory"),
    ],
    ids=["nesting", "contexts", "circle", "values", "long IRIs"],
)  # fmt: skip
def test_limits(db, document, contexts, sqlstate, cause):
    db.execute("SET LOCAL graticule.memory_limit = '16MB'")
    with pytest.raises(psycopg.Error, match=cause) as caught:
        load(db, document, contexts=contexts)
    assert caught.value.sqlstate == sqlstate
