"""Virtuoso, as a private server on the loopback address, asked through its SPARQL endpoint."""

import http.client
import re
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlencode

from bench.context import Context
from bench.model import TIMEOUT_SECONDS, Arguments, Engine, NoAnswer, solutions
from support import Missing

HOST = "127.0.0.1"
GRAPH = "urn:bench"
SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = {host}:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {inputs}
NumberOfBuffers = 170000
MaxDirtyBuffers = 130000
MaxQueryMem = 2G
ThreadsPerQuery = 1
CheckpointInterval = 0
CaseMode = 2
[HTTPServer]
ServerPort = {host}:{http_port}
ServerThreads = 4
MaxKeepAlives = 4
KeepAliveTimeout = 600
[SPARQL]
ResultSetMaxRows = 0
"""


def free_ports() -> tuple[int, int]:
    with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


class Virtuoso(Engine):
    name = "Virtuoso"

    def __init__(self, context: Context, inputs: Path) -> None:
        self.context, self.inputs = context, inputs
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if not shutil.which("virtuoso-t"):
            raise Missing("Virtuoso is not installed: run scripts/setup all")
        self.folder = Path(tempfile.mkdtemp(prefix="graticule-virtuoso-"))
        self.sql_port, port = free_ports()
        settings = SETTINGS.format(
            host=HOST, sql_port=self.sql_port, http_port=port, inputs=self.inputs
        )
        (self.folder / "virtuoso.ini").write_text(settings)
        with (output := self.folder / "output").open("w") as file:
            self.process = subprocess.Popen(
                ["virtuoso-t", "+foreground"], cwd=self.folder, stdout=file, stderr=file
            )
        self.pid = self.process.pid
        deadline = time.monotonic() + 120
        while "Server online" not in output.read_text().replace("HTTP server online", ""):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise NoAnswer("failed", output.read_text()[-300:])
            time.sleep(0.1)
        self.version = re.findall(r"Version (\S+)", output.read_text())[0]
        self.endpoint = http.client.HTTPConnection(HOST, port, timeout=TIMEOUT_SECONDS)

    def sql(self, statements: str) -> None:
        command = ["isql-vt", f"{HOST}:{self.sql_port}", "dba", "dba", f"exec={statements}"]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode != 0 or "*** Error" in run.stderr:
            raise NoAnswer("failed", run.stderr)

    def load(self) -> float:
        self.start()
        started = self.context.clock.read(self.pid)
        self.sql(f"ld_dir('{self.inputs}', '*.nt', '{GRAPH}'); rdf_loader_run(); checkpoint;")
        return self.context.clock.read(self.pid) - started

    def ask(self, query: str) -> bytes:
        target = "/sparql?" + urlencode({"query": query, "default-graph-uri": GRAPH})
        try:
            self.endpoint.request(
                "GET", target, headers={"Accept": "application/sparql-results+json"}
            )
            response = self.endpoint.getresponse()
            document = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()  # or the query would go on taking the core
            raise NoAnswer("timed out" if isinstance(error, TimeoutError) else "failed") from error
        if response.status != 200:
            raise NoAnswer("failed", document.decode(errors="replace"))
        return document

    def run(self, text: str, arguments: list[Arguments], answer: bool) -> tuple[float, list[Any]]:
        if self.process is None:
            self.load()
        queries = [Template(text).safe_substitute(each) for each in arguments]
        started = self.context.clock.read(self.pid)
        documents = [self.ask(query) for query in queries]
        seconds = self.context.clock.read(self.pid) - started
        return seconds, [solutions(document.decode()) for document in documents] if answer else []

    def disk_bytes(self) -> int:
        return (self.folder / "virtuoso.db").stat().st_size

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None
            shutil.rmtree(self.folder)
