"""The options of a load: on_conflict, label and encoding."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from support.database import column, value
from support.graphs import cypher, gremlin, problems

FIRST = """~id,~label,name,tags:String[],age:Int
1,person,Ann,a;b,30
2,person,Bob,c,40
~id,~from,~to,~label,km:Int,note
7,1,2,knows,5,old
"""
CHANGED = """~id,~label,name,tags:String[],age:Int
1,boss,Anna,b;d,
3,person,Cy,,
~id,~from,~to,~label,km:Int
7,1,3,knows,6
"""


@pytest.fixture(scope="module")
def created(module_database):
    module_database.execute("SELECT graph_create('g'), graph_create('r', 'rdf')")
    module_database.execute("SELECT graph_create('source')")
    return module_database


@pytest.fixture
def db(created):
    with created.transaction(force_rollback=True):
        yield created


def load(db, data, format="csv", graph="g", **options):
    statement = "SELECT graph_load(%s, %s, %s, options => %s)"
    return value(db, statement, graph, data, format, Jsonb(options))


def load_query(db, query, **options):
    return value(db, "SELECT graph_load_query('g', %s, %s)", query, Jsonb(options))


def contents(db):
    assert problems(db, "g") == []
    vertices = "MATCH (n) RETURN [id(n), labels(n), properties(n)] AS it ORDER BY id(n)"
    edges = "MATCH (a)-[e]->(b) RETURN [id(a), id(b), properties(e)] AS it ORDER BY id(e)"
    return [row["it"] for query in (vertices, edges) for row in cypher(db, "g", query)]


def changed_as(db, format):
    load(db, CHANGED, graph="source")
    return "\n".join(column(db, "SELECT graph_export('source', %s)", format))


@pytest.mark.parametrize("format", ["csv", "graphson"])
def test_update(db, format):
    load(db, FIRST)
    assert load(db, changed_as(db, format), format, on_conflict="update") == 1
    assert contents(db) == [
        [1, ["person", "boss"], {"name": "Anna", "tags": ["b", "d"], "age": 30}],
        [2, ["person"], {"name": "Bob", "tags": "c", "age": 40}],
        [3, ["person"], {"name": "Cy"}],
        [1, 3, {"km": 6, "note": "old"}],
    ]


@pytest.mark.parametrize("format", ["csv", "graphson"])
def test_skip(db, format):
    load(db, FIRST)
    *vertices, edge = contents(db)
    assert load(db, changed_as(db, format), format, on_conflict="skip") == 1
    assert contents(db) == [*vertices, [3, ["person"], {"name": "Cy"}], edge]


@pytest.mark.parametrize("action", ["skip", "update"])
@pytest.mark.parametrize("format", ["csv", "graphson", "graphml"])
def test_loading_twice_is_loading_once(db, format, action):
    document = changed_as(db, format)
    assert load(db, document, format, on_conflict=action) == 3
    once = contents(db)
    assert once[-1] == [1, 3, {"km": 6}]
    assert load(db, document, format, on_conflict=action) == 0
    assert contents(db) == once


@pytest.mark.parametrize(("action", "names"), [("skip", ["a", "b"]), ("update", ["d", "b"])])
def test_an_id_repeats_within_a_file(db, action, names):
    assert load(db, "~id,name\n1,a\n2,b\n1,c\n1,d", on_conflict=action) == 2
    assert gremlin(db, "g", "g.V(1, 2).values('name')") == names


def test_a_large_update_that_moves_values_between_vertices(database):
    database.execute("SET maintenance_work_mem = '1MB'; SELECT graph_create('g')")
    rows = 'SELECT n * 1000 AS "~id", md5((n + {})::text) AS name FROM generate_series(1, 30000) n'
    load_query(database, rows.format(0))
    assert load_query(database, rows.format(100), on_conflict="update") == 0
    database.execute("SELECT graph_pack('g')")
    stored = """SELECT count(*), count(*) FILTER (WHERE name = md5((id / 1000 + 100)::text))
                FROM cypher_rows('g', 'MATCH (n) RETURN id(n) AS id, n.name AS name')
                     AS t(id int, name text)"""
    assert database.execute(stored).fetchone() == (30000, 30000)
    assert problems(database, "g") == []


def test_updates_keep_constraints(db):
    load(db, FIRST)
    cypher(db, "g", "CREATE CONSTRAINT FOR (n:person) REQUIRE n.name IS UNIQUE")
    load(db, "~id,name\n1,Bob\n2,Ann", on_conflict="update")
    with pytest.raises(psycopg.errors.UniqueViolation):
        load(db, "~id,name\n1,Ann", on_conflict="update")


def test_update_replaces_the_objects_of_triples(db):
    load(db, "<a:s> <a:p> 1, 2; <a:q> 3 . <a:g> { <a:s> <a:p> 4 }", "trig", "r")
    load(
        db, "<a:s> <a:p> 5, 2 . <a:t> <a:p> 6 . <a:s> <a:p> 7 .", "trig", "r", on_conflict="update"
    )
    lines = column(db, "SELECT graph_export('r', 'nquads')")
    assert sorted(line.split('"')[1] for line in lines) == list("234567")


def test_label(db):
    load(db, "~id,~label\n1,own\n2,", label="given")
    load(db, "~id\n3", label="a;b")
    load_query(db, 'SELECT 4 AS "~id"', label=["c", "d"])
    load(db, '<graphml><edge source="1" target="2"/></graphml>', "graphml", label="e")
    assert [it[1] for it in contents(db)[:4]] == [["own"], ["given"], ["a", "b"], ["c", "d"]]
    assert gremlin(db, "g", "g.E().label()") == ["e"]


@pytest.mark.parametrize(
    ("encoding", "codec", "text"),
    [("WIN1252", "cp1252", "Zoë€"), ("latin1", "latin-1", "é"), ("SJIS", "shift_jis", "表a")],
)
def test_encoding(db, encoding, codec, text):
    """Characters lie across the edges of the reader's window."""
    long = text * 100_000
    with pytest.raises(psycopg.Error, match='option "encoding"'), db.transaction():
        load(db, f"~id,name\n1,{long}".encode(codec))
    load(db, f"~id,name\n1,{long}".encode(codec), encoding=encoding)
    document = f'<graphml><node id="{text}"/></graphml>'.encode(codec)
    with pytest.raises(psycopg.Error, match='option "encoding"'), db.transaction():
        load(db, document, "graphml")
    load(db, document, "graphml", encoding=encoding)
    assert gremlin(db, "g", "g.V(1).values('name')") == [long]
    assert gremlin(db, "g", "g.V(x).count()", x=text) == [1]


@pytest.mark.parametrize(
    ("data", "options", "sqlstate", "cause"),
    [
        (b"", {"onconflict": "skip"}, "22023", 'unknown load option "onconflict"'),
        (b"", {"on_conflict": True}, "22023", '"error", "skip" or "update"'),
        (b"", {"label": ["a", 1]}, "22023", "array of names"),
        (b"", {"encoding": "UTF-16"}, "22023", "name for an encoding"),
        (b"", {"encoding": "SQL_ASCII"}, "22023", "cannot convert"),
        (b"", {"contexts": {}}, "22023", "does not apply to CSV"),
        ("", {"encoding": "LATIN1"}, "22023", "does not apply to text"),
        (b"~id\na\x81", {"encoding": "WIN1252"}, "22P02", "line 2, column 2: byte 0x81"),
        (b"~id\n1\n1", {"on_conflict": None}, "22P02", 'duplicate vertex id "1"'),
        (b"~id\n1", {"label": "~x"}, "22P02", "reserved"),
    ],
)
def test_refused(db, data, options, sqlstate, cause):
    with pytest.raises(psycopg.Error, match=cause) as caught:
        load(db, data, **options)
    assert caught.value.sqlstate == sqlstate
