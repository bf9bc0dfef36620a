"""Mappings follow their tables, and are read live in the caller's snapshot."""

import psycopg
import pytest

from support.database import column, connect_again, force_parallel, fresh_database, value
from support.graphs import GEOSPARQL, cypher, gremlin, sparql

TABLES = """
CREATE TABLE person (id bigint PRIMARY KEY, name text, until timestamptz);
CREATE TABLE knows (a bigint REFERENCES person, b bigint REFERENCES person, PRIMARY KEY (b, a));
INSERT INTO person VALUES (1, 'ann', 'infinity'), (2, 'bob', '2020-01-01'), (1e15, 'cy', '-infinity');
INSERT INTO knows VALUES (2, 1), (1e15, 2);
SELECT graph_create('g', 'tables');
"""
FRIENDS = "g.V('person:1').repeat(out('knows')).emit().values('name')"


@pytest.fixture
def mapped(database):
    database.execute(TABLES + "SELECT graph_map_schema('g', 'public')")
    return database


def notices(connection, statement):
    said = []
    connection.add_notice_handler(lambda notice: said.append(notice.message_primary))
    connection.execute(statement)
    return said


def test_a_schema_is_mapped_once_and_says_what_it_lacks(database):
    database.execute(TABLES + "CREATE TABLE log (line text)")
    assert notices(database, "SELECT graph_map_schema('g', 'public')") == [
        "public.log is left out, since it has no primary key",
        'label "knows" lacks an index: CREATE INDEX ON public.knows (a)',
    ]
    database.execute(
        "CREATE TABLE pet (id int PRIMARY KEY, owner_id bigint UNIQUE REFERENCES person)"
    )
    database.execute("SELECT graph_map_schema('g', 'public'); CREATE INDEX ON knows (a)")
    assert column(database, "SELECT m::text FROM graph_mappings m ORDER BY label") == [
        '(g,knows,edges,knows,"{b,a}",person,{b},person,{a},{})',
        "(g,owner,edges,pet,{id},pet,{id},person,{owner_id},{})",
        "(g,person,vertices,person,{id},,,,,{})",
        "(g,pet,vertices,pet,{id},,,,,{})",
    ]


def test_renames_and_new_columns_show(mapped):
    assert gremlin(mapped, "g", FRIENDS) == ["bob", "cy"]
    connect_again(mapped).execute(
        """ALTER TABLE person RENAME id TO "Number"; ALTER TABLE person RENAME TO "a b";
           CREATE TABLE person (id int); CREATE SCHEMA moved; ALTER TABLE knows SET SCHEMA moved;
           ALTER TABLE "a b" ADD age int DEFAULT 3, DROP until; ALTER SCHEMA g RENAME TO h"""
    ).connection.close()
    assert gremlin(mapped, "h", FRIENDS) == ["bob", "cy"]
    assert cypher(mapped, "h", "MATCH (p {Number: 1}) RETURN properties(p) AS p") == [
        {"p": {"Number": 1, "name": "ann", "age": 3}}
    ]


def test_a_mapping_blocks_a_drop_until_it_is_gone(mapped):
    for statement in ("DROP TABLE knows", "ALTER TABLE knows DROP a"):
        with pytest.raises(psycopg.errors.DependentObjectsStillExist):
            mapped.execute(statement)
    mapped.execute("SELECT graph_unmap('g', 'person')")
    assert gremlin(mapped, "g", "g.E().count()") == [0]
    mapped.execute("SELECT graph_map_vertices('g', 'person', 'person'); DROP TABLE knows CASCADE")
    assert gremlin(mapped, "g", "g.V().count()") == [3]
    mapped.execute("SELECT graph_drop('g'); DROP TABLE person")


def test_a_dump_restores(cluster):
    with cluster.connect(options="-c search_path=public,graticule") as connection:
        connection.execute(TABLES + "SELECT graph_map_schema('g', 'public')")
        connection.execute("CREATE DATABASE copy")
    cluster.run("psql", "-v", "ON_ERROR_STOP=1", "copy", stdin=cluster.run("pg_dump", "postgres"))
    with cluster.connect("copy") as connection:
        assert gremlin(connection, "g", FRIENDS) == ["bob", "cy"]


def test_a_call_reads_one_snapshot(mapped):
    many = "INSERT INTO person SELECT i, 'old' FROM generate_series(10, 40009) i"
    mapped.execute(many + "; ANALYZE person")
    for call in (
        "gremlin('g', 'g.V().values(\"name\")')",
        "cypher('g', 'MATCH (p) WITH p.name AS n WHERE true RETURN n LIMIT 2000000')",
    ):
        with mapped.transaction(force_rollback=True):
            mapped.execute(f"DECLARE names CURSOR FOR SELECT * FROM {call}")
            mapped.execute("FETCH 3 FROM names; UPDATE person SET name = 'new'")
            rest = column(mapped, "FETCH ALL FROM names")
            assert len(rest) == 40000
            assert "new" not in str(rest)
            assert gremlin(mapped, "g", FRIENDS) == ["new", "new"]


def test_a_limit_reads_little(mapped):
    mapped.execute(
        """CREATE VIEW endless AS SELECT generate_series(1, 1e18::bigint) AS id;
           CREATE VIEW few AS SELECT 1::bigint AS id;
           SELECT graph_create('e', 'tables'), graph_map_vertices('e', 'n', 'few', '{id}');
           CREATE OR REPLACE VIEW few AS TABLE endless; SET statement_timeout = '20s'"""
    )
    assert len(gremlin(mapped, "e", "g.V().limit(3).id()")) == 3
    assert len(cypher(mapped, "e", "MATCH (n) WHERE n.id % 2 = 0 RETURN n.id LIMIT 70")) == 70
    assert len(sparql(mapped, "e", "SELECT * { ?s ?p ?o } LIMIT 3")) == 3


def test_indexes_are_used(mapped):
    mapped.execute(
        """CREATE TABLE place AS SELECT i AS id, ST_Point(i % 200, i / 200, 4326)::geometry(Point, 4326) AS geom
           FROM generate_series(0, 9999) i;
           ALTER TABLE place ADD PRIMARY KEY (id); CREATE INDEX ON place USING gist (geom); ANALYZE place;
           SELECT graph_map_vertices('g', 'place', 'place')"""
    )
    scans = "SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'place'"
    box = "POLYGON((2.5 2.5, 3.5 2.5, 3.5 3.5, 2.5 3.5, 2.5 2.5))"
    with mapped.transaction():
        before = value(mapped, scans)
        assert gremlin(mapped, "g", f"g.V().has('geom', geoWithin('{box}')).values('id')") == [603]
        query = f"MATCH (p:place) WHERE geo.within(p.geom, geometry('{box}')) RETURN p.id AS id"
        assert cypher(mapped, "g", query) == [{"id": 603}]
        query = f"{GEOSPARQL} SELECT ?p {{ ?p :geom ?g FILTER(geof:sfWithin(?g, '{box}'^^geo:wktLiteral)) }}"
        assert len(sparql(mapped, "g", query)) == 1
        assert value(mapped, scans) == before


def test_infinite_times_keep_their_order(mapped):
    later = "MATCH (p) WHERE p.until > datetime('2021-01-01T00:00Z') RETURN p.name AS n"
    assert cypher(mapped, "g", later) == [{"n": "ann"}]
    assert gremlin(mapped, "g", "g.V().order().by('until').values('name')") == ["cy", "bob", "ann"]
    assert gremlin(
        mapped, "g", "g.V().has('until', lt(datetime('2000-01-01'))).values('name')"
    ) == ["cy"]


def test_values_that_a_graph_could_mistake(mapped):
    mapped.execute(
        """ALTER TABLE person ADD wealth numeric DEFAULT 1e400, ADD data jsonb DEFAULT '{"@type":
            "xsd:date", "@value": "x"}';
           UPDATE person SET wealth = CASE id WHEN 1 THEN 0.1 WHEN 2 THEN 'NaN'::numeric END WHERE id < 3"""
    )
    assert cypher(
        mapped, "g", "MATCH (p) WHERE p.wealth > 0.1 RETURN p.name AS n, p.data AS d"
    ) == [{"n": "cy", "d": {"@type": "xsd:date", "@value": "x"}}]


def test_keys_that_are_equal_but_spelt_differently(database):
    database.execute(
        """CREATE TABLE part (id numeric, at timestamp, PRIMARY KEY (id, at)) PARTITION BY RANGE (at);
           CREATE TABLE parts PARTITION OF part DEFAULT;
           CREATE TABLE note (id int PRIMARY KEY, part_id numeric, at timestamp, FOREIGN KEY
               (part_id, at) REFERENCES part);
           INSERT INTO part VALUES (1.50, '2020-01-01'); INSERT INTO note VALUES (1, 1.5, '2020-01-01');
           SELECT graph_create('g', 'tables'), graph_map_schema('g', 'public')"""
    )
    part = r"part:1.50:2020-01-01 00\:00\:00"
    assert gremlin(database, "g", "g.V('note:1').out().id()") == [part]
    assert gremlin(database, "g", "g.V(x).in().id()", x=part) == ["note:1"]
    assert gremlin(database, "g", "g.V(x)", x=part.replace("1.50", "1.5")) == []
    assert cypher(database, "g", "MATCH (:note)-->(p) RETURN id(p) AS p") == [{"p": part}]


def test_a_worker_can_read(mapped):
    with mapped.transaction():
        force_parallel(mapped)
        query = (
            "SELECT n FROM cypher_read('g', 'MATCH ()-[*]->() RETURN count(*) AS n') AS t(n int)"
        )
        assert column(mapped, query) == [3]


@pytest.mark.parametrize(
    ("call", "sqlstate", "words"),
    [
        ("gremlin('g', 'g.addV()')", "0A000", "graph over tables"),
        ("cypher('g', 'MATCH (n) SET n.a = 1')", "0A000", "graph over tables"),
        ("sparql_update('g', 'CLEAR ALL')", "0A000", "graph over tables"),
        ("graph_load('g', '~id', 'csv')", "0A000", "graph over tables"),
        ("graph_map_vertices('g', 'person', 'person')", "42710", "already maps"),
        ("graph_map_vertices('g', 'a:b', 'person')", "22023", "no colon"),
        ("graph_map_vertices('g', 'n', 'person', '{nmae}')", "42703", 'Did you mean "name"'),
        ("graph_map_vertices('g', 'n', 'twice')", "22023", "no primary key"),
        ("graph_map_vertices('g', 'n', 'twice', '{id}')", "23505", "not unique"),
        ("graph_map_vertices('g', 'n', 'person_pkey')", "42809", "not a table"),
        ("graph_map_vertices('g', NULL, 'person')", "22023", "must not be null"),
        ("graph_map_vertices('stored', 'n', 'person')", "0A000", "stores its own data"),
        ("graph_map_edges('g', 'e', 'knows', 'persn', '{a}', 'person', '{b}')", "42704", 'Did you mean "person"'),
        ("graph_map_edges('g', 'e', 'knows', 'person', '{a,b}', 'person', '{b}')", "22023", "takes 1"),
        ("graph_map_edges('g', 'e', 'person', 'person', '{id}', 'person', '{name}')", "42883", "text"),
        ("graph_map_schema('g', 'pubic')", "3F000", "does not exist"),
        ("graph_unmap('g', 'nows')", "42704", 'Did you mean "knows"'),
    ],
)  # fmt: skip
def test_mistakes(mistaken, call, sqlstate, words):
    with pytest.raises(psycopg.Error, match=words) as raised:
        mistaken.execute(f"SELECT {call}")
    assert raised.value.sqlstate == sqlstate


@pytest.fixture(scope="module")
def mistaken():
    with fresh_database() as connection:
        connection.execute(
            TABLES
            + """SELECT graph_map_schema('g', 'public'), graph_create('stored');
                 CREATE VIEW twice AS SELECT 1 AS id FROM person"""
        )
        yield connection


def test_an_altered_view_is_an_error_and_can_be_dropped(mapped):
    mapped.execute('ALTER VIEW g.person_vertices RENAME "~key 1" TO other')
    assert "has been altered" in value(mapped, "SELECT graph_check('g')")
    mapped.execute("SELECT graph_drop('g')")


def test_a_view_that_reads_its_own_graph_ends_in_an_error(mapped):
    mapped.execute(
        """CREATE VIEW loop AS SELECT 1 AS id; SELECT graph_map_vertices('g', 'loop', 'loop', '{id}');
           CREATE OR REPLACE VIEW loop AS SELECT n AS id FROM gremlin_read('g', 'g.V().count()') AS t(n int)"""
    )
    with pytest.raises(psycopg.errors.StatementTooComplex):
        gremlin(mapped, "g", "g.V().count()")
    assert gremlin(mapped, "g", FRIENDS) == ["bob", "cy"]
