"""An index changes no answer, whatever the ordinates and distances."""

import itertools
import random

import psycopg
import pytest

from support.database import column

NUMBERS = ["'-inf'", "-1e300", "-1", "0", "1e-200", "1", "2", "1e39", "1e300", "'inf'", "'nan'"]
PREDICATES = "Intersects Touches Crosses Overlaps Equals OrderingEquals Contains Covers Within"
OPERATORS = ["&&", "~", "@", "~=", "<<", "&<", "&>", ">>", "<<|", "&<|", "|&>", "|>>"]
DISTANCES = ["0", "1", "1e300", "1.7976931348623157e308", "'inf'", "'nan'"]
CONDITIONS = [
    *(f"ST_{name}(s.g, q.g)" for name in PREDICATES.split()),
    *(f"s.g {operator} q.g" for operator in OPERATORS),
    *(f"ST_DWithin(s.g, q.g, {distance})" for distance in DISTANCES),
]


@pytest.fixture(scope="module")
def shapes(module_database):
    points = [f"ST_Point({x}, {y})" for x, y in itertools.product(NUMBERS, repeat=2)]
    generator = random.Random(1)
    pairs = [
        f"{function}({', '.join(generator.sample(points, 2))})"
        for function in ("ST_MakeLine", "ST_Collect") * 40
    ]
    rows = ", ".join([*points, *pairs, "'POINT EMPTY'", "ST_MakeEnvelope(-1, -1, 2, 2)"])
    module_database.execute(
        f"""CREATE TABLE q AS SELECT * FROM unnest(ARRAY[{rows}]) WITH ORDINALITY AS t (g, id);
            CREATE TABLE indexed AS TABLE q;
            CREATE INDEX ON indexed USING gist (g) WITH (fillfactor = 10);
            INSERT INTO indexed TABLE q;
            CREATE TABLE plain AS TABLE indexed;
            ANALYZE;
            SET enable_seqscan = off;
            SET jit = off;
            CREATE FUNCTION rows_of(query text, q geometry) RETURNS text LANGUAGE plpgsql AS $$
            DECLARE result text;
            BEGIN
                EXECUTE query INTO result USING q;
                RETURN coalesce(result, '');
            EXCEPTION WHEN data_exception THEN RETURN NULL;
            END $$"""
    )
    return module_database


def differences(connection, query):
    """Where GEOS refuses a row, the index may have passed over it, so only answers are compared."""
    return column(
        connection,
        "SELECT ST_AsText(g) FROM q WHERE rows_of(%s, g) <> rows_of(%s, g)",
        *(query.replace("q.g", "$1").format(table) for table in ("plain", "indexed")),
    )


@pytest.mark.parametrize("condition", CONDITIONS)
def test_conditions(shapes, condition):
    query = f"SELECT array_agg(id ORDER BY id) FROM {{}} AS s WHERE {condition}"
    assert differences(shapes, query) == []


@pytest.mark.parametrize("operator", ["<->", "<#>"])
def test_nearest_first(shapes, operator):
    assert differences(shapes, f"SELECT ARRAY(SELECT g {operator} q.g FROM {{}} ORDER BY 1)") == []


@pytest.mark.parametrize("table", ["plain", "indexed"])
def test_a_negative_distance_is_refused(shapes, table):
    with pytest.raises(psycopg.errors.InvalidParameterValue):
        shapes.execute(f"SELECT FROM {table} WHERE ST_DWithin(g, 'POINT(77 77)', -1)")
