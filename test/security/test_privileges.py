"""Every graph function, tried as a stranger, a reader, a writer and the owner."""

import secrets
import socket

import psycopg
import pytest

from support.database import column, connect, fresh_database, value

RANKS = ["stranger", "reader", "writer", "owner"]
TRIPLE = "<urn:a> <urn:b> <urn:new> ."

# The least rank that may make each call. None may reach the server's files.
CALLS = {
    "gremlin('people', 'g.V()')": "reader",
    "gremlin('facts', 'g.V()')": "reader",
    "gremlin('people', 'g.addV()')": "writer",
    "gremlin('people', 'g.V().drop()')": "writer",
    "gremlin_rows('people', 'g.V().count()') AS t(n int)": "reader",
    "gremlin_rows('people', 'g.addV().count()') AS t(n int)": "writer",
    "gremlin_read('people', 'g.V().count()') AS t(n int)": "reader",
    "gremlin_graphson('people', 'g.V()')": "reader",
    "gremlin_graphson('people', 'g.mergeV([k: 1])')": "writer",
    "gremlin_explain('people', 'g.V()')": "reader",
    "gremlin_explain('people', 'g.addV()', run => true)": "writer",
    "cypher('people', 'MATCH (n) RETURN n')": "reader",
    "cypher('people', 'CREATE ()')": "writer",
    "cypher_rows('people', 'MATCH (n) RETURN count(*) AS n') AS t(n int)": "reader",
    "cypher_read('people', 'MATCH (n) RETURN count(*) AS n') AS t(n int)": "reader",
    "cypher_typed('people', 'CALL db.labels()')": "reader",
    "cypher_typed('people', 'MERGE ({k: 1})')": "writer",
    "cypher_explain('people', 'CREATE ()')": "reader",
    "cypher_explain('people', 'CREATE ()', run => true)": "writer",
    "sparql('facts', 'ASK {}')": "reader",
    "sparql('people', 'SELECT * { ?s ?p ?o }')": "reader",
    "sparql_rows('facts', 'SELECT ?s { ?s ?p ?o }') AS t(s text)": "reader",
    "sparql_document('facts', 'SELECT * { ?s ?p ?o }', 'csv')": "reader",
    "sparql_stream('facts', 'SELECT * { ?s ?p ?o }')": "reader",
    "sparql_update_using('facts', 'INSERT DATA { <urn:a> <urn:b> 1 }')": "writer",
    "cypher_stream('people', 'MATCH (n) RETURN n')": "reader",
    "cypher_stream('people', 'MERGE ({k: 2})')": "writer",
    "sparql_explain('facts', 'SELECT * { ?s ?p ?o }')": "reader",
    "sparql_explain('facts', 'CLEAR ALL', run => true)": "writer",
    f"sparql_update('facts', 'INSERT DATA {{ {TRIPLE} }}')": "writer",
    "graph_export('people', 'graphson')": "reader",
    "graph_export('facts', 'jsonld', 'default')": "reader",
    "graph_check('people')": "reader",
    "graph_inconsistencies('people')": "reader",
    "graph_summary('people')": "reader",
    f"graph_load('facts', '{TRIPLE}', 'ntriples')": "writer",
    f"graph_load('facts', '{TRIPLE}'::bytea, 'ntriples')": "writer",
    f"graph_load_object('facts', lo_from_bytea(0, '{TRIPLE}'), 'ntriples')": "writer",
    """graph_load_query('people', 'SELECT 7 AS "~id"')""": "writer",
    "graph_backlog('people')": "reader",
    "graph_route('people', '1', '1')": "reader",
    "graph_routes('people', '1', '1', 2)": "reader",
    "graph_cost_matrix('people', '{}', '{}')": "reader",
    "graph_reach('people', '{}', 1)": "reader",
    "graph_nearest('people', 'name', 'POINT(0 0)')": "reader",
    "graph_pagerank('people')": "reader",
    "graph_components('people')": "reader",
    "graph_communities('people')": "reader",
    "graph_clustering('people')": "reader",
    "graph_betweenness('people')": "reader",
    "graph_pack('people')": "writer",
    "graph_lock('people')": "writer",
    "graph_set_owner('people', current_user)": "owner",
    "graph_grant('people', current_user, 'write')": "owner",
    "graph_drop('people')": "owner",
    "graph_map_vertices('mapped', 'other', 'mapped.staff')": "owner",
    "graph_map_edges('mapped', 'self', 'mapped.staff', 'staff', '{id}', 'staff', '{id}')": "owner",
    "graph_unmap('mapped', 'staff')": "owner",
    "graph_create('another')": "owner",
    """graph_load_query('people', 'SELECT rolname AS "~id" FROM pg_authid')""": None,
    "graph_load_file('facts', 'absent.nt')": None,
    "sparql_update('facts', 'LOAD <file:///absent.nt>')": None,
    "gremlin('people', 'g.io(\"/absent.json\").read()')": None,
    "gremlin('people', 'g.io(\"/absent/out.json\").write()')": None,
}


@pytest.fixture(scope="module")
def roles():
    """The role of each rank. Roles belong to the cluster, so they outlast the database."""
    names = {rank: f"{rank}_{secrets.token_hex(4)}" for rank in RANKS}
    with connect() as maintenance:
        for name in names.values():
            maintenance.execute(f"CREATE ROLE {name}")
    yield names
    with connect() as maintenance:
        maintenance.execute(f"DROP ROLE {', '.join(names.values())}")


@pytest.fixture(scope="module")
def graphs(roles):
    with fresh_database() as connection:
        connection.execute(
            f"""GRANT CREATE ON DATABASE {connection.info.dbname} TO {roles["owner"]};
                SET ROLE {roles["owner"]};
                SELECT graph_create('people'), graph_create('facts', 'rdf');
                SELECT graph_create('mapped', 'tables'); CREATE TABLE mapped.staff (id int PRIMARY KEY);
                SELECT graph_map_schema('mapped', 'mapped'); GRANT SELECT ON mapped.staff TO PUBLIC;
                SELECT gremlin('people', 'g.addV().property(T.id, 1).property("name", "secret")');
                SELECT sparql_update('facts', 'INSERT DATA {{ <urn:a> <urn:b> "secret" }}');
                SELECT graph_grant(name, '{roles["reader"]}', 'read'),
                       graph_grant(name, '{roles["writer"]}', 'write')
                FROM unnest(ARRAY['people', 'facts', 'mapped']) AS name;
                RESET ROLE"""
        )
        yield connection


def is_allowed(connection, role, call):
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(f"SET LOCAL ROLE {role}; SET LOCAL search_path = ''")
            connection.execute(f"SELECT * FROM graticule.{call}")
    except psycopg.errors.InsufficientPrivilege:
        return False
    return True


@pytest.mark.parametrize("call", CALLS)
def test_only_the_entitled_may_call(graphs, roles, call):
    # The owner goes first, so that the others meet whatever that call has cached.
    allowed = [rank for rank in reversed(RANKS) if is_allowed(graphs, roles[rank], call)]
    assert allowed[::-1] == (RANKS[RANKS.index(CALLS[call]) :] if CALLS[call] else [])


def test_every_graph_function_is_tried(graphs):
    names = column(
        graphs,
        """SELECT proname FROM pg_proc
           WHERE proname ~ '^(graph_|cypher|gremlin|sparql)' AND proargtypes[0] <> 'internal'::regtype""",
    )
    tried = {call.partition("(")[0] for call in CALLS} | {
        "graph_map_schema",  # which only calls others
        "graph_mapping_rows",  # which gives a stranger no rows
        "graph_summary_or_null",
        "graph_backlog_or_null",
    }
    assert set(names) <= tried


def test_a_stranger_sees_no_counts(graphs, roles):
    with graphs.transaction(force_rollback=True):
        graphs.execute(f"SET LOCAL ROLE {roles['stranger']}")
        assert value(graphs, "SELECT graph_summary_or_null('people') IS NULL")


def test_revoking_takes_effect_despite_caches(graphs, roles):
    call = "gremlin('people', 'g.V()')"
    with graphs.transaction(force_rollback=True):
        assert is_allowed(graphs, roles["reader"], call)
        graphs.execute("SELECT graph_grant('people', %s, 'none')", [roles["reader"]])
        assert not is_allowed(graphs, roles["reader"], call)


def test_no_function_runs_with_its_owners_rights(graphs):
    query = (
        "SELECT proname FROM pg_proc WHERE pronamespace = 'graticule'::regnamespace AND prosecdef"
    )
    assert column(graphs, query) == []


@pytest.mark.parametrize(
    "call",
    [
        "sparql('facts', 'SELECT * {{ SERVICE <{0}> {{ ?s ?p ?o }} }}')",
        "sparql_update('facts', 'LOAD <{0}>')",
    ],
)
def test_the_server_opens_no_connection(graphs, call):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            graphs.execute(
                "SELECT " + call.format(f"http://127.0.0.1:{listener.getsockname()[1]}/")
            )
        with pytest.raises(BlockingIOError):
            listener.accept()
