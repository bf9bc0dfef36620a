"""The brief form of the comparison with PostGIS."""

import re

import pytest

from differential.postgis import differences, is_reference_version, real_pairs
from differential.postgis.known import KNOWN
from support import CHECKOUT
from support.database import column, use, value
from support.geography_calls import GEOGRAPHY_CALLS
from support.geometries import curved_pairs, random_pairs
from support.geometry_calls import CALLS


@pytest.mark.parametrize(
    ("make_pairs", "count"), [(random_pairs, 150), (curved_pairs, 12), (real_pairs, 10)]
)
def test_every_difference_is_documented(postgis_database, make_pairs, count):
    if not is_reference_version(postgis_database):
        pytest.skip("the comparison is with PostGIS 3.6 or later")
    found = differences(postgis_database, CALLS, make_pairs(1, count))
    assert [f"{each.call}\n{each}" for each, reason in found if reason is None] == []


OF_TABLES = [
    "ST_EstimatedExtent('shapes', 'indexed')",
    "ST_EstimatedExtent('public', 'shapes', 'indexed', true)",
    "ST_FindExtent('shapes', 'indexed')",
    "ST_FindExtent('public', 'shapes', 'indexed')",
]


@pytest.mark.parametrize("call", OF_TABLES)
def test_functions_of_tables(postgis_database, call):
    answers = set()
    for schema in ("graticule", "postgis"):
        with postgis_database.transaction(force_rollback=True):
            use(postgis_database, schema)
            postgis_database.execute(
                """CREATE TABLE shapes AS SELECT ST_Point(i, -i / 4.0) AS indexed FROM generate_series(1, 900) i;
                   CREATE INDEX ON shapes USING gist (indexed)"""
            )
            answers.add(value(postgis_database, f"SELECT {call}::text"))
    assert answers == {"BOX(1 -225,900 -0.25)"}


def test_the_manual_lists_every_known_difference():
    manual = (CHECKOUT / "docs/evidence/postgis.md").read_text()
    assert [known.name for known in KNOWN if f"| {known.name} |" not in manual] == []


def test_every_function_is_compared_and_in_the_manual(module_database):
    query = """SELECT DISTINCT proname FROM pg_proc
               WHERE pronamespace = 'graticule'::regnamespace AND proname ~ '^st_'"""
    functions = set(column(module_database, query))
    manual = "".join(page.read_text() for page in CHECKOUT.glob("docs/reference/geo*-functions.md"))
    assert functions - set(re.findall(r"st_\w+", manual.lower())) == set()
    not_in_postgis = {"st_geojsonfeatures"}
    functions -= set(re.findall(r"st_\w+", " ".join(OF_TABLES).lower()))
    assert functions - set(re.findall(r"st_\w+", " ".join(CALLS).lower())) == not_in_postgis


def test_every_geography_function_of_postgis_is_here_and_compared(postgis_database):
    if not is_reference_version(postgis_database):
        pytest.skip("the comparison is with PostGIS 3.6 or later")
    query = """SELECT proname || '(' || pg_get_function_arguments(oid) || ') ' || prorettype::regtype
               FROM pg_proc WHERE pronamespace = %s::regnamespace AND proname ~ '^st_|^geometrytype'
                 AND 'geography'::regtype = ANY (proargtypes::oid[] || prorettype)"""
    signatures = []
    for schema in ("graticule", "postgis"):
        use(postgis_database, schema)
        signatures.append(set(column(postgis_database, query, schema)))
    assert signatures[0] == signatures[1]
    compared = " ".join(GEOGRAPHY_CALLS).lower()
    assert [each for each in signatures[0] if each.partition("(")[0] + "(" not in compared] == []


SIGNATURES = """
    SELECT proname, prokind = 'w', proargtypes::regtype[]::text[], proargnames[:pronargs], pronargdefaults
    FROM pg_proc WHERE pronamespace = 'postgis'::regnamespace AND proname ~ '^st_'"""


def ways_to_call(name, is_window, types, names, defaults):
    """With every argument, with none that has a default, and by the arguments' names."""
    nulls = [f"NULL::{'pg_class' if each in ('anyelement', 'record') else each}" for each in types]
    ways = [nulls, nulls[: len(nulls) - defaults]]
    if names and all(names) and not is_window:
        ways.append([f'"{each}" => {null}' for each, null in zip(names, nulls, strict=True)])
    return [f"{name}({', '.join(way)}){' OVER ()' * is_window}" for way in ways]


def result_type(connection, call):
    """Without running it. None if no function takes those arguments."""
    if connection.pgconn.prepare(b"", f"SELECT {call}".encode()).error_message:
        return None
    oid = connection.pgconn.describe_prepared(b"").ftype(0)
    return value(connection, "SELECT format_type(%s::oid, NULL)", oid)


def test_the_manual_names_every_function_of_postgis_that_is_absent(postgis_database):
    """A function is present if each of its forms can be called, and gives the same type."""
    if not is_reference_version(postgis_database):
        pytest.skip("the comparison is with PostGIS 3.6 or later")
    use(postgis_database, "postgis")
    calls = [
        (row[0], call)
        for row in postgis_database.execute(SIGNATURES).fetchall()
        for call in set(ways_to_call(*row))
    ]
    theirs = [result_type(postgis_database, call) for _, call in calls]
    use(postgis_database, "graticule")
    lacking = {
        name: call
        for (name, call), type in zip(calls, theirs, strict=True)
        if type and result_type(postgis_database, call) != type
    }
    manual = (CHECKOUT / "docs/guide/geometry.md").read_text()
    [listed] = re.findall(r"These are absent:(.*?)\n\n", manual, re.DOTALL)
    assert len(calls) > 500
    assert set(lacking) == set(re.findall(r"st_\w+", listed.lower())), lacking
