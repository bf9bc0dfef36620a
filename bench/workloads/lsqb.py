"""The queries of the Labelled Subgraph Query Benchmark, in its own Cypher and SQL."""

import json
import re
import shutil
from collections import defaultdict
from functools import partial
from pathlib import Path

from bench.context import Context
from bench.model import BEST, NEO4J, OURS, Query, Table, Workload
from bench.neo4j import Neo4j
from bench.worker import Worker, python_peer
from bench.workloads.cypher import Language
from bench.workloads.social import AIM
from support import lsqb
from support.shared import shared_path

SUITE = "suites/lsqb"

# Scale 0.1 has no files with foreign keys. These have the same columns as its SQL tables.
PEOPLE_TABLES = {
    "City": "City_isPartOf_Country",
    "Person": "Person_isLocatedIn_City",
    "Person_knows_Person": "Person_knows_Person",
    "Person_hasInterest_Tag": "Person_hasInterest_Tag",
}


def copy_lsqb(folder: Path, scale: float) -> None:
    """To where the server may read them."""
    for path in lsqb.files(str(scale)):
        shutil.copyfile(path, folder / path.name)


def our_script(files: list[Path]) -> list[str]:
    script = ["SELECT graph_create('social')"]
    for path in files:
        options = json.dumps({"label": lsqb.label(path.stem, "cypher")})
        script.append(f"SELECT graph_load_file('social', '{path}', options => '{options}')")
    return script


def ladybug_script(files: list[Path]) -> list[str]:
    tables, copies, ends = [], [], defaultdict(list)
    for path in files:
        source = f"FROM '{path}' (header = true, delim = '|'"
        if "_" not in path.stem:
            tables.append(f"CREATE NODE TABLE `{path.stem}` (id INT64 PRIMARY KEY)")
            copies.append(f"COPY `{path.stem}` {source})")
            continue
        start, _, end = path.stem.split("_")
        label = lsqb.label(path.stem, "cypher")
        ends[label].append(f"FROM `{start}` TO `{end}`")
        copies.append(f"COPY {label} {source}, from = '{start}', to = '{end}')")
    tables += [f"CREATE REL TABLE {label} ({', '.join(pairs)})" for label, pairs in ends.items()]
    return tables + copies


def duckdb_script(scale: str, inputs: Path) -> list[str]:
    if scale == "0.1":
        files = {table: inputs / f"{name}.csv" for table, name in PEOPLE_TABLES.items()}
    else:
        folder = shared_path(f"{SUITE}/data/{lsqb.FOLDERS[scale].replace('projected', 'merged')}")
        files = {path.stem: path for path in folder.glob("*.csv")}
    return [
        *(shared_path(f"{SUITE}/sql/{name}.sql").read_text() for name in ("schema", "views")),
        *(f"COPY {table} FROM '{path}' (HEADER, DELIMITER '|')" for table, path in files.items()),
        "INSERT INTO Person_knows_Person SELECT Person2Id, Person1Id FROM Person_knows_Person",
    ]


def neo4j_script(files: list[Path]) -> list[str]:
    script = ["--id-type=integer", "--delimiter=|"]
    for path in files:
        label = lsqb.label(path.stem, "cypher") or [path.stem]
        if isinstance(label, list):
            script.append(f"--nodes={':'.join(label)}={path}")
        else:
            script.append(f"--relationships={label}={path}")
    return script


def query(number: int) -> Query:
    cypher = lsqb.query(number, "cypher")
    texts = {
        OURS: f"count bigint;{cypher}",
        # A node has one label in Ladybug, where two labels mean either.
        "Ladybug": re.sub(r":Message\b", ":Post:Comment", cypher),
        "DuckDB": shared_path(f"{SUITE}/sql/q{number}.sql").read_text(),
        NEO4J: cypher,
    }
    return Query(f"query {number}", texts, rival=BEST)


def workload_at(scale: str, description: str, context: Context) -> Workload:
    inputs = context.inputs(copy_lsqb, float(scale))
    files = [inputs / path.name for path in lsqb.files(scale)]
    queries = [query(number) for number in lsqb.counts(scale)]
    return Workload(
        description,
        [
            Language(context, OURS, "cypher_rows", our_script(files)),
            Worker(context, "Ladybug", python_peer("ladybug", "", ladybug_script(files)), inputs),
            Worker(
                context, "DuckDB", python_peer("duckdb", "", duckdb_script(scale, inputs)), inputs
            ),
            Neo4j(context, neo4j_script(files), inputs),
        ],
        Table(f"Subgraph queries at scale {scale}", queries, AIM).both_ways(),
    )


workload = partial(workload_at, "0.003", "All nine queries, on the whole data of scale 0.003.")
people_workload = partial(
    workload_at, "0.1", "The three queries that the people of scale 0.1 can answer."
)
