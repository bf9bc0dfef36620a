"""Files as Neo4j, Gephi, yEd, networkx, pandas and COPY write them."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from support.database import column, value
from support.graphs import cypher, gremlin, problems


@pytest.fixture(scope="module")
def created(module_database):
    module_database.execute("SELECT graph_create('g'), graph_create('clean')")
    return module_database


@pytest.fixture
def db(created):
    with created.transaction(force_rollback=True):
        yield created


def load(db, data, format="csv", graph="g", **options):
    statement = "SELECT graph_load(%s, %s, %s, options => %s)"
    return value(db, statement, graph, data, format, Jsonb(options))


def vertices(db):
    rows = cypher(db, "g", "MATCH (n) RETURN id(n) AS id, labels(n) AS l, properties(n) AS p")
    return {row["id"]: (row["l"], row["p"]) for row in rows}


def edges(db):
    query = "MATCH (a)-[e]->(b) RETURN [id(a), type(e), id(b), properties(e)] AS edge"
    return sorted((row["edge"] for row in cypher(db, "g", query)), key=repr)


def test_neo4j_id_spaces_labels_and_arrays(db):
    people = "id:ID(Person),name,langs:string[],skip:IGNORE,:LABEL\n"
    load(db, people + "1,Ann,en;c\\;,x,Actor;Director\n2,'=1,fr,y,\n")
    load(db, ':ID(Film){label:Work},":LABEL",:LABEL,year:int\n1,Film,Old,1927')
    load(db, "code:ID{id-type:string}\n7")
    load(
        db,
        ":START_ID(Person),:END_ID(Film),:TYPE,takes:int[]\n1,1,ACTED_IN,3;4\n2,1,,5",
        label="SAW",
    )
    assert vertices(db) == {
        "Person:1": (["Actor", "Director"], {"id": 1, "name": "Ann", "langs": ["en", "c\\", ""]}),
        "Person:2": (["Person"], {"id": 2, "name": "'=1", "langs": ["fr"]}),
        "Film:1": (["Work", "Film", "Old"], {"year": 1927}),
        "7": ([], {"code": "7"}),
    }
    assert edges(db) == [
        ["Person:1", "ACTED_IN", "Film:1", {"takes": [3, 4]}],
        ["Person:2", "SAW", "Film:1", {"takes": [5]}],
    ]
    assert problems(db, "g") == []


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("long", "9007199254740993", "9007199254740993"),
        ("double", "1.5", "1.5"),
        ("boolean", "true", "true"),
        ("char", "x", "'x'"),
        ("date", "2024-02-29", "date('2024-02-29')"),
        ("date[]", "2024-02-29", "[date('2024-02-29')]"),
        ("localtime", "12:30", "localtime('12:30')"),
        ("localdatetime", "2024-02-29T12:30", "localdatetime('2024-02-29T12:30')"),
        ("time{timezone:+02:00}", "12:30", "time('12:30+02:00')"),
        ("time{timezone:+02:00}", "12:30Z", "time('12:30Z')"),
        ("datetime", "2024-02-29T12:30[Europe/Paris]", "datetime('2024-02-29T12:30[Europe/Paris]')"),
        ("datetime{timezone:Asia/Tokyo}", "2024-02-29T12:30", "datetime('2024-02-29T12:30[Asia/Tokyo]')"),
        ("duration", "P1DT2H", "duration('P1DT2H')"),
        ("point", "{x: 1, y: 2.5}", "point({x: 1, y: 2.5})"),
        ("point", "{latitude:55.6,longitude:13,height:7}", "point({latitude: 55.6, longitude: 13, height: 7})"),
        ("point{crs:WGS-84}", "{x:13, y:55.6}", "point({latitude: 55.6, longitude: 13})"),
        ("point", "{x:13, y:55.6, crs:'wgs-84'}", "point({latitude: 55.6, longitude: 13})"),
    ],
)  # fmt: skip
def test_neo4j_types(db, kind, text, expected):
    load(db, f':ID,v:{kind}\n1,"{text}"')
    assert cypher(db, "g", f"MATCH (n) RETURN n.v = {expected} AS same") == [{"same": True}]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (":START_ID,:TYPE\n1,A", "both a :START_ID and a :END_ID"),
        (":START_ID(A),:END_ID(B)\n1,1", 'vertex "A:1", which does not exist'),
        (":ID,p:point\n1,{x:1}", "needs x and y"),
        (':ID,p:point\n1,"{x:1,y:1 2}"', "not a geometry"),
        (":ID,p:point{srs:1}\n", 'unknown setting "srs"'),
        (":ID,n:itn\n", 'unknown type "itn"'),
        (",~id\nann,1", "a column that has no name"),
        ("source,target\na,b\nsource,target", "line 3, column 1: this row repeats the header"),
        ("name,age\nann,3", "no header row"),
    ],
)
def test_refused(db, data, cause):
    with pytest.raises(psycopg.errors.InvalidTextRepresentation, match=cause):
        load(db, data)


def test_gephi(db):
    load(db, "Id,Label,Source,osm:id,age:Int\n1,Ann,census,n5,31\n2,Bob,,,", label="person")
    load(db, "Source;Target;Type;Id;Label;Weight\n1;2;Undirected;0;friends;2.5")
    assert vertices(db) == {
        1: (["person"], {"Label": "Ann", "Source": "census", "osm:id": "n5", "age": 31}),
        2: (["person"], {"Label": "Bob"}),
    }
    assert edges(db) == [[1, "edge", 2, {"Type": "Undirected", "Label": "friends", "Weight": 2.5}]]
    with pytest.raises(psycopg.Error, match='vertex "3", which does not exist'):
        load(db, "Source,Target\n1,3")


def test_files_that_were_joined(db):
    neo4j = "name:ID,note\na,x\nname:ID,note\nb,y\n:ID(S)\n1\n:START_ID,:END_ID(S)\nb,1"
    assert load(db, neo4j) == 4
    assert load(db, "Id,Label,note\nID,Indonesia,\nId,Label,note\nIN,India,") == 2
    assert load(db, ",~id\n0,c\n,~id\n0,d") == 2
    assert set(vertices(db)) == {"a", "b", "S:1", "ID", "IN", "c", "d"}


def test_a_list_of_edges_alone_makes_its_vertices(db):
    assert load(db, "source,target\na,b\nb,c\na,a", label="knows") == 6
    assert vertices(db) == dict.fromkeys("abc", (["vertex"], {}))


@pytest.mark.parametrize(
    "data",
    [
        "~id,ok:Bool\n1,t\n2,f\n~id,~from,~to\n5,1,2",
        ",~id,ok:Bool\n0,1.0,True\n1,2.0,False\n2,,\n\0,~id,~from,~to\n0,5,1.0,2",
        "Unnamed: 0,~id,ok:Bool\n0,1,True\n1,2,False\0~id,~from,~to\n5,1,2.0",
        '"","~id","ok:Bool"\n"1",1,TRUE\n"2",2,FALSE\0"~id","~from","~to"\n"5","1.0","2"',
    ],
    ids=["COPY", "pandas", "pandas twice", "R"],
)
def test_the_same_as_a_clean_file(db, data):
    load(db, "~id,ok:Bool\n1,true\n2,false\n~id,~from,~to\n5,1,2", graph="clean")
    for file in data.split("\0"):
        load(db, file)
    export = "SELECT graph_export(%s, 'graphml')"
    assert column(db, export, "g") == column(db, export, "clean")


def test_networkx_repeats_edge_ids(db):
    ends = [("a", "b", 0), ("a", "b", 1), ("b", "a", 0), ("b", "c", 0), ("b", "c", 1)]
    document = f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="d0" for="edge" attr.name="n" attr.type="long"/>
        <graph edgedefault="directed"><node id="a"/><node id="b"/><node id="c"/>{
        "".join(
            f'<edge source="{a}" target="{b}" id="{key}"><data key="d0">{n}</data></edge>'
            for n, (a, b, key) in enumerate(ends)
        )
    }</graph></graphml>"""
    expected = [[a, "edge", b, {"n": n}] for n, (a, b, _) in enumerate(ends)]
    assert load(db, document, "graphml") == 8
    assert edges(db) == expected
    for action in ("skip", "update"):
        assert load(db, document, "graphml", on_conflict=action) == 0
        assert edges(db) == expected
    assert gremlin(db, "g", "g.E().has('n', 4).id()") == ["b-c-1"]


def test_yed_keeps_its_captions(db):
    document = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns"
                           xmlns:y="http://www.yworks.com/xml/graphml">
      <key for="node" id="d6" yfiles.type="nodegraphics"/>
      <key for="edge" id="d9" yfiles.type="edgegraphics"/>
      <graph edgedefault="directed" id="G">
        <node id="n0"><data key="d6">
          <y:ShapeNode><y:Geometry x="1" y="2"/>
            <y:NodeLabel modelName="custom">Ann &amp; Co<y:LabelModel>
              <y:SmartNodeLabelModel distance="4.0"/></y:LabelModel>
            </y:NodeLabel><y:NodeLabel hasText="false"/></y:ShapeNode></data></node>
        <node id="n1" yfiles.foldertype="group"><data key="d6">
          <y:ProxyAutoBoundsNode><y:Realizers active="0">
            <y:GroupNode><y:NodeLabel>Team</y:NodeLabel></y:GroupNode>
            <y:GroupNode><y:NodeLabel>Folder 1</y:NodeLabel></y:GroupNode>
          </y:Realizers></y:ProxyAutoBoundsNode></data>
          <graph id="n1:"><node id="n1::n0"/></graph></node>
        <edge id="e0" source="n0" target="n1"><data key="d9"><y:PolyLineEdge>
          <y:EdgeLabel>leads</y:EdgeLabel><y:EdgeLabel>1..*</y:EdgeLabel>
        </y:PolyLineEdge></data></edge>
      </graph></graphml>"""
    load(db, document, "graphml")
    held = {id: properties for id, (_, properties) in vertices(db).items()}
    assert held == {"n0": {"label": "Ann & Co"}, "n1": {"label": "Team"}, "n1::n0": {}}
    assert edges(db) == [["n0", "edge", "n1", {"label": ["leads", "1..*"]}]]


@pytest.mark.parametrize(
    "label_keys",
    ["", '<key id="labels" for="node" attr.name="labels"/><key id="label" for="edge" attr.name="label"/>'],
)  # fmt: skip
def test_neo4j_graphml(db, label_keys):
    document = f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{label_keys}
      <key id="since" for="node" attr.name="since" attr.type="string"/>
      <key id="since" for="edge" attr.name="since" attr.type="long"/>
      <key id="tags" for="node" attr.name="tags" attr.type="string" attr.list="string"/>
      <graph id="G" edgedefault="directed">
        <node id="n0" labels=":Person:Actor"><data key="labels">:Person:Actor</data>
          <data key="since">long ago</data><data key="tags">["a","b"]</data></node>
        <node id="n1" labels=":Person"/>
        <edge id="e0" source="n0" target="n1" label="KNOWS"><data key="label">KNOWS</data>
          <data key="since">1999</data></edge>
      </graph></graphml>"""
    load(db, document, "graphml")
    assert vertices(db) == {
        "n0": (["Person", "Actor"], {"since": "long ago", "tags": ["a", "b"]}),
        "n1": (["Person"], {}),
    }
    assert edges(db) == [["n0", "KNOWS", "n1", {"since": 1999}]]
