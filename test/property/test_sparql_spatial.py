"""SPARQL's spatial answers are the same with the index and without, as the graph changes."""

from random import Random

import pytest

from support.database import column, value

PREFIXES = """PREFIX : <urn:x:> PREFIX geo: <http://www.opengis.net/ont/geosparql#>
    PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
    PREFIX uom: <http://www.opengis.net/def/uom/OGC/1.0/> """
EPSG = "http://www.opengis.net/def/crs/EPSG/0/"
METRES_A_DEGREE = 111_319
ODD = ["", "POINT EMPTY", "nonsense", "<urn:x:local> POINT(1 1)", "POINT(179.9 0)", "POINT(-180 0)"]
RELATIONS = [
    "sfWithin",
    "sfContains",
    "sfIntersects",
    "sfTouches",
    "sfEquals",
    "sfDisjoint",
    "ehMeet",
]
SHAPES = 60


def random_wkt(random):
    x, y, size = random.randrange(12), random.randrange(12), random.randrange(1, 4)
    return random.choice([
        f"POINT({x} {y})",
        f"LINESTRING({x} {y}, {x + size} {y + 1})",
        f"POLYGON(({x} {y}, {x + size} {y}, {x + size} {y + size}, {x} {y + size}, {x} {y}))",
        f"<{EPSG}4326> POINT({y} {x})",
        f"<{EPSG}3857> POINT({x * METRES_A_DEGREE} {y * METRES_A_DEGREE})",
        random.choice(ODD),
    ])  # fmt: skip


def literal(random):
    return f'"{random_wkt(random)}"^^geo:wktLiteral'


def change(database, random, count):
    for number in random.sample(range(SHAPES), count):
        request = f"""DELETE WHERE {{ :g{number} geo:asWKT ?old }};
            INSERT DATA {{ :f{number} geo:hasDefaultGeometry :g{number}; :kind {number % 10} .
                           :g{number} geo:asWKT {literal(random)} }}"""
        value(database, "SELECT sparql_update('g', %s)", PREFIXES + request)


def patterns(random):
    relation = random.choice(RELATIONS)
    first, second = random.sample(["?w", literal(random)], 2)
    reach = random.choice(["uom:metre) < 250000", "uom:kilometre) <= 120", "uom:degree) < 2"])
    pairs = ":f1 :kind ?k . ?f :kind ?k; geo:hasDefaultGeometry/geo:asWKT ?v . ?g geo:asWKT ?w"
    yield f"?g geo:asWKT ?w FILTER geof:{relation}({first}, {second})"
    yield f"?g geo:asWKT ?w FILTER(geof:distance({first}, {second}, {reach})"
    yield f"?g geo:asWKT ?w BIND(geof:metricDistance({first}, {second}) AS ?d) FILTER(2e5 > ?d)"
    yield f"{pairs} FILTER geof:{relation}(?v, ?w)"
    yield f"{pairs} FILTER(geof:distance(?w, ?v, {reach})"
    yield f":f{random.randrange(SHAPES)} geo:{relation} ?other"
    yield f"?other geo:{relation} :g{random.randrange(SHAPES)}"


def count_agreeing_rows(database, random):
    rows = 0
    for pattern in patterns(random):
        answers = []
        for optimize in ("on", "off"):
            database.execute(f"SET graticule.optimize = {optimize}")
            query = f"{PREFIXES} SELECT * {{ {pattern} }}"
            answers.append(sorted(column(database, "SELECT sparql('g', %s)::text", query)))
        assert answers[0] == answers[1], pattern
        rows += len(answers[0])
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_index_changes_no_answer(database, seed):
    random = Random(seed)
    value(database, "SELECT graph_create('g', 'rdf')")
    database.execute("SET graticule.entailment = geosparql")
    change(database, random, SHAPES)
    rows = 0
    for step in range(8):
        with database.transaction(force_rollback=step % 2 == 1):
            change(database, random, 10)
            rows += count_agreeing_rows(database, random)
        if step == 4:
            value(database, "SELECT graph_pack('g')")
        rows += count_agreeing_rows(database, random)
    assert rows > 100


def in_crs(code, wkt):
    return f'"<{EPSG}{code}> {wkt}"^^geo:wktLiteral' if code else f'"{wkt}"^^geo:wktLiteral'


def square(x, y, half):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return f"POLYGON(({','.join(f'{x + a * half} {y + b * half}' for a, b in corners)}))"


# A CRS, what the graph holds in it, the geometry sought from, and a test that holds between them.
DISTORTED = {
    # Near the pole, this equal-area projection makes 115 km of latitude 22 km.
    "squeezed": (6933, "POINT(0 7229000)", (None, "POINT(0 81)"), "geof:metricDistance(%s, %s) < 30000"),
    "squeezed alike": (6933, "POINT(0 7229000)", (6933, "POINT(0 7250000)"), "geof:metricDistance(%s, %s) < 30000"),
    "in feet": (2263, "POINT(1000000 200000)", (2263, "POINT(1003000 200000)"), "geof:metricDistance(%s, %s) < 915"),
    "around the pole": (3413, square(0, 0, 500000), (3413, "POINT(1000 1000)"), "geof:sfIntersects(%s, %s)"),
    "bulging": (3413, "LINESTRING(-900000 -2000000,1150000 -2000000)",
                (3413, square(0, -1999995, 10)), "geof:sfIntersects(%s, %s)"),
}  # fmt: skip


@pytest.mark.parametrize("name", DISTORTED)
def test_index_allows_for_what_a_projection_distorts(database, name):
    code, stored, sought, test = DISTORTED[name]
    far = ", ".join(in_crs(code, f"POINT({3_000_000 + i} -3000000)") for i in range(500))
    value(database, "SELECT graph_create('g', 'rdf')")
    request = f"{PREFIXES} INSERT DATA {{ :near :at {in_crs(code, stored)} . :far :at {far} }}"
    value(database, "SELECT sparql_update('g', %s)", request)
    orders = [("?at", in_crs(*sought)), (in_crs(*sought), "?at")]
    for arguments in orders if sought[0] == code else orders[:1]:
        query = f"{PREFIXES} SELECT ?s {{ ?s :at ?at FILTER({test % arguments}) }}"
        assert column(database, "SELECT sparql('g', %s) ->> 's'", query) == ["urn:x:near"]
        assert "Spatial index" in "".join(column(database, "SELECT sparql_explain('g', %s)", query))
