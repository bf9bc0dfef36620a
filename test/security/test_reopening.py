"""A connection that has opened a graph before still meets every change to the catalogs."""

import secrets

import psycopg
import pytest

from support.database import connect, connect_again, fresh_database, value

READ = "SELECT graticule.cypher('g', 'MATCH (a) RETURN a.k AS k') ->> 'k'"
WRITE = "SELECT graticule.cypher('g', 'MATCH (a) SET a.n = rand() RETURN a.k AS k') ->> 'k'"
DENIED, NO_GRAPH, DAMAGED = "42501", "42704", "XX001"


@pytest.fixture
def sessions():
    """A superuser's and a writer's, who has that right through a group. Then the two roles."""
    user, group = (f"{kind}_{secrets.token_hex(4)}" for kind in ("user", "group"))
    with connect() as maintenance:
        maintenance.execute(f"CREATE ROLE {group}; CREATE ROLE {user} IN ROLE {group}")
        with fresh_database() as admin, connect_again(admin) as writer:
            admin.execute(
                f"""SELECT graph_create('g'), graph_grant('g', '{group}', 'write');
                    SELECT cypher('g', 'CREATE ({{k: "old"}})')"""
            )
            writer.execute(f"SET ROLE {user}")
            yield admin, writer, {"user": user, "group": group, "database": admin.info.dbname}
        maintenance.execute(f"DROP ROLE {user}, {group}")


def outcome(connection, statement):
    try:
        return value(connection, statement)
    except psycopg.Error as error:
        return error.sqlstate


REPLACE = """ALTER SCHEMA g RENAME TO former; SELECT graph_create('g'), graph_grant('g', '{user}', 'write');
             SELECT cypher('g', 'CREATE ({{k: "new"}})')"""
LEAVE = "REVOKE {group} FROM {user}"

# What comes first, the change, and what a read and a write give after it.
CHANGES = [
    ("", "REVOKE SELECT ON g.blocks FROM {group}", DENIED, DENIED),
    ("", "REVOKE INSERT ON g.dictionary FROM {group}", "old", DENIED),
    ("", "REVOKE USAGE ON SCHEMA g FROM {group}", DENIED, DENIED),
    ("", LEAVE, DENIED, DENIED),
    (f"{LEAVE}; ALTER ROLE {{user}} SUPERUSER", "ALTER ROLE {user} NOSUPERUSER", DENIED, DENIED),
    (f"{LEAVE}; SELECT graph_grant('g', 'pg_database_owner', 'write');"
     "ALTER DATABASE {database} OWNER TO {user}",
     "ALTER DATABASE {database} OWNER TO CURRENT_USER", DENIED, DENIED),
    ("", "SELECT graph_drop('g')", NO_GRAPH, NO_GRAPH),
    ("", "ALTER SCHEMA g RENAME TO former", NO_GRAPH, NO_GRAPH),
    ("", "ALTER TABLE g.recent NOT OF", NO_GRAPH, NO_GRAPH),
    ("", "ALTER TABLE g.blocks RENAME TO others", DAMAGED, DAMAGED),
    ("", "CREATE INDEX ON g.blocks (length(data))", "old", DAMAGED),
    ("", "ALTER TABLE g.blocks ENABLE ROW LEVEL SECURITY", "0A000", "0A000"),
    ("", REPLACE, "new", "new"),
]  # fmt: skip


@pytest.mark.parametrize(("before", "change", "read", "write"), CHANGES)
def test_a_change_by_another_counts_at_once(sessions, before, change, read, write):
    admin, writer, names = sessions
    admin.execute(before.format(**names))
    assert {outcome(writer, statement) for statement in [READ, WRITE] * 3} == {"old"}
    admin.execute(change.format(**names))
    assert [outcome(writer, statement) for statement in [READ, WRITE] * 2] == [read, write] * 2


def test_a_grant_that_is_rolled_back_counts_no_longer(sessions):
    admin, _, names = sessions
    admin.execute(LEAVE.format(**names))
    with admin.transaction(force_rollback=True):
        admin.execute("SELECT graph_grant('g', %s, 'read')", [names["user"]])
        admin.execute(f"SET LOCAL ROLE {names['user']}")
        assert [outcome(admin, READ) for _ in range(3)] == ["old"] * 3
    admin.execute(f"SET ROLE {names['user']}")
    assert outcome(admin, READ) == DENIED


def test_a_change_counts_within_a_transaction_that_has_not_yet_used_the_graph(sessions):
    admin, writer, names = sessions
    assert [outcome(writer, READ) for _ in range(8)] == ["old"] * 8
    with writer.transaction():
        writer.execute("SELECT 1")
        admin.execute(REPLACE.format(**names))
        assert outcome(writer, READ) == "new"
