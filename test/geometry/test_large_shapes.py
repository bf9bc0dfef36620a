"""Shapes large enough to have box trees, to be toasted and to be cached give GEOS's answers."""

import math
import random
import struct

import numpy
import pytest
import shapely

from support.database import column, value
from support.shared import load_geometries

PREDICATES = [
    "Intersects",
    "Touches",
    "Crosses",
    "Overlaps",
    "Equals",
    "Contains",
    "ContainsProperly",
    "Covers",
    "Within",
    "CoveredBy",
]


def on_grid(shape):
    """Rounds to quarters, so that shapes often share vertices and edges."""
    return shapely.from_wkb(shapely.set_precision(shape, 0.25).wkb)


def star(generator, x, y, radius, count):
    """A ragged ring."""
    angles = numpy.linspace(0, 2 * math.pi, count, endpoint=False) + generator.uniform(0, 7)
    radii = radius * (0.75 + 0.2 * numpy.sin(angles * generator.integers(2, 9)))
    radii *= generator.uniform(0.9, 1.1, count)
    points = numpy.column_stack([x + radii * numpy.cos(angles), y + radii * numpy.sin(angles)])
    return shapely.Polygon(points)


def large_shape(generator):
    """A mainland with lakes, and islands."""

    def stars(count, spread, radius, points):
        centres = generator.uniform(-spread, spread, (count, 2))
        return shapely.union_all([star(generator, *at, radius, points) for at in centres])

    land = shapely.union_all([stars(1, 5, 60, 700), stars(12, 90, 7, 60)])
    shape = on_grid(shapely.difference(land, stars(9, 30, 6, 60)))
    return shapely.reverse(shape) if generator.random() < 0.5 else shape


def small_shape(generator, large):
    vertices = shapely.get_coordinates(large)
    on_edge = generator.random() < 0.5
    x, y = generator.choice(vertices) if on_edge else generator.integers(-80, 80, 2)
    size = generator.choice([1, 3, 10, 40])
    scatter = (x, y) + generator.integers(-size, size + 1, (40, 2))
    return generator.choice(
        [
            shapely.Point(x, y),
            shapely.MultiPoint(scatter[: generator.choice([2, 40])]),
            shapely.LineString([(x, y), (x + size, y), (x + size, y + size / 2)]),
            shapely.box(x, y, x + size, y + size),
            shapely.Point(x, y).buffer(size),
            on_grid(star(generator, x, y, size + 2, 60)),
            generator.choice(shapely.get_parts(large)),
        ]
    )


@pytest.fixture(scope="module")
def pairs(module_database):
    generator = numpy.random.default_rng(1)
    larges = [large_shape(generator) for _ in range(4)]
    smalls = [
        (n, small_shape(generator, large)) for n, large in enumerate(larges) for _ in range(80)
    ]
    module_database.execute("""
        CREATE TABLE larges (n int, a geometry);
        CREATE TABLE smalls (id int, n int, b geometry);
        CREATE INDEX ON smalls USING gist (b);
        CREATE VIEW pairs AS SELECT id, a, b FROM larges JOIN smalls USING (n)""")
    with module_database.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO larges VALUES (%s, %s)", [(n, a.wkb) for n, a in enumerate(larges)]
        )
        cursor.executemany(
            "INSERT INTO smalls VALUES (%s, %s, %s)",
            [(id, n, b.wkb) for id, (n, b) in enumerate(smalls)],
        )
    return [(larges[n], small) for n, small in smalls]


def answers(connection, query, **settings):
    with connection.transaction():
        for name, setting in settings.items():
            connection.execute(f"SET LOCAL {name.replace('__', '.')} = '{setting}'")
        return column(connection, query)


def each_pair(connection, expression, **settings):
    return answers(connection, f"SELECT {expression} FROM pairs ORDER BY id", **settings)


@pytest.mark.parametrize("name", PREDICATES)
def test_predicates_match_plain_geos(module_database, pairs, name):
    both_ways = f"ARRAY[ST_{name}(a, b), ST_{name}(b, a)]"
    plain = each_pair(module_database, both_ways, graticule__fast_paths="off")
    assert each_pair(module_database, both_ways) == plain


@pytest.mark.parametrize(
    "call", ["ST_Intersection(a, b)", "ST_Intersection(b, a)", "ST_Difference(b, a)"]
)
def test_short_cuts_match_plain_geos_vertex_for_vertex(module_database, pairs, call):
    plain = each_pair(module_database, f"ST_AsText({call}, 20)", graticule__fast_paths="off")
    assert each_pair(module_database, f"ST_AsText({call}, 20)") == plain


def test_distances_match_shapely(module_database, pairs):
    expected = [a.distance(b) for a, b in pairs]
    assert each_pair(module_database, "ST_Distance(a, b)") == pytest.approx(expected, abs=1e-12)
    assert each_pair(module_database, "ST_DWithin(b, a, 2.1)") == [d <= 2.1 for d in expected]


@pytest.mark.parametrize("cache_size", ["64kB", "128MB"])
@pytest.mark.parametrize("name", ["Intersects", "Covers", "Touches"])
def test_an_index_probed_by_parts_misses_nothing(module_database, pairs, name, cache_size):
    join = "SELECT ARRAY[larges.n, id] FROM larges JOIN smalls ON {} ORDER BY 1"
    indexed = join.format(f"ST_{name}(a, b)")
    settings = {"enable_seqscan": "off", "graticule__geometry_cache_size": cache_size}
    assert "&&*" in "".join(answers(module_database, f"EXPLAIN {indexed}", **settings))
    expected = answers(module_database, join.format(f"ST_{name}(a, b) IS TRUE"))
    assert expected and answers(module_database, indexed, **settings) == expected


def test_the_cache_keeps_to_its_size(database):
    database.execute("""
        SET graticule.geometry_cache_size = '256kB';
        CREATE TABLE discs AS
        SELECT ST_Buffer(ST_Point(n, 0), 1, 100) AS geom FROM generate_series(1, 500) AS n""")
    covered = "SELECT count(*) FROM discs WHERE ST_Covers(geom, ST_Centroid(geom))"
    assert value(database, covered) == 500
    used = "SELECT used_bytes FROM pg_backend_memory_contexts WHERE name = 'geometry cache'"
    assert 128_000 < value(database, used) < 320_000


def test_values_alike_in_box_and_size_are_not_confused(database):
    """The cache finds an untoasted value by a few of its points, and here only another differs."""
    top = [f"{x} 10" for x in range(40, -1, -1)]
    rings = [
        f"POLYGON((0 0,40 0,{','.join([*top[:3], f'37 {y}', *top[4:]])},0 0))" for y in (10, 2)
    ]
    query = "SELECT ST_Covers(wkt, 'LINESTRING(0 5,40 5)') FROM unnest(%s::text[]) AS wkt"
    order = [0, 0, 0, 1, 1, 1, 0, 1]
    assert column(database, query, [rings[n] for n in order]) == [n == 0 for n in order]


def test_numbers_are_read_and_written_exactly(module_database):
    generator = random.Random(1)
    texts = ["9007199254740993", "9007199254740992.5", "0.0000000000000000001", "1e-320"]
    for _ in range(20_000):
        digits = str(generator.randrange(10 ** generator.randint(14, 21))).zfill(2)
        point = generator.randrange(len(digits))
        texts.append(f"{generator.choice('-+')}{digits[:point]}.{digits[point:]}")
    line = f"LINESTRING({','.join(f'{text} 0' for text in texts)})"
    expected = [float(text) for text in texts]
    wkb = value(module_database, "SELECT ST_AsBinary(%s::geometry)", line)
    assert [x for x, _ in struct.iter_unpack("<2d", wkb[9:])] == expected
    wkt = value(module_database, "SELECT ST_AsText(%s::geometry, 30)", line)
    assert [float(point.split()[0]) for point in wkt[11:-1].split(",")] == expected


def test_every_real_county_is_repaired(database):
    load_geometries(database, "counties")
    repaired = column(
        database,
        """SELECT ST_IsValid(ST_MakeValid(geom), 0) FROM counties WHERE NOT ST_IsValid(geom, 0)""",
    )
    assert repaired == [True] * 40
