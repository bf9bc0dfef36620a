"""A geometry table partitioned over two postgres_fdw servers."""

import pytest

from support.database import column, fresh_database

POINTS = """SELECT x * 100 + y AS id, ST_Point(x, y, 4326) AS geom
            FROM generate_series(0, 99) x, generate_series(0, 99) y"""


def attach(database, shard, name, low, high):
    rows = f"SELECT * FROM ({POINTS}) p WHERE id >= {low} AND id < {high}"
    shard.execute(f"CREATE TABLE points AS {rows}")
    shard.execute("CREATE INDEX ON points USING gist (geom); ANALYZE points")
    database.execute(f"""
        CREATE SERVER {name} FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
            host '{shard.info.host}', dbname '{shard.info.dbname}', extensions 'graticule');
        CREATE USER MAPPING FOR CURRENT_USER SERVER {name};
        CREATE FOREIGN TABLE {name} PARTITION OF points FOR VALUES FROM ({low}) TO ({high})
            SERVER {name} OPTIONS (table_name 'points')""")


@pytest.mark.parametrize(
    "predicate",
    [
        "ST_Intersects(geom, ST_MakeEnvelope(48.5, 10, 51.5, 12, 4326))",
        "ST_DWithin(geom, ST_Point(49.5, 20, 4326), 2)",
        "geom && ST_MakeEnvelope(48.5, 10, 51.5, 12, 4326)",
    ],
)
def test_predicates_run_on_the_remote_indexes(database, predicate):
    database.execute("CREATE EXTENSION postgres_fdw")
    database.execute("CREATE TABLE points (id int, geom geometry) PARTITION BY RANGE (id)")
    with fresh_database() as west, fresh_database() as east:
        attach(database, west, "west", 0, 5000)
        attach(database, east, "east", 5000, 10000)

        query = f"SELECT id FROM points WHERE {predicate}"
        expected = column(database, f"SELECT id FROM ({POINTS}) p WHERE {predicate} ORDER BY 1")
        assert expected and sorted(column(database, query)) == expected

        plan = column(database, f"EXPLAIN VERBOSE {query}")
        remote = [line.split("Remote SQL:")[1] for line in plan if "Remote SQL:" in line]
        assert len(remote) == 2 and not any("Filter:" in line for line in plan)
        for shard, text in zip((west, east), remote, strict=True):
            shard.execute("SET search_path = pg_catalog")  # as postgres_fdw sets it
            assert "points_geom_idx" in "".join(column(shard, f"EXPLAIN {text}"))
