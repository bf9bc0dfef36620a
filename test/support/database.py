"""Connections to the checkout's private server, and throwaway databases in it."""

import os
import secrets
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import psycopg

from support import CHECKOUT, Missing

Connection = psycopg.Connection[tuple[Any, ...]]

RECOVERY_SECONDS = 120


@cache
def server_environment() -> dict[str, str]:
    """The variables that reach the private server. Programs started later inherit them."""
    line = subprocess.check_output([CHECKOUT / "scripts/server", "env"], text=True)
    variables = dict(word.split("=", 1) for word in shlex.split(line)[1:])
    for name in [name for name in os.environ if name.startswith("PG") and name != "PG_CONFIG"]:
        del os.environ[name]
    os.environ.update(variables)
    return variables


def program(name: str) -> Path:
    """A PostgreSQL program (psql, pg_dump, initdb...) of the copy that has our build in it."""
    return Path(server_environment()["GRATICULE_BINDIR"], name)


def connect(dbname: str = "postgres", **parameters: Any) -> Connection:
    """An autocommit connection. Waits while the server recovers from a crash."""
    parameters.setdefault("host", server_environment()["PGHOST"])
    deadline = time.monotonic() + RECOVERY_SECONDS
    while True:
        try:
            return psycopg.connect(dbname=dbname, autocommit=True, **parameters)
        except psycopg.OperationalError as error:
            if "No such file" in str(error):
                error.args = (f"{error}\nStart the server with scripts/server start.",)
            recovering = "the database system is" in str(error) or "unexpectedly" in str(error)
            if not recovering or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def connect_again(connection: Connection, **parameters: Any) -> Connection:
    """Another connection to the same database."""
    return connect(connection.info.dbname, host=connection.info.host, **parameters)


def value(connection: Connection, query: str, *parameters: Any) -> Any:
    """The only value of a query's only row."""
    [(result,)] = connection.execute(query, parameters or None)
    return result


def column(connection: Connection, query: str, *parameters: Any) -> list[Any]:
    """The values of a query's only column."""
    return [result for (result,) in connection.execute(query, parameters or None)]


def psql(connection: Connection, script: str) -> str:
    """Runs a psql script from the checkout in the same database, and returns its bare rows."""
    target = ["--host", connection.info.host, "--dbname", connection.info.dbname]
    run = subprocess.run(
        [program("psql"), *target, "-XqAt", "--set", "ON_ERROR_STOP=1", "--file", "-"],
        input=script,
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )
    if run.returncode != 0:
        raise RuntimeError(run.stderr)
    return run.stdout


def force_parallel(connection: Connection) -> None:
    """Until the transaction ends, runs in a worker every statement that may run in one."""
    old = connection.info.server_version < 160000
    connection.execute(f"SET LOCAL {'force_parallel_mode' if old else 'debug_parallel_query'} = on")


def install_postgis(connection: Connection) -> None:
    """Puts PostGIS in the schema postgis, off the search path."""
    if not column(connection, "SELECT 1 FROM pg_available_extensions WHERE name = 'postgis'"):
        raise Missing("PostGIS is not installed")
    connection.execute("CREATE SCHEMA postgis; CREATE EXTENSION postgis SCHEMA postgis")


def use(connection: Connection, schema: str) -> None:
    """Chooses whose geometry the plain names mean: 'graticule' or 'postgis'."""
    connection.execute(f"SET search_path = public, {schema}")


@contextmanager
def fresh_database(*, graticule: bool = True, postgis: bool = False) -> Iterator[Connection]:
    """A new database, dropped afterwards. Its connections have graticule on the search path."""
    name = f"test_{secrets.token_hex(6)}"
    with connect() as maintenance:
        maintenance.execute(f"CREATE DATABASE {name}")
        maintenance.execute(f"ALTER DATABASE {name} SET search_path = public, graticule")
    try:
        with connect(name) as connection:
            if graticule:
                connection.execute("CREATE EXTENSION graticule")
            if postgis:
                install_postgis(connection)
            yield connection
    finally:
        with connect() as maintenance:
            maintenance.execute(f"DROP DATABASE {name} WITH (FORCE)")
