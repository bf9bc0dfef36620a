"""Geometries sort as they do in PostGIS, in an order that a B-tree can rely on."""

import pytest

from support.database import column, use, value
from support.geometries import random_pairs

# Holes may stray outside their shells here, and PostGIS leaves them out of its box.
PLACES = """
    CREATE TABLE places AS
    SELECT row_number() OVER () AS id, ST_AsEWKB(ST_SetSRID(ST_Scale(g, factor, -factor), srid)) AS wkb
    FROM unnest(%s::text[]) AS wkt, geometry(wkt) AS g,
         unnest(ARRAY[1, -17.3, 1e6, 1e300]::float8[]) AS factor,
         unnest(ARRAY[0, 3395, 3857, 4326]) AS srid
    WHERE NOT EXISTS (SELECT FROM ST_Dump(g)
                      WHERE NOT ST_Covers(ST_Envelope(ST_ExteriorRing(geom)), ST_Points(geom)))"""


@pytest.fixture(scope="module")
def places(postgis_database):
    texts = [text for pair in random_pairs(1, 300) for text in pair]
    texts += [f"LINESTRING({'0 0,' * count}1 1)" for count in (1, 2, 255, 256)]
    texts += ["POINT(0 0)", "POINT(0 0 0)", "POINTM(0 0 0)", "POINT(0 0 0 0)", "POINT EMPTY"]
    postgis_database.execute(PLACES, [texts])
    return postgis_database


def test_the_order_is_that_of_postgis(places):
    orders = []
    for schema in ("postgis", "graticule"):
        use(places, schema)
        by_srid = "SELECT id FROM places, geometry(wkb) AS g ORDER BY ST_SRID(g), g, id"
        across_srids = (
            "SELECT id FROM places, geometry(wkb) AS g WHERE ST_NDims(g) = 2 ORDER BY g, id"
        )
        orders.append(column(places, by_srid) + column(places, across_srids))
    assert len(orders[0]) > 5000
    assert orders[0] == orders[1]


def test_the_order_is_total(places):
    """Each value is less than every later one. In PostGIS the first three form a cycle."""
    use(places, "graticule")
    texts = ["SRID=2;POINT(1 1)", "SRID=0;POINT(1 1 0)", "SRID=1;MULTIPOINT(1 1)"]
    texts += ["POINT(NaN 1)", "POINT(1 NaN)", "POINT(Infinity 1)", "POINT(-0 0)", "POINT(0 0)"]
    texts += ["LINESTRING(-Infinity 0,Infinity 0)", "POINT EMPTY", "MULTIPOINT(EMPTY)"]
    disorder = """
        WITH sorted AS (
            SELECT g, dense_rank() OVER (ORDER BY g) AS rank
            FROM (SELECT unnest(%s::text[])::geometry
                  UNION ALL SELECT wkb::geometry FROM places WHERE id %% 23 = 0) AS sample (g))
        SELECT count(*) FROM sorted AS a, sorted AS b
        WHERE geometry_cmp(a.g, b.g) <> sign(a.rank - b.rank)
           OR (a.g = b.g) <> (a.g::bytea = b.g::bytea)"""
    assert value(places, disorder, texts) == 0
