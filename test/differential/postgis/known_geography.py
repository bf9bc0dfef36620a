"""How to tell each difference in geography that docs/evidence/postgis.md lists."""

from dataclasses import replace

from differential.postgis.difference import Difference, without_empty_members
from support.geometry_calls import ERROR

# PostGIS takes edges for straight on its map, which they nearly are once they are this short.
DENSE = "ST_Segmentize({}::geography, 5000)"


def without_empties(d: Difference) -> Difference:
    return replace(d, a=without_empty_members(d.a), b=without_empty_members(d.b))


def is_close_to(d: Difference, answer: str, tolerance: float = 1e-9) -> bool:
    return d.holds(f"abs(ours::float8 - {answer}) <= {tolerance} * greatest(ours::float8, 1)")


def sorts_as_geometry(d: Difference) -> bool:
    return d.holds("ours::boolean = (ST_SetSRID(a, 4326) < ST_SetSRID(b, 4326))")


def agrees_without_m(d: Difference) -> bool:
    flat = "ST_Force2D(a)::geography && ST_Force2D(b)::geography"
    return d.holds(f"ST_HasM(a) AND ours::boolean = ({flat})")


def is_the_area_on_a_sphere(d: Difference) -> bool:
    """By Van Oosterom and Strackee's formula, over a fan of triangles from the north pole."""
    edge = """2 * atan2(t1 * t2 * sind(x2 - x1), 1 + t1 * t2 * cosd(x2 - x1))
        FROM ST_DumpSegments(ring.geom) AS s,
             LATERAL (SELECT ST_StartPoint(s.geom) AS p, ST_EndPoint(s.geom) AS q) AS ends,
             LATERAL (VALUES (ST_X(p), ST_X(q), tand(45 - ST_Y(p) / 2), tand(45 - ST_Y(q) / 2)))
                 AS e(x1, x2, t1, t2)"""
    area = f"""(SELECT sum(CASE ring.path[1] WHEN 0 THEN 1 ELSE -1 END
            * abs((SELECT sum(x) FROM (SELECT {edge}) AS t(x))))
        FROM ST_Dump(ST_CollectionExtract(a, 3)) AS part, ST_DumpRings(part.geom) AS ring)"""
    return is_close_to(without_empties(d), f"{area} * 6371008.7714 ^ 2", 1e-7)


def measures_one_dimension(d: Difference) -> bool:
    members = f"ST_CollectionExtract(a, {2 if 'Length' in d.call else 3})::"
    return "COLLECTION" in d.a and is_close_to(d, d.call.replace("a::", members))


def covers_each_member(d: Difference) -> bool:
    """Lines and outlines are tested at points along them, and areas on the map."""
    outer, inner = "ba" if "CoveredBy" in d.call else "ab"
    area = f"ST_UnaryUnion(ST_CollectionExtract({DENSE}::geometry, 3))"
    return without_empties(d).holds(
        f"""ours::boolean = (SELECT bool_and(ST_DWithin({outer}::geography, geom::geography, 1e-6))
                                    AND ST_Area(ST_Difference({area.format(inner)}, {area.format(outer)})) < 1e-4
                             FROM ST_DumpPoints({DENSE.format(inner)}::geometry))"""
    )


def is_equally_near(d: Difference) -> bool:
    start, end = (f"ST_{name}Point(ours::geometry)::geography" for name in ("Start", "End"))
    least = "ST_Distance(a::geography, b::geography, false)"
    return without_empties(d).holds(
        f"""ST_DWithin({start}, a::geography, 1e-6)
            AND abs(ST_Distance({start}, b::geography, false) - {least}) < 1e-6
            AND (GeometryType(ours::geometry) = 'POINT'
                 OR ST_DWithin({end}, b::geography, 1e-6)
                    AND abs(ST_Distance({start}, {end}, false) - {least}) < 1e-6)"""
    )


def differs_only_in_z_and_m(d: Difference) -> bool:
    return d.holds(
        "ST_NDims(a) > 2 AND ST_HausdorffDistance(ours::geometry, theirs::geometry) < 1e-8"
    )


def is_the_centre_of_mass(d: Difference) -> bool:
    """Near its centre, an equal-area map keeps the centroid of a shape a few degrees wide."""
    laea = (
        "format('+proj=laea +R=1 +lon_0=%s +lat_0=%s', ST_X(ours::geometry), ST_Y(ours::geometry))"
    )
    flat = f"ST_Transform({DENSE.format('a')}::geometry, '+proj=longlat +R=1', {laea})"
    return without_empties(d).holds(
        f"ST_DWithin(ST_Centroid({flat}), 'POINT(0 0)', 1e-9 + 1e-3 * ST_MaxDistance({flat}, {flat}))"
    )


def is_nearly_the_buffer(d: Difference) -> bool:
    """On the equidistant map around the shape, which is more faithful than PostGIS's choice."""
    arguments = d.call.removeprefix("(ST_Buffer(a::geography").removesuffix(")::geometry")
    middle = "ST_Centroid(ST_Envelope(a))"
    aeqd = f"format('+proj=aeqd +datum=WGS84 +lon_0=%s +lat_0=%s', ST_X({middle}), ST_Y({middle}))"
    planar = f"ST_Buffer(ST_Transform({DENSE.format('a')}::geometry, {aeqd}){arguments}"
    return without_empties(d).holds(
        f"""(SELECT ST_Area(ST_SymDifference(mine, planar)) <= 250 * ST_Perimeter(ST_Collect(mine, planar))
             FROM ST_Transform({DENSE.format("ours::geometry")}::geometry, {aeqd}) AS mine, {planar} AS planar)"""
    )


def is_the_intersection_of_arcs(d: Difference) -> bool:
    """It lies on both, and has the area that PostGIS finds once their edges are short."""
    dense = f"ST_Intersection({DENSE.format('a')}, {DENSE.format('b')})"
    return without_empties(d).holds(
        f"""NOT EXISTS (SELECT FROM ST_DumpPoints({DENSE.format("ours::geometry")}::geometry)
                        WHERE NOT ST_DWithin(geom::geography, a::geography, 1e-5)
                           OR NOT ST_DWithin(geom::geography, b::geography, 1e-5))
            AND ST_IsEmpty(ours::geometry) <> ST_Intersects(a::geography, b::geography)
            AND abs(ST_Area(ours::geography) - ST_Area({dense})) <= 1 + 0.1 * ST_Perimeter({dense})"""
    )


def is_nothing(d: Difference) -> bool:
    return d.ours.endswith(("NULL", "EMPTY")) and d.any_input("ST_IsEmpty(g)")


def is_invalid(d: Difference) -> bool:
    return not d.ours.startswith(ERROR) and d.any_input("NOT ST_IsValid(g)")


# The name, the functions or operators, and the test.
KNOWN_IN_GEOGRAPHY = [
    ("Geography of nothing", "Project|Intersection|Centroid|Buffer", is_nothing),
    ("Order of geographies", " < ", sorts_as_geometry),
    ("Boxes of geographies", "&&", agrees_without_m),
    ("Area on a sphere", "Area.*false", is_the_area_on_a_sphere),
    ("Length of a collection", "Length|Perimeter", measures_one_dimension),
    ("Covering", "Cover", covers_each_member),
    ("Ties", "ClosestPoint|ShortestLine", is_equally_near),
    (
        "Places along a line",
        "LineLocatePoint.*false",
        lambda d: is_close_to(d, "ST_LineLocatePoint(a::geography, b::geography)", 0.01),
    ),
    ("Places along a line", "LineInterpolate|LineSubstring", differs_only_in_z_and_m),
    ("Centroids", "Centroid", is_the_centre_of_mass),
    ("Buffers and intersections", "Buffer", is_nearly_the_buffer),
    ("Buffers and intersections", "Intersection", is_the_intersection_of_arcs),
    ("Invalid input", "Centroid|Buffer", is_invalid),
]
