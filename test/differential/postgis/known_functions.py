"""How to tell the listed differences in editing, measures, encodings, clusters and 3D."""

import re
from collections.abc import Callable
from dataclasses import replace

from differential.postgis.difference import Difference, agree, without_empty_members
from support.geometry_calls import ERROR, run_call

OURS, THEIRS = "ours::geometry", "theirs::geometry"


def is_nothing(text: str) -> bool:
    return text == "NULL" or without_empty_members(text).endswith("EMPTY")


def agrees_as(form: str) -> Callable[[Difference], bool]:
    """Whether the two geometries give the same text once each is put into an expression."""

    def test(d: Difference) -> bool:
        [ours], [theirs] = (
            run_call(
                d.connection,
                form.format(f"$t${without_empty_members(text)}$t$::text::geometry"),
                [(d.a, d.b)],
            )
            for text in (d.ours, d.theirs)
        )
        return not ours.startswith(ERROR) and agree("", ours, theirs)

    return test


SAME_IN_THE_PLANE = agrees_as("ST_Force2D({})")
SAME_PIECES = agrees_as(
    """ARRAY(SELECT ST_AsText(ST_Normalize(ST_RemoveRepeatedPoints(ST_SnapToGrid(ST_Force2D(geom), 1e-7))))
             FROM ST_Dump({}) ORDER BY 1)"""
)


def covers_the_same(d: Difference) -> bool:
    return d.holds(
        f"""ST_HausdorffDistance({OURS}, {THEIRS}) < 1e-9 AND abs(ST_Area({OURS}) - ST_Area({THEIRS})) < 1e-9
            AND abs(ST_Length(ST_UnaryUnion({OURS})) - ST_Length(ST_UnaryUnion({THEIRS}))) < 1e-9"""
    )


def agrees_in_the_plane(d: Difference) -> bool:
    """With PostGIS given neither Z nor M, which it loses or stumbles over."""
    call = re.sub(r"\b([ab])\b", r"ST_Force2D(\1)", d.call)
    [theirs] = run_call(d.connection, call, [(d.a, d.b)])
    flat = replace(d, theirs=theirs)
    return d.any_input("ST_NDims(g) > 2") and (SAME_IN_THE_PLANE(flat) or covers_the_same(flat))


def looks_the_same_in_view(d: Difference) -> bool:
    view = "ST_MakeEnvelope(3.5, 3.5, 5.5, 5.5, ST_SRID(a))"
    seen = f"ST_Intersection(ST_MakeValid({{}}, 'method=structure'), {view})".format
    return d.holds(
        f"""ST_NPoints({OURS}) <= ST_NPoints(a) AND (NOT ST_IsValid(a) OR
            abs(ST_Area({seen(OURS)}) - ST_Area({seen("a")}))
            + abs(ST_Length({seen(OURS)}) - ST_Length({seen("a")})) < 1e-9)"""
    )


def is_no_worse_a_median(d: Difference) -> bool:
    cost = """(SELECT sum(coalesce(ST_M(geom), 1) * ST_3DDistance(ST_Force3DZ(geom), ST_Force3DZ({})))
               FROM ST_DumpPoints(a) WHERE NOT ST_IsEmpty(geom))""".format
    return d.holds(f"{cost(OURS)} <= {cost(THEIRS)} * (1 + 1e-7) + 1e-9")


def has_the_same_clusters(d: Difference) -> bool:
    ours, theirs = d.ours.split(","), d.theirs.split(",")
    pairs = {
        (mine.strip("{}"), other.strip("{}")) for mine, other in zip(ours, theirs, strict=False)
    }
    return len(ours) == len(theirs) and len(pairs) == len(dict(pairs)) == len(
        {other for _, other in pairs}
    )


def is_equally_long(d: Difference) -> bool:
    """From the first geometry to the second."""
    a, b = re.findall(r"ST_Affine.*?0\)(?=[,)])", d.call) or "ab"
    length = "ST_3DLength" if "3D" in d.call else "ST_Length"
    return d.holds(
        f"""abs({length}({OURS}) - {length}({THEIRS})) < 1e-9
            AND ST_3DDWithin(ST_StartPoint({OURS}), {a}, 1e-9) AND ST_3DDWithin(ST_EndPoint({OURS}), {b}, 1e-9)"""
    )


def is_equally_near_in_space(d: Difference) -> bool:
    a, b = re.findall(r"ST_Affine.*?0\)(?=[,)])", d.call)
    return d.holds(
        f"ST_3DDWithin({OURS}, {a}, 1e-9) AND abs(ST_3DDistance({OURS}, {b}) - ST_3DDistance({a}, {b})) < 1e-9"
    )


def closes_its_rings(d: Difference) -> bool:
    return d.holds(
        f"""(SELECT bool_and(ST_IsClosed(geom)) FROM ST_Dump(ST_CollectionExtract({OURS}, 3)))
            AND ST_Covers(ST_Points(a), ST_Points({OURS}))"""
    )


def is_as_close_a_moment(d: Difference) -> bool:
    a, b = re.findall(r"ST_AddMeasure.*?9\)", d.call)
    gap = f"ST_Distance(ST_LocateAlong({a}, {{0}}::float8 - 1e-12), ST_LocateAlong({b}, {{0}}::float8 - 1e-12))".format
    return d.holds(f"{gap('ours')} < {gap('theirs')} + 1e-9")


def is_the_hash_of_the_box(d: Difference) -> bool:
    [theirs] = run_call(d.connection, d.call.replace("(a,", "(ST_Envelope(a),"), [(d.a, d.b)])
    return "CIRCULAR" in d.a and agree("", d.ours, theirs)


def has_equal_triangles(d: Difference) -> bool:
    """On the lattice nearly every shape has some."""
    return "." not in d.a or d.holds(
        """(SELECT count(*) > count(DISTINCT ST_M(geom))
            FROM ST_DumpPoints(ST_SetEffectiveArea(a)) WHERE ST_M(geom) < 1e38)"""
    )


def follows_the_same_arcs(d: Difference) -> bool:
    fine = "ST_CurveToLine({}, 0.001, 1)".format
    return "CIRCULAR" in d.ours and d.holds(
        f"ST_HausdorffDistance({fine(OURS)}, {fine(THEIRS)}) < 0.05"
    )


def rises_on_the_spot(d: Difference) -> bool:
    return d.holds("EXISTS (SELECT FROM ST_DumpSegments(a) WHERE ST_Length(geom) = 0)")


KNOWN_IN_FUNCTIONS: list[tuple[str, str, Callable[[Difference], bool]]] = [
    ("Repeated points", "LineExtend|Length2DSpheroid|Split|^ST_AddMeasure", rises_on_the_spot),
    ("Retraced lines", "Split", lambda d: d.holds("NOT ST_IsSimple(a)") and covers_the_same(d)),
    ("Combined boxes", r"CombineBBox\(a::box2d", lambda d: agree("", d.ours, d.theirs, 1e-6)),
    ("Boxes of nothing", "&/&", lambda d: d.ours == "{f,f,f,f}" and d.any_input("ST_IsEmpty(g)")),
    ("Ties", "ClosestPointOfApproach", is_as_close_a_moment),
    ("GeoHash of arcs", "GeoHash", is_the_hash_of_the_box),
    ("Arcs from lines", "LineToCurve", follows_the_same_arcs),
    ("Random points", "GeneratePoints", lambda d: d.ours == "9"),
    ("Decoded polylines", "FromEncodedPolyline", lambda d: agree("", d.ours, d.theirs, 1e-6)),
    ("Summaries", "Summary", lambda d: "POLYHEDRAL" in d.a and "unknown type" in d.theirs),
    (
        "Order of vertices",
        "MemUnion",
        lambda d: (
            "EMPTY" in d.a + d.b
            and d.holds(f"ST_HausdorffDistance({OURS}, ST_UnaryUnion({THEIRS})) < 1e-9")
        ),
    ),
    ("Invalid input", "Split|WrapX", lambda d: d.any_input("NOT ST_IsValid(g)")),
    ("Clusters", "KMeans", lambda d: is_nothing(d.a) or is_nothing(d.b)),
    (
        "Empty results",
        "Split|WrapX|Effective|SimplifyVW|PolygonHull|Clean|Locate(Along|Between)|FilterByM|Irrelevant|Cluster",
        lambda d: is_nothing(d.ours) and is_nothing(d.theirs),
    ),
    ("Boxes of nothing", "BoundingDiagonal", lambda d: is_nothing(d.ours) and is_nothing(d.a)),
    (
        "More is accepted",
        "KML|Scroll|Split|WrapX|MemUnion|ClusterIntersecting|Effective|Locate(Along|Between)",
        lambda d: d.theirs.startswith(ERROR),
    ),
    ("Z and M are kept", "Chaikin|ClusterIntersecting", agrees_in_the_plane),
    (
        "Effective areas",
        "SetEffectiveArea",
        lambda d: (
            SAME_IN_THE_PLANE(d)
            and (
                "POINT" in d.a
                or "EMPTY" in d.a
                or d.holds("(SELECT min(ST_NPoints(geom)) FROM ST_Dump(a)) = 2")
            )
        ),
    ),
    ("Effective areas", "SetEffectiveArea|SimplifyVW", has_equal_triangles),
    ("Order of vertices", "Split|LocateBetween", SAME_PIECES),
    ("Order of vertices", "WrapX|MemUnion|LocateBetween", covers_the_same),
    ("Points out of view", "Irrelevant", looks_the_same_in_view),
    ("Filtered rings", "FilterByM", closes_its_rings),
    ("Medians", "GeometricMedian", is_no_worse_a_median),
    ("Clusters", r"Cluster\w+\(geom", has_the_same_clusters),
    ("Summaries", "Summary", lambda d: d.ours.replace("B", "", 1) == d.theirs),
    ("Negative zero", "LatLonText", lambda d: d.ours == d.theirs.replace("-0°-0'-0", "0°0'0")),
    (
        "Repeated points",
        "FromEncodedPolyline",
        lambda d: re.sub(r"([(,])([^,()]+)(,\2)+(?=[,)])", r"\1\2", d.ours) == d.theirs,
    ),
    ("Ties", "LongestLine|3DShortestLine", is_equally_long),
    ("Ties", "3DClosestPoint", is_equally_near_in_space),
]
