"""Loading from server files, and inputs too large for one window or one batch."""

import gzip
import json

import psycopg
import pytest

from support.database import column, install_postgis, value
from support.shared import load_air_routes, shared_path

FIRST, SECOND = gzip.compress(b"~id\n1\n"), gzip.compress(b"2\n")


@pytest.fixture
def graph(database):
    database.execute("SELECT graph_create('g')")
    return database


def load_file(connection, path, data):
    path.write_bytes(data)
    path.chmod(0o644)
    return value(connection, "SELECT graph_load_file('g', %s)", str(path))


def export(connection, format, graph="g"):
    return column(connection, "SELECT graph_export(%s, %s)", graph, format)


def test_characters_quotes_and_line_ends_across_windows(graph, server_folder):
    rows = [f'{n},vertex,"{"😀é" * (n % 7)}""\r\n{n}"' for n in range(30_000)]
    rows.append(f"30000,vertex,{'é' * 300_000}")
    data = "\r\n".join(["\ufeff~id,~label,text", *rows]).encode()
    assert load_file(graph, server_folder / "V.CSV.gz", gzip.compress(data)) == len(rows)
    assert "\n".join(export(graph, "csv_vertices")[1:]) == "\n".join(rows)


def test_gzip_members_and_padding(graph, server_folder):
    data = FIRST + gzip.compress(b"") * 5000 + SECOND + bytes(100_000)
    assert load_file(graph, server_folder / "v.csv.gz", data) == 2


def test_position_far_into_a_file(graph, server_folder):
    data = "~id,n:Int\n" + "".join(f"é{n},{n}\n" for n in range(50_000)) + "éé,x"
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="line 50002, column 4"):
        load_file(graph, server_folder / "v.csv", data.encode())


@pytest.mark.parametrize(
    ("name", "data", "sqlstate", "cause"),
    [
        ("v.csv.gz", gzip.compress(b"~id\n1\n2\n")[:-6], "22P02", "cut short"),
        ("v.csv.gz", FIRST + b"x" + SECOND[1:], "22P02", "damaged"),
        ("v.csv.gz", FIRST + b"\0" + SECOND[1:], "22P02", "damaged"),
        ("v.csv.gz", FIRST + SECOND[:-8] + bytes(8), "22P02", "damaged"),
        ("v.csv.gz", FIRST + SECOND[:1], "22P02", "cut short"),
        ("v.csv.gz", FIRST + b"3\n4\n", "22P02", "damaged"),
        ("v.csv", "~id\n1".encode("utf-16"), "22P02", "save the file as UTF-8"),
        ("v.csv", "~id\né".encode()[:-1], "22P02", "line 2, column 1"),
        ("v.txt", b"~id\n1", "22023", "from its ending"),
    ],
    ids=[
        "truncated",
        "member's first byte",
        "member's first byte zeroed",
        "member's checksum",
        "member cut",
        "trailing text",
        "utf-16",
        "half a character",
        "ending",
    ],
)
def test_refused_files(graph, server_folder, name, data, sqlstate, cause):
    with pytest.raises(psycopg.Error, match=cause) as caught:
        load_file(graph, server_folder / name, data)
    assert caught.value.sqlstate == sqlstate


def test_missing_file_and_folder(graph, server_folder):
    with pytest.raises(psycopg.errors.UndefinedFile):
        graph.execute("SELECT graph_load_file('g', %s)", [str(server_folder / "absent.csv")])
    with pytest.raises(psycopg.errors.WrongObjectType):
        graph.execute("SELECT graph_load_file('g', %s, 'csv')", [str(server_folder)])


def test_graphml_in_its_declared_encoding(graph, server_folder):
    document = '<?xml version="1.0" encoding="ISO-8859-1"?><graphml><node id="{}"/></graphml>'
    load_file(graph, server_folder / "g.graphml", document.format("é").encode("latin-1"))
    graph.execute("SELECT graph_load('g', %s, 'graphml')", [document.format("ü")])
    assert sorted(export(graph, "csv_vertices")[1:]) == ["é,vertex", "ü,vertex"]


def test_ids_are_checked_across_batches(graph):
    """Ids far apart fill the loader's sets, so that it has to write several batches."""
    ids = [n * 1000 for n in range(20_000)]
    weight = {"properties": {"weight": 1}}
    lines = [
        json.dumps(
            {
                "id": id,
                "outE": {"next": [{"id": id, "inV": ids[(n + 9000) % len(ids)], **weight}]},
                "inE": {"next": [{"id": ids[n - 9000], "outV": ids[n - 9000]}]},
            }
        )
        for n, id in enumerate(ids)
    ]
    graph.execute("SET maintenance_work_mem = '1MB'")
    statement = "SELECT graph_load('g', %s, 'graphson')"
    with pytest.raises(psycopg.Error, match='line 20001, column 1: duplicate vertex id "1000"'):
        value(graph, statement, "\n".join([*lines, '{"id": 1000}']))
    assert value(graph, statement, "\n".join(lines)) == 2 * len(ids)
    assert value(graph, "SELECT gremlin('g', 'g.E().values(\"weight\").sum()')") == len(ids)
    assert column(graph, "SELECT graph_check('g')") == []


def test_postgis_columns(graph):
    install_postgis(graph)
    query = """SELECT 1 AS "~id", 'SRID=3857;POINT Z (1 2 3)'::postgis.geometry AS a,
                      'POINT(4 5)'::postgis.geography AS b"""
    graph.execute("SELECT graph_load_query('g', %s)", [query])
    assert export(graph, "csv_vertices") == [
        "~id,~label,a:Geometry,b:Geometry",
        "1,vertex,SRID=3857;POINT(1 2 3),SRID=4326;POINT(4 5)",
    ]


def test_air_routes(graph):
    load_air_routes(graph)
    assert len(export(graph, "csv_vertices", "air")) == 1 + 3749
    assert len(export(graph, "csv_edges", "air")) == 1 + 57645
    data = shared_path("data/air-routes/air-routes-small-latest.graphml").read_bytes()
    elements = data.count(b"<node ") + data.count(b"<edge ")
    assert value(graph, "SELECT graph_load('g', %s, 'graphml')", data) == elements


def test_io_writes_what_it_reads(graph, server_folder):
    graph.execute("SELECT graph_create('copy'), graph_load('g', E'~id,n:Int\\n1,2', 'csv')")
    path = json.dumps({"path": str(server_folder / "g.json")})
    graph.execute("SELECT gremlin('g', 'g.io(path).write()', %s)", [path])
    graph.execute("SELECT gremlin('copy', 'g.io(path).read()', %s)", [path])
    assert export(graph, "graphson", "copy") == export(graph, "graphson")

    with graph.transaction(force_rollback=True):
        graph.execute("CREATE ROLE io_writer; SELECT graph_grant('copy', 'io_writer', 'write')")
        graph.execute("SET LOCAL ROLE io_writer")
        for verb in ("read", "write"):
            refused = pytest.raises(psycopg.Error, match=f"denied to {verb} a server file")
            with refused, graph.transaction():
                graph.execute(f"SELECT gremlin('copy', 'g.io(path).{verb}()', %s)", [path])


def test_a_refused_export_spares_the_file(graph, server_folder):
    graph.execute("SELECT graph_create('r', 'rdf')")
    path = server_folder / "kept.csv"
    path.write_text("kept")
    path.chmod(0o666)
    with pytest.raises(psycopg.errors.FeatureNotSupported, match="holds a property graph"):
        graph.execute("SELECT gremlin('r', %s)", [f"g.io('{path}').write()"])
    assert path.read_text() == "kept"


def test_query_results_that_spill_and_are_toasted(graph):
    graph.execute(
        """CREATE TABLE notes AS
           SELECT n AS "~id", repeat(md5(n::text), CASE n WHEN 7 THEN 50000 ELSE 1 END) AS note
           FROM generate_series(1, 5000) AS n;
           SET work_mem = '64kB'"""
    )
    assert value(graph, "SELECT graph_load_query('g', 'TABLE notes')") == 5000
    expected = column(graph, """SELECT "~id" || ',vertex,' || note FROM notes ORDER BY "~id" """)
    assert export(graph, "csv_vertices")[1:] == expected


def test_terms_that_are_looked_up_in_batches(database):
    """A dictionary of over 100,000 terms takes a load's terms in batches, which changes nothing."""
    quads = [f'<urn:s{n}> <urn:p> "{n}"@en <urn:old> .' for n in range(55_000)]
    database.execute("SELECT graph_create('g', 'rdf'); SET maintenance_work_mem = '1MB'")
    assert value(database, "SELECT graph_load('g', %s, 'nquads')", "\n".join(quads)) == len(quads)

    # Old and new terms, long ones and triple terms; then one statement larger than a batch.
    def term(n):
        forms = ('"{}"@en', "<urn:s{}>", '<<( <urn:s{}> <urn:q> "x" )>>', '"{}' + "long" * 70 + '"')
        return forms[n % 4 if n % 50 < 4 else n % 2].format(n * 7919 % 90_000)

    triples = [f"<urn:s{n % 70_000}> <urn:p> {term(n)}" for n in range(80_000)]
    objects = [f"<urn:s{n}>" for n in range(40_000, 110_000)]
    trig = f"<urn:new> {{ {' . '.join(triples)} }} <urn:hub> <urn:p> {', '.join(objects)} ."
    added = [f"{triple} <urn:new> ." for triple in triples]
    added += [f"<urn:hub> <urn:p> {target} ." for target in objects]

    assert value(database, "SELECT graph_load('g', %s, 'trig')", trig) == len(added)
    assert value(database, "SELECT graph_load('g', %s, 'nquads')", "\n".join(quads + added)) == 0
    assert sorted(export(database, "nquads")) == sorted(quads + added)
    assert column(database, "SELECT graph_check('g')") == []
