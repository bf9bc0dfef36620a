"""Through writes, rollbacks and packing, a graph's spatial index finds what a table scan finds."""

import json
from random import Random

import pytest

from support.database import column

PROLOGUE = """
    PREFIX : <urn:graticule:name:>
    PREFIX geo: <http://www.opengis.net/ont/geosparql#>
    PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
"""
RELATIONS = [
    ("ST_Within", "geoWithin", "sfWithin"),
    ("ST_Contains", "geoContains", "sfContains"),
    ("ST_Intersects", "geoIntersect", "sfIntersects"),
    ("ST_Disjoint", "geoDisjoint", "sfDisjoint"),
]
SITES = 60


def shape(random, size):
    """On a coarse grid, so that shapes often touch or coincide."""
    x, y = random.randint(-8, 8), random.randint(-8, 8)
    east, north = x + random.randint(1, size), y + random.randint(1, size)
    return random.choice(
        [
            f"POINT({x} {y})",
            f"LINESTRING({x} {y},{east} {north})",
            f"POLYGON(({x} {y},{east} {y},{east} {north},{x} {y}))",
        ]
    )


def write(connection, site, wkt):
    """Moves a site to wkt, or removes it given None, in the table and in both graphs."""
    connection.execute("DELETE FROM sites WHERE n = %s", [site])
    gremlin = "g.V().has('n', n).drop()"
    update = f"DELETE WHERE {{ :s{site} ?p ?o }}"
    if wkt:
        connection.execute("INSERT INTO sites VALUES (%s, %s)", [site, wkt])
        gremlin = "g.mergeV([n: n]).property('at', geometry(wkt))"
        update += f"; INSERT DATA {{ :s{site} :n {site}; :at '{wkt}'^^geo:wktLiteral }}"
    parameters = json.dumps({"n": site, "wkt": wkt})
    connection.execute("SELECT gremlin('property', %s, %s)", [gremlin, parameters])
    connection.execute("SELECT sparql_update('rdf', %s)", [PROLOGUE + update])


def check(connection, random):
    wkt = shape(random, 12)
    function, predicate, relation = random.choice(RELATIONS)
    expected = column(
        connection, f"SELECT n FROM sites WHERE {function}(at, %s::geometry) ORDER BY 1", wkt
    )
    sparql = (
        f"SELECT ?n {{ [] :n ?n; :at ?g FILTER(geof:{relation}(?g, '{wkt}'^^geo:wktLiteral)) }}"
    )
    for graph, prefix in [("property", ""), ("rdf", "urn:graticule:name:")]:
        gremlin = f"g.V().has('{prefix}at', {predicate}(geometry('{wkt}'))).values('{prefix}n')"
        for optimize in ("on", "off"):
            connection.execute(f"SET graticule.optimize = {optimize}")
            for rows, query in [("gremlin_rows", gremlin), ("sparql_rows", PROLOGUE + sparql)]:
                call = f"SELECT n FROM {rows}(%s, %s) AS t(n int) ORDER BY 1"
                assert column(connection, call, graph, query) == expected, (graph, optimize, query)
    connection.execute("RESET graticule.optimize")
    return len(expected)


@pytest.mark.parametrize("fold_threshold", [16, 8192])
def test_indexed_and_unindexed_queries_agree(database, fold_threshold):
    random = Random(fold_threshold)
    database.execute(f"""
        SET graticule.fold_threshold = {fold_threshold};
        CREATE TABLE sites (n int, at geometry);
        SELECT graph_create('property'), graph_create('rdf', 'rdf')""")
    found = []
    for _ in range(40):
        with database.transaction(force_rollback=random.random() < 0.25):
            for _ in range(4):
                with database.transaction(force_rollback=random.random() < 0.25):
                    for _ in range(3):
                        wkt = shape(random, 5) if random.random() < 0.8 else None
                        write(database, random.randrange(SITES), wkt)
            if random.random() < 0.15:
                database.execute("SELECT graph_pack('property'), graph_pack('rdf')")
            found.append(check(database, random))
        found.append(check(database, random))
    assert sum(0 < count < SITES // 2 for count in found) > 10
    assert column(database, "SELECT graph_check(name) FROM graphs") == []


@pytest.mark.parametrize(
    ("stored", "test"),
    [
        ("POINT(359.9 0)", "geof:distance(?at, 'POINT(-0.1 0)'^^geo:wktLiteral, uom:metre) < 10"),
        (
            "SRID=3857;POINT(50 50)",
            "geof:sfWithin(?at, 'POLYGON((0 0,1 0,1 1,0 1,0 0))'^^geo:wktLiteral)",
        ),
    ],
)
def test_index_finds_a_place_written_in_other_coordinates(database, stored, test):
    database.execute("SELECT graph_create('g')")
    others = 'SELECT i AS "~id", ST_Point(i / 100.0, 40) AS at FROM generate_series(1, 2000) i'
    database.execute("SELECT graph_load_query('g', %s)", [others])
    database.execute("SELECT gremlin('g', %s)", [f"g.addV().property('at', geometry('{stored}'))"])
    query = f"""
        PREFIX geo: <http://www.opengis.net/ont/geosparql#>
        PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
        PREFIX uom: <http://www.opengis.net/def/uom/OGC/1.0/>
        SELECT ?v {{ ?v :at ?at FILTER({test}) }}"""
    assert len(column(database, "SELECT sparql('g', %s)", query)) == 1
