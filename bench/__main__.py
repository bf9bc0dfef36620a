"""Measures Graticule beside its peers. PG_CONFIG chooses the PostgreSQL."""

import argparse
import json
import os
import platform
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

from bench import report
from bench.context import SERVER_SETTINGS, Context
from bench.measure import measure_workload
from bench.model import OURS, Clock, Workload
from bench.workloads import (
    cypher,
    gateway,
    geography,
    geometry,
    gremlin,
    growth,
    joins,
    lsqb,
    patterns,
    routes,
    social,
    sparql,
    spatial,
    tables,
    tiles,
    workers,
    writers,
)
from support import CHECKOUT, Missing
from support.cluster import Cluster

WORKLOADS: dict[str, Callable[[Context], Workload]] = {
    "geometry": geometry.workload,
    "joins": joins.workload,
    "geography": geography.workload,
    "gremlin": gremlin.workload,
    "patterns": patterns.workload,
    "cypher": cypher.workload,
    "tables": tables.workload,
    "social": social.workload,
    "lsqb": lsqb.workload,
    "lsqb-people": lsqb.people_workload,
    "workers": workers.workload,
    "routes": routes.workload,
    "sparql": sparql.workload,
    "sparql-small": sparql.small_workload,
    "spatial": spatial.workload,
    "tiles": tiles.workload,
    "gateway": gateway.workload,
}
# These give a table of before and after, not one of queries by peer.
STUDIES = {"growth": growth.measure, "writers": writers.measure}
NAMES = [*WORKLOADS, *STUDIES]

# The quick check: a workload, its queries, a peer, and the least geometric mean. Each floor is
# about a third of the ratio at this scale, so that only a large regression falls through it.
CHECK_SCALE = 0.1
CHECKS = [
    ("geometry", "per country|each point|discs", "PostGIS", 15.0),
    ("geometry", "WKT|GeoJSON|nearest|GiST", "PostGIS", 1.1),
    ("gremlin", "", "SQL", 0.9),
    ("sparql", "^(?!.*counted)", "Oxigraph", 1.7),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(NAMES)}; all by default")
    add("-k", dest="pattern", default="", help="only the queries whose names match this regex")
    add("--peers", default="", metavar="REGEX", help="only the peers whose names match")
    add("--ours", dest="peers", action="store_const", const="^$", help="no peers")
    add("--scale", type=float, default=1, help="the size of the inputs, as a fraction")
    add("--cpu", action="store_true", help="count the engines' CPU time, for a busy machine")
    add("--perf", action="store_true", help="also profile each of our queries, into build/perf")
    add("--record", action="store_true", help="store the results, and rewrite the docs from them")
    add("--check", action="store_true", help="fail on a large regression, in a minute or two")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(NAMES):
        parser.error(f"no such workload: {', '.join(unknown)}")
    if options.record and (options.pattern or options.peers or options.cpu or options.scale != 1):
        parser.error("only whole workloads, with all their peers and in real time, are recorded")
    return options


@contextmanager
def fresh_context(scale: float, cpu: bool) -> Iterator[Context]:
    """A new cluster. In real time, this process and all that it starts keep to one core."""
    cores = sorted(os.sched_getaffinity(0))
    with Cluster() as cluster:
        cluster.initialize(**SERVER_SETTINGS).start()
        if not cpu:
            os.sched_setaffinity(0, cores[-1:])
        try:
            yield Context(cluster, scale, Clock(cpu), cores, pinned=not cpu)
        finally:
            os.sched_setaffinity(0, cores)


def machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = models[0] if models else platform.machine()
    return f"{date.today()}: {processor}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB"


def measure(name: str, options: argparse.Namespace) -> report.Record:
    print(f"== {name}", flush=True)
    with fresh_context(options.scale, options.cpu) as context:
        if name in STUDIES:
            result = STUDIES[name](context)
            print(report.growth_table(result["comparisons"]).strip())
            return result
        workload = WORKLOADS[name](context)
        engines = [
            e for e in workload.engines if e.name == OURS or re.search(options.peers, e.name)
        ]
        profile = CHECKOUT / "build/perf" / name if options.perf else None
        result = measure_workload(replace(workload, engines=engines), options.pattern, profile)
    for table in result["tables"]:
        for peer in dict.fromkeys([*report.peers_of(table), *table["targets"]]):
            if mean := report.mean_ratio(table, peer):
                print(f"geometric mean against {peer}: {report.ratio_text(mean)}")
    return result


def all_answered(result: report.Record) -> bool:
    rows = (row for table in result.get("tables", []) for row in table["rows"])
    return all("seconds" in row["cells"][OURS] for row in rows)


def check() -> bool:
    passed = True
    for name, pattern, peer, floor in CHECKS:
        options = {"scale": CHECK_SCALE, "cpu": True, "perf": False}
        result = measure(name, argparse.Namespace(pattern=pattern, peers=f"^{peer}$", **options))
        mean = report.mean_ratio(result["tables"][0], peer) or 0
        if mean < floor or not all_answered(result):
            print(f"FAILED: {name} must answer every query, at {floor}× {peer} or better")
            passed = False
    return passed


def main() -> bool:
    options = parse_arguments()
    if options.check:
        return check()
    passed = True
    for name in options.workloads or NAMES:
        result = measure(name, options) | {"machine": machine()}
        passed &= all_answered(result)
        if options.record:
            report.RESULTS.mkdir(exist_ok=True)
            (report.RESULTS / f"{name}.json").write_text(json.dumps(result, indent=1) + "\n")
            report.write_docs()
    return passed


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    try:
        sys.exit(0 if main() else 1)
    except Missing as missing:
        sys.exit(str(missing))
