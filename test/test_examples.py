"""The scripts of examples/ give the right answers."""

from support import CHECKOUT
from support.database import psql, value
from support.shared import load_example_data


def example(name):
    return (CHECKOUT / "examples" / name).read_text()


def test_two_flights_from_austin(database):
    load_example_data(database)
    reached = "g.V().has('code', 'AUS').out('route').out('route').dedup().count()"
    assert value(database, "SELECT gremlin('air', %s)", reached) == 1044
    rows = [line.split("|") for line in psql(database, example("two_flights.sql")).splitlines()]
    assert rows[:3] == [["United States of America", "416"], ["Canada", "65"], ["Mexico", "59"]]
    assert (len(rows), sum(int(count) for _, count in rows)) == (142, 1015)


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
        "Farpoint|Gullrock|11",
        "Eastgate|Gullrock|12",
    ]
