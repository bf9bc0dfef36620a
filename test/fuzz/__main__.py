"""Fuzzes parsers under the sanitizers. A crash, an internal error or a hang is a finding.

Corpora grow from run to run in build/fuzz/TARGET; findings and their logs land beside them.
"""

import argparse
import hashlib
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import psycopg

from fuzz.targets import TARGETS
from support import CHECKOUT
from support.cluster import Cluster
from support.database import Connection
from support.shared import shared_path

KEPT = CHECKOUT / "build/fuzz"
# The server keeps its own signals and memory, and the driver does the timing.
OPTIONS = """-timeout=0 -rss_limit_mb=0 -malloc_limit_mb=2048 -detect_leaks=0 -max_len=3000 -reload=0
             -handle_int=0 -handle_term=0 -handle_usr1=0 -handle_usr2=0 -print_final_stats=1"""
# A generic plan passes the input on uncopied, so that reading past its end shows.
SETTINGS = {"graticule.memory_limit": "64MB", "jit": "off", "plan_cache_mode": "force_generic_plan"}
DRIVER = """
    CREATE EXTENSION graticule;
    CREATE FUNCTION fuzz(text, text[]) RETURNS int AS 'graticule', 'graticule_fuzz' LANGUAGE c;
    CREATE FUNCTION fuzz_block(bytea) RETURNS void AS 'graticule', 'graticule_fuzz_block' LANGUAGE c;
    CREATE FUNCTION fuzz_row(text, bytea) RETURNS void AS 'graticule', 'graticule_fuzz_row' LANGUAGE c;
    CREATE FUNCTION fuzz_geometry(bytea) RETURNS geometry AS 'graticule', 'graticule_fuzz_geometry' LANGUAGE c"""
# Inputs run as a role that can reach nothing but the graphs.
ROLE = """
    CREATE ROLE fuzzer;
    SELECT graph_grant(name::text, 'fuzzer', 'write') FROM graphs;
    SET ROLE fuzzer"""


def seeded_corpus(name: str, connection: Connection) -> Path:
    corpus = KEPT / name
    if not corpus.exists():
        corpus.mkdir(parents=True)
        for seed in TARGETS[name].seeds(connection):
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    return corpus


def fuzz_once(name: str, seconds: int) -> bool:
    """Runs until the time is up or something is found, and says whether all was well."""
    with Cluster() as cluster:
        cluster.initialize(**SETTINGS).start()
        shutil.copy(
            shared_path("suites/tinkerpop/data/tinkerpop-modern.json"), cluster.data / "modern.json"
        )
        command = ["fuzz", "corpus", f"-max_total_time={seconds}", *OPTIONS.split()]
        with cluster.connect() as connection:
            connection.execute(DRIVER)
            TARGETS[name].prepare(connection)
            corpus = shutil.copytree(seeded_corpus(name, connection), cluster.data / "corpus")
            corpus.chmod(0o777)
            connection.execute(ROLE)
            with suppress(psycopg.OperationalError):  # libFuzzer ends by ending the process
                connection.execute("SELECT fuzz(%s, %s)", [TARGETS[name].statement, command])
        shutil.copytree(corpus, KEPT / name, dirs_exist_ok=True, copy_function=shutil.copyfile)
        log = cluster.log.read_text(errors="replace")
        (KEPT / f"{name}.log").write_text(log)
        findings = [*cluster.data.glob("crash-*"), *cluster.data.glob("oom-*")]
        for finding in findings:
            print("found:", shutil.copy(finding, KEPT / f"{name}-{finding.name}"))
            (KEPT / f"{name}-{finding.name}.log").write_text(log)
    progress = re.findall(r"(?m)^#(\d+)\s.*? cov: (\d+)", log) or [("0", "0")]
    print(
        f"{name}: {int(progress[-1][0]):,} inputs reached {int(progress[-1][1]):,} edges",
        flush=True,
    )
    return not findings and "\tDONE" in log


def fuzz(name: str, seconds: int) -> bool:
    """Goes on after a finding, so that one run can show several."""
    deadline = time.monotonic() + seconds
    all_well = fuzz_once(name, seconds)
    while not all_well and (left := int(deadline - time.monotonic())) > 0:
        fuzz_once(name, left)
    return all_well


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    failed = [name for name in arguments.targets or TARGETS if not fuzz(name, arguments.seconds)]
    for name in failed:
        print(f"{name} failed: see {KEPT / name}.log")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
