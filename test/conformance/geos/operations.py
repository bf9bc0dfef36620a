"""Each operation of GEOS's XML tests as SQL, and the rule by which GEOS accepts its result.

Shapely judges geometric results, so that nothing under test vouches for itself.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
import shapely
from shapely import Geometry

# Given the actual result, the expected one as the file writes it, and the operation's distance.
Rule = Callable[[Any, str, float], bool]


class Operation(NamedTuple):
    """sql may use the geometries a and b, {arg2} to {arg4}, and the file's {grid} argument."""

    group: str
    sql: str
    rule: Rule


def read(text: str) -> Geometry:
    geometry = shapely.from_wkb(text) if text.startswith("0") else shapely.from_wkt(text)
    return shapely.normalize(shapely.force_2d(geometry))


def same_truth(actual: bool, expected: str, _: float) -> bool:
    return actual == (expected == "true")


def near_number(actual: float, expected: str, _: float) -> bool:
    return math.isclose(actual, float(expected), rel_tol=1e-3)


def at_most(actual: float, expected: str, _: float) -> bool:
    return actual <= float(expected)


def same_vertices(actual: str, expected: str, _: float) -> bool:
    return bool(shapely.equals_exact(read(actual), read(expected)))


def same_points(actual: str, expected: str, _: float) -> bool:
    found, wanted = read(actual), read(expected)
    if found.is_empty or wanted.is_empty:
        return bool(found.is_empty and wanted.is_empty)
    west, south, east, north = wanted.bounds
    tolerance = 1e-9 * min(east - west, north - south)
    return bool(shapely.equals_exact(found, wanted, tolerance) or shapely.equals(found, wanted))


def follows(lines: Geometry, other: Geometry, distance: float) -> bool:
    """Whether each vertex and quarter segment of lines is within 1% of distance of the other."""
    shapely.prepare(other)
    for line in shapely.get_parts(lines):
        vertices = shapely.get_coordinates(line)
        steps = numpy.diff(vertices, axis=0)
        samples = [vertices, *(vertices[:-1] + steps * part for part in (0.25, 0.5, 0.75))]
        points = shapely.points(numpy.concatenate(samples))
        if not shapely.dwithin(other, points, max(abs(distance) / 100, 1e-8)).all():
            return False
    return True


def same_buffer(actual: str, expected: str, distance: float) -> bool:
    found, wanted = read(actual), read(expected)
    return bool(
        found.geom_type == wanted.geom_type
        and found.symmetric_difference(wanted).area <= 1e-3 * wanted.area
        and follows(found.boundary, wanted.boundary, distance)
    )


def same_offset(actual: str, expected: str, distance: float) -> bool:
    found, wanted = read(actual), read(expected)
    return (
        found.geom_type == wanted.geom_type
        and follows(found, wanted, distance)
        and follows(wanted, found, distance)
    )


def area_error(*identities: str) -> str:
    """SQL for the largest amount by which the overlays' areas break these identities."""
    return f"""(SELECT greatest({", ".join(f"abs({identity})" for identity in identities)})
        FROM (SELECT ST_Area(a) AS left_, ST_Area(b) AS right_,
                     ST_Area(ST_Intersection(a, b)) AS both_, ST_Area(ST_Union(a, b)) AS either,
                     ST_Area(ST_Difference(a, b)) AS left_only,
                     ST_Area(ST_Difference(b, a)) AS right_only,
                     ST_Area(ST_SymDifference(a, b)) AS one_only OFFSET 0) AS areas)"""


AREA_IDENTITIES = (
    "left_ - both_ - left_only",
    "right_ - both_ - right_only",
    "one_only - left_only - right_only",
    "either - both_ - one_only",
)
OVERLAY_AREAS_ADD_UP = f"""CASE WHEN ST_Area(a) = 0 OR ST_Area(b) = 0 THEN true
    ELSE {area_error(*AREA_IDENTITIES, "either - both_ - left_only - right_only")}
         < 1e-6 * (ST_Area(a) + ST_Area(b)) END"""

PREDICATES = {
    **{
        name: f"ST_{name}(a, b)"
        for name in (
            "contains",
            "coveredby",
            "covers",
            "crosses",
            "disjoint",
            "intersects",
            "overlaps",
            "touches",
            "within",
        )
    },
    "equalstopo": "ST_Equals(a, b)",
    "equalsexact": "ST_OrderingEquals(a, b)",
    "equalsnorm": "ST_OrderingEquals(ST_Normalize(a), ST_Normalize(b))",
    "iswithindistance": "ST_DWithin(a, b, {arg3})",
    "relate": "ST_Relate(a, b, '{arg3}')",
}

OVERLAYS = {
    "intersection": same_vertices,
    "union": same_points,
    "difference": same_vertices,
    "symdifference": same_vertices,
}

CONSTRUCTIONS = {
    "buildarea": "ST_BuildArea(a)",
    "convexhull": "ST_ConvexHull(a)",
    "densify": "ST_Segmentize(a, {arg2})",
    "getboundary": "ST_Boundary(a)",
    "getcentroid": "ST_Centroid(a)",
    "getinteriorpoint": "ST_PointOnSurface(a)",
    "linemerge": "ST_ForceCollection(ST_LineMerge(a))",
    "minclearanceline": "ST_MinimumClearanceLine(a)",
    "simplifydp": "ST_Simplify(a, {arg2})",
    "simplifytp": "ST_SimplifyPreserveTopology(a, {arg2})",
}

OPERATIONS = {
    **{name: Operation("predicates", sql, same_truth) for name, sql in PREDICATES.items()},
    **{name: Operation("construction", sql, same_vertices) for name, sql in CONSTRUCTIONS.items()},
    **{
        name + ending: Operation("overlay", f"ST_{name}(a, b{grid})", rule)
        for name, rule in OVERLAYS.items()
        for ending, grid in (("", "{grid}"), ("ng", "{grid}"), ("sr", ", 1.0 / {scale}"))
    },
    "intersectionsin": Operation("overlay", "ST_Intersection(a, b)", same_vertices),
    "unaryunion": Operation("overlay", "ST_UnaryUnion(a)", same_points),
    "unionarea": Operation("overlay", "ST_Area(ST_UnaryUnion(a))", near_number),
    "unionlength": Operation(
        "overlay", "(SELECT ST_Length(u) + ST_Perimeter(u) FROM ST_UnaryUnion(a) AS u)", near_number
    ),
    "areatest": Operation("overlay", area_error(*AREA_IDENTITIES), at_most),
    "overlayareatest": Operation("overlay", OVERLAY_AREAS_ADD_UP, same_truth),
    "isvalid": Operation("validity", "ST_IsValid(a)", same_truth),
    "issimple": Operation("validity", "ST_IsSimple(a)", same_truth),
    "makevalid": Operation("validity", "ST_MakeValid(a)", same_vertices),
    "distance": Operation("measures", "ST_Distance(a, b)", near_number),
    "minclearance": Operation(
        "measures", "least(ST_MinimumClearance(a), 1.7976931348623157e308)", near_number
    ),
    "buffer": Operation("buffers", "ST_Buffer(a, {arg2}, 'quad_segs={segments}')", same_buffer),
    "buffermitredjoin": Operation(
        "buffers", "ST_Buffer(a, {arg2}, 'quad_segs={segments} join=mitre')", same_buffer
    ),
    "buffersinglesided": Operation(
        "buffers", "ST_OffsetCurve(a, {side} * {arg2}, 'quad_segs={segments}')", same_offset
    ),
}

GEOMETRY_RULES = (same_vertices, same_points, same_buffer, same_offset)
