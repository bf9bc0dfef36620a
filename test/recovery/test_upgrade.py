"""Data outlives the software that stored it: an older PostgreSQL, or an earlier Graticule."""

import os
import secrets
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from recovery import HERE, contents, fill
from recovery.catalog import describe_extension
from support import CHECKOUT
from support.cluster import Cluster
from support.database import column, psql, server_environment, value
from support.graphs import gremlin, problems

OLD_PG_CONFIG = os.environ.get("OLD_PG_CONFIG", "/usr/lib/postgresql/15/bin/pg_config")
RELEASES = [line for line in (HERE / "releases.txt").read_text().splitlines() if line[0] != "#"]

MAPPED_TABLE = """
CREATE SCHEMA firm; CREATE TABLE firm.staff (id int PRIMARY KEY, boss_id int REFERENCES firm.staff);
INSERT INTO firm.staff VALUES (1, NULL), (2, 1);
SELECT graph_create('over_tables', 'tables'), graph_map_schema('over_tables', 'firm');
CREATE VIEW own_bosses AS SELECT gremlin('over_tables', 'g.V().out("boss").id()');
"""


@contextmanager
def build_folder():
    """Ours, unlike server_folder, but the server's user can read it, unlike tmp_path."""
    with tempfile.TemporaryDirectory(prefix="graticule-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def answers(connection):
    views = column(connection, "SELECT oid::regclass::text FROM pg_class WHERE relname ~ '^own_'")
    assert views
    rows = "SELECT v::text FROM {} v ORDER BY 1"
    return contents(connection) | {view: column(connection, rows.format(view)) for view in views}


@contextmanager
def filled_cluster(checkout, folder, **variables):
    """A stopped cluster that another build has filled, and what it held."""
    environment = os.environ | variables | {"GRATICULE_SERVER": str(folder), "COPT": "-O0 -g0"}
    server = checkout / "scripts/server"
    subprocess.run([server, "build"], env=environment, check=True)
    line = subprocess.check_output([server, "env"], env=environment, text=True)
    bindir = dict(word.split("=", 1) for word in shlex.split(line)[1:])["GRATICULE_BINDIR"]

    with Cluster(Path(bindir)) as cluster:
        cluster.initialize("--data-checksums").configure(include=folder / "paths.conf")
        with cluster.start().connect() as connection:
            connection.execute("CREATE EXTENSION graticule")
            fill(connection)
            psql(connection, (HERE / "dependents.sql").read_text())
            before = answers(connection)
        cluster.stop()
        yield cluster, before


def assert_writable(connection):
    gremlin(connection, "roads", "g.addV()")
    connection.execute("SELECT graph_pack('roads')")
    assert problems(connection, "roads") == []


def assert_whole(connection, before, new_database):
    assert answers(connection) == before
    assert describe_extension(connection) ^ describe_extension(new_database) == set()
    assert_writable(connection)


def test_pg_upgrade(database):
    if database.info.server_version < 160000 or not Path(OLD_PG_CONFIG).exists():
        pytest.skip("needs an older PostgreSQL, which OLD_PG_CONFIG names")
    with (
        build_folder() as folder,
        filled_cluster(CHECKOUT, folder, PG_CONFIG=OLD_PG_CONFIG) as (old, _),
        Cluster() as new,
    ):
        # PostgreSQL 15.20 gives every column of any table an option, pg_attver, which an earlier
        # minor release of 18 refuses. Our tables set no column options themselves.
        with old.start().connect() as connection:
            connection.execute(MAPPED_TABLE)
            before = answers(connection)
            connection.execute("UPDATE pg_attribute SET attoptions = NULL WHERE attoptions NOTNULL")
        old.stop()
        new.initialize("--data-checksums")
        new.run(
            "pg_upgrade", "-b", old.bindir, "-B", new.bindir, "-d", old.data, "-D", new.data, "-N"
        )
        with new.start().connect() as connection:
            assert answers(connection) == before
            assert_writable(connection)


# The last commit stands in as a release too, which keeps the procedure tested.
@pytest.fixture(scope="module", params=[*RELEASES, "HEAD"])
def release(request, tmp_path_factory):
    """A cluster that a release filled and that now runs this build, and what it held."""
    if not request.config.getoption("--long") and request.param != RELEASES[-1]:
        pytest.skip("only the latest release is built without --long")
    source = tmp_path_factory.mktemp("release")
    subprocess.run(
        f"git archive {request.param} | tar -xC {source}", shell=True, cwd=CHECKOUT, check=True
    )
    with build_folder() as folder, filled_cluster(source, folder) as (cluster, before):
        cluster.start().run("pg_dump", "--file", "release.sql", "postgres")
        cluster.stop()
        ours = server_environment()
        cluster.bindir = Path(ours["GRATICULE_BINDIR"])
        yield cluster.configure(include=Path(ours["PGHOST"]).parent / "paths.conf").start(), before


def copy_of(cluster, template):
    name = f"copy_{secrets.token_hex(4)}"
    with cluster.connect("template1") as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return cluster.connect(name)


def restored(cluster, dump):
    connection = copy_of(cluster, "template0")
    cluster.run("psql", "-Xv", "ON_ERROR_STOP=1", "--file", dump, connection.info.dbname)
    return connection


def test_an_updated_extension_equals_a_new_one(release, database):
    cluster, before = release
    with copy_of(cluster, "postgres") as updated:
        updated.execute("ALTER EXTENSION graticule UPDATE")
        cluster.run("pg_dump", "--file", "updated.sql", updated.info.dbname)
        assert_whole(updated, before, database)
    with restored(cluster, "updated.sql") as connection:
        assert_whole(connection, before, database)


@pytest.mark.parametrize("source", ["updated", "restored"])
def test_a_graph_of_the_release_takes_many_writers(release, source):
    cluster, _ = release
    moment = "datetime('2001-02-03T04:05:06+07:00')"
    searches = [f"g.V().has('when', {test}).id()" for test in (moment, f"gte({moment})")]
    first = (
        copy_of(cluster, "postgres") if source == "updated" else restored(cluster, "release.sql")
    )
    with first, cluster.connect(first.info.dbname) as second:
        first.execute("ALTER EXTENSION graticule UPDATE; SET lock_timeout = '10s'")
        assert [gremlin(first, "roads", search) for search in searches] == [["named"]] * 2
        with second.transaction():
            gremlin(second, "roads", f"g.V(1).property('when', {moment})")
            gremlin(first, "roads", "g.V('named').properties('when').drop()")
        for _ in ("as the release left it", "packed"):
            assert [gremlin(first, "roads", search) for search in searches] == [[1]] * 2
            assert problems(first, "roads") == []
            second.execute("SELECT graph_pack('roads'), graph_pack('facts')")
        first.execute("TRUNCATE facts.recent, facts.dictionary, facts.blocks")
        assert value(first, "SELECT model FROM graphs WHERE name = 'facts'") == "rdf"


def test_a_dump_of_the_release_restores(release, database):
    cluster, before = release
    with restored(cluster, "release.sql") as connection:
        assert_whole(connection, before, database)


def test_literals_that_a_release_could_not_place_enter_the_spatial_index(release):
    cluster, _ = release
    query = """PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
               SELECT ?s { ?s <urn:at> ?at FILTER geof:sfIntersects(?at,
               "POLYGON((-97 37, -95 37, -95 38, -97 38, -97 37))"^^%s) } ORDER BY ?s"""
    rows = "SELECT * FROM sparql_rows('placed', %s) AS (s text)"
    query %= "<http://www.opengis.net/ont/geosparql#wktLiteral>"
    with copy_of(cluster, "postgres") as connection:
        connection.execute("ALTER EXTENSION graticule UPDATE")
        assert "Spatial index" in str(
            column(connection, "SELECT sparql_explain('placed', %s)", query)
        )
        for _ in ("as the release left it", "packed"):
            assert column(connection, rows, query) == [
                "urn:esri",
                "urn:kml",
                "urn:nad83",
                "urn:usual",
            ]
            connection.execute("SELECT graph_pack('placed')")
            assert problems(connection, "placed") == []


def test_the_library_serves_a_database_that_is_not_updated_yet(release):
    cluster, before = release
    with copy_of(cluster, "postgres") as connection:
        assert answers(connection) == before


@pytest.mark.parametrize(
    "change",
    [
        "ALTER SCHEMA graticule OWNER TO pg_monitor",
        "GRANT CREATE ON SCHEMA graticule TO pg_monitor",
        """CREATE FUNCTION graticule.length(varchar) RETURNS int RETURN 0;
           ALTER FUNCTION graticule.length(varchar) OWNER TO pg_monitor""",
        """CREATE FUNCTION public.moved() RETURNS regclass RETURN 0;
           ALTER FUNCTION public.moved OWNER TO pg_monitor;
           CREATE OR REPLACE FUNCTION graticule.named_table(schema_name varchar, table_name varchar)
               RETURNS regclass RETURN public.moved()""",
    ],
)
def test_an_update_binds_to_no_object_of_another_role(release, change):
    cluster, before = release
    with copy_of(cluster, "postgres") as connection:
        versions = "SELECT installed_version, default_version FROM pg_available_extensions"
        if len(set(connection.execute(f"{versions} WHERE name = 'graticule'").fetchone())) == 1:
            pytest.skip("there is nothing to update")
        connection.execute(change)
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="pg_monitor"):
            connection.execute("ALTER EXTENSION graticule UPDATE")


@pytest.mark.parametrize(
    "change",
    [
        "ALTER FUNCTION ST_IsRing COST 7",
        "ALTER FUNCTION ST_IsRing PARALLEL RESTRICTED",
        "ALTER FUNCTION ST_IsRing SUPPORT geometry_same_support",
        "COMMENT ON TYPE box2d IS 'other'",
        "REVOKE SELECT ON graphs FROM PUBLIC",
        "ALTER VIEW graphs RENAME bytes TO size",
        "ALTER OPERATOR && (geometry, geometry) SET (RESTRICT = areasel)",
        "ALTER OPERATOR FAMILY gist_geometry_ops_2d USING gist DROP OPERATOR 15 (geometry, geometry)",
        "ALTER EXTENSION graticule DROP CAST (geometry AS json)",
        "UPDATE pg_cast SET castcontext = 'a' WHERE castfunc = 'geometry_to_json'::regproc",
        "CREATE OR REPLACE FUNCTION graticule.ST_Rotate(geometry, float8) RETURNS geometry "
        "IMMUTABLE STRICT PARALLEL SAFE COST 50 RETURN ST_Rotate($1, $2, 0, 1)",
    ],
)
def test_the_comparison_sees_a_difference(module_database, change):
    with module_database.transaction(force_rollback=True):
        before = describe_extension(module_database)
        module_database.execute(change)
        assert describe_extension(module_database) != before
