"""Includes point down through the layers, and never run in a circle."""

import re
from graphlib import TopologicalSorter

from support import CHECKOUT

SOURCES = CHECKOUT / "src"

# A folder may include itself and those of earlier rows. The headers at the top of src are for all.
LAYERS = [
    {"base"},
    {"geometry"},
    {"value"},
    {"store"},
    {"formats"},
    {"algorithms", "engine", "tables"},
    {"cypher", "gremlin", "sparql"},
]
HEIGHTS = {folder: height for height, folders in enumerate(LAYERS) for folder in folders}


def includes() -> dict[str, set[str]]:
    """What each file includes of ours, without endings: a source and its header count as one."""
    graph: dict[str, set[str]] = {}
    for path in SOURCES.rglob("*.[ch]"):
        name = str(path.relative_to(SOURCES).with_suffix(""))
        headers = re.findall(r'^#include "(.+)\.h"', path.read_text(), re.MULTILINE)
        ours = {header for header in headers if (SOURCES / f"{header}.h").exists()}
        graph.setdefault(name, set()).update(ours - {name})
    return graph


def points_down(name: str, header: str) -> bool:
    if "/" not in name or "/" not in header:
        return True
    folder, target = name.split("/")[0], header.split("/")[0]
    return folder == target or HEIGHTS[folder] > HEIGHTS[target]


def test_includes_point_down() -> None:
    pairs = [(name, header) for name, headers in includes().items() for header in headers]
    assert pairs
    assert [pair for pair in pairs if not points_down(*pair)] == []


def test_no_circle_of_includes() -> None:
    """The error lists the files of a circle."""
    TopologicalSorter(includes()).prepare()
