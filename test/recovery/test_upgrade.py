"""Data outlives the software that stored it: an older PostgreSQL, or an earlier Graticule."""

import os
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from recovery import HERE, contents, fill
from support import CHECKOUT
from support.cluster import Cluster
from support.database import server_environment
from support.graphs import gremlin, problems

OLD_PG_CONFIG = os.environ.get("OLD_PG_CONFIG", "/usr/lib/postgresql/15/bin/pg_config")
RELEASES = [line for line in (HERE / "releases.txt").read_text().splitlines() if line[0] != "#"]


@pytest.fixture
def build_folder():
    """Ours, unlike server_folder, but the server's user can read it, unlike tmp_path."""
    with tempfile.TemporaryDirectory(prefix="graticule-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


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
            before = contents(connection)
        cluster.stop()
        yield cluster, before


def assert_whole(cluster, before):
    with cluster.start().connect() as connection:
        connection.execute("ALTER EXTENSION graticule UPDATE")
        assert contents(connection) == before
        gremlin(connection, "roads", "g.addV()")
        connection.execute("SELECT graph_pack('roads')")
        assert problems(connection, "roads") == []


def test_pg_upgrade(database, build_folder):
    if database.info.server_version < 160000 or not Path(OLD_PG_CONFIG).exists():
        pytest.skip("needs an older PostgreSQL, which OLD_PG_CONFIG names")
    with (
        filled_cluster(CHECKOUT, build_folder, PG_CONFIG=OLD_PG_CONFIG) as (old, before),
        Cluster() as new,
    ):
        # PostgreSQL 15.20 gives every column of any table an option, pg_attver, which an earlier
        # minor release of 18 refuses. Our tables set no column options themselves.
        with old.start().connect() as connection:
            connection.execute("UPDATE pg_attribute SET attoptions = NULL WHERE attoptions NOTNULL")
        old.stop()
        new.initialize("--data-checksums")
        new.run(
            "pg_upgrade", "-b", old.bindir, "-B", new.bindir, "-d", old.data, "-D", new.data, "-N"
        )
        assert_whole(new, before)


# The last commit stands in as a release too, which keeps the procedure tested.
@pytest.mark.parametrize("commit", [*RELEASES, "HEAD"])
def test_update_from_commit(commit, tmp_path, build_folder, long):
    if not long and commit not in RELEASES[-1:]:
        pytest.skip("only the latest release is built without --long")
    subprocess.run(
        f"git archive {commit} | tar -xC {tmp_path}", shell=True, cwd=CHECKOUT, check=True
    )
    with filled_cluster(tmp_path, build_folder) as (cluster, before):
        ours = server_environment()
        cluster.bindir = Path(ours["GRATICULE_BINDIR"])
        assert_whole(cluster.configure(include=Path(ours["PGHOST"]).parent / "paths.conf"), before)
