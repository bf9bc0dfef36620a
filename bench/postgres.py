"""The engines that live in PostgreSQL: Graticule, PostGIS and hand-written SQL."""

import json
import os
import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from string import Template
from typing import Any

import psycopg
from psycopg import pq

from bench.context import PARALLEL_SETTINGS, Context
from bench.model import TIMEOUT_SECONDS, Arguments, Engine, NoAnswer, solutions
from support.database import Connection, column, install_postgis, value

TABLES_OF_SCHEMA = """SELECT oid::regclass FROM pg_class
                      WHERE relnamespace = %s::regnamespace AND relkind = 'r'"""

# By type OID: the integers, floats and numeric; jsonb; boolean.
DECODERS: dict[int, Callable[[str], Any]] = {
    **dict.fromkeys((20, 21, 23, 700, 701, 1700), float),
    3802: json.loads,
    16: "t".__eq__,
}


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        status = "timed out" if error.sqlstate == "57014" else "failed"
        raise NoAnswer(status, str(error)) from error


class Sql(Engine):
    """Prepared statements, through libpq alone. A query's arguments are $1, $2... in order.

    The engine's tables or graph are in a schema of its own, in the workload's one database.
    """

    def __init__(self, context: Context, name: str, schema: str, extension: str, script: list[str]):
        self.context, self.name, self.schema = context, name, schema
        self.extension, self.script = extension, script
        self.connection: Connection | None = None
        self.statements: dict[str, bytes] = {}

    def connect(self) -> Connection:
        path = f"{self.schema},{self.extension or 'public'}"
        options = f"-c search_path={path} -c statement_timeout={TIMEOUT_SECONDS}s"
        if self.parallel:
            options += "".join(f" -c {name}={n}" for name, n in PARALLEL_SETTINGS.items())
        connection = self.context.cluster.connect(options=options)
        os.sched_setaffinity(connection.info.backend_pid, self.context.cores_for(self.parallel))
        return connection

    def set_parallel(self, parallel: bool) -> None:
        self.parallel = parallel
        self.close()
        self.session()

    def read_clock(self) -> float:
        """Parallel workers are children of the postmaster, so its CPU time takes them in."""
        clock = self.context.clock
        with_workers = clock.cpu and self.parallel
        return clock.read(self.context.cluster.postmaster_pid() if with_workers else self.pid)

    def session(self) -> Connection:
        if self.connection is None or self.connection.closed:
            self.connection, self.statements = self.connect(), {}
            self.pid = self.connection.info.backend_pid
        return self.connection

    def load(self) -> float:
        with database_errors():
            connection = self.session()
            self.version = self.install(connection)
            connection.execute("SET statement_timeout = 0")
            started = self.context.clock.read(self.pid)
            for statement in self.script:
                connection.execute(statement)
            seconds = self.context.clock.read(self.pid) - started
            # What autovacuum would do a minute later, in the middle of the timing.
            for table in column(connection, TABLES_OF_SCHEMA, self.schema):
                connection.execute(f"VACUUM ANALYZE {table}")
            connection.execute("RESET statement_timeout")
        return seconds

    def install(self, connection: Connection) -> str:
        server = f"PostgreSQL {value(connection, 'SHOW server_version').split()[0]}"
        if self.extension == "postgis":
            install_postgis(connection)
            versions = "postgis_lib_version() || ', GEOS ' || postgis_geos_version()"
            return f"{value(connection, f'SELECT {versions}').split('-')[0]}, {server}"
        if self.extension:
            connection.execute("CREATE EXTENSION IF NOT EXISTS graticule")
            query = "SELECT extversion FROM pg_extension WHERE extname = 'graticule'"
            return f"{value(connection, query)}, {server}"
        return server

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        return text, [str(argument) for argument in arguments.values()]

    def rows(self, result: pq.abc.PGresult) -> list[Any]:
        def cell(row: int, field: int) -> Any:
            data = result.get_value(row, field)
            return None if data is None else DECODERS.get(result.ftype(field), str)(data.decode())

        rows = [[cell(r, c) for c in range(result.nfields)] for r in range(result.ntuples)]
        return [row[0] for row in rows] if result.nfields == 1 else rows

    def check(self, result: pq.abc.PGresult) -> pq.abc.PGresult:
        if result.status == pq.ExecStatus.FATAL_ERROR:
            raise psycopg.errors.error_from_result(result)
        return result

    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        with database_errors():
            client = self.session().pgconn
            calls = []
            for sql, parameters in (self.statement(text, each) for each in arguments):
                if sql not in self.statements:
                    name = b"s%d" % len(self.statements)
                    self.check(client.prepare(name, sql.encode()))
                    self.statements[sql] = name
                calls.append((self.statements[sql], [each.encode() for each in parameters]))
            started = self.read_clock()
            results = [self.check(client.exec_prepared(*call)) for call in calls]
            seconds = self.read_clock() - started
        return seconds, [self.rows(result) for result in results] if answer else []

    def first_query(self, text: str, arguments: Arguments) -> float:
        sql, parameters = self.statement(text, arguments)
        times = []
        for _ in range(3):
            with database_errors(), self.connect() as connection:
                pid = connection.info.backend_pid
                started = self.context.clock.read(pid)
                encoded = [each.encode() for each in parameters]
                self.check(connection.pgconn.exec_params(sql.encode(), encoded))
                times.append(self.context.clock.read(pid) - started)
        return statistics.median(times)

    def disk_bytes(self) -> int:
        query = f"SELECT sum(pg_total_relation_size(oid)) FROM ({TABLES_OF_SCHEMA}) AS tables"
        return int(value(self.session(), query, self.schema))

    def close(self) -> None:
        if self.connection:
            self.connection.close()


class Gremlin(Sql):
    """Graticule asked in Gremlin, on the graph that is its schema."""

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        return f"SELECT gremlin('{self.schema}', $1, $2)", [text, json.dumps(arguments)]


class Cypher(Sql):
    """The same in Cypher."""

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        return f"SELECT cypher('{self.schema}', $1, $2)", [text, json.dumps(arguments)]


class Sparql(Sql):
    """Graticule asked in SPARQL. Arguments are written into the text, as for every peer."""

    def statement(self, text: str, arguments: Arguments) -> tuple[str, list[str]]:
        sql = f"SELECT sparql_document('{self.schema}', $1, 'json')"
        if "INSERT DATA" in text:
            sql = f"SELECT sparql_update('{self.schema}', $1)"
        return sql, [Template(text).safe_substitute(arguments)]

    def rows(self, result: pq.abc.PGresult) -> list[Any]:
        [answer] = super().rows(result)
        return solutions(answer) if isinstance(answer, str) else [answer]
