"""GeoSPARQL's literals and functions, beyond what its benchmark asks."""

from math import pi, tan

import pytest

from support.database import value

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
