"""A call of every geography function, as SQL over the geometries a and b."""

import re

# Here a and b stand for their casts to geography.
VALUES = """
    ST_AsText(a)
    ST_AsText(a, 1)
    ST_AsEWKT(a)
    ST_AsEWKT(a, 2)
    ST_AsBinary(a)
    ST_AsBinary(a, 'XDR')
    ST_AsGeoJSON(a)
    ST_AsGeoJSON(a, 2, 2)
    ST_AsKML(a, 3)
    ST_GeoHash(a, 6)
    ST_Summary(a)
    ST_AsSVG(a)
    ST_AsGML(a)
    ST_AsGML(a, 2, 1)
    ST_AsGML(3, a, 1, 3, 'g')
    GeometryType(a)
    ST_SRID(a)
    a::text
    a::bytea
    a = b
    a < b
    a && b
    a <-> b
    ST_Intersects(a, b)
    ST_Covers(a, b)
    ST_CoveredBy(a, b)
    ST_DWithin(a, b, 100000)
    ST_DWithin(a, b, 100000, false)
    ST_Distance(a, b)
    ST_Distance(a, b, false)
    ST_Area(a)
    ST_Area(a, false)
    ST_Length(a)
    ST_Length(a, false)
    ST_Perimeter(a)
    ST_Perimeter(a, false)
    ST_Azimuth(a, b)
    ST_LineLocatePoint(a, b)
    ST_LineLocatePoint(a, b, false)
"""

# These give a geography.
SHAPES = """
    ST_GeogFromText(ST_AsEWKT(a))
    ST_GeographyFromText(ST_AsText(a))
    ST_GeogFromWKB(ST_AsBinary(a))
    a::bytea::geography
    a::geography(Point)
    ST_SetSRID(a, 4267)
    ST_ClosestPoint(a, b)
    ST_ShortestLine(a, b)
    ST_Centroid(a)
    ST_Centroid(a, false)
    ST_Project(a, 250000, 1)
    ST_Project(a, -1000, 7)
    ST_Project(a, b, 1000)
    ST_Segmentize(a, 170000)
    ST_LineInterpolatePoint(a, 0.3)
    ST_LineInterpolatePoint(a, 0.3, false)
    ST_LineInterpolatePoints(a, 0.25)
    ST_LineSubstring(a, 0.21, 0.83)
    ST_Buffer(a, 50000)
    ST_Buffer(a, -20000, 4)
    ST_Buffer(a, 30000, 'endcap=flat')
    ST_Intersection(a, b)
"""


def with_casts(calls: str) -> list[str]:
    return [re.sub(r"\b([ab])\b", r"\1::geography", line) for line in re.findall(r"\S.*", calls)]


GEOGRAPHY_CALLS = [
    *with_casts(VALUES),
    *(f"({call})::geometry" for call in with_casts(SHAPES)),
    "ST_Distance(ST_SetSRID(a, 4267)::geography, ST_SetSRID(b, 4267)::geography)",
    "ST_AsText(ST_Translate(a, 535, 0)::geography, 9)",
]
