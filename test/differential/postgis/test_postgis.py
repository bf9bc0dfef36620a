"""The brief form of the comparison with PostGIS."""

import re

import pytest

from differential.postgis import differences, is_reference_version, real_pairs
from differential.postgis.known import KNOWN
from support import CHECKOUT
from support.database import column
from support.geometries import random_pairs
from support.geometry_calls import CALLS


@pytest.mark.parametrize(("make_pairs", "count"), [(random_pairs, 150), (real_pairs, 10)])
def test_every_difference_is_documented(postgis_database, make_pairs, count):
    if not is_reference_version(postgis_database):
        pytest.skip("the comparison is with PostGIS 3.6 or later")
    found = differences(postgis_database, CALLS, make_pairs(1, count))
    assert [f"{each.call}\n{each}" for each, reason in found if reason is None] == []


def test_the_manual_lists_every_known_difference():
    manual = (CHECKOUT / "docs/evidence/postgis.md").read_text()
    assert [known.name for known in KNOWN if f"| {known.name} |" not in manual] == []


def test_every_function_is_compared_and_in_the_manual(module_database):
    query = """SELECT DISTINCT proname FROM pg_proc
               WHERE pronamespace = 'graticule'::regnamespace AND proname ~ '^st_'"""
    functions = set(column(module_database, query))
    manual = (CHECKOUT / "docs/reference/geometry-functions.md").read_text()
    assert functions - set(re.findall(r"st_\w+", manual.lower())) == set()
    not_in_postgis = {"st_geojsonfeatures"}
    assert functions - set(re.findall(r"st_\w+", " ".join(CALLS).lower())) == not_in_postgis
