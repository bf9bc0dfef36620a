"""A geometry is never taken for text or bytes unasked, and a box's text loses nothing."""

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.database import value

OURS = "graticule.ST_Point(1, 2)"
THEIRS = "postgis.ST_Point(1, 2)"
ORDINATES = st.floats(allow_nan=False)


@pytest.mark.parametrize("test", ["a !~~ a", "a ~* a", "a || a", "a ^@ a", "length(a)"])
def test_text_operators_do_not_apply(module_database, test):
    with pytest.raises(psycopg.errors.UndefinedFunction):
        value(module_database, f"SELECT {test} FROM {OURS} AS a")


@pytest.mark.parametrize(
    "path", ["graticule, postgis", "postgis, graticule", "graticule", "postgis"]
)
@pytest.mark.parametrize(
    "test",
    ["a = b", "b < a", "a ~ b", "a && b", "ST_Intersects(a, b)", "ST_DWithin(b, a, 1)"],
)
def test_the_two_geometry_types_do_not_mix(postgis_database, path, test):
    postgis_database.execute(f"SET search_path = {path}")
    with pytest.raises(psycopg.errors.UndefinedFunction):
        value(postgis_database, f"SELECT {test} FROM {OURS} AS a, {THEIRS} AS b")


def test_a_geometry_is_assigned_to_text_and_bytes(database):
    database.execute("CREATE TABLE t (hex text, wkb bytea)")
    database.execute(f"INSERT INTO t VALUES ({OURS}, {OURS})")
    assert value(database, f"SELECT hex = {OURS} AND wkb = {OURS} FROM t")


@given(st.tuples(ORDINATES, ORDINATES, ORDINATES, ORDINATES), st.sampled_from([0, 0.1, -3]))
def test_a_box_comes_back_from_its_text(module_database, corners, margin):
    query = """SELECT box2d_send(box) = box2d_send(box::text::box2d)
               FROM ST_Expand(ST_MakeBox2D(ST_Point(%s, %s), ST_Point(%s, %s)), %s::float8) AS box"""
    assert value(module_database, query, *corners, margin)
