"""The differences from PostGIS that docs/evidence/postgis.md lists, and how to tell each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from differential.postgis.difference import Difference, agree, without_empty_members
from differential.postgis.known_functions import KNOWN_IN_FUNCTIONS, SAME_PIECES
from differential.postgis.known_geography import KNOWN_IN_GEOGRAPHY
from support.database import value
from support.geometry_calls import ERROR, run_call

OVERLAYS = "Union|Intersection|Difference"
RELATIONS = "Contains|Cover[se]|Within|Touches|Crosses|Overlaps|Equals|Intersects|Disjoint|Relate"

SAME_POINTS = """GeometryType(ours::geometry) = GeometryType(theirs::geometry)
    AND ST_HausdorffDistance(ours::geometry, theirs::geometry) < 1e-9
    AND abs(ST_Area(ours::geometry) - ST_Area(theirs::geometry)) < 1e-9"""
HAS_FLAT_PART = """ST_XMin(g) = ST_XMax(g) AND ST_YMin(g) = ST_YMax(g)
    OR EXISTS (SELECT FROM ST_DumpSegments(g) WHERE ST_Length(geom) = 0)"""

# Where a rounded overlay must come near, and where it may lie. Thin parts are points and lines.
KEPT_OF_A = "(deep_in_a OR on_thin_a) AND NOT near_b"
KEPT_OF_B = "(deep_in_b OR on_thin_b) AND NOT near_a"
OVERLAY_BOUNDS = {
    "Intersection": (
        "deep_in_a AND (deep_in_b OR on_thin_b) OR deep_in_b AND on_thin_a",
        "near_a AND near_b",
    ),
    "Union": ("deep_in_a OR deep_in_b OR on_thin_a OR on_thin_b", "near_a OR near_b"),
    "Difference": (KEPT_OF_A, "near_a AND NOT deep_in_b"),
    "SymDifference": (
        f"{KEPT_OF_A} OR {KEPT_OF_B}",
        "near_a AND NOT deep_in_b OR near_b AND NOT deep_in_a",
    ),
}


@dataclass(frozen=True)
class Known:
    name: str
    calls: str
    applies: Callable[[Difference], bool]

    def explains(self, difference: Difference) -> bool:
        return bool(re.search(self.calls, difference.call)) and self.applies(difference)


def both_empty(d: Difference) -> bool:
    return all(without_empty_members(text).endswith("EMPTY") for text in (d.ours, d.theirs))


def only_postgis_refuses(d: Difference) -> bool:
    return d.theirs.startswith(ERROR)


def equally_near(d: Difference) -> bool:
    return d.holds(
        """ST_DWithin(ST_StartPoint(ours::geometry), a, 1e-9)
           AND abs(ST_Distance(ST_StartPoint(ours::geometry), b) - ST_Distance(a, b)) < 1e-9
           AND abs(ST_Length(ours::geometry) - ST_Length(theirs::geometry)) < 1e-9"""
    )


def has_the_same_members(d: Difference) -> bool:
    members = "ARRAY(SELECT geom FROM ST_Dump({}::geometry) WHERE NOT ST_IsEmpty(geom) ORDER BY 1)"
    return "COLLECTION" in d.a and d.holds(f"{members.format('ours')} = {members.format('theirs')}")


def turns_every_polygon(d: Difference) -> bool:
    return "COLLECTION" in d.a and d.holds(
        f"(SELECT bool_and(ST_IsPolygonCCW(geom)) FROM ST_Dump(ours::geometry)) AND {SAME_POINTS}"
    )


def is_valid_and_on_the_grid(d: Difference) -> bool:
    """And no further from PostGIS's answer than rounding twice can explain."""
    return "COLLECTION" in d.a + d.b and d.holds(
        """ST_SnapToGrid(ours::geometry, 0.5) = ours::geometry AND ST_IsValid(ours::geometry)
           AND CASE WHEN ST_IsEmpty(theirs::geometry) OR ST_IsEmpty(ours::geometry)
               THEN ST_Area(ST_Collect(ours::geometry, theirs::geometry)) = 0
                    AND ST_Length(ST_Collect(ours::geometry, theirs::geometry)) = 0
               ELSE ST_Covers(ST_Buffer(theirs::geometry, 0.75), ours::geometry)
                    AND ST_Covers(ST_Buffer(ours::geometry, 0.75), theirs::geometry) END"""
    )


def drops_only_what_b_has(d: Difference) -> bool:
    return "COLLECTION" in d.a + d.b and d.holds(
        """ST_Covers(theirs::geometry, ours::geometry)
           AND (SELECT bool_and(ST_Covers(ours::geometry, geom) OR ST_Covers(b, geom))
                FROM ST_Dump(theirs::geometry))"""
    )


def is_the_intersection(d: Difference) -> bool:
    box = "ST_MakeEnvelope(1.5, 2.5, 6.5, 45.5, ST_SRID(a))"
    return d.any_input("NOT ST_IsValid(g)") or d.holds(
        f"""abs(ST_Area(ours::geometry) - ST_Area(ST_Intersection(a, {box}))) < 1e-9
            AND abs(ST_Length(ours::geometry) - ST_Length(ST_Intersection(a, {box}))) < 1e-9
            AND (ST_Dimension(a) > 0 OR {SAME_POINTS} OR ST_Equals(ours::geometry, ST_Intersection(a, {box})))"""
    )


def is_both_differences(d: Difference) -> bool:
    both = "ST_Collect(ST_Force2D(ST_Difference(a, b)), ST_Force2D(ST_Difference(b, a)))"
    return "COLLECTION" in d.a + d.b and d.holds(
        f"ST_HausdorffDistance(ours::geometry, {both}) < 1e-9"
    )


def is_the_overlay_rounded(d: Difference) -> bool:
    """Valid, on the grid, and between the exact overlays of the operands shrunk and grown."""
    operation, grid = re.findall(r"ST_(\w+)\(a, b, (.*?)\)", d.call)[0]
    reach = 1.5 * float(grid)  # two roundings, each by half a cell's diagonal
    surely, possibly = OVERLAY_BOUNDS[operation]
    places = f"""SELECT bool_and(
            CASE WHEN {surely} THEN ST_DWithin(rounded, place, {reach}) ELSE true END
            AND (NOT ST_Intersects(rounded, place) OR {possibly}))
        FROM (SELECT ours::geometry AS rounded,
                     ST_Buffer(ST_UnaryUnion(ST_CollectionExtract(a, 3)), -{reach}) AS core_a,
                     ST_Buffer(ST_UnaryUnion(ST_CollectionExtract(b, 3)), -{reach}) AS core_b
              OFFSET 0) AS shapes,
             unnest(ARRAY[a, b, rounded, core_a, core_b]) AS shape,
             ST_DumpPoints(ST_Segmentize(shape, {grid})) AS points(path, place),
             LATERAL (VALUES (
                 ST_Intersects(core_a, place), ST_Intersects(core_b, place),
                 ST_DWithin(a, place, {reach}), ST_DWithin(b, place, {reach}),
                 ST_DWithin(ST_Collect(ST_CollectionExtract(a, 1), ST_CollectionExtract(a, 2)), place, 1e-9),
                 ST_DWithin(ST_Collect(ST_CollectionExtract(b, 1), ST_CollectionExtract(b, 2)), place, 1e-9)
             )) AS tests(deep_in_a, deep_in_b, near_a, near_b, on_thin_a, on_thin_b)"""
    plain = replace(d, a=without_empty_members(d.a), b=without_empty_members(d.b))
    return "COLLECTION" in d.a + d.b and plain.holds(
        f"""ST_IsValid(ours::geometry) AND ({places})
            AND NOT EXISTS (SELECT FROM ST_DumpPoints(ours::geometry)
                            WHERE ST_Distance(geom, ST_SnapToGrid(geom, {grid})) > 0)"""
    )


def draws_the_same(d: Difference) -> bool:
    """Valid, and within two pixels of what PostGIS draws once polygons that overlap are merged."""
    merged = """ST_Force2D(CASE WHEN GeometryType(a) ~ 'COLLECTION' AND NOT ST_IsEmpty(ST_CollectionExtract(a, 3))
        THEN (SELECT ST_Union(ST_CollectionExtract(ST_MakeValid(geom), 3)) FROM ST_Dump(a)) ELSE a END)"""
    d = replace(d, a=without_empty_members(d.a))
    theirs = d.call.replace("(a,", f"({merged},", 1)
    return d.holds(
        f"""(SELECT ST_IsValid(o) AND CASE WHEN ST_Dimension(o) = 2 OR ST_Dimension(t) = 2
                THEN ST_IsEmpty(ST_Buffer(ST_SymDifference(o, t), -1))
                ELSE (ST_IsEmpty(t) OR ST_Covers(ST_Buffer(o, 2), t))
                    AND ST_Covers(ST_Buffer(ST_Collect(t, ST_ExteriorRing(ST_Expand(o, 0.5))), 2), o) END
             FROM (SELECT ST_SetSRID(coalesce(nullif(ours, 'NULL'), 'POINT EMPTY')::geometry, 0),
                          ST_SetSRID(coalesce({theirs}, 'POINT EMPTY'), 0)) AS s(o, t))
            OR ours = 'NULL' AND {theirs} IS NULL"""
    )


def has_curves(d: Difference) -> bool:
    return bool(re.search("CURVE|CIRCULAR|SURFACE|TIN|TRIANGLE", "".join(d.inputs())))


def is_refused_by_one(d: Difference) -> bool:
    return has_curves(d) and (d.ours.startswith(f"{ERROR} 0A000") or only_postgis_refuses(d))


def with_simple_types(d: Difference) -> Difference:
    """The same call, with PostGIS given the lines and polygons that we make of the inputs."""
    query = """SELECT concat('SRID=', graticule.ST_SRID(g), ';', graticule.ST_AsText(g, 30))
               FROM graticule.ST_ForceSFS(%s::text::graticule.geometry) g"""
    a, b = (value(d.connection, query, text) for text in (d.a, d.b))
    [theirs] = run_call(d.connection, d.call, [(a, b)])
    return replace(d, a=a, b=b, theirs=theirs)


def is_as_for_simple_types(d: Difference) -> bool:
    if not has_curves(d):
        return False
    simple = with_simple_types(d)
    if "Collect(ST_Cluster" in d.call and not d.ours.startswith(ERROR):
        simple = replace(simple, ours=with_simple_types(replace(d, a=d.ours)).a)
        return SAME_PIECES(simple) and simple.ours.count("COLLECTION") == simple.theirs.count(
            "COLLECTION"
        )
    return agree(d.call, d.ours, simple.theirs) or any(known.explains(simple) for known in KNOWN)


def is_nearest_on_arcs(d: Difference) -> bool:
    return has_curves(d) and d.holds(
        """ST_DWithin(ST_StartPoint(ours::geometry), ST_CurveToLine(a, 1000), 1e-4)
           AND abs(ST_Distance(ST_StartPoint(ours::geometry), ST_CurveToLine(b, 1000))
                   - ST_Distance(ST_CurveToLine(a, 1000), ST_CurveToLine(b, 1000))) < 1e-4"""
    )


def has_straight_arc(d: Difference) -> bool:
    return d.any_input(
        """EXISTS (SELECT FROM ST_DumpSegments(g) WHERE ST_HasArc(geom)
                   AND ST_Area(ST_ConvexHull(ST_Points(geom))) = 0)"""
    )


KNOWN = [
    Known("Curves and surfaces", "", is_refused_by_one),
    Known("Tile geometry", "AsMVTGeom", draws_the_same),
    *(
        Known(name, f"(?=.*::geography).*({calls})", test)
        for name, calls, test in KNOWN_IN_GEOGRAPHY
    ),
    Known(
        "Empty results",
        f"Multi|Curve|Force|Extract|Normalize|RemoveRep|MakeValid|Snap\\(|Reduce|Buffer|Offset|Clip|Voronoi|{OVERLAYS}",
        both_empty,
    ),
    Known(
        "Measuring nothing",
        "DistanceSpher|LineLocatePoint|ST_InterpolatePoint",
        lambda d: d.ours == "NULL" and d.any_input("ST_IsEmpty(g)"),
    ),
    Known(
        "More is accepted",
        "GeoJSON|jsonb|AsSVG|From(EWKT|Text|WKB)|FromGML|MakePolygon|Voronoi|Node|OffsetCurve|DistanceSpher"
        rf"|MakeValid|SharedPaths|Coverage|({OVERLAYS})(?!\(a, b, )",
        only_postgis_refuses,
    ),
    Known(
        "SRID of a coverage",
        "Coverage",
        lambda d: agree(d.call, d.ours.replace("SRID=4326;", ""), without_empty_members(d.theirs)),
    ),
    Known("Empty members", "", Difference.is_due_to_empty_members),
    Known(
        "Symmetric difference of collections",
        r"SymDifference\(a, b\)",
        is_both_differences,
    ),
    Known(
        "Order of vertices",
        f"Node|ConcaveHull|RemoveRep|{OVERLAYS}",
        lambda d: d.holds(SAME_POINTS),
    ),
    Known("Boundary of a collection", "Boundary", has_the_same_members),
    Known("Rings in a collection", "ForcePolygonCCW", turns_every_polygon),
    Known(
        "Z of merged vertices",
        "ReducePrecision",
        lambda d: d.holds(f"ST_HasZ(a) AND {SAME_POINTS}"),
    ),
    Known(
        "Boxes of nothing", "a [~@] b", lambda d: d.ours == "false" and d.any_input("ST_IsEmpty(g)")
    ),
    Known("Boxes in GML", "AsGML.*, 3[23]", lambda d: agree("", d.ours, d.theirs, 1e-6)),
    Known("Collections on a grid", rf"({OVERLAYS})\(a, b, 0.5", is_valid_and_on_the_grid),
    Known(
        "Collections on a grid",
        rf"({OVERLAYS})\(a, b, ",
        lambda d: only_postgis_refuses(d) and is_the_overlay_rounded(d),
    ),
    Known("Difference of collections", r"ST_Difference\(a, b\)", drops_only_what_b_has),
    Known(
        "Retraced lines",
        "Node",
        lambda d: d.holds(
            "ST_Equals(ours::geometry, theirs::geometry)"
            " AND ST_Length(ours::geometry) < ST_Length(a)"
        ),
    ),
    Known("Ties", "ClosestPoint|ShortestLine", equally_near),
    Known("Clipping", "ClipByBox2D", is_the_intersection),
    Known(
        "Z and M of holes",
        r"ZMin|ZMax|Expand\(a,|box3d|3DExtent|Diagonal|&&&|&/&|AsG.*(, 3[23]|, 5)",
        lambda d: d.any_input(
            "ST_NDims(g) > 2 AND EXISTS (SELECT FROM ST_Dump(g) WHERE ST_NRings(geom) > 1)"
        ),
    ),
    Known(
        "Repeated points",
        "Segmentize|Clip|Simplify\\(|Node|LineInterpolate|LineSubstring|Subdivide|::path::|::polygon::",
        lambda d: d.any_input(HAS_FLAT_PART),
    ),
    Known(
        "Fréchet distance",
        "Frechet",
        lambda d: d.holds("ours::float8 < theirs::float8"),
    ),
    *(Known(*row) for row in KNOWN_IN_FUNCTIONS),
    Known("Linearised types", "", is_as_for_simple_types),
    Known("Nearest places on arcs", "ClosestPoint|ShortestLine", is_nearest_on_arcs),
    Known(
        "Nearly degenerate input",
        "Delaunay",
        lambda d: (
            "CIRCULAR" in d.a
            and d.holds(
                "ST_HausdorffDistance(ST_ConvexHull(ours::geometry), ST_ConvexHull(theirs::geometry)) < 0.1"
            )
        ),
    ),
    Known(
        "Collections on a grid",
        rf"({OVERLAYS})\(a, b, ",
        lambda d: has_curves(d) and is_the_overlay_rounded(with_simple_types(d)),
    ),
    Known(
        "Collected curves",
        "CurveToLine",
        lambda d: (
            "COLLECTION" in d.a
            and agree("", re.sub("[A-Z()]", "", d.ours), re.sub("[A-Z()]", "", d.theirs))
        ),
    ),
    Known(
        "Arcs from lines",
        "LineToCurve",
        lambda d: "CIRCULAR" not in d.a and "CIRCULAR" not in d.ours and "CIRCULAR" in d.theirs,
    ),
    Known("Flat and full arcs", "", lambda d: has_curves(d) and has_straight_arc(d)),
    Known(
        "Z and M of arcs",
        r"ZMin|ZMax|Expand\(a,|box3d|3DExtent|Diagonal|&&&|&/&",
        lambda d: "CIRCULARSTRING" in "".join(d.inputs()),
    ),
    Known(
        "Curve polygons",
        r"ST_Dump\(|ForceCollection",
        lambda d: "CURVEPOLYGON" in "".join(d.inputs()),
    ),
    Known(
        "Collected curves",
        r"ST_Collect\(a, b\)|MemCollect",
        lambda d: d.holds(
            "ST_ForceCollection(ours::geometry) = ST_ForceCollection(theirs::geometry)"
        ),
    ),
    Known(
        "Invalid input",
        f"{RELATIONS}|{OVERLAYS}|Subdivide|ConcaveHull|CoverageClean",
        lambda d: d.any_input("NOT ST_IsValid(g)"),
    ),
]
