"""Further private clusters, for tests that kill, replicate or upgrade a server."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from support.database import Connection, connect, program, server_environment


def server_user() -> dict[str, Any]:
    """Arguments that make subprocess leave root, which PostgreSQL refuses to run as."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def make_server_folder() -> Path:
    """A new temporary folder that both the caller and a server can read and write."""
    folder = Path(tempfile.mkdtemp(prefix="graticule-"))
    if owner := server_user():
        os.chown(folder, owner["user"], owner["group"])
    return folder


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return int(spare.getsockname()[1])


class Cluster:
    """A cluster that listens on a socket in its own folder only.

    with Cluster() as cluster:
        cluster.initialize(fsync="on").start()
    """

    def __init__(self, bindir: Path | None = None) -> None:
        self.bindir = bindir or program("postgres").parent
        self.folder = make_server_folder()
        self.data = self.folder / "data"
        self.log = self.folder / "log"
        self.port = 5432

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--mode", "immediate", check=False)
        shutil.rmtree(self.folder)

    def run(self, name: str, *arguments: str | Path, check: bool = True, stdin: str = "") -> str:
        """Runs a PostgreSQL program against this cluster as its user, and returns the output."""
        variables = {"PGHOST": str(self.folder), "PGDATA": str(self.data), "PGUSER": "postgres"}
        result = subprocess.run(
            [self.bindir / name, *arguments],
            env=os.environ | variables | {"HOME": str(self.folder)},
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            **server_user(),
        )
        if check and result.returncode != 0:
            raise RuntimeError(f"{name} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def initialize(self, *options: str, **settings: object) -> "Cluster":
        """Runs initdb with these further options, then applies the settings."""
        self.run("initdb", "-Upostgres", "-Atrust", "-EUTF8", "--no-locale", "--no-sync", *options)
        # A server that does not find our build by its own location is told where it is.
        if self.bindir == program("postgres").parent:
            paths = Path(server_environment()["PGHOST"]).parent / "paths.conf"
            with (self.data / "postgresql.conf").open("a") as file:
                file.write(f"include_if_exists '{paths}'\n")
        return self.configure(**{"fsync": "off", "search_path": "public, graticule"} | settings)

    def follow(self, primary: "Cluster", **settings: object) -> "Cluster":
        """Becomes a streaming standby of a running cluster, in place of initialize."""
        self.run("pg_basebackup", "-h", primary.folder, "-D", self.data, "-R", "-cfast", "-N")
        return self.configure(**settings)

    def configure(self, **settings: object) -> "Cluster":
        """Changes settings as of the next start."""
        private = {"listen_addresses": "", "unix_socket_directories": self.folder}
        with (self.data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{text}'\n" for name, text in (settings | private).items())
        return self

    def listen_on_loopback(self) -> None:
        """Restarts it with a TCP port too. Its rules must first be made safe for that."""
        self.stop()
        self.port = free_port()
        with (self.data / "postgresql.conf").open("a") as file:
            file.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\n")
        self.start()

    def start(self) -> "Cluster":
        self.run("pg_ctl", "start", "--log", self.log)
        return self

    def stop(self, mode: str = "fast") -> None:
        """The mode 'immediate' writes no checkpoint, so the next start runs crash recovery."""
        self.run("pg_ctl", "stop", "--mode", mode)

    def postmaster_pid(self) -> int:
        return int((self.data / "postmaster.pid").read_text().split()[0])

    def connect(self, dbname: str = "postgres", **parameters: Any) -> Connection:
        return connect(dbname, **{"host": str(self.folder), "port": self.port} | parameters)
