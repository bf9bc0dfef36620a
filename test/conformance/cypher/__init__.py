"""openCypher's compatibility kit, through cypher_typed. A case is named folder/File/[number]."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from gherkin import Compiler, Parser

from conformance.cypher.scenario import GRAPH, Scenario, perform
from support.conformance import Case, NonPass, Player, Suite, Verdict
from support.database import Connection, value
from support.shared import shared_path


def prepare(connection: Connection) -> None:
    connection.execute("SELECT graph_create(%s)", [GRAPH])


def play_in_sql(pickle: Any, connection: Connection) -> None:
    with connection.transaction(force_rollback=True):
        scenario = Scenario(connection)
        for step in pickle["steps"]:
            perform(scenario, step["text"], step.get("argument", {}))


def check(play: Player, pickle: Any, connection: Connection) -> None:
    if any(step["text"].startswith("there exists a procedure") for step in pickle["steps"]):
        raise NonPass(Verdict.EXCLUDED, "needs a procedure that the scenario defines")
    play(pickle, connection)


def source(pickle: Any) -> str:
    arguments = (step.get("argument", {}) for step in pickle["steps"])
    return ";\n".join(each["docString"]["content"] for each in arguments if "docString" in each)


def cases(play: Player = play_in_sql) -> Iterator[Case]:
    seen: Counter[str] = Counter()
    for path in sorted(shared_path("suites/opencypher-tck/features").glob("*/*/*.feature")):
        document: Any = Parser().parse(path.read_text(encoding="utf-8"))
        document["uri"] = path.name
        for pickle in Compiler().compile(document):
            name = f"{path.parent.name}/{path.stem}/{pickle['name'].split()[0]}"
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            yield Case(name, partial(check, play, pickle), path.parent.parent.name, source(pickle))


def zone_data(connection: Connection) -> str:
    """Some builds of the zone data merge the zones that have agreed since 1970."""
    old = "timestamp '1800-01-01' AT TIME ZONE"
    merged = value(connection, f"SELECT {old} 'Europe/Stockholm' = {old} 'Europe/Berlin'")
    return "merged-zones" if merged else ""


SUITE = Suite("cypher", cases, prepare, zone_data)
