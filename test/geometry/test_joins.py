"""The spatial plan nodes are chosen where they pay, and are right wherever SQL puts them."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

from support.database import connect_again, value
from support.joins import JOIN, LOOKUP, compare, rows, settings, spatial_nodes

TABLES = """
    CREATE TABLE zones (id int PRIMARY KEY, name text, geom geometry);
    INSERT INTO zones SELECT i, 'zone ' || i, ST_Buffer(ST_Point(i % 5 * 10, i / 5 * 10), 6)
    FROM generate_series(0, 24) i;
    CREATE TABLE sites (id int PRIMARY KEY, zone int, geom geometry);
    INSERT INTO sites SELECT i, NULL, ST_Point(i % 40 * 1.3, i / 40 * 2.1) FROM generate_series(0, 999) i;
    ANALYZE zones, sites
"""
INSIDE = "ST_Contains(z.geom, s.geom)"
PAIRS = f"SELECT z.id, s.id FROM zones z JOIN sites s ON {INSIDE}"
NEAREST = """SELECT s.id, n.id FROM sites s,
             LATERAL (SELECT id FROM zones z ORDER BY z.geom <-> s.geom, id LIMIT 2) n"""


@pytest.fixture(scope="module")
def shared(module_database):
    module_database.execute(TABLES)
    return module_database


@pytest.fixture
def tables(shared):
    with shared.transaction(force_rollback=True):
        yield shared


@pytest.mark.parametrize(
    ("query", "name"),
    [
        (PAIRS, JOIN),
        ("SELECT 1 FROM zones z JOIN sites s ON z.geom && s.geom", JOIN),
        ("SELECT 1 FROM zones z JOIN sites s ON z.geom ~= s.geom", JOIN),
        (NEAREST, LOOKUP),
        (NEAREST.replace("z.geom <-> s.geom", "ST_Distance(z.geom, s.geom)"), LOOKUP),
    ],
)
def test_the_first_query_of_a_connection_has_the_node(shared, query, name):
    with connect_again(shared) as connection:
        assert [node["Custom Plan Provider"] for node in spatial_nodes(connection, query)] == [name]


def test_an_index_serves_few_searches_and_the_tree_many(tables):
    tables.execute("""
        INSERT INTO sites SELECT i, NULL, ST_Point(i % 200 / 4.0, i / 200 / 4.0)
        FROM generate_series(1000, 40000) i;
        CREATE INDEX ON sites USING gist (geom);
        CREATE INDEX ON zones USING gist (geom);
        ANALYZE zones, sites""")
    assert spatial_nodes(tables, PAIRS)
    near = "SELECT 1 FROM sites a JOIN sites b ON ST_DWithin(a.geom, b.geom, 0.1)"
    assert spatial_nodes(tables, near)
    assert not spatial_nodes(tables, f"{near} WHERE a.id < 10")


@pytest.fixture(scope="module")
def scattered(module_database):
    """Each disc holds about one in 12,000 of the points, which are in no order."""
    module_database.execute("""
        SELECT setseed(0);
        CREATE TABLE dots AS SELECT ST_Point(random(), random()) AS geom FROM generate_series(1, 200000);
        CREATE TABLE discs AS SELECT id, ST_Buffer(ST_Point(random(), random()), 0.005, 2) AS geom
        FROM generate_series(1, 5000) id;
        CREATE INDEX ON dots USING gist (geom);
        ANALYZE dots, discs""")
    return module_database


@pytest.mark.parametrize("page_cost", [1.1, 4])
@pytest.mark.parametrize("join", ["JOIN", "LEFT JOIN"])
@pytest.mark.parametrize(("discs", "has_tree"), [(20, False), (200, False), (2000, True)])
def test_the_choice_of_an_index_holds_at_either_page_cost(
    scattered, page_cost, join, discs, has_tree
):
    query = f"""SELECT count(d.geom) FROM discs c {join} dots d ON ST_Intersects(c.geom, d.geom)
                WHERE c.id <= {discs}"""
    with settings(scattered, {"random_page_cost": page_cost}):
        assert bool(spatial_nodes(scattered, query)) == has_tree


def test_a_table_too_large_to_stay_in_memory_is_scanned_sooner(scattered):
    query = "SELECT 1 FROM discs c JOIN dots d ON ST_Intersects(c.geom, d.geom) WHERE c.id <= 200"
    with settings(scattered, {"effective_cache_size": "4MB"}):
        assert spatial_nodes(scattered, query)


@pytest.mark.parametrize(
    "query",
    [
        # Rescans, in which nothing, the probes, the tree, a key or the distance changes.
        *(
            f"""SELECT n, (SELECT sum(z.id * 1000 + coalesce(s.id, 0) + n)
                           FROM (SELECT * FROM zones WHERE {zones}) z {kind} JOIN sites s ON {on})
                FROM generate_series(1, 4) n"""
            for kind in ("", "LEFT")
            for zones, on in [
                ("true", INSIDE),
                ("true", f"{INSIDE} AND s.id % 5 = n"),
                ("id % 4 < n - 1", INSIDE),
                ("true", "ST_Contains(ST_Translate(z.geom, 30 * n, 0), s.geom)"),
                ("true", "ST_Contains(z.geom, ST_Translate(s.geom, 15 * n, 0))"),
                ("true", "ST_DWithin(z.geom, s.geom, n)"),
                ("true", "ST_DWithin(z.geom, s.geom, n * z.id / 10.0)"),
            ]
        ),
        f"""SELECT n, EXISTS (SELECT FROM zones z, sites s WHERE {INSIDE} AND s.id + z.id = 250 * n)
            FROM generate_series(1, 5) n""",
        # Values that are computed below, at and above an outer join.
        f"""SELECT s.id, z.* FROM sites s
            LEFT JOIN (SELECT 1 AS one, coalesce(name, '?'), geom FROM zones) z ON {INSIDE}""",
        f"""SELECT a.id, b.* FROM zones a LEFT JOIN
            (SELECT z.id, coalesce(s.id, -z.id) AS site FROM zones z LEFT JOIN sites s ON {INSIDE} AND s.id < 300) b
            ON a.id = b.id + 1""",
        f"""SELECT s.id, z.id, o.id FROM sites s LEFT JOIN zones z ON {INSIDE}
            LEFT JOIN zones o ON ST_Overlaps(z.geom, o.geom)""",
        f"""SELECT s.id, z.id, o.id FROM sites s
            LEFT JOIN (zones z LEFT JOIN zones o ON ST_Overlaps(z.geom, o.geom) AND o.id < 5) ON {INSIDE}""",
        f"SELECT s.id FROM sites s LEFT JOIN zones z ON {INSIDE} WHERE z.id IS NULL",
        f"SELECT s, z, s.ctid, z.tableoid FROM sites s RIGHT JOIN zones z ON {INSIDE}",
        f"{PAIRS} AND s.id > (SELECT count(*) * 30 FROM zones o WHERE o.id < z.id + s.id % 2)",
        f"{PAIRS} AND ST_DWithin(s.geom, z.geom, (SELECT 1))",
        f"SELECT z.id, (SELECT z.name || s.id) FROM zones z JOIN sites s ON {INSIDE} ORDER BY 2 LIMIT 9",
        "SELECT z.id, n FROM zones z, generate_series(1, 99) n WHERE ST_Covers(z.geom, ST_Point(n, n))",
        """WITH RECURSIVE reached (id, geom) AS (
               SELECT id, geom FROM zones WHERE id = 0
               UNION SELECT z.id, z.geom FROM reached r JOIN zones z ON ST_Overlaps(r.geom, z.geom))
           SELECT id FROM reached""",
        f"""UPDATE sites s SET zone = z.id FROM zones z WHERE {INSIDE} AND z.id % 2 = 0
            RETURNING s.*, z.name""",
        f"DELETE FROM sites s WHERE NOT EXISTS (SELECT FROM zones z WHERE {INSIDE}) RETURNING id",
        f"{PAIRS} FOR UPDATE",
        f"{NEAREST} FOR UPDATE OF s",
        """UPDATE sites s SET zone = (SELECT id FROM zones z ORDER BY z.geom <-> s.geom, id LIMIT 1)
           RETURNING *""",
        # The rows of a lookup's tree change with the outermost query.
        """SELECT n, (SELECT sum((SELECT id FROM zones z WHERE z.id > (SELECT 5 * n)
                                  ORDER BY z.geom <-> s.geom, id LIMIT 1)) FROM sites s WHERE s.id < 99)
           FROM generate_series(1, 5) n""",
    ],
)
def test_inside_larger_statements(tables, query):
    compare(tables, query)


def test_a_spilled_join_is_scanned_again(tables):
    early = """SELECT n, EXISTS (SELECT FROM sites a JOIN sites b
               ON ST_DWithin(a.geom, b.geom, 1.5) AND a.id + b.id > 800 * n) FROM generate_series(1, 3) n"""
    whole = """SELECT n, (SELECT sum(a.id - b.id % 7) FROM sites a JOIN sites b
               ON a.geom && ST_Expand(b.geom, 2) AND a.id < 9 * n + b.id) FROM generate_series(1, 2) n"""
    for each in (early, whole):
        [node] = compare(tables, each, work_mem="64kB")
        assert node["Tree Chunks"] > 1


def test_explain_names_the_fields_of_records(tables):
    zones = "(SELECT (id, name) AS pair, geom FROM zones OFFSET 0) z"
    query = f"EXPLAIN VERBOSE SELECT (z.pair).f2 FROM {zones} JOIN sites s ON {INSIDE}"
    assert ".f2" in str(tables.execute(query).fetchall())


def test_merge(tables):
    merge = f"""MERGE INTO sites s USING (SELECT * FROM zones WHERE id % 2 = 0) z ON {INSIDE}
                WHEN MATCHED THEN UPDATE SET zone = z.id"""
    assert spatial_nodes(tables, merge)
    tables.execute(merge)
    assert rows(tables, "SELECT zone, id FROM sites WHERE zone IS NOT NULL") == rows(
        tables, f"{PAIRS} AND z.id % 2 = 0"
    )


@pytest.mark.parametrize("query", [PAIRS, NEAREST])
def test_cursors_interleave_and_scroll(tables, query):
    whole = tables.execute(query).fetchall()
    tables.execute(f"DECLARE one SCROLL CURSOR FOR {query}; DECLARE other CURSOR FOR {query}")
    one, other = [], []
    while more := tables.execute("FETCH 170 FROM one").fetchall():
        one += more
        other += tables.execute("FETCH 170 FROM other").fetchall()
        tables.execute("DELETE FROM zones")
    assert sorted(one) == sorted(other) == sorted(whole)
    assert tables.execute("FETCH BACKWARD ALL FROM one").fetchall() == one[::-1]


def test_generic_plans_take_parameters(tables):
    tables.execute("""
        SET LOCAL plan_cache_mode = force_generic_plan;
        PREPARE near (float8) AS SELECT count(*) FROM zones z, sites s WHERE ST_DWithin(z.geom, s.geom, $1);
        PREPARE nearest (int) AS SELECT count(*) FROM sites s,
            LATERAL (SELECT FROM zones z ORDER BY z.geom <-> s.geom LIMIT $1) n""")
    assert spatial_nodes(tables, "EXECUTE near(1)") and spatial_nodes(tables, "EXECUTE nearest(1)")
    assert [value(tables, f"EXECUTE near({reach})") for reach in ("NULL", 99)] == [0, 25_000]
    counts = [value(tables, f"EXECUTE nearest({count})") for count in ("NULL", 0, 3, 99)]
    assert counts == [25_000, 0, 3_000, 25_000]
    with pytest.raises(errors.InvalidParameterValue, match="less than zero"), tables.transaction():
        tables.execute("EXECUTE near(-1)")


@pytest.mark.parametrize(
    ("statement", "after"),
    [
        (
            f"SELECT s.id, z.id FROM sites s JOIN zones z ON {INSIDE} FOR UPDATE OF s",
            [(1, 0), (2, 0)],
        ),
        (
            f"UPDATE sites s SET zone = z.id FROM zones z WHERE {INSIDE} RETURNING s.id, z.id",
            [(1, 0), (2, 0)],
        ),
        (
            f"SELECT s.id, z.id FROM sites s LEFT JOIN zones z ON {INSIDE} FOR UPDATE OF s",
            [(0, None), (1, 0), (2, 0)],
        ),
        (f"SELECT s.id, z.id FROM sites s JOIN zones z ON {INSIDE} FOR UPDATE", [(1, 0), (2, 0)]),
    ],
)
def test_a_row_that_another_transaction_moves_is_tested_again(database, statement, after):
    database.execute(f"{TABLES}; DELETE FROM sites WHERE id > 2; SET enable_nestloop = off")
    assert spatial_nodes(database, statement)
    waits = f"SELECT pg_blocking_pids({database.info.backend_pid}) <> '{{}}'"
    with connect_again(database) as other, ThreadPoolExecutor() as pool:
        with other.transaction():
            other.execute("UPDATE sites SET geom = ST_Point(-99, 0) WHERE id = 0")
            other.execute("UPDATE sites SET geom = ST_Point(1, 1) WHERE id = 1")
            result = pool.submit(lambda: database.execute(statement).fetchall())
            while not value(other, waits) and not result.done():
                time.sleep(0.01)
        assert sorted(result.result()) == after


def test_hidden_rows_reach_no_function(tables):
    tables.execute("""
        CREATE ROLE joins_reader;
        ALTER TABLE zones ENABLE ROW LEVEL SECURITY;
        CREATE POLICY even ON zones USING (id % 2 = (SELECT 0));
        CREATE VIEW odd_sites WITH (security_barrier) AS SELECT * FROM sites WHERE id % 2 = 1;
        GRANT SELECT ON zones, odd_sites TO joins_reader;
        CREATE FUNCTION seen(id int, parity int, geom geometry) RETURNS geometry
        LANGUAGE plpgsql IMMUTABLE COST 0.001 AS $$ BEGIN ASSERT id % 2 = parity; RETURN geom; END $$;
        SET LOCAL ROLE joins_reader""")
    on = "ST_Contains(seen(z.id, 0, z.geom), seen(s.id, 1, s.geom))"
    compare(tables, f"SELECT z.id, s.id FROM zones z JOIN odd_sites s ON {on}")
    for search in (
        f"SELECT count(*) FROM zones z WHERE {on}",
        "SELECT id FROM zones z WHERE seen(id, 0, geom) <> s.geom ORDER BY z.geom <-> s.geom, id LIMIT 1",
    ):
        [node] = compare(tables, f"SELECT s.id, ({search}) FROM odd_sites s")
        assert node["Tree Searches"] > 0


def test_a_direct_search_of_an_index_keeps_to_row_security(tables):
    tables.execute("""
        CREATE INDEX ON sites USING gist (geom);
        CREATE ROLE joins_reader;
        ALTER TABLE sites ENABLE ROW LEVEL SECURITY;
        CREATE POLICY most ON sites USING (id NOT IN (SELECT 40 * id FROM zones));
        GRANT SELECT ON zones, sites TO joins_reader;
        SET LOCAL ROLE joins_reader""")
    query = """SELECT ARRAY(SELECT id FROM sites s WHERE 1 / (id % 40) <> 7
                            ORDER BY s.geom <-> z.geom, id LIMIT 9) FROM zones z"""
    [node] = compare(tables, query, work_mem="64kB")
    assert node["Direct Searches"] == 25


def test_a_direct_search_is_not_misled_by_pages_that_split_meanwhile(database):
    """Each row that the search tests adds more, unseen by its snapshot, to the pages around it."""
    database.execute(f"""{TABLES};
        CREATE INDEX ON sites USING gist (geom);
        ALTER TABLE sites DROP CONSTRAINT sites_pkey;
        CREATE FUNCTION crowd(geometry) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO sites SELECT -1, NULL, ST_Point(random() * 52, random() * 52) FROM generate_series(1, 30);
            RETURN true; END $$;
        CREATE FUNCTION visited(geometry) RETURNS boolean LANGUAGE plpgsql STABLE COST 1
        AS $$ BEGIN RETURN crowd($1); END $$;
        SET enable_incremental_sort = off;
        SET work_mem = '64kB'""")
    query = """SELECT ARRAY(SELECT id FROM sites s WHERE {} ORDER BY s.geom <-> z.geom, id LIMIT 99)
               FROM zones z WHERE id = 12"""
    expected = rows(database, query.format("true"))
    assert spatial_nodes(database, query.format("visited(geom) IS NOT NULL"))[0]["Direct Index"]
    assert rows(database, query.format("visited(geom) IS NOT NULL")) == expected


def test_a_direct_search_conflicts_with_a_serializable_writer(database):
    database.execute(
        f"{TABLES}; CREATE INDEX ON sites USING gist (geom); ALTER TABLE sites DROP CONSTRAINT sites_pkey"
    )
    search = "SELECT (SELECT id FROM sites s ORDER BY s.geom <-> z.geom LIMIT 1) FROM zones z WHERE id = 12"
    assert spatial_nodes(database, search)[0]["Direct Index"]
    with connect_again(database) as other:
        for each in (database, other):
            each.execute(f"BEGIN ISOLATION LEVEL SERIALIZABLE; {search}")
        with pytest.raises(errors.SerializationFailure):
            for each in (database, other):
                each.execute("INSERT INTO sites VALUES (-1, NULL, ST_Point(20, 20)); COMMIT")


def test_the_function_needs_its_privilege(tables):
    tables.execute("""
        CREATE ROLE joins_reader;
        GRANT SELECT ON zones, sites TO joins_reader;
        REVOKE EXECUTE ON FUNCTION ST_Contains(geometry, geometry) FROM PUBLIC;
        SET LOCAL ROLE joins_reader""")
    with pytest.raises(errors.InsufficientPrivilege, match="st_contains"):
        tables.execute(PAIRS)


def test_partitions_and_domains(tables):
    tables.execute("""
        CREATE DOMAIN place AS geometry;
        CREATE TABLE parted (id int, geom place) PARTITION BY RANGE (id);
        CREATE TABLE low (geom place, id int);
        ALTER TABLE parted ATTACH PARTITION low FOR VALUES FROM (0) TO (400);
        CREATE TABLE high PARTITION OF parted DEFAULT;
        INSERT INTO parted SELECT id, geom FROM sites;
        ANALYZE parted;
        SET LOCAL enable_partitionwise_join = on""")
    compare(tables, f"SELECT z.id, s FROM zones z LEFT JOIN parted s ON {INSIDE}")
    update = f"UPDATE parted s SET id = 999 - s.id FROM zones z WHERE {INSIDE}"
    assert not spatial_nodes(tables, update)
    compare(tables, f"UPDATE zones z SET name = 'used' FROM parted s WHERE {INSIDE} RETURNING z.id")
    compare(tables, "SELECT count(*) FROM parted a JOIN parted b ON a.geom ~= b.geom")
    compare(tables, NEAREST.replace("sites", "parted"))
    compare(
        tables, "SELECT (SELECT id FROM low s ORDER BY s.geom <-> z.geom, id LIMIT 1) FROM zones z"
    )


@pytest.mark.parametrize("storage", ["EXTERNAL", "EXTENDED", "MAIN"])
@pytest.mark.parametrize("cache", ["64kB", "128MB"])
def test_large_values_however_they_are_stored(tables, storage, cache):
    tables.execute(f"""
        ALTER TABLE zones ALTER geom SET STORAGE {storage};
        DELETE FROM zones WHERE id > 5;
        UPDATE zones SET name = repeat(md5(name), 999), geom = ST_Segmentize(ST_Envelope(geom), 0.5 ^ (id + 2));
        SET LOCAL graticule.geometry_cache_size = '{cache}'""")
    compare(
        tables,
        f"SELECT md5(z.name), ST_NPoints(z.geom), s.id FROM zones z JOIN sites s ON {INSIDE}",
    )
    compare(tables, "SELECT a.id, b.id FROM zones a JOIN zones b ON ST_Overlaps(a.geom, b.geom)")
    compare(
        tables, PAIRS.replace("z.geom", "ST_Reverse(z.geom)") + " AND s.id < 99", work_mem="64kB"
    )
    compare(tables, f"{NEAREST} WHERE s.id < 99")


@pytest.mark.parametrize("table", ["zones", "sites"])
@pytest.mark.parametrize("stray", ["SRID=4326;POINT(-99 -99)", "SRID=4326;POINT EMPTY"])
def test_mixed_srids_are_refused_as_in_a_loop(tables, table, stray):
    tables.execute(f"INSERT INTO {table} (id, geom) VALUES (5000, '{stray}')")
    for query in (PAIRS, NEAREST):
        assert spatial_nodes(tables, query)
        with pytest.raises(errors.InvalidParameterValue, match="mixed SRID"), tables.transaction():
            tables.execute(query)
    compare(
        tables,
        f"{PAIRS} AND ST_SRID(z.geom) = ST_SRID(s.geom)",
        enable_hashjoin="off",
        enable_mergejoin="off",
    )
    compare(tables, "SELECT z.id, s.id FROM zones z JOIN sites s ON z.geom && s.geom")


def test_a_cheap_clause_guards_the_condition_and_the_condition_a_dear_one(tables):
    tables.execute(
        "INSERT INTO zones VALUES (99, NULL, ST_MakeLine(ST_Point(0, 0), ST_Point('NaN', 9)))"
    )
    compare(
        tables,
        """SELECT a.id, b.id FROM zones a JOIN zones b ON ST_Overlaps(a.geom, b.geom) AND a.id + b.id < 99
           AND 1 / ST_Area(ST_Intersection(a.geom, b.geom)) > 0""",
    )


@pytest.mark.parametrize("memory", ["64kB", "64MB"])
def test_a_join_that_gives_no_rows_can_be_cancelled(tables, memory):
    tables.execute(
        "CREATE TABLE pile AS SELECT i, ST_Point(0, 0) AS geom FROM generate_series(1, 90000) i"
    )
    query = "SELECT 1 FROM pile a JOIN pile b ON ST_DWithin(a.geom, b.geom, 1) AND a.i + b.i < 0"
    with settings(tables, {"work_mem": memory, "enable_nestloop": "off", "jit": "off"}):
        assert spatial_nodes(tables, query)
        tables.execute("SET LOCAL statement_timeout = '300ms'")
        with pytest.raises(errors.QueryCanceled):
            tables.execute(query)
