"""A call of every geometry function, as SQL over the geometries a and b, and a way to run them."""

from support.database import Connection
from support.geography_calls import GEOGRAPHY_CALLS

PREDICATES = """Intersects Disjoint Touches Crosses Within Contains ContainsProperly Overlaps Covers
    CoveredBy Equals OrderingEquals"""
OVERLAYS = "Intersection Union Difference SymDifference"

OF_ONE = """AsText AsEWKT AsBinary AsEWKB AsHEXEWKB AsGeoJSON AsSVG AsGML GeometryType SRID X Y Z M
    XMin XMax YMin YMax ZMin ZMax NDims CoordDim Dimension HasZ HasM IsEmpty IsCollection IsClosed
    IsRing IsSimple IsPolygonCW IsPolygonCCW NPoints NumPoints NumGeometries NRings NumInteriorRings
    NumInteriorRing ExteriorRing StartPoint EndPoint Points Boundary Envelope CollectionExtract
    Multi ForceCollection MakePolygon Force2D Force3D Force3DZ Force3DM Force4D FlipCoordinates
    Reverse ForcePolygonCW ForcePolygonCCW Normalize RemoveRepeatedPoints IsValid IsValidReason
    MakeValid Area Length Perimeter MinimumClearance MinimumClearanceLine ConvexHull
    OrientedEnvelope Centroid PointOnSurface DelaunayTriangles TriangulatePolygon VoronoiPolygons
    VoronoiLines Node LineMerge BuildArea UnaryUnion"""

OF_TWO = f"""{PREDICATES} {OVERLAYS} Relate Distance Azimuth HausdorffDistance FrechetDistance
    ClosestPoint ShortestLine LineLocatePoint SharedPaths MakeLine MakeBox2D Collect DistanceSphere
    DistanceSpheroid"""

TYPED_READERS = """Point Line LineString Poly Polygon MPoint MultiPoint MLine MultiLine MultiLineString
    MPoly MultiPoly MultiPolygon GeomColl"""

OF_MANY = "Union Collect MakeLine Polygonize CoverageUnion"

OTHERS = """
    GeometryType(a)
    a::box2d
    a::box2d::geometry
    a::jsonb
    a && b
    a ~ b
    a @ b
    a <-> b
    a = b
    ST_AsText(a, 1)
    ST_AsEWKT(a, 2)
    ST_AsBinary(a, 'XDR')
    ST_AsGeoJSON(a, 2, 5)
    ST_AsSVG(a, 1, 1)
    ST_AsGML(3, a)
    ST_AsGML(3, a, 1, 23, 'g')
    ST_AsGML(3, a, 15, 32)
    ST_AsGML(2, a, 15, 33, '')
    ST_GeomFromText(ST_AsText(a), 3857)
    ST_GeomFromEWKT(ST_AsEWKT(a))
    ST_GeomFromWKB(ST_AsBinary(a), 3857)
    ST_GeomFromEWKB(ST_AsEWKB(a))
    ST_WKTToSQL(ST_AsText(a))
    ST_WKBToSQL(ST_AsBinary(a))
    ST_Polygon(ST_ExteriorRing(a), 3857)
    a::point
    a::point::geometry
    a::path
    a::path::geometry
    a::polygon
    a::polygon::geometry
    ST_GeomFromGeoJSON(ST_AsGeoJSON(a))
    ST_GeomFromGML(ST_AsGML(a))
    ST_GeomFromGML(ST_AsGML(3, a, 15, 1))
    ST_Point(ST_XMin(a), ST_YMax(a), 4326)
    ST_PointZ(ST_XMin(a), 1, 2)
    ST_PointM(ST_XMin(a), 1, 2, 4326)
    ST_PointZM(ST_XMin(a), 1, 2, 3)
    ST_GeometryFromText(ST_AsText(a))
    ST_MakePoint(ST_XMin(a), ST_YMax(a), 1, 2)
    ST_MakePointM(ST_XMin(a), ST_YMax(a), 1)
    ST_MakeEnvelope(ST_XMin(a), ST_YMin(a), ST_XMax(b), ST_YMax(b), 3857)
    ST_MakePolygon(ST_ExteriorRing(a), ARRAY[ST_ExteriorRing(b)])
    ST_SetSRID(a, 3857)
    ST_GeometryN(a, 1)
    ST_GeometryN(a, 2)
    ST_InteriorRingN(a, 1)
    ST_PointN(a, 2)
    ST_PointN(a, -2)
    ST_CollectionExtract(a, 1)
    ST_CollectionExtract(a, 3)
    ST_Expand(a, 1.5)
    ST_Expand(a, 1, 2, 3, 4)
    ST_Expand(a::box2d, 1, 2)
    ST_Force4D(a, 7, 9)
    ST_Affine(a, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
    ST_Affine(a, 1, 2, 3, 4, 5, 6)
    ST_Translate(a, 1, 2)
    ST_Translate(a, 1, 2, 3)
    ST_Rotate(a, 1)
    ST_Rotate(a, 1, ST_Point(2, 3))
    ST_Scale(a, 2, 3)
    ST_Scale(a, ST_MakePoint(2, 3, 4, 5), ST_MakePoint(1, 1, 1, 1))
    ST_SnapToGrid(a, 3)
    ST_SnapToGrid(a, 0.5, 0.5, 2, 0)
    ST_SnapToGrid(a, ST_MakePoint(1, 1, 1, 1), 2, 2, 3, 4)
    ST_RemoveRepeatedPoints(a, 2.5)
    ST_Simplify(a, 0)
    ST_Simplify(a, 2.1)
    ST_Simplify(a, 5.1, true)
    ST_SimplifyPreserveTopology(a, 2)
    ST_Segmentize(a, 1.7)
    ST_Snap(a, b, 1)
    ST_ReducePrecision(a, 2)
    ST_DWithin(a, b, 1)
    ST_Relate(a, b, 'T*T******')
    ST_RelateMatch(ST_Relate(a, b), '**F0*****')
    ST_MakeValid(a, 'method=structure')
    ST_MakeValid(a, 'method=structure keepcollapsed=false')
    ST_Intersection(a, b, 0.5)
    ST_Union(a, b, 0.5)
    ST_Difference(a, b, 0.5)
    ST_SymDifference(a, b, 0.5)
    ST_UnaryUnion(a, 0.5)
    ST_ClipByBox2D(a, 'BOX(1.5 2.5,6.5 45.5)')
    ST_HausdorffDistance(a, b, 0.3)
    ST_FrechetDistance(a, b, 0.5)
    ST_LineInterpolatePoint(a, 0.3)
    ST_LineInterpolatePoints(a, 0.25)
    ST_LineSubstring(a, 0.21, 0.83)
    ST_LineSubstring(a, 0, 1)
    ST_LineMerge(a, true)
    ST_Buffer(a, 1)
    ST_Buffer(a, -0.5, 2)
    ST_Buffer(a, 1, 'endcap=square join=mitre mitre_limit=2')
    ST_Buffer(a, 1, 'side=right join=bevel')
    ST_OffsetCurve(a, 0.5)
    ST_OffsetCurve(a, -0.5, 'join=mitre')
    ST_ConcaveHull(a, 0.3, true)
    ST_DelaunayTriangles(a, 0.1, 1)
    ST_VoronoiPolygons(a, 0, ST_Expand(b, 20))
    ST_Transform(ST_SetSRID(a, 4326), 3857)
    ST_Transform(ST_SetSRID(a, 4326), '+proj=moll')
    ST_Transform(a, 'EPSG:32631', 4326)
    ST_Transform(a, 'EPSG:3857', 'EPSG:3395')
    ST_DistanceSphere(a, b, 1000)
    ST_DistanceSpheroid(a, b, 'SPHEROID["Clarke",6378206.4,294.9786982]')
    (SELECT (valid, reason, ST_AsEWKT(location)) FROM ST_IsValidDetail(a))
    (SELECT ST_MakeLine(center, nearest) FROM ST_MaximumInscribedCircle(a))
    (SELECT radius FROM ST_LargestEmptyCircle(a, 0.01))
    (SELECT (sum(ST_Area(g)), sum(ST_Length(g)), max(ST_NPoints(g)) <= 8) FROM ST_Subdivide(a, 8) g)
    (SELECT ST_Extent(g) FROM unnest(ARRAY[a, NULL, b]) g)
    (SELECT ST_Union(g, 0.5) FROM unnest(ARRAY[a, NULL, b]) g)
"""

# Any geometry as a trajectory that starts at a time, and as a shape in a sloping plane.
TRACK = "ST_AddMeasure(ST_RemoveRepeatedPoints(ST_Force2D(ST_MakeLine(ARRAY[ST_Points({})]))), {}, 9)".format
TILTED = "ST_Affine(ST_Force3DZ({}), 1, 0, 0, 0, 1, 0, {}, {}, 0, 0, 0, 0)".format

EDITING = """
    ST_AddPoint(a, ST_StartPoint(b))
    ST_AddPoint(a, ST_MakePoint(1, 2, 3), 2)
    ST_SetPoint(a, -3, ST_StartPoint(b))
    ST_RemovePoint(a, 2)
    ST_Scroll(ST_ExteriorRing(a), ST_PointN(ST_ExteriorRing(a), 3))
    ST_LineExtend(a, 1.5, 0.5)
    ST_LineFromMultiPoint(a)
    ST_SwapOrdinates(a, 'xm')
    ST_ShiftLongitude(ST_Scale(a, 30, 1))
    ST_WrapX(a, 4.0625, -20)
    ST_QuantizeCoordinates(a, 1, NULL, 0, 2)
    ST_RotateX(a, 1)
    ST_RotateY(a, 1)
    ST_RotateZ(a, 1)
    ST_TransScale(a, 1, 2, 3, 4)
    ST_ForceRHR(a)
    ST_ChaikinSmoothing(a)
    ST_ChaikinSmoothing(a, 2, true)
    ST_SimplifyVW(a, 3.1)
    ST_SetEffectiveArea(a)
    ST_SimplifyPolygonHull(a, 0.5, false)
    ST_RemoveSmallParts(a, 2.5, 3.5)
    ST_RemoveIrrelevantPointsForView(a, 'BOX(3.5 3.5,5.5 5.5)')
    ST_CollectionHomogenize(a)
    ST_CleanGeometry(a)
    ST_Split(a, b)
    ST_Split(a, ST_Points(a))
    ST_BdPolyFromText(ST_AsText(ST_Multi(ST_Boundary(a))), 3857)
    ST_BdMPolyFromText(ST_AsText(a), 3857)
    ST_BoundingDiagonal(a, true)
    ST_Project(a, 2, 1)
    ST_Project(a, ST_StartPoint(b), 2)
    ST_NPoints(ST_Intersection(ST_MakeValid(a), ST_GeneratePoints(ST_MakeValid(a), 9, 1)))
    ST_GeometricMedian(ST_Points(a))
    ST_MinimumBoundingCircle(a, 3)
    (SELECT (ST_AsText(center), radius) FROM ST_MinimumBoundingRadius(a))
    ST_SymmetricDifference(ST_Envelope(a), ST_Envelope(b))
"""

MEASURES = """
    ST_Area2D(a)
    ST_Length2D(a)
    ST_Perimeter2D(a)
    ST_MaxDistance(a, b)
    ST_LongestLine(a, b)
    ST_DFullyWithin(a, b, 3.1)
    ST_Angle(a, b)
    ST_Angle(a, ST_StartPoint(b), ST_Centroid(b))
    ST_LineCrossingDirection(a, ST_LineFromMultiPoint(ST_Points(b)))
    ST_PointInsideCircle(a, 4, 4, 3)
    ST_LengthSpheroid(a, 'SPHEROID["Clarke",6378206.4,294.9786982]')
    ST_Length2DSpheroid(a, 'SPHEROID["Clarke",6378206.4,294.9786982]')
    ST_TransformPipeline(a, 'urn:ogc:def:coordinateOperation:EPSG::16031', 32631)
    ST_InverseTransformPipeline(a, '+proj=pipeline +step +proj=merc +ellps=WGS84')
    ST_Zmflag(a)
    ST_MemSize(a) >= 16 * ST_NPoints(a)
    ST_Summary(a)
    ST_AddMeasure(a, 1, 9)
    ST_InterpolatePoint(a, ST_StartPoint(b))
    ST_LocateAlong(a, 4)
    ST_LocateAlong(a, 3.5, 1)
    ST_LocateBetween(a, 3, 6)
    ST_LocateBetween(ST_AddMeasure(a, 0, 9), 1, 2.5, 0.25)
    ST_LocateBetweenElevations(a, 6.5, 2.5)
    ST_FilterByM(a, 2, 7)
    ST_FilterByM(a, 2, NULL, true)
    ST_IsValidTrajectory(a)
    ST_ClosestPointOfApproach(TRACK_A, TRACK_B)
    ST_DistanceCPA(TRACK_A, TRACK_B)
    ST_CPAWithin(TRACK_A, TRACK_B, 1.1)
    TRACK_A |=| TRACK_B
""".replace("TRACK_A", TRACK("a", 0)).replace("TRACK_B", TRACK("b", 2))

SPACE = """
    a::box3d
    a::box3d::geometry
    a::box3d::box2d
    ST_Force3D(ST_Force2D(a))::box2d::box3d
    ST_3DMakeBox(ST_PointN(ST_BoundingDiagonal(a, true), 1), ST_PointN(ST_BoundingDiagonal(a, true), 2))
    ST_Expand(a::box3d, 1, 2, 3)
    ST_Expand(a::box3d, 1)
    ST_YMax(a::box3d)
    ST_CombineBBox(a::box2d, b)
    ST_CombineBBox(a::box3d, ST_Force3D(b))
    ST_CombineBBox(a::box3d, b::box3d)
    (SELECT ST_3DExtent(g) FROM unnest(ARRAY[a, NULL, b]) g)
    ST_3DDistance(FLAT_A, FLAT_B)
    ST_3DDistance(a, ST_Force2D(b))
    ST_3DDWithin(FLAT_A, FLAT_B, 1.1)
    ST_3DIntersects(a, ST_Force2D(b))
    ST_3DIntersects(FLAT_A, FLAT_B)
    ST_3DClosestPoint(FLAT_A, FLAT_B)
    ST_3DShortestLine(FLAT_A, FLAT_B)
    ST_3DMaxDistance(a, b)
    ST_3DLongestLine(a, b)
    ST_3DDFullyWithin(a, b, 8.1)
    ST_3DLength(a)
    ST_3DPerimeter(a)
    ST_3DLineInterpolatePoint(a, 0.3)
    ARRAY[a &&& b, a ~~ b, a @@ b, a ~~= b]
    ARRAY[a &/& b, a @>> b, a <<@ b, a ~== b]
    ST_StartPoint(a) <<->> ST_StartPoint(b)
""".replace("FLAT_A", TILTED("a", 0.5, 0.25)).replace("FLAT_B", TILTED("b", -0.25, 1.5))

ENCODINGS = """
    ST_GeoHash(ST_Scale(a, 0.01, 0.01))
    ST_GeoHash(a, 7)
    ST_Box2dFromGeoHash(ST_GeoHash(a, 7), 5)
    ST_GeomFromGeoHash(ST_GeoHash(a, 7))
    ST_PointFromGeoHash(ST_GeoHash(a, 7))
    ST_AsEncodedPolyline(a)
    ST_LineFromEncodedPolyline(ST_AsEncodedPolyline(a, 6), 6)
    ST_AsTWKB(a)
    ST_AsTWKB(a, 1, 2, 3, true, true)
    ST_AsTWKB(ARRAY[a, NULL, b], ARRAY[1, 2, -3], 1)
    ST_GeomFromTWKB(ST_AsTWKB(a, 2, 1, 0, true, true))
    ST_AsKML(a)
    ST_AsKML(a, 1, 'kml')
    ST_GeomFromKML(ST_AsKML(a))
    ST_GMLToSQL(ST_AsGML(a))
    ST_AsLatLonText(ST_Scale(ST_StartPoint(a), -50, 20))
    ST_AsLatLonText(ST_Translate(ST_StartPoint(a), -4, -4), 'DDD° MM.MM')
"""

CLUSTERS = """
    ARRAY(SELECT ST_ClusterKMeans(geom, 2) OVER () FROM ST_DumpPoints(ST_Collect(a, ST_Translate(b, 5000, 0))))
    ARRAY(SELECT ST_ClusterWithinWin(geom, 1.1) OVER () FROM ST_Dump(ST_Collect(a, b)))
    ARRAY(SELECT ST_ClusterIntersectingWin(geom) OVER () FROM ST_Dump(ST_Collect(a, b)))
    ST_Collect(ST_ClusterWithin(ARRAY[a, NULL, b], 1.1))
    ST_Collect(ST_ClusterIntersecting(ARRAY[a, NULL, b]))
    (SELECT ST_Collect(ST_ClusterWithin(g, 1.1)) FROM unnest(ARRAY[a, NULL, b]) g)
    (SELECT ST_Collect(ST_ClusterIntersecting(g)) FROM unnest(ARRAY[a, NULL, b]) g)
    (SELECT ST_MemUnion(g) FROM unnest(ARRAY[a, NULL, b]) g)
    (SELECT ST_MemCollect(g) FROM unnest(ARRAY[a, NULL, b]) g)
"""

CURVES = """
    ST_CurveToLine(a)
    ST_CurveToLine(a, 0.1, 1, 1)
    ST_CurveToLine(a, 0.7, 2, 3)
    ST_LineToCurve(a)
    ST_LineToCurve(ST_CurveToLine(a, 8))
    ST_ForceCurve(a)
    ST_ForceSFS(a)
    ST_ForceSFS(a, '1.2')
    ST_HasArc(a)
    ST_NumCurves(a)
    ST_CurveN(a, 2)
    ST_NumPatches(a)
    ST_PatchN(a, 2)
"""

TILES = """
    ST_TileEnvelope(ST_NPoints(a) % 33, ST_NPoints(b), 1)
    ST_TileEnvelope(3, ST_NPoints(b), 1, ST_SnapToGrid(a, 1), 0.25)
    ST_AsMVTGeom(a, 'BOX(0 0,8 8)')
    ST_AsMVTGeom(a, 'BOX(2 2,6 6)', 256, 16)
    ST_AsMVTGeom(a, 'BOX(2 2,6 6)', 16, 0, false)
    ST_AsMVTGeom(a, ST_Expand(ST_SnapToGrid(ST_Centroid(a), 1), 1), 1024, 64)
    ST_Square(1.5, ST_NPoints(b), -3, a)
    ST_Hexagon(1.5, ST_NPoints(b) - 5, -3, a)
    ARRAY(SELECT (i, j, ST_AsEWKT(geom)) FROM ST_SquareGrid(2.5, a))
    ARRAY(SELECT (i, j, ST_AsEWKT(geom)) FROM ST_HexagonGrid(1.7, a))
    (SELECT ST_AsMVT(t) FROM (SELECT ST_ForcePolygonCCW(geom) FROM ST_Dump(a) WHERE NOT ST_IsEmpty(geom)) t)
"""

TILE_WITH_PROPERTIES = """(SELECT ST_AsMVT(t, 'layer', 512, 'g', 'id') FROM (
    SELECT ST_Points(g) AS g, ST_NPoints(g) - 3 AS id, 4 - ST_NPoints(g) AS n, ST_X(ST_PointN(g, 1)),
           ST_NPoints(g)::float4, ST_HasZ(g), 1.50 AS price, GeometryType(g), NULL AS nothing,
           '{"a": 1, "b": -2.5, "c": "x", "d": true}'::jsonb
    FROM unnest(ARRAY[a, NULL, b]) g WHERE ST_IsEmpty(g) IS NOT TRUE) t)"""

WINDOWS = (
    "ST_ClusterDBSCAN(g, 1.5, 2)",
    "ST_AsEWKT(ST_CoverageInvalidEdges(g) OVER ())",
    "ST_AsEWKT(ST_CoverageSimplify(g, 1) OVER ())",
    "ST_AsEWKT(ST_CoverageClean(g) OVER ())",
)

FAMILIES = EDITING + MEASURES + SPACE + ENCODINGS + CLUSTERS + CURVES + TILES

CALLS = [
    *(f"ST_{name}(a)" for name in OF_ONE.split()),
    *(f"ST_{name}FromText(ST_AsText(a))" for name in TYPED_READERS.split()),
    *(f"ST_{name}FromWKB(ST_AsBinary(a))" for name in TYPED_READERS.split()),
    *(f"ST_{name}(a, b)" for name in OF_TWO.split()),
    *(f"ST_{name}(ARRAY[a, NULL, b])" for name in OF_MANY.split()),
    *(f"(SELECT ST_{name}(g) FROM unnest(ARRAY[a, NULL, b]) g)" for name in OF_MANY.split()),
    *(
        f"ARRAY(SELECT (path, ST_AsEWKT(geom)) FROM ST_Dump{name}(a))"
        for name in ("", "Rings", "Points", "Segments")
    ),
    *(
        f"ARRAY(SELECT {call if 'OVER' in call else call + ' OVER ()'} FROM unnest(ARRAY[a, b]) g)"
        for call in WINDOWS
    ),
    *(line.strip() for line in OTHERS.strip().splitlines()),
    *(line.strip() for line in FAMILIES.splitlines() if line),
    TILE_WITH_PROPERTIES,
    *GEOGRAPHY_CALLS,
]

ERROR = "ERROR"


def run_call(connection: Connection, call: str, pairs: list[tuple[str, str]]) -> list[str]:
    """A call's result for each pair: a geometry as EWKT, a failure as 'ERROR 22023 ...'."""
    # The server keeps the plans of a function that is dropped, and visits them all at each change.
    connection.execute(
        f"""CREATE OR REPLACE FUNCTION pg_temp.attempt(first text, second text) RETURNS text
            LANGUAGE plpgsql SET client_min_messages = error AS $$
            DECLARE a geometry := first; b geometry := second; result record;
            BEGIN
                SELECT {call} AS value INTO result;
                IF pg_typeof(result.value) = 'geometry'::regtype THEN
                    RETURN ST_AsEWKT(result.value);
                END IF;
                RETURN result.value::text;
            EXCEPTION WHEN OTHERS THEN
                RETURN concat_ws(' ', '{ERROR}', SQLSTATE, SQLERRM);
            END $$"""
    )
    rows = connection.execute(
        "SELECT coalesce(pg_temp.attempt(a, b), 'NULL') FROM unnest(%b::text[], %b::text[]) p(a, b)",
        [[a for a, _ in pairs], [b for _, b in pairs]],
    )
    return [result for (result,) in rows]
