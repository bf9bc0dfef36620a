"""Runs the same geometry calls under both search paths of one database, and compares them."""

import re
from collections.abc import Iterator
from random import Random

from differential.postgis.difference import Difference, agree
from differential.postgis.known import KNOWN
from support.database import Connection, use, value
from support.geometry_calls import run_call
from support.shared import GEOMETRY_FILES, geometry_rows

# Longer geometries make the calls that grow quadratically slow, in both extensions.
REAL_HEX_LENGTH = 8000


def is_reference_version(connection: Connection) -> bool:
    """Earlier versions of PostGIS answer differently, and crash on some of these inputs."""
    version = value(connection, "SELECT postgis.postgis_lib_version()")
    return tuple(int(part) for part in version.split(".")[:2]) >= (3, 6)


def real_pairs(seed: int, count: int) -> list[tuple[str, str]]:
    """Rows that follow each other in the real data, which often are neighbours."""
    random = Random(seed)
    pairs = []
    for name in GEOMETRY_FILES:
        rows = [row["wkb"] for row in geometry_rows(name) if len(row["wkb"]) < REAL_HEX_LENGTH]
        for _ in range(count // len(GEOMETRY_FILES)):
            index = random.randrange(len(rows) - 1)
            pairs.append((f"SRID=4326;{rows[index]}", f"SRID=4326;{rows[index + 1]}"))
    return pairs


def bearable(call: str, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The inputs on which PostGIS answers a call soon, and without crashing."""
    if re.search(r"ST_(Node|Relate\(a, b\)|AsSVG\(a, 1|ConcaveHull|3D(D|I|C|S|M|Lo))|<<->>", call):
        return [pair for pair in pairs if "EMPTY" not in "".join(pair)]
    if re.search(r"ST_(Centroid|Covers|CoveredBy)\(a::geography", call):
        pairs = [pair for pair in pairs if "EMPTY" not in "".join(pair)]
    # Nearly all of these answers differ, and checking each another way is slow.
    if re.search(r"ST_(Buffer|Centroid|Intersection)\(a::geography", call):
        return pairs[:: 20 if "Buffer" in call else 7]
    # These nearly always differ in order or rounding, and each difference takes queries to tell.
    if re.search(r"ClusterIntersecting\(|MemUnion|MVTGeom|Median|KMeans|Split|WrapX", call):
        pairs = pairs[: max(20, len(pairs) // 5)]
    if re.search(r"ST_Transform.*'|LargestEmptyCircle", call):
        return pairs[:10]
    return pairs


def differences(
    connection: Connection, calls: list[str], pairs: list[tuple[str, str]]
) -> Iterator[tuple[Difference, str | None]]:
    """Each difference, with the name of the documented reason for it if there is one."""
    for call in calls:
        inputs = bearable(call, pairs)
        use(connection, "graticule")
        ours = run_call(connection, call, inputs)
        use(connection, "postgis")
        theirs = run_call(connection, call, inputs)
        for pair, mine, reference in zip(inputs, ours, theirs, strict=True):
            if not agree(call, mine, reference):
                difference = Difference(connection, call, *pair, mine, reference)
                yield difference, next((k.name for k in KNOWN if k.explains(difference)), None)
