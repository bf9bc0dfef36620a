"""TinkerPop's Gherkin scenarios, through gremlin_graphson. A case is named folder/File/scenario."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from gherkin import Compiler, Parser

from conformance.tinkerpop.scenario import Scenario, perform
from support.conformance import Case, NonPass, Player, Suite, Verdict
from support.database import Connection
from support.shared import shared_path

GRAPH_FILES = {
    "modern": "tinkerpop-modern.json",
    "crew": "tinkerpop-crew.json",
    "sink": "tinkerpop-sink.json",
    "grateful": "grateful-dead.json",
}


def prepare(connection: Connection) -> None:
    connection.execute("SELECT graph_create('empty')")
    for graph, file in GRAPH_FILES.items():
        data = shared_path(f"suites/tinkerpop/data/{file}").read_bytes()
        connection.execute("SELECT graph_create(%s)", [graph])
        connection.execute("SELECT graph_load(%s, %s, 'graphson')", [graph, data])


def play_in_sql(pickle: Any, connection: Connection) -> None:
    with ExitStack() as cleanup, connection.transaction(force_rollback=True):
        scenario = Scenario(connection, cleanup)
        for step in pickle["steps"]:
            perform(scenario, step)
        scenario.outcome()


def check(play: Player, pickle: Any, connection: Connection) -> None:
    if pickle["steps"][0]["text"] == "an unsupported test":
        raise NonPass(Verdict.EXCLUDED, "the scenario has no traversal")
    if any(tag["name"] == "@AllowNullPropertyValues" for tag in pickle["tags"]):
        raise NonPass(Verdict.EXCLUDED, "for graphs that store null; here it removes a property")
    play(pickle, connection)


def source(pickle: Any) -> str:
    lines = []
    for step in pickle["steps"]:
        if "docString" in step.get("argument", {}):
            lines.append(step["argument"]["docString"]["content"])
        elif step["text"].startswith("using"):
            lines.append(step["text"])
    return "\n".join(lines)


def cases(play: Player = play_in_sql) -> Iterator[Case]:
    seen: Counter[str] = Counter()
    for path in sorted(shared_path("suites/tinkerpop/features").glob("*/*.feature")):
        document: Any = Parser().parse(path.read_text(encoding="utf-8"))
        document["uri"] = path.name
        for pickle in Compiler().compile(document):
            name = f"{path.parent.name}/{path.stem}/{pickle['name']}"
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            yield Case(name, partial(check, play, pickle), path.parent.name, source(pickle))


SUITE = Suite("tinkerpop", cases, prepare)
