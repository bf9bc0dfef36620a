"""GeoSPARQL's literals and functions, beyond what its benchmark asks."""

from math import pi, tan

import pytest
import shapely

from support.database import column, value

PREFIXES = """PREFIX geo: <http://www.opengis.net/ont/geosparql#>
              PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
              PREFIX uom: <http://www.opengis.net/def/uom/OGC/1.0/>
              PREFIX unit: <http://qudt.org/vocab/unit/>"""
EPSG = "http://www.opengis.net/def/crs/EPSG/0/"


def wkt(text, code=None):
    return f"'{f'<{EPSG}{code}> ' if code else ''}{text}'^^geo:wktLiteral"


ORIGIN = wkt("POINT(0 0)")
SQUARE = wkt("POLYGON((0 0,1 0,1 1,0 1,0 0))")
BOW_TIE = wkt("POLYGON((0 0,2 2,2 0,0 2,0 0))")
CORNER = wkt("MULTIPOINT(0 0,1 0,2 0,3 0,0 1,1 1,2 1,3 1,0 2,1 2,0 3,1 3)", 32631)
GEOJSON = """'{"type":"Point","coordinates":[1,2]}'^^geo:geoJSONLiteral"""
KML = "'<Point><coordinates>1,2</coordinates></Point>'^^geo:kmlLiteral"
GML = f"""'<Point srsName="{EPSG}4326"><pos>2 1</pos></Point>'^^geo:gmlLiteral"""


@pytest.fixture(scope="module")
def evaluate(module_database):
    module_database.execute("SELECT graph_create('g', 'rdf')")

    def evaluate(expression):
        query = f"{PREFIXES} SELECT ({expression} AS ?x) {{}}"
        return value(module_database, "SELECT sparql('g', %s) -> 'x'", query)

    return evaluate


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (f"geof:distance({ORIGIN}, {wkt('POINT(1 0)')}, uom:metre)", 111319.49),
        (f"geof:distance({ORIGIN}, {wkt('POINT(1 0)', 4326)}, unit:KiloM)", 110.57439),
        (f"geof:distance({ORIGIN}, {wkt('POINT(3 4)')}, uom:degree)", 5),
        (f"geof:metricDistance({wkt('POINT(179.5 0)')}, {wkt('POINT(-179.5 0)')})", 111319.49),
        (f"geof:metricDistance({wkt('POINT(0.5 0.5)')}, {SQUARE})", 0),
        (f"geof:metricDistance({wkt('POINT(0 0)', 32631)}, {wkt('POINT(3 4)', 32631)})", 5),
        (f"geof:metricLength({wkt('LINESTRING(0 0,3937 0)', 2263)})", 1200),
        (f"geof:metricDistance({wkt('POINT(-359.5 0.5)')}, {SQUARE})", 0),
        (f"geof:metricArea({SQUARE})", 12308778361.47),
        (f"geof:area({SQUARE}, unit:KiloM2)", 12308.77836),
        (f"geof:metricPerimeter({SQUARE})", 443770.917),
        (f"geof:maxX({GML})", 1),
        (f"geof:metricArea(geof:concaveHull({CORNER}, 1))", 7),
        (f"geof:metricArea(geof:concaveHull({CORNER}))", 5.5),
        (f"geof:metricArea(geof:boundingCircle({CORNER}))", 64 * tan(pi / 64) * 4.5),
    ],
)
def test_measures(evaluate, expression, expected):
    assert evaluate(expression) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    "expression",
    [
        f"geof:sfEquals({GEOJSON}, {GML})",
        f"geof:sfEquals({wkt('POINT(2 1)', 4326)}, {wkt('point (1 2)')})",
        f"geof:sfWithin({wkt('POINT(50000 50000)', 3857)}, {SQUARE})",
        f"geof:sfEquals(geof:asGeoJSON({GML}), geof:asGML({GEOJSON}))",
        f"geof:sfDisjoint({wkt('')}, {SQUARE})",
        f"geof:sfContains(geof:boundingCircle({BOW_TIE}), geof:convexHull({BOW_TIE}))",
        f"geof:sfEquals(geof:boundingCircle({ORIGIN}), {ORIGIN})",
        f"geof:isEmpty(geof:boundingCircle({wkt('')})) && geof:isEmpty(geof:concaveHull({wkt('')}))",
        f"geof:relate({ORIGIN}, {SQUARE}, 'F0F******')",
        f"STR(geof:centroid({wkt('LINESTRING(0 0,2 4)', 4326)})) = '<{EPSG}4326> POINT(1 2)'",
        f"STR(geof:transform({GEOJSON}, <{EPSG}4326>)) = '<{EPSG}4326> POINT(2 1)'",
        f"DATATYPE(geof:envelope({GML})) = geo:gmlLiteral",
        f"STR(geof:getSRID({GML})) = '{EPSG}4326'",
        f"geof:sfEquals({wkt('<urn:moon> POINT(1 1)')}, {wkt('<urn:moon> POINT(1 1)')})",
    ],
)
def test_holds(evaluate, expression):
    assert evaluate(expression) is True


@pytest.mark.parametrize(
    "expression",
    [
        f"geof:sfEquals({ORIGIN}, 'POINT(0 0)')",
        f"geof:sfEquals({ORIGIN}, {wkt('POINT(0)')})",
        f"geof:sfEquals({ORIGIN}, {wkt('<urn:moon> POINT(0 0)')})",
        f"geof:relate({ORIGIN}, {ORIGIN}, 'T')",
        f"geof:concaveHull({CORNER}, 2)",
        f"geof:distance({ORIGIN}, {ORIGIN}, uom:furlong)",
        f"geof:metricDistance({ORIGIN}, {wkt('POINT(0 100)')})",
        f"geof:intersection({BOW_TIE}, {wkt('POLYGON((0 0,3 0,1 2,0 0))')})",
        "geof:isEmpty('<Point>'^^geo:gmlLiteral)",
    ],
)
def test_type_errors_leave_the_result_unbound(evaluate, expression):
    assert evaluate(expression) is None


@pytest.mark.parametrize(
    ("shape", "metres"),
    [
        ("POINT(10 60)", 1000),
        ("POINT(179.9 -20)", 100000),
        ("POINT(30 89.5)", 200000),
        ("LINESTRING(-30 0,10 70,40 65)", 50000),
        ("POLYGON((0 0,20 0,20 50,0 0))", 30000),
    ],
)
def test_a_buffer_is_as_wide_everywhere(module_database, evaluate, shape, metres):
    buffer = evaluate(f"STR(geof:buffer({wkt(shape)}, {metres}, uom:metre))")
    [(is_valid, nearest, farthest)] = module_database.execute(
        """SELECT bool_and(ST_IsValid(buffer) AND ST_Covers(buffer, shape)), min(gap), max(gap)
           FROM ST_GeomFromText(%s) buffer, ST_GeomFromText(%s) shape,
                ST_Segmentize(shape, 0.1) dense, ST_DumpPoints(buffer),
                ST_DistanceSpheroid(geom, dense) gap
           WHERE abs(ST_X(geom)) < 180 AND ST_Y(geom) < 90""",
        [buffer, shape],
    )
    assert is_valid
    assert (nearest, farthest) == pytest.approx((metres, metres), rel=0.003)


def test_kml(evaluate):
    assert evaluate(f"geof:sfEquals({KML}, {GML})")
    assert evaluate(f"geof:asKML({GML})") == (
        '<Point xmlns="http://www.opengis.net/kml/2.2"><coordinates>1,2</coordinates></Point>'
    )
    assert evaluate(f"geof:sfEquals(geof:asKML({SQUARE}), {SQUARE})")
    assert evaluate(f"DATATYPE(geof:envelope({KML})) = geo:kmlLiteral")
    assert evaluate(f"DATATYPE(geof:transform({KML}, <{EPSG}3857>)) = geo:wktLiteral")
    assert evaluate("geof:isEmpty(geof:asKML(''^^geo:kmlLiteral))")
    for text in ("<Point>", "<Point><coordinates>1</coordinates></Point>", "<MultiGeometry>" * 999):
        assert evaluate(f"geof:isEmpty('{text}'^^geo:kmlLiteral)") is None
    assert evaluate(f"geof:isEmpty({KML.replace('geo:kml', 'geo:other')})") is None


def test_the_index_holds_kml(database):
    points = (
        f"<urn:{x}> geo:asKML '<Point><coordinates>{x},0</coordinates></Point>'^^geo:kmlLiteral ."
        for x in range(170)
    )
    broken = "<urn:broken> geo:asKML '<Point'^^geo:kmlLiteral ."
    query = f"{PREFIXES} SELECT ?s {{ ?s geo:asKML ?at FILTER geof:sfIntersects(?at, {SQUARE}) }}"
    database.execute("SELECT graph_create('kml', 'rdf')")
    value(
        database,
        "SELECT sparql_update('kml', %s)",
        f"{PREFIXES} INSERT DATA {{ {''.join(points)} {broken} }}",
    )
    for _ in ("recent", "packed"):
        assert "Spatial index" in "".join(
            column(database, "SELECT sparql_explain('kml', %s)", query)
        )
        assert sorted(column(database, "SELECT sparql('kml', %s) ->> 's'", query)) == [
            "urn:0",
            "urn:1",
        ]
        database.execute("SELECT graph_pack('kml')")
    assert column(database, "SELECT graph_check('kml')") == []


@pytest.fixture
def aggregate(module_database, evaluate):
    def aggregate(call, *values):
        query = f"{PREFIXES} SELECT ({call} AS ?x) {{ VALUES ?g {{ {' '.join(values)} }} }}"
        return value(module_database, "SELECT sparql('g', %s) -> 'x'", query)

    return aggregate


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("aggBoundingBox", shapely.envelope),
        ("aggConvexHull", shapely.convex_hull),
        ("aggCentroid", shapely.centroid),
        ("aggUnion", shapely.union_all),
        ("aggBoundingCircle", shapely.minimum_bounding_circle),
    ],
)
def test_aggregates(aggregate, name, model):
    """The points are enough for a hull to take their place on the way."""
    shapes = [
        shapely.box(0, 0, 2, 2),
        shapely.box(1, 1, 3, 4),
        shapely.LineString([(5, 0), (6, 9)]),
    ]
    points = [shapely.Point(n * 37 % 101, n * n % 83 + n / 1000) for n in range(5000)]
    for group in (shapes, [*points, points[7]]):
        found = shapely.from_wkt(aggregate(f"geof:{name}(?g)", *(wkt(each.wkt) for each in group)))
        expected = model(shapely.GeometryCollection(group))
        tolerance = 0.01 * expected.length if name == "aggBoundingCircle" else 1e-9
        assert found.geom_type == expected.geom_type
        assert found.hausdorff_distance(expected) < tolerance


def test_what_aggregates_take(aggregate):
    far = wkt("POINT(6 3)", 4326)
    assert aggregate("geof:aggCentroid(?g)", ORIGIN, ORIGIN, far) == "POINT(1 2)"
    assert (
        aggregate("geof:aggCentroid(DISTINCT ?g)", wkt(""), far, ORIGIN, ORIGIN)
        == f"<{EPSG}4326> POINT(3 1.5)"
    )
    assert aggregate("DATATYPE(geof:aggUnion(?g)) = geo:geoJSONLiteral", GEOJSON, KML, GML)
    assert aggregate("geof:isEmpty(geof:aggUnion(?g))", wkt(""))
    for ratio, area in (("", 5.5), (", 1", 7), (", 2", None)):
        assert aggregate(f"geof:metricArea(geof:aggConcaveHull(?g{ratio}))", CORNER, CORNER) == area
    for values in ([], [ORIGIN, "1"], [ORIGIN, "UNDEF"], [SQUARE, BOW_TIE]):
        assert aggregate("geof:aggUnion(?g)", *values) is None


def test_aggregates_by_group(module_database, evaluate):
    rows = " ".join(f"({n % 2} {wkt(f'POINT({n} 0)')})" for n in range(4))
    query = f"""{PREFIXES} SELECT ?k (geof:aggCentroid(?g) AS ?x) {{ VALUES (?k ?g) {{ {rows} }} }}
                GROUP BY ?k HAVING(geof:maxX(geof:aggUnion(?g)) > 1) ORDER BY DESC(?k)"""
    assert column(module_database, "SELECT sparql('g', %s) ->> 'x'", query) == [
        "POINT(2 0)",
        "POINT(1 0)",
    ]
    assert "geof:aggCentroid(?g)" in "".join(
        column(module_database, "SELECT sparql_explain('g', %s)", query)
    )
