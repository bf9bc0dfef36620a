"""The scripts of examples/ give the right answers."""

import csv
import os
import subprocess
import sys
from xml.etree import ElementTree

import igraph
import pyproj
import pytest

from support import CHECKOUT
from support.database import psql, value
from support.peers import node_command
from support.shared import load_example_data, shared_path

EXAMPLES = CHECKOUT / "examples"


def example(name):
    return (EXAMPLES / name).read_text()


@pytest.fixture(scope="module")
def air(module_database):
    load_example_data(module_database)
    return module_database


def test_two_flights_from_austin(air):
    reached = "g.V().has('code', 'AUS').out('route').out('route').dedup().count()"
    assert value(air, "SELECT gremlin('air', %s)", reached) == 1044
    rows = [line.split("|") for line in psql(air, example("two_flights.sql")).splitlines()]
    assert rows[:3] == [["United States of America", "416"], ["Canada", "65"], ["Mexico", "59"]]
    assert (len(rows), sum(int(count) for _, count in rows)) == (142, 1015)


def routes_from_austin():
    """The miles and the destination of each, read from the files."""
    nodes, edges = (
        csv.DictReader(
            shared_path(f"data/air-routes/air-routes-latest-{part}.csv").read_text().splitlines()
        )
        for part in ("nodes", "edges")
    )
    codes = {node["~id"]: node["code:string"] for node in nodes if node["~label"] == "airport"}
    return [(int(e["dist:int"]), codes[e["~to"]]) for e in edges if codes.get(e["~from"]) == "AUS"]


@pytest.mark.parametrize("name", ["client.py", "client.cjs"])
def test_client(air, name):
    path = EXAMPLES / name
    command = [sys.executable, path] if path.suffix == ".py" else node_command(path)
    output = subprocess.check_output(
        command, env=os.environ | {"PGDATABASE": air.info.dbname}, text=True
    )
    farthest = [f"{code} {miles}" for miles, code in sorted(routes_from_austin(), reverse=True)[:3]]
    assert output.splitlines() == [*farthest, "Austin", "United States of America"]


def test_map(air):
    _, countries, airports, flights = ElementTree.fromstring(psql(air, example("map.sql")))
    fills = {country[0].text: country.get("fill") for country in countries}
    assert fills["Canada"] == fills["France"] != fills["North Korea"]
    assert airports.get("d").count("M") == 1044
    assert flights.get("d").count("M") == len(routes_from_austin())


def test_route(database):
    picture = psql(database, example("town.sql") + example("route.sql"))
    area, roads, route, _ = ElementTree.fromstring(picture)
    lines = database.execute("""
        SELECT one_way, ST_X(a), ST_Y(a), ST_X(b), ST_Y(b)
        FROM roads, ST_StartPoint(line) AS a, ST_EndPoint(line) AS b""").fetchall()

    def metres(a, b):
        return pyproj.Geod(ellps="WGS84").inv(*a, *b)[2]

    arcs = [((x, y), (u, v)) for _, x, y, u, v in lines]
    arcs += [(b, a) for (a, b), (one_way, *_) in zip(arcs, lines, strict=True) if not one_way]
    town = igraph.Graph.TupleList([(*arc, metres(*arc)) for arc in arcs], True, weights=True)
    home, work = (
        min(town.vs, key=lambda junction: metres(junction["name"], place)).index
        for place in ((4.892, 52.367), (4.925, 52.382))
    )
    [costs] = town.distances(home, weights="weight")
    assert route[0].text == f"{round(costs[work])} m"
    assert route.get("d").count("M") == len(town.get_shortest_path(home, work, "weight")) - 1
    assert area[0].text == f"{sum(cost <= 2000 for cost in costs)} junctions"
    assert roads.get("d").count("M") == len(lines)


def test_tour(database):
    assert psql(database, example("tour.sql").replace("\\set ECHO all", "")).splitlines() == [
        "Mainland|Valid Geometry|14",
        "Longholm|Valid Geometry|6",
        "Skerry|Self-intersection[7 5]|2",
        "|5|5",
        '["Westhaven", "Eastgate", "Gullrock"]',
        '["Westhaven", "Eastgate", "Saltby", "Farpoint", "Gullrock"]',
        "Gullrock|Skerry",
        "Saltby|Longholm",
        '"Eastgate"',
        '"Saltby"',
        "Longholm|{Westhaven,Eastgate,Saltby}|13",
        "Mainland|{Westhaven,Eastgate}|9",
        "Skerry|{Westhaven,Eastgate,Gullrock}|21",
        "Farpoint|Gullrock|11",
        "Eastgate|Gullrock|12",
    ]
