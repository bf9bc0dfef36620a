"""What must hold of any geometry, tried on seeded random ones."""

import math

import pytest

from support.database import column, value
from support.geometries import random_pairs
from support.geometry_calls import CALLS, ERROR, OVERLAYS, PREDICATES, run_call

# Valid, and simple enough for every GEOS to be right about. The large ones carry segment indexes.
TABLES = """
    CREATE TABLE shapes AS SELECT id, a::geometry, b::geometry FROM pairs;
    CREATE TABLE valid AS
        SELECT id, ST_SetSRID(a, 0) AS a, ST_SetSRID(b, 0) AS b FROM shapes
        WHERE ST_IsValid(a) AND ST_IsValid(b)
          AND 'ST_GeometryCollection' NOT IN (ST_GeometryType(a), ST_GeometryType(b));
    INSERT INTO valid
        SELECT -id, ST_Segmentize(a, 0.125), ST_Segmentize(b, 0.25) FROM valid
        WHERE id % 4 = 0 AND ST_IsValid(ST_Segmentize(a, 0.125)) AND ST_IsValid(ST_Segmentize(b, 0.25));
    CREATE TABLE areas AS SELECT * FROM valid WHERE ST_Area(a) > 0 AND ST_Area(b) > 0;
"""


@pytest.fixture(scope="module")
def shapes(module_database):
    module_database.execute("SET client_min_messages = warning")
    module_database.execute("CREATE TABLE pairs (id serial, a text, b text)")
    with module_database.cursor().copy("COPY pairs (a, b) FROM STDIN") as copy:
        for pair in random_pairs(seed=1, count=1200):
            copy.write_row(pair)
    module_database.execute(TABLES)
    assert value(module_database, "SELECT count(*) FROM areas") > 30
    return module_database


def counterexamples(connection, table, condition):
    query = (
        f"SELECT ST_AsEWKT(a), ST_AsEWKT(b) FROM {table} WHERE ({condition}) IS NOT TRUE LIMIT 2"
    )
    return connection.execute(query).fetchall()


@pytest.mark.parametrize(
    "copy",
    [
        "a::text::geometry",
        "a::bytea::geometry",
        "ST_GeomFromText(ST_AsText(a), ST_SRID(a))",
        "ST_GeomFromEWKB(ST_AsEWKB(a, 'XDR'))",
        "ST_Reverse(ST_Reverse(a))",
        "ST_FlipCoordinates(ST_FlipCoordinates(a))",
    ],
)
def test_comes_back_byte_for_byte(shapes, copy):
    assert counterexamples(shapes, "shapes", f"ST_AsEWKB({copy}) = ST_AsEWKB(a)") == []


# As in PostGIS, EWKT has no way to say that nothing has a Z, and ISO WKB and GeoJSON write a
# collection whose members are all empty without them.
NO_EMPTY_COLLECTION = r"NOT ST_IsEmpty(a) AND ST_AsEWKT(a) !~ '\(([A-Z ]*EMPTY,?)+\)'"


@pytest.mark.parametrize(
    "copy", ["ST_GeomFromEWKT(ST_AsEWKT(a))", "ST_GeomFromWKB(ST_AsBinary(a), ST_SRID(a))"]
)
def test_comes_back_but_for_empty_collections(shapes, copy):
    table = f"(SELECT * FROM shapes WHERE {NO_EMPTY_COLLECTION}) s"
    assert counterexamples(shapes, table, f"ST_AsEWKB({copy}) = ST_AsEWKB(a)") == []


@pytest.mark.parametrize(
    "copy",
    [
        "ST_SetSRID(ST_GeomFromGeoJSON(ST_AsGeoJSON(a)), ST_SRID(a))",
        "ST_GeomFromGML(ST_AsGML(2, a))",
        "ST_GeomFromGML(ST_AsGML(3, a))",
        "ST_GeomFromGML(ST_AsGML(3, a, 15, CASE ST_SRID(a) WHEN 0 THEN 4 ELSE 21 END))",
    ],
)
def test_formats_without_m_keep_the_rest(shapes, copy):
    table = f"(SELECT * FROM shapes WHERE NOT ST_HasM(a) AND {NO_EMPTY_COLLECTION}) s"
    assert counterexamples(shapes, table, f"ST_AsEWKB({copy}) = ST_AsEWKB(a)") == []


@pytest.mark.parametrize("overlay", OVERLAYS.split())
@pytest.mark.parametrize("grid", ["", ", 0.25"])
def test_overlays_of_valid_input_are_valid(shapes, overlay, grid):
    assert counterexamples(shapes, "valid", f"ST_IsValid(ST_{overlay}(a, b{grid}))") == []


def test_repairs_are_valid(shapes):
    assert counterexamples(shapes, "shapes", "ST_IsValid(ST_MakeValid(a))") == []


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("ST_Area(ST_Union(a, b)) + ST_Area(ST_Intersection(a, b))", "ST_Area(a) + ST_Area(b)"),
        ("ST_Area(ST_Difference(a, b)) + ST_Area(ST_Intersection(a, b))", "ST_Area(a)"),
        (
            "ST_Area(ST_SymDifference(a, b))",
            "ST_Area(ST_Difference(a, b)) + ST_Area(ST_Difference(b, a))",
        ),
        ("(SELECT coalesce(sum(ST_Area(g)), 0) FROM ST_Subdivide(a, 6) g)", "ST_Area(a)"),
        (
            "(SELECT coalesce(sum(ST_Length(g)), 0) FROM ST_Subdivide(ST_UnaryUnion(a), 6) g)",
            "ST_Length(ST_UnaryUnion(a))",
        ),
        (
            "ST_Area(ST_ClipByBox2D(a, 'BOX(2 2,6 4)'))",
            "ST_Area(ST_Intersection(a, ST_MakeEnvelope(2, 2, 6, 4)))",
        ),
        ("ST_Length(ST_Segmentize(a, 0.7))", "ST_Length(a)"),
        ("coalesce(ST_Length(ST_ShortestLine(a, b)), 0)", "coalesce(ST_Distance(a, b), 0)"),
    ],
)
def test_measures_add_up(shapes, left, right):
    assert counterexamples(shapes, "valid", f"abs(({left}) - ({right})) < 1e-9") == []


def test_frechet_distance_is_the_shortest_leash(shapes):
    def vertices(name):
        return f"ARRAY(SELECT ARRAY[ST_X(geom), ST_Y(geom)] FROM ST_DumpPoints({name}))"

    rows = shapes.execute(
        f"""SELECT {vertices("a")}, {vertices("b")}, ST_FrechetDistance(a, b) FROM shapes
            WHERE ST_NPoints(a) BETWEEN 1 AND 6 AND ST_NPoints(b) BETWEEN 1 AND 6"""
    ).fetchall()
    assert rows
    for a, b, distance in rows:
        assert distance == pytest.approx(min(leashes(a, b)))


def leashes(a, b):
    """The leash that each possible walk along both lists needs."""
    here = math.dist(a[0], b[0])
    if len(a) == len(b) == 1:
        yield here
    for rest in ((a[1:], b), (a, b[1:]), (a[1:], b[1:])):
        if all(rest):
            yield from (max(here, later) for later in leashes(*rest))


def test_clearance_of_large_shapes_is_that_of_small_ones(shapes):
    copies = "ST_Collect(array_fill(a, ARRAY[1001 / ST_NPoints(a) + 1]))"
    table = "(SELECT * FROM shapes WHERE NOT ST_IsEmpty(a) AND ST_NPoints(a) > 4 LIMIT 60) s"
    condition = f"ST_MinimumClearance({copies})::float4 = ST_MinimumClearance(a)::float4"
    assert counterexamples(shapes, table, condition) == []


def plain_and_fast(connection, query):
    """A query's rows from plain GEOS, and then twice with the fast paths: cold and cached."""
    connection.execute("SET graticule.fast_paths = off")
    plain = connection.execute(query).fetchall()
    connection.execute("RESET graticule.fast_paths")
    assert plain
    return plain, connection.execute(query).fetchall(), connection.execute(query).fetchall()


def every_predicate(first, second):
    return ", ".join(f"ST_{name}({first}, {second})" for name in PREDICATES.split())


def test_polygons_that_share_edges_and_corners_relate_as_in_geos(database, long):
    """Unions of some triangles of a lattice, which have holes and parts that touch at points.

    The second of a pair is made from the same triangles, or from others, or is moved across them.
    Each drops or repeats some vertices, and runs either way round.
    """
    database.execute(f"""
        SELECT setseed(0.5);
        CREATE TABLE pieces AS
        SELECT pair, random() < 0.1 + pair % 7 / 8.0 AS in_a, random() AS draw,
               ST_MakePolygon(ST_MakeLine(ARRAY[
                   ST_Point(4 * x, 4 * y), ST_Point(4 * x + 4 * side, 4 * y + 4 - 4 * side),
                   ST_Point(4 * x + 4, 4 * y + 4), ST_Point(4 * x, 4 * y)])) AS geom
        FROM generate_series(1, {20_000 if long else 500}) pair, generate_series(0, 1 + pair % 4) x,
             generate_series(0, 2) y, generate_series(0, 1) side;
        CREATE FUNCTION respelt(geom geometry) RETURNS geometry LANGUAGE sql RETURN
            CASE floor(random() * 5) WHEN 0 THEN ST_Simplify(geom, 0) WHEN 1 THEN ST_Reverse(geom)
                WHEN 2 THEN ST_Segmentize(geom, 0.75) WHEN 3 THEN ST_Force3D(geom)
                ELSE regexp_replace(ST_AsText(geom), '(\\d+ 4)', '\\1,\\1', 'g')::geometry END;
        CREATE TABLE pairs AS
        SELECT pair, respelt(ST_Union(geom) FILTER (WHERE in_a)) AS a,
               ST_Translate(respelt(ST_Union(geom) FILTER (WHERE CASE pair % 5 WHEN 0 THEN in_a AND draw < 0.7
                                WHEN 1 THEN draw < 0.1 ELSE draw < CASE WHEN in_a THEN 0.02 ELSE 0.6 END END)),
                            CASE WHEN pair % 11 < 3 THEN pair % 11 * 2 + 1 ELSE 0 END, 0) AS b
        FROM pieces GROUP BY pair""")
    plain, cold, _ = plain_and_fast(
        database,
        f"""SELECT pair, ST_Touches(a, b), {every_predicate("a", "b")}, {every_predicate("b", "a")}
            FROM pairs WHERE ST_IsValid(a) AND ST_IsValid(b) ORDER BY 1""",
    )
    assert cold == plain
    assert 0.2 < sum(row[1] for row in plain) / len(plain) < 0.8


def test_fast_prepared_and_plain_predicates_agree(shapes):
    plain, cold, cached = plain_and_fast(
        shapes,
        f"""SELECT id, {every_predicate("a", "b")}, ST_DWithin(a, b, 1.01),
                   round(ST_Distance(a, b)::numeric, 9)
            FROM valid, generate_series(1, 3) ORDER BY id""",
    )
    assert cold == plain
    assert cached == plain


def test_points_on_vertices_and_edges_agree(shapes):
    plain, cold, cached = plain_and_fast(
        shapes,
        f"""SELECT id, ST_AsText(p), {every_predicate("a", "p")}, {every_predicate("p", "a")}
            FROM (SELECT * FROM valid WHERE id < 40 AND id > -100) v,
                 LATERAL (SELECT geom FROM ST_DumpSegments(a) LIMIT 20) s,
                 LATERAL (VALUES (ST_StartPoint(geom)), (ST_LineInterpolatePoint(geom, 0.5)),
                                 (ST_Translate(ST_StartPoint(geom), -1, 0))) AS places(p)
            ORDER BY 1, 2""",
    )
    assert cold == plain
    assert cached == plain


def test_fast_and_plain_overlays_agree(shapes):
    measures = ", ".join(
        f"round({measure}(ST_{name}(a, b))::numeric, 6)"
        for name in OVERLAYS.split()
        for measure in ("ST_Area", "ST_Length")
    )
    plain, cold, _ = plain_and_fast(shapes, f"SELECT id, {measures} FROM valid ORDER BY id")
    assert cold == plain


@pytest.mark.parametrize("spread", [0, 3, 40])
def test_aggregate_and_pairwise_union_agree(shapes, spread):
    mismatch = value(
        shapes,
        """WITH RECURSIVE moved AS (
               SELECT n, ST_Translate(a, n * %s %% 97, n * %s %% 31) AS g
               FROM (SELECT row_number() OVER (ORDER BY id) AS n, a FROM areas LIMIT 30) numbered),
           folded(n, g) AS (
               SELECT n, g FROM moved WHERE n = 1
               UNION ALL
               SELECT m.n, ST_Union(f.g, m.g) FROM folded f JOIN moved m ON m.n = f.n + 1)
           SELECT ST_Area(ST_SymDifference(g, whole)) + (NOT ST_IsValid(whole))::int
           FROM folded, (SELECT ST_Union(g) AS whole FROM moved) aggregated WHERE n = 30""",
        spread,
        spread,
    )
    assert mismatch < 1e-9


def test_parallel_and_serial_aggregates_agree(shapes):
    query = """SELECT ST_Extent(a)::text, ST_NPoints(ST_Collect(ST_Force2D(a))),
                      ST_NPoints(ST_MakeLine(ST_Centroid(a))),
                      round(ST_Area(ST_Union(a))::numeric, 6), ST_Area(ST_Union(a, 1)) > 0
               FROM areas"""
    serial = shapes.execute(query).fetchall()
    with shapes.transaction():
        shapes.execute(
            """SET LOCAL parallel_setup_cost = 0; SET LOCAL parallel_tuple_cost = 0;
               SET LOCAL min_parallel_table_scan_size = 0;
               SET LOCAL parallel_leader_participation = off"""
        )
        assert "Partial Aggregate" in "".join(column(shapes, f"EXPLAIN {query}"))
        assert shapes.execute(query, prepare=False).fetchall() == serial


@pytest.fixture(scope="module")
def indexed(shapes):
    shapes.execute(
        """CREATE TABLE spread AS
               SELECT id, ST_Translate(a, id % 7 * 4, id % 11 * 4) AS g FROM valid WHERE id > 0;
           CREATE INDEX ON spread USING gist (g);
           INSERT INTO spread SELECT -id, ST_Translate(b, id % 5 * 4, 0) FROM valid WHERE id > 0;
           CREATE TABLE probes AS SELECT id, g FROM spread ORDER BY abs(id) LIMIT 30;
           ANALYZE spread, probes"""
    )
    return shapes


def scanned_and_indexed(connection, query):
    results = []
    for disabled in (("indexscan", "bitmapscan"), ("seqscan",)):
        with connection.transaction():
            for scan in disabled:
                connection.execute(f"SET LOCAL enable_{scan} = off")
            connection.execute("SET LOCAL jit = off")
            plan = "".join(column(connection, f"EXPLAIN {query}"))
            assert ("spread_g_idx" in plan) == (disabled == ("seqscan",))
            results.append(connection.execute(query, prepare=False).fetchall())
    return results


@pytest.mark.parametrize(
    "condition",
    [
        *(f"s.g {operator} p.g" for operator in ("&&", "~", "@")),
        *(f"ST_{name}(s.g, p.g)" for name in PREDICATES.split() if name != "Disjoint"),
        "ST_Contains(p.g, s.g)",
        "ST_DWithin(s.g, p.g, 2)",
    ],
)
def test_index_and_sequential_scans_agree(indexed, condition):
    scanned, found = scanned_and_indexed(
        indexed, f"SELECT p.id, s.id FROM probes p JOIN spread s ON {condition} ORDER BY 1, 2"
    )
    assert found == scanned


def test_nearest_neighbours_agree(indexed):
    scanned, found = scanned_and_indexed(
        indexed,
        """SELECT ARRAY(SELECT s.g <-> p.g FROM spread s ORDER BY s.g <-> p.g LIMIT 20)
           FROM probes p WHERE NOT ST_IsEmpty(p.g) ORDER BY id""",
    )
    assert found == scanned


AWKWARD = [
    "POINT(1e308 -1e308)",
    "LINESTRING(-1e308 0,1e308 1,0 1e308)",
    "POLYGON((0 0,1e-320 0,0 1e-320,0 0))",
    "POLYGON((1 1,1 1,1 1,1 1))",
    "GEOMETRYCOLLECTION(MULTIPOLYGON(EMPTY,((0 0,1 0,0 1,0 0))),MULTIPOINT(EMPTY),LINESTRING EMPTY)",
    # A line of one point, a line through NaN and infinity, and rings unclosed and empty.
    "010200000001000000" + "00" * 16,
    "010200000003000000" + "00" * 16 + "000000000000F87F" * 2 + "000000000000F07F" * 2,
    "01030000000100000002000000" + "00" * 16 + "000000000000F03F" * 2,
    "01030000000200000004000000" + "00" * 68,
]


def test_no_call_fails_internally(database):
    awkward = [(a, b) for a in AWKWARD for b in (a, "LINESTRING(0 0,1 1)")]
    pairs = random_pairs(seed=2, count=60) + awkward + [(b, a) for a, b in awkward]
    failures = [
        (call, pair, result)
        for call in CALLS
        for pair, result in zip(pairs, run_call(database, call, pairs), strict=True)
        if result.startswith(ERROR)
        and result.split()[1] not in ("22000", "22023", "22P02", "0A000", "54000")
    ]
    assert failures[:5] == []
