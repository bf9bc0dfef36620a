"""Runs graticule-gateway on free ports of the loopback address, before a private cluster."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from support import Missing
from support.cluster import Cluster
from support.database import program

PASSWORD = "pass:word'"
ADMIN, WRITER, READER = (("admin", PASSWORD), ("writer", PASSWORD), ("reader", PASSWORD))

RULES = """
local all postgres,visitor trust
local all all scram-sha-256
host all all 127.0.0.1/32 scram-sha-256
local replication postgres trust
"""
ROLES = f"""
CREATE ROLE admin LOGIN SUPERUSER PASSWORD $${PASSWORD}$$;
CREATE ROLE writer LOGIN PASSWORD $${PASSWORD}$$;
CREATE ROLE reader LOGIN PASSWORD $${PASSWORD}$$;
CREATE ROLE visitor LOGIN PASSWORD $${PASSWORD}$$;
"""


def gateway_program() -> Path:
    if not (path := program("graticule-gateway")).exists():
        raise Missing("graticule-gateway was not built, for want of its libraries")
    return path


def add_roles(cluster: Cluster) -> None:
    """Three roles that need their password, and visitor, whom the server trusts."""
    (cluster.data / "pg_hba.conf").write_text(RULES)
    with cluster.connect() as connection:
        connection.execute(ROLES)
        connection.execute("SELECT pg_reload_conf()")


def eventually(condition: Callable[[], object], seconds: float = 30) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)


class Gateway:
    """Use it in a with statement, whose end also checks that it stops cleanly."""

    def __init__(
        self, cluster: Cluster, *options: str, dbname: str = "postgres", dsn: str = ""
    ) -> None:
        target = f"host={cluster.folder} port={cluster.port} dbname={dbname} {dsn}"
        self.command = [
            str(gateway_program()),
            "--dsn",
            target,
            "--port=0",
            "--bolt-port=0",
            *options,
        ]

    def __enter__(self) -> "Gateway":
        self.output = tempfile.NamedTemporaryFile(prefix="gateway-", suffix=".log")
        self.process = subprocess.Popen(self.command, stderr=self.output)
        eventually(lambda: " ready\n" in self.log() or self.process.poll() is not None)
        if self.process.returncode is not None:
            raise RuntimeError(self.log())
        self.port, self.bolt_port = map(int, re.findall(r" port (\d+)", self.log()))
        self.http = f"http://127.0.0.1:{self.port}"
        self.gremlin = f"ws://127.0.0.1:{self.port}/gremlin"
        self.bolt = f"bolt://127.0.0.1:{self.bolt_port}"
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            if self.process.wait(30) != 0:
                raise RuntimeError(
                    f"the gateway ended with {self.process.returncode}:\n{self.log()[-4000:]}"
                )
        finally:
            self.process.kill()
            self.output.close()

    def log(self) -> str:
        return Path(self.output.name).read_text(errors="replace")
