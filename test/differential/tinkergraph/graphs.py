"""Small random property graphs, with loops, parallel edges, and properties that are missing."""

import json
from random import Random
from typing import Any

from support.graphson import tagged

VERTEX_LABELS = ["person", "place", "thing"]
EDGE_LABELS = ["knows", "likes", "owns"]
WORDS = ["ant", "bee", "Bee", "beetle", "cat", "émeu", " dog ", "a b", ""]
MOST_VERTICES = 9


def whole(number: int) -> dict[str, Any]:
    return tagged("g:Int32", number)


def quarters(random: Random) -> dict[str, Any]:
    """Sums of these are exact, whatever the order of adding."""
    return tagged("g:Double", random.randint(-4, 12) / 4)


def anything(random: Random) -> Any:
    number = random.randint(0, 3)
    kinds = [whole(number), tagged("g:Int64", number), tagged("g:Float", number / 2)]
    return random.choice([*kinds, quarters(random), random.choice(WORDS), number > 1])


def some_of(random: Random, properties: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in properties.items() if random.random() < 0.75}


def random_vertex(random: Random, number: int) -> dict[str, Any]:
    values = {"name": f"v{number}"} | some_of(
        random,
        {
            "age": whole(random.randint(0, 6)),
            "score": quarters(random),
            "word": random.choice(WORDS),
            "mixed": anything(random),
        },
    )
    properties = {
        key: [{"id": tagged("g:Int64", 1000 + 10 * number + position), "value": value}]
        for position, (key, value) in enumerate(values.items())
    }
    return {"id": whole(number), "label": random.choice(VERTEX_LABELS), "properties": properties}


def random_graph(random: Random) -> str:
    """As GraphSON. Each vertex has a name of its own, v1 and so on."""
    count = random.randint(3, MOST_VERTICES)
    vertices = [random_vertex(random, number + 1) for number in range(count)]
    for number in range(random.randint(count // 2, 2 * count)):
        start, end = random.choice(vertices), random.choice(vertices)
        label = random.choice(EDGE_LABELS)
        properties = {"weight": quarters(random), "age": whole(random.randint(0, 6))}
        edge = {"id": whole(100 + number), "properties": some_of(random, properties)}
        start.setdefault("outE", {}).setdefault(label, []).append(edge | {"inV": end["id"]})
        end.setdefault("inE", {}).setdefault(label, []).append(edge | {"outV": start["id"]})
    return "\n".join(map(json.dumps, vertices))
