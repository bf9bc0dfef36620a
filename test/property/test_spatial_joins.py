"""On seeded random tables, the spatial plan nodes give the rows that nested loops give."""

from random import Random

import pytest

from support.geometries import CurveGenerator, Generator
from support.joins import PARALLEL, compare

RELATIONS = (
    "Intersects Touches Crosses Overlaps Equals Contains ContainsProperly Covers Within CoveredBy"
)
CONDITIONS = [
    *(f"ST_{name}(a.geom, b.geom)" for name in RELATIONS.split()),
    *(f"a.geom {operator} b.geom" for operator in ("&&", "~", "@", "~=")),
    *(f"ST_DWithin(a.geom, b.geom, {reach})" for reach in ("0", "1", "a.reach", "b.reach")),
    # Off the lattice: GEOS answers by rounding where a line just touches the buffer that this makes.
    "ST_DFullyWithin(a.geom, b.geom, 3.7)",
    "ST_3DDWithin(b.geom, a.geom, 1)",
    "ST_3DIntersects(a.geom, b.geom)",
    "ST_Covers(ST_Envelope(b.geom), ST_Translate(a.geom, 1, 0))",
]
FILTERS = ["true", "a.id < b.id", "a.note <> b.note", "ST_Distance(a.geom, b.geom) + a.id > b.id"]
JOINS = [
    "SELECT a.id, b.* FROM {a} a JOIN {b} b ON {on}",
    "SELECT a.note, a.id, b.id FROM {a} a LEFT JOIN {b} b ON {on}",
    "SELECT a.id, b.note FROM {a} a LEFT JOIN {b} b ON {on} WHERE b.id IS DISTINCT FROM a.id + 1",
    "SELECT a FROM {a} a WHERE EXISTS (SELECT FROM {b} b WHERE {on})",
    "SELECT a.id FROM {a} a WHERE NOT EXISTS (SELECT FROM {b} b WHERE {on})",
]
SIZES = {"few": 30, "many": 500, "spots": 1500}


def scattered(random, kind):
    """Mostly on a lattice, so that shapes often touch and distances often tie."""
    generator = kind(
        random,
        axes=random.choice(("", "", "", "Z")),
        lattice=random.random() < 0.8,
        empties=random.choice((0, 0, 0.2)),
    )
    return generator, 2 * random.randint(-9, 9), 2 * random.randint(-9, 9)


def fill(connection, table, count, random, shape=None, kind=Generator):
    connection.execute(f"CREATE TABLE {table} (id int, reach float8, note text, geom geometry)")
    records = []
    for number in range(count):
        generator, x, y = scattered(random, kind)
        text = generator.geometry(shape) if random.random() < 0.97 else None
        reach = random.choice((0, 1, 2.5, None, float("nan")))
        records.append((number, reach, random.choice((None, "a", "b" * 200)), text, x, y))
    repair = "ST_MakeValid" if kind is Generator else ""
    connection.cursor().executemany(
        f"INSERT INTO {table} VALUES (%s, %s, %s, {repair}(ST_Translate(%s::geometry, %s, %s)))",
        records,
    )
    connection.execute(f"ANALYZE {table}")


@pytest.fixture(scope="module")
def tables(module_database):
    random = Random(1)
    for table, count in SIZES.items():
        fill(module_database, table, count, random, "POINT" if table == "spots" else None)
    fill(module_database, "curves", 60, random, kind=CurveGenerator)
    module_database.execute("DELETE FROM curves WHERE ST_AsText(geom) ~ 'POLYHEDRAL'")
    return module_database


@pytest.mark.parametrize("condition", CONDITIONS)
def test_every_condition_in_every_type_of_join(tables, condition, long):
    random = Random(condition)
    for join in JOINS * (20 if long else 1):
        a, b = random.sample(["few", random.choice(("many", "spots"))], 2)
        query = join.format(a=a, b=b, on=f"{condition} AND {random.choice(FILTERS[:3])}")
        # Without fast paths the tree uses plain loops, but other predicates would go to GEOS.
        plain = condition.startswith(("a.geom", "ST_DWithin")) and random.random() < 0.4
        compare(tables, query, **{"graticule.fast_paths": "off" if plain else "on"})


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("sides", [("many", "spots"), ("spots", "many")])
def test_sides_that_outgrow_work_mem(tables, join, sides):
    on = f"ST_DWithin(a.geom, b.geom, 0.5) AND {FILTERS[3]}"
    query = join.format(a=sides[0], b=sides[1], on=on)
    [node] = compare(tables, query, work_mem="64kB")
    assert node["Tree Chunks"] > 1
    assert node["Tree Memory"] <= 64


@pytest.mark.parametrize("join", JOINS[1:])
def test_either_side_of_an_outer_join_may_be_the_tree(tables, join):
    types = [
        compare(tables, join.format(a=a, b=b, on="a.geom && b.geom"))[0]["Join Type"]
        for a, b in [("few", "spots"), ("spots", "few")]
    ]
    assert [name.startswith("Right") for name in types] == [True, False]


@pytest.mark.parametrize("join", JOINS)
def test_parallel_workers(tables, join):
    query = join.format(a="spots", b="few", on="ST_Intersects(a.geom, b.geom)")
    [node] = compare(tables, query, **PARALLEL)
    assert node["Workers"]


@pytest.mark.parametrize("condition", [CONDITIONS[0], "a.geom && b.geom", CONDITIONS[15]])
def test_curves(tables, condition):
    compare(tables, JOINS[1].format(a="curves", b="few", on=condition))


@pytest.mark.parametrize("relation", ["Intersects", "Touches", "Contains", "Covers"])
def test_many_points_in_polygons_with_holes(database, relation):
    """Enough points for each polygon to get a grid, many of them on its edges."""
    database.execute("""
        CREATE TABLE areas AS
        SELECT i AS id, ST_Difference(
                   ST_SnapToGrid(ST_Buffer(ST_Point(3 * i, 40), 5 + 4 * i, 3 * i * i), 0.5 / i),
                   ST_Buffer('MULTIPOINT(10 40, 22 44, 30 30)'::geometry, 3, 1)) AS geom
        FROM unnest('{1, 2, 4, 8}'::int[]) i
        UNION ALL SELECT 9, 'POLYGON((0 0,60 80,60 0,0 80,0 0))'
        UNION ALL SELECT 10, ST_Segmentize('POLYGON((0 0,64 64,64 0,0 0))'::geometry, 0.125);
        CREATE TABLE dots AS
        SELECT x, y, ST_Point(x / 2.0, y) AS geom FROM generate_series(-9, 130) x, generate_series(0, 80) y;
        ANALYZE""")
    on = f"ST_{relation}(a.geom, b.geom)"
    compare(
        database,
        f"SELECT id, count(*), sum(x * 1000 + y) FROM areas a JOIN dots b ON {on} GROUP BY 1",
    )
    compare(database, f"SELECT (SELECT sum(x * 1000 + y) FROM dots b WHERE {on}) FROM areas a")


def test_far_and_endless_shapes(database):
    database.execute("""
        CREATE TABLE odd AS
        SELECT row_number() OVER () AS id, ST_Point(x, y) AS geom
        FROM unnest('{0, 1e-300, 1e-40, 1, 1.00000001, 1e20, -1e39, 1e300, Infinity, NaN}'::float8[]) x,
             unnest('{0, 1e-40, 2, -1e20, 1e200, -Infinity}'::float8[]) y;
        INSERT INTO odd VALUES (0, 'POINT EMPTY'), (-1, NULL);
        ANALYZE""")
    reaches = ("0", "1e-8", "1e20", "1e300", "'Infinity'", "'NaN'")
    for on in [
        "a.geom && b.geom",
        "a.geom ~= b.geom",
        *(f"ST_DWithin(a.geom, b.geom, {r})" for r in reaches),
    ]:
        compare(database, f"SELECT a.id, b.id FROM odd a JOIN odd b ON {on}")
    for paths in ("on", "off"):
        compare(
            database,
            "SELECT a.id, ARRAY(SELECT b.id FROM odd b ORDER BY a.geom <-> b.geom, id LIMIT 9) FROM odd a",
            **{"graticule.fast_paths": paths},
        )


@pytest.fixture(scope="module")
def globe(module_database):
    """Shapes of every size, many of them at the poles and the antimeridian."""
    random = Random(2)

    def point():
        lon = random.choice((-180, 180, 179.9, -179.5, *[random.uniform(-180, 180)] * 6))
        return f"{lon} {random.choice((90, -90, 89.9, -88, *[random.uniform(-90, 90)] * 8))}"

    module_database.execute("CREATE TABLE globe (id int, reach float8, geom geography)")
    for number in range(240):
        shape = random.choice(
            (
                *[f"'POINT({point()})'::geography"] * 3,
                f"'MULTIPOINT({point()},{point()})'",
                f"'LINESTRING({random.uniform(-180, 180)} {random.uniform(-80, 80)},{point()})'",
                f"ST_Buffer('POINT({point()})'::geography, {10 ** random.uniform(4, 6.5)})",
                random.choice(("NULL", "'POINT EMPTY'")),
            )
        )
        reach = 10 ** random.uniform(3, 7.4)
        module_database.execute(f"INSERT INTO globe VALUES ({number}, {reach}, {shape})")
    module_database.execute("ANALYZE globe")
    return module_database


@pytest.mark.parametrize(
    "on",
    [
        *(f"ST_{name}(a.geom, b.geom)" for name in ("Intersects", "Covers", "CoveredBy")),
        *(f"ST_DWithin(a.geom, b.geom, {rest})" for rest in ("3e5", "a.reach", "b.reach, false")),
    ],
)
def test_geography(globe, on):
    compare(globe, f"SELECT a.id, b.id FROM globe a LEFT JOIN globe b ON {on}")
    if "b.reach" not in on:
        compare(globe, f"SELECT id, (SELECT sum(id) FROM globe b WHERE {on}) FROM globe a")


LOOKUPS = [
    """SELECT a.id, n.* FROM {a} a CROSS JOIN LATERAL
       (SELECT b.geom <-> a.geom FROM {b} b ORDER BY 1 LIMIT 3) n""",
    """SELECT a.id, n.* FROM {a} a LEFT JOIN LATERAL
       (SELECT b.* FROM {b} b WHERE b.id <> a.id AND b.id % 3 > 0
        ORDER BY ST_Distance(a.geom, b.geom), note DESC NULLS LAST, id OFFSET 1 LIMIT a.id % 5) n ON true""",
    """SELECT a.id, (SELECT id FROM {b} b WHERE ST_DWithin(b.geom, a.geom, a.reach)
                     ORDER BY b.geom <-> a.geom, id LIMIT 1) FROM {a} a""",
    """SELECT a.id, ARRAY(SELECT id FROM {b} b ORDER BY b.geom <-> a.geom, -id LIMIT 40) FROM {a} a""",
    """SELECT a.id, (SELECT min(b.geom <-> a.geom) FROM {b} b WHERE ST_DWithin(a.geom, b.geom, 3))
       FROM {a} a""",
    """SELECT a.id, (SELECT sum(id) FROM {b} b WHERE ST_Intersects(a.geom, b.geom) AND a.id > 3
                     AND b.note <> a.note) FROM {a} a""",
    "SELECT a.id FROM {a} a WHERE a.id < 5 OR EXISTS (SELECT FROM {b} b WHERE b.geom @ a.geom)",
    """WITH kept AS MATERIALIZED (TABLE {b})
       SELECT a.id, (SELECT b FROM kept b ORDER BY a.geom <-> b.geom, id LIMIT 1) FROM {a} a""",
]


@pytest.mark.parametrize("lookup", LOOKUPS)
@pytest.mark.parametrize("sides", [("many", "few"), ("few", "spots"), ("few", "many")])
def test_subqueries_that_search(tables, lookup, sides):
    query = lookup.format(a=sides[0], b=sides[1])
    nodes = compare(tables, query, enable_nestloop="on")
    assert sum(node["Tree Searches"] for node in nodes) > 0 or "LIMIT 40" in query


@pytest.mark.parametrize("lookup", LOOKUPS[:3])
def test_a_search_moves_from_the_index_to_the_tree(tables, lookup):
    with tables.transaction(force_rollback=True):
        tables.execute("CREATE INDEX ON spots USING gist (geom)")
        [node] = compare(tables, lookup.format(a="many", b="spots"), enable_nestloop="on")
    assert node["Tree Searches"] > 0
    assert node.get("Direct Searches", node["Plans"][0]["Actual Loops"]) > 1


@pytest.mark.parametrize("lookup", LOOKUPS[:4])
@pytest.mark.parametrize(
    "index",
    ["(geom)", "(geom, geom) INCLUDE (reach) WITH (fillfactor = 10)", "(geom) WHERE id > 0"],
)
def test_an_index_is_searched_directly_where_no_tree_fits(tables, lookup, index):
    """The index has rows that are gone, and rows that have moved."""
    with tables.transaction(force_rollback=True):
        tables.execute(f"""
            CREATE INDEX ON spots USING gist {index};
            INSERT INTO spots SELECT id + 2000, reach, note, geom FROM many;
            DELETE FROM spots WHERE id % 7 = 0;
            UPDATE spots SET geom = ST_Translate(geom, 1, 1) WHERE id % 5 = 0;
            UPDATE spots SET note = 'c' WHERE id % 4 = 0;
            CREATE VIEW kept AS SELECT * FROM spots WHERE id > 0""")
        query = lookup.format(a="few", b="kept" if "WHERE" in index else "spots")
        [node] = compare(tables, query, enable_nestloop="on", work_mem="64kB")
    assert node["Direct Searches"] > 0


def test_a_search_without_room_for_its_tree(tables):
    [node] = compare(tables, LOOKUPS[3].format(a="few", b="many"), work_mem="200kB")
    assert node["Tree Exceeds work_mem"]
