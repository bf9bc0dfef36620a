"""Dates, times and durations keep their values through the store, the indexes and every format."""

import datetime as dt
import random
from zoneinfo import ZoneInfo

import psycopg
import pytest

from support.database import column, value
from support.graphs import gremlin, problems, sparql

XSD = "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> "

# A GraphSON type and its text, on both sides of each edge of what fits in an id.
SAMPLES = [
    ("gx:OffsetDateTime", "2024-02-29T12:00:00.123456+05:45"),
    ("gx:OffsetDateTime", "2024-02-29T12:00:00.123456789Z"),
    ("gx:OffsetDateTime", "1700-01-01T00:00:00Z"),
    ("gx:OffsetDateTime", "1699-12-31T23:59:59.999999Z"),
    ("gx:OffsetDateTime", "2269-12-31T23:59:59.999999Z"),
    ("gx:OffsetDateTime", "2270-01-01T00:00:00Z"),
    ("gx:OffsetDateTime", "2024-02-29T12:00:00-15:45"),
    ("gx:OffsetDateTime", "2024-02-29T12:00:00+18:00"),
    ("gx:ZonedDateTime", "2017-10-29T02:30:00+02:00[Europe/Stockholm]"),
    ("gx:ZonedDateTime", "2017-10-29T02:30:00+01:00[Europe/Stockholm]"),
    ("gx:ZonedDateTime", "+999999999-07-01T00:00:00-04:00[America/New_York]"),
    ("gx:LocalDateTime", "1000-01-01T00:00:00"),
    ("gx:LocalDateTime", "0999-12-31T23:59:59.500"),
    ("gx:LocalDateTime", "2999-12-31T23:59:59.999999"),
    ("gx:LocalDateTime", "3000-01-01T00:00:00"),
    ("gx:LocalDate", "1969-12-31"),
    ("gx:LocalDate", "-999999999-01-01"),
    ("gx:LocalDate", "+999999999-12-31"),
    ("gx:LocalTime", "00:00:00"),
    ("gx:LocalTime", "23:59:59.999999999"),
    ("gx:OffsetTime", "00:30:00+02:05:59"),
    ("gx:Duration", "PT-1M-0.001S"),
    ("gx:Duration", "PT0S"),
    ("gx:Period", "P1Y2M-3D"),
    ("graticule:Duration", "P12Y5M14DT16H13M10.000000001S"),
]


def typed(kind, text):
    return {"@type": kind, "@value": text}


def stored_values(database, graph):
    query = "g.V().order().by(id).values('at')"
    return column(database, "SELECT gremlin_graphson(%s, %s)", graph, query)


@pytest.fixture(scope="module")
def samples(module_database):
    module_database.execute("SELECT graph_create('samples')")
    for sample in SAMPLES:
        gremlin(module_database, "samples", "g.addV().property('at', x)", x=typed(*sample))
    return module_database


def test_values_read_back(samples):
    assert stored_values(samples, "samples") == [typed(*sample) for sample in SAMPLES]
    assert problems(samples, "samples") == []


@pytest.mark.parametrize("format", ["graphson", "graphml", "csv"])
def test_exports_keep_them(samples, format):
    lines = column(samples, "SELECT graph_export('samples', %s)", format)
    samples.execute("SELECT graph_create(%s)", [format])
    samples.execute("SELECT graph_load(%s, %s::text, %s)", [format, "\n".join(lines), format])
    assert stored_values(samples, format) == [typed(*sample) for sample in SAMPLES]


def test_each_is_found_by_value(samples):
    for kind, text in SAMPLES:
        found = gremlin(samples, "samples", "g.V().has('at', x).values('at')", x=typed(kind, text))
        assert text in found


def test_sparql_finds_each_by_its_own_term(samples):
    query = "SELECT (COUNT(*) AS ?n) { ?v :at ?at FILTER EXISTS { ?w :at ?at FILTER(?w = ?v) } }"
    assert sparql(samples, "samples", query) == [{"n": len(SAMPLES)}]
    query = XSD + 'SELECT ?v { ?v :at "2017-10-29T02:30:00+01:00"^^xsd:dateTime }'
    assert len(sparql(samples, "samples", query)) == 1
    query = XSD + 'SELECT ?v { ?v :at "-PT1M0.001S"^^xsd:duration }'
    assert len(sparql(samples, "samples", query)) == 1


def random_moment(chance):
    """A GraphSON value, and the instant that it compares as."""
    year = chance.choice([chance.randint(900, 3100), 1699, 1700, 2020, 2020, 2269, 2270])
    local = dt.datetime(year, 1, 1) + dt.timedelta(
        days=chance.choice([0, 1, 364]), hours=chance.choice([0, 0, 1, 23])
    )
    kind = chance.choice(["gx:LocalDate", "gx:LocalDateTime", "gx:OffsetDateTime", "named"])
    if kind == "gx:LocalDate":
        return typed(kind, local.date().isoformat()), local.replace(hour=0, tzinfo=dt.UTC)
    if kind == "gx:LocalDateTime":
        return typed(kind, local.isoformat()), local.replace(tzinfo=dt.UTC)
    if kind == "named":
        zoned = local.replace(year=2020, tzinfo=ZoneInfo("Asia/Tokyo"))
        return typed("gx:ZonedDateTime", f"{zoned.isoformat()}[Asia/Tokyo]"), zoned
    zoned = local.replace(tzinfo=dt.timezone(dt.timedelta(minutes=chance.choice([0, 60, -61]))))
    return typed(kind, zoned.isoformat()), zoned


def test_ranges_agree_with_a_model(database):
    chance = random.Random(1)
    moments = [random_moment(chance) for _ in range(400)]
    database.execute("SELECT graph_create('g')")
    values = [value for value, _ in moments]
    gremlin(
        database, "g", "g.inject(xs).unfold().as('x').addV().property('at', select('x'))", xs=values
    )
    for _ in range(60):
        (low, start), (high, end) = sorted(chance.sample(moments, 2), key=lambda pair: pair[1])
        inside = [value for value, instant in moments if start <= instant < end]
        query = "g.V().has('at', between(low, high)).count()"
        assert gremlin(database, "g", query, low=low, high=high) == [len(inside)]
        equal = sum(instant == start for _, instant in moments)
        assert gremlin(database, "g", "g.V().has('at', x).count()", x=low) == [equal]

        bounds = [f'"{instant.isoformat()}"^^xsd:dateTime' for instant in (start, end)]
        query = f"SELECT ?v {{ ?v :at ?at FILTER(?at >= {bounds[0]} && ?at < {bounds[1]}) }}"
        with_times = [value for value in inside if value["@type"] != "gx:LocalDate"]
        assert len(sparql(database, "g", XSD + query)) == len(with_times)


def test_a_range_reads_only_its_part_of_the_index(database):
    database.execute(
        """SELECT graph_create('g');
           SELECT graph_load_query('g', $$
               SELECT n AS "~id", date '2000-01-01' + n AS day,
                      timestamptz '2000-01-01 00:00Z' + n * interval '24 h' AS at
               FROM generate_series(0, 4999) n $$)"""
    )
    for key in ("day", "at"):
        query = f"g.V().has('{key}', lte(datetime('2000-01-10')))"
        assert len(gremlin(database, "g", query)) == 10
        assert "at most 10]" in column(database, "SELECT gremlin_explain('g', %s)", query)[0]
        latest = gremlin(database, "g", f"g.V().order().by('{key}', desc).limit(2).id()")
        assert latest == [4999, 4998]
    query = XSD + 'SELECT ?v { ?v :day ?day FILTER(?day <= "2000-01-10"^^xsd:date) }'
    assert len(sparql(database, "g", query)) == 10
    assert "(estimate=10)" in column(database, "SELECT sparql_explain('g', %s)", query)[1]


@pytest.mark.parametrize(
    ("type", "text"),
    [
        ("date", "0044-03-15 BC"),
        ("date", "2024-02-29"),
        ("timestamp", "1999-12-31 23:59:59.999999"),
        ("timestamptz", "2024-02-29 12:00:00.5+01"),
        ("time", "23:59:59.999999"),
        ("timetz", "00:30:00+05:45"),
        ("interval", "1 year -2 days -00:00:00.000001"),
        ("date[]", "{2024-02-29,1900-01-01}"),
    ],
)
def test_sql_columns_round_trip(module_database, type, text):
    with module_database.transaction(force_rollback=True):
        module_database.execute("SET LOCAL timezone = 'Asia/Tokyo'; SELECT graph_create('g')")
        query = f"""SELECT 1 AS "~id", '{text}'::{type} AS at"""
        module_database.execute("SELECT graph_load_query('g', %s)", [query])
        assert value(
            module_database,
            f"""SELECT at::text = '{text}'::{type}::text
                FROM gremlin_rows('g', 'g.V().values("at")') AS t(at {type})""",
        )


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("gx:LocalDate", "2023-02-29"),
        ("gx:LocalDate", "2023-W53"),
        ("gx:LocalDate", "2023-366"),
        ("gx:LocalTime", "24:00"),
        ("gx:LocalTime", "12:00Z"),
        ("gx:OffsetTime", "12:00+19:00"),
        ("gx:ZonedDateTime", "2024-01-01T00:00[Mars/Olympus]"),
        ("gx:ZonedDateTime", "2024-01-01T00:00[UTC+1]"),
        ("gx:Duration", "P"),
        ("gx:Duration", "PT"),
        ("gx:Duration", "P1D2M"),
        ("gx:Duration", "P9223372036854775807Y"),
    ],
)
def test_bad_text_is_refused(samples, kind, text):
    with pytest.raises(psycopg.errors.InvalidTextRepresentation):
        gremlin(samples, "samples", "g.inject(x)", x=typed(kind, text))
