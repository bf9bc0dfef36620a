"""openCypher's kit, through Neo4j's Python driver."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.graph import Node, Path, Relationship
from neo4j.time import Date, DateTime, Duration, Time

from conformance import cypher
from conformance.cypher.scenario import GRAPH, Scenario, perform
from gateway.suites import database_error
from support.conformance import NonPass, Suite, Verdict
from support.database import Connection
from support.gateway import ADMIN, Gateway

SCALARS = {type(None): "Null", bool: "Boolean", int: "Integer", float: "Float", str: "String"}


def duration_text(duration: Duration) -> str:
    def parts(total: int, units: dict[str, int]) -> str:
        text, rest = "", abs(total)
        for unit, worth in units.items():
            count, rest = divmod(rest, worth)
            fraction = f".{rest:09}".rstrip("0").rstrip(".") if unit == "S" else ""
            if count or fraction:
                text += f"{'-' * (total < 0)}{count}{fraction}{unit}"
        return text

    date = parts(duration.months, {"Y": 12, "M": 1}) + parts(duration.days, {"D": 1})
    nanos = duration.seconds * 10**9 + duration.nanoseconds
    time = parts(nanos, {"H": 3600 * 10**9, "M": 60 * 10**9, "S": 10**9})
    return f"P{date}T{time}" if time else f"P{date or 'T0S'}"


def typed(value: Any) -> dict[str, Any]:
    """What the driver made of a value, in the JSON that the harness reads."""
    kind, content = SCALARS.get(type(value), ""), value
    if isinstance(value, Duration):
        kind, content = "Duration", duration_text(value)
    elif isinstance(value, Date):
        kind, content = "Date", value.iso_format()
    elif isinstance(value, Time | DateTime):
        zone = getattr(value.tzinfo, "zone", None)
        kind, content = "Time", value.iso_format().replace("+00:00", "Z")
        content += f"[{zone}]" if zone not in (None, "UTC") else ""
    elif isinstance(value, list):
        kind, content = "List", list(map(typed, value))
    elif isinstance(value, Path):
        hops = zip(value.relationships, value.nodes[1:], strict=True)
        kind, content = (
            "Path",
            [typed(value.start_node), *(typed(it) for hop in hops for it in hop)],
        )
    elif isinstance(value, dict | Node | Relationship):
        kind, content = "Map", {key: typed(item) for key, item in value.items()}
    if isinstance(value, Node):
        kind, content = (
            "Node",
            {"_properties": content, "_labels": value.labels, "_element_id": value.element_id},
        )
    elif isinstance(value, Relationship) and value.start_node is not None:
        start = value.start_node.element_id
        kind, content = (
            "Relationship",
            {"_properties": content, "_type": value.type, "_start_node_element_id": start},
        )
    return {"$type": kind, "_value": content}


class RemoteScenario(Scenario):
    session: neo4j.Session

    def run(self, query: str) -> list[dict[str, Any]]:
        self.is_empty = False
        try:
            records = list(self.session.run(query, self.parameters))
            return [{key: typed(item) for key, item in record.items()} for record in records]
        except neo4j.exceptions.Neo4jError as error:
            sqlstate = "22000" if isinstance(error, neo4j.exceptions.ClientError) else "XX000"
            raise database_error(sqlstate, error.message) from None
        except neo4j.exceptions.BrokenRecordError as error:
            raise NonPass(
                Verdict.ERROR, f"the driver cannot hold a value: {error.__cause__}"
            ) from None


def play(pickle: Any, connection: Connection) -> None:
    connection.execute("SELECT cypher(%s, 'MATCH (n) DETACH DELETE n')", [GRAPH])
    scenario = RemoteScenario(connection)
    for step in pickle["steps"]:
        perform(scenario, step["text"], step.get("argument", {}))


@contextmanager
def suite(gateway: Gateway) -> Iterator[Suite]:
    with (
        neo4j.GraphDatabase.driver(gateway.bolt, auth=ADMIN) as driver,
        driver.session(database=GRAPH) as RemoteScenario.session,
    ):
        yield Suite("cypher", lambda: cypher.cases(play), cypher.prepare, cypher.zone_data)
