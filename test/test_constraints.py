"""Constraints hold for every language and loader, and are made, listed and dropped in Cypher."""

import pytest
from psycopg import errors

from support.database import column, value
from support.graphs import gremlin, problems, sparql

SCHEMA = """
    CREATE CONSTRAINT email FOR (n:User) REQUIRE n.email IS UNIQUE;
    CREATE CONSTRAINT FOR (n:Town) REQUIRE (n.country, n.name) IS NODE KEY;
    CREATE CONSTRAINT ticket IF NOT EXISTS FOR ()-[r:FLIES]-() REQUIRE r.ticket IS UNIQUE;
    CREATE CONSTRAINT seat FOR ()-[r:FLIES]->() REQUIRE r.seat IS NOT NULL;
    CREATE (a:User {email: 'a', n: 1}), (:User {email: 1}), (:User), (:User), (:Guest {email: 'a'}),
           (:User {email: [1, 2]}), (:User {email: date('2024-01-01')}),
           (t:Town {country: 'UK', name: 'Ash'}), (a)-[:FLIES {ticket: 1, seat: 1}]->(t)
"""


def cypher(connection, query):
    return column(connection, "SELECT cypher('g', %s)", query)


@pytest.fixture(scope="module")
def filled(module_database):
    module_database.execute("SELECT graph_create('g')")
    cypher(module_database, SCHEMA)
    return module_database


@pytest.fixture
def graph(filled):
    with filled.transaction(force_rollback=True):
        yield filled


@pytest.mark.parametrize(
    "call",
    [
        "cypher('g', $$CREATE (:User {email: 'a'})$$)",
        "cypher('g', $$CREATE (:User {email: 1.0})$$)",
        "cypher('g', $$CREATE (:User {email: [1.0, 2]})$$)",
        "cypher('g', $$CREATE (:User {email: date('2024-01-01')})$$)",
        "cypher('g', $$UNWIND [7, 7] AS e CREATE (:Other:User {email: e})$$)",
        "cypher('g', $$MATCH (n:Guest) SET n:User$$)",
        "cypher('g', $$MERGE (:User {email: 'a', n: 2})$$)",
        "cypher('g', $$CREATE (:Town {country: 'UK', name: 'Ash'})$$)",
        "cypher('g', $$CREATE ()-[:FLIES {ticket: 1, seat: 2}]->()$$)",
        "cypher('g', $$CREATE CONSTRAINT FOR (n:X) REQUIRE n.k IS UNIQUE; CREATE (:X {k: 1}), (:X {k: 1})$$)",
        "cypher('g', $$CREATE (:X {k: 1}), (:X {k: 1}); CREATE CONSTRAINT FOR (n:X) REQUIRE n.k IS UNIQUE$$)",
        "gremlin('g', $$g.addV('User').property('email', 1b)$$)",
        "gremlin('g', $$g.V().has('email', 1).property(list, 'email', 'a')$$)",
        "graph_load('g', E'~label,email\\nUser,a', 'csv')",
        "graph_load('g', E'~label,email\\nUser,b\\nGuest;User,b', 'csv')",
        """graph_load('g', '{"id":1,"label":"User","properties":{"email":[{"value":"a"}]}}', 'graphson')""",
        """graph_load_query('g', $$SELECT 'User' AS "~label", n % 9999 + 2 AS email
                                   FROM generate_series(0, 9999) n$$)""",
    ],
)
def test_duplicates_are_refused(graph, call):
    with pytest.raises(errors.UniqueViolation):
        graph.execute(f"SELECT {call}")


@pytest.mark.parametrize(
    "call",
    [
        "cypher('g', $$CREATE (:Town {name: 'Elm'})$$)",
        "cypher('g', $$MATCH (n:Town) SET n = {name: 'Ash'}$$)",
        "cypher('g', $$MATCH (n:Guest) SET n:Town$$)",
        "cypher('g', $$CREATE ()-[:FLIES]->()$$)",
        "cypher('g', $$CREATE CONSTRAINT FOR (n:User) REQUIRE n.email IS NOT NULL$$)",
        "gremlin('g', $$g.E().properties('seat').drop()$$)",
        "graph_load('g', E'~label,name\\nTown,Elm', 'csv')",
    ],
)
def test_missing_properties_are_refused(graph, call):
    with pytest.raises(errors.NotNullViolation):
        graph.execute(f"SELECT {call}")


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:User {email: 'A'}), (:User {email: '1'}), (:User {email: datetime('2024-01-01')})",
        "CREATE (:Town {country: 'US', name: 'Ash'}), (:Town {country: 'UK', name: 'Elm'})",
        "MATCH (a:User {email: 'a'}), (b:User {email: 1}) SET a.email = 1, b.email = 'a'",
        "CREATE (t:Town) SET t.country = 'UK', t.name = 'Oak'",
        "MATCH (t:Town) REMOVE t:Town, t.name",
        "MATCH (n) DETACH DELETE n",
        "DROP CONSTRAINT email; MATCH (n:Guest) SET n:User",
        "DROP CONSTRAINT nothing IF EXISTS",
        "CREATE CONSTRAINT other IF NOT EXISTS FOR (u:User) REQUIRE u.email IS UNIQUE",
        "CREATE INDEX FOR (n:User) ON (n.email); CREATE INDEX ON :User(email); DROP INDEX any",
        "CREATE TEXT INDEX i IF NOT EXISTS FOR ()-[r:FLIES]-() ON (r.seat) OPTIONS {}",
        "CREATE LOOKUP INDEX FOR (n) ON EACH labels(n)",
        "CREATE index = ()-[:R]->()",
    ],
)
def test_what_keeps_them_is_taken(graph, query):
    cypher(graph, query)
    assert problems(graph, "g") == []


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ("CREATE CONSTRAINT email FOR (n:X) REQUIRE n.k IS UNIQUE", errors.DuplicateObject),
        ("CREATE CONSTRAINT FOR (n:User) REQUIRE n.email IS UNIQUE", errors.DuplicateObject),
        ("DROP CONSTRAINT emial", errors.UndefinedObject),
        ("CREATE CONSTRAINT FOR (n:X) REQUIRE m.k IS UNIQUE", errors.SyntaxError),
        ("CREATE CONSTRAINT FOR (n:X) REQUIRE n.k IS :: STRING", errors.FeatureNotSupported),
        ("CREATE FULLTEXT INDEX i FOR (n:X) ON EACH [n.k]", errors.FeatureNotSupported),
    ],
)
def test_mistakes(graph, query, error):
    with pytest.raises(error):
        cypher(graph, query)


def test_listed_statements_make_them_again(graph):
    before = cypher(graph, "SHOW CONSTRAINTS")
    assert [(row["name"], row["type"]) for row in before] == [
        ("Town_country_name_key", "NODE_KEY"),
        ("email", "UNIQUENESS"),
        ("seat", "RELATIONSHIP_PROPERTY_EXISTENCE"),
        ("ticket", "RELATIONSHIP_UNIQUENESS"),
    ]
    for row in before:
        cypher(graph, f"DROP CONSTRAINT {row['name']}; {row['createStatement']}")
    graph.execute("SELECT graph_pack('g')")
    assert cypher(graph, "SHOW ALL CONSTRAINTS") == before
    query = "SHOW UNIQUE CONSTRAINTS YIELD name, entityType WHERE entityType = 'NODE' RETURN name"
    assert cypher(graph, query) == [{"name": "email"}]


def test_they_are_no_data(graph):
    cypher(graph, "MATCH (n) DETACH DELETE n")
    assert gremlin(graph, "g", "g.V()") == []
    assert sparql(graph, "g", "SELECT * { ?s ?p ?o }") == []
    assert value(graph, "SELECT vertices + edges + properties FROM graph_summary('g')") == 0


def test_a_reading_call_cannot_change_them(graph):
    with pytest.raises(errors.ReadOnlySqlTransaction):
        graph.execute("SELECT * FROM cypher_read('g', 'DROP CONSTRAINT email') AS t(x text)")
