"""Voronoi diagrams and Delaunay triangulations are right for sites on circles, grids and lines."""

import math
from fractions import Fraction
from itertools import pairwise, product
from random import Random

import numpy
import pytest
import shapely

from support.database import value


def on_a_circle(random):
    """Exactly so as decimals, and nearly so as floats."""
    x, y, unit = (round(random.uniform(0.1, 9), 1) for _ in range(3))
    radius = random.choice([5, 10, 25, 65])
    ring = [at for at in product(range(-8, 9), repeat=2) if at[0] ** 2 + at[1] ** 2 == radius]
    chosen = random.sample(ring, random.randint(4, len(ring)))
    return [(round(x + i * unit, 1), round(y + j * unit, 1)) for i, j in chosen]


def on_a_regular_polygon(random):
    count, x, turn = random.randint(4, 40), random.choice([0, 3.7, 5e5]), random.uniform(0, 1)
    angles = [turn + 2 * math.pi * i / count for i in range(count)]
    return [(x + math.cos(a), math.sin(a)) for a in angles] + [(x, 0)] * random.randint(0, 1)


def on_a_turned_grid(random):
    turn, size = random.choice([0, math.pi / 4, random.uniform(0, 2)]), random.randint(2, 6)
    dx, dy = 0.1 * math.cos(turn), 0.1 * math.sin(turn)
    return [(7 + i * dx - j * dy, 3 + i * dy + j * dx) for i, j in product(range(size), repeat=2)]


def near_a_line(random):
    slope, noise = random.choice([0, 0.3, 1]), random.choice([0, 1e-9, 1e-3])
    steps = random.sample(range(30), random.randint(2, 12))
    return [(0.1 * i, 0.1 * i * slope + random.uniform(0, noise)) for i in steps]


def scattered(random):
    return [(random.uniform(0, 9), random.uniform(0, 9)) for _ in range(random.randint(3, 60))]


@pytest.fixture(
    params=[on_a_circle, on_a_regular_polygon, on_a_turned_grid, near_a_line, scattered]
)
def site_sets(request, long):
    random = Random(1)
    return [request.param(random) for _ in range(3_000 if long else 60)]


def compute(connection, call, sites):
    query = f"SELECT ST_AsBinary({call}) FROM geometry(%s::bytea) AS g"
    return shapely.get_parts(
        shapely.from_wkb(value(connection, query, shapely.MultiPoint(sites).wkb))
    )


def frame_of(sites):
    (left, bottom), (right, top) = numpy.min(sites, axis=0), numpy.max(sites, axis=0)
    size = max(right - left, top - bottom)
    return shapely.box(left - size, bottom - size, right + size, top + size)


def distances(places, sites):
    """A row for each place."""
    return numpy.linalg.norm(places[:, None] - numpy.array(sites)[None], axis=2)


def test_four_sites_on_a_circle(module_database):
    sites = [(5, 7.9), (5, 9.5), (5.8, 7.1), (7.4, 7.1)]
    cells = compute(module_database, "ST_VoronoiPolygons(g)", sites)
    assert list(shapely.get_type_id(cells)) == [shapely.GeometryType.POLYGON] * 4
    assert sum(shapely.area(cells)) == pytest.approx(51.84, abs=1e-12)


def test_cells_are_what_is_nearest_to_each_site(module_database, site_sets):
    for sites in site_sets:
        cells = compute(module_database, "ST_VoronoiPolygons(g)", sites)
        assert all(shapely.is_valid(cells)), sites
        assert sum(shapely.area(cells)) == pytest.approx(frame_of(sites).area, rel=1e-9), sites
        owners = distances(shapely.get_coordinates(shapely.centroid(cells)), sites).argmin(axis=1)
        assert sorted(owners) == list(range(len(sites))), sites
        for cell, owner in zip(cells, owners, strict=True):
            reach = distances(shapely.get_coordinates(cell), sites)
            assert all(reach[:, owner] <= reach.min(axis=1) + 1e-8), sites


def test_lines_are_the_borders_of_the_cells(module_database, site_sets):
    for sites in site_sets:
        lines = compute(module_database, "ST_VoronoiLines(g)", sites)
        cells = compute(module_database, "ST_VoronoiPolygons(g)", sites)
        borders = (sum(shapely.length(cells)) - frame_of(sites).length) / 2
        assert sum(shapely.length(lines)) == pytest.approx(borders, abs=1e-6), sites
        reach = numpy.sort(distances(shapely.get_coordinates(shapely.centroid(lines)), sites))
        assert all(reach[:, 1] - reach[:, 0] < 1e-8), sites


@pytest.mark.parametrize("arguments", ["1e-3", "0, ST_Expand(g, 1e4)"])
def test_cells_tile_with_a_tolerance_or_a_wider_frame(module_database, site_sets, arguments):
    for sites in site_sets:
        cells = compute(module_database, f"ST_VoronoiPolygons(g, {arguments})", sites)
        frame = shapely.box(*shapely.total_bounds(cells))
        assert len(cells) == len(sites) and all(shapely.is_valid(cells)), sites
        assert sum(shapely.area(cells)) == pytest.approx(frame.area, rel=1e-9), sites


def exact_area(ring):
    points = [(Fraction(x), Fraction(y)) for x, y in ring]
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(points)) / 2


def exact_hull_area(sites):
    ring = []
    for ordered in (sorted(sites), sorted(sites, reverse=True)):
        chain = []
        for site in ordered:
            while len(chain) > 1 and exact_area([*chain[-2:], site, chain[-2]]) <= 0:
                chain.pop()
            chain.append(site)
        ring += chain
    return exact_area(ring)


def test_triangles_fill_the_hull_exactly(module_database, site_sets):
    for sites in site_sets:
        triangles = compute(module_database, "ST_DelaunayTriangles(g)", sites)
        areas = [exact_area(triangle.exterior.coords) for triangle in triangles]
        assert all(area > 0 for area in areas) and sum(areas) == exact_hull_area(sites), sites
        edges = compute(module_database, "ST_DelaunayTriangles(g, 0, 1)", sites)
        assert len(edges) == len(triangles) + len(sites) - 1, sites


def test_no_site_is_inside_the_circle_of_a_triangle(module_database, site_sets):
    for sites in site_sets:
        for triangle in compute(module_database, "ST_DelaunayTriangles(g)", sites):
            corners = shapely.get_coordinates(triangle)[None, :3] - numpy.array(sites)[:, None]
            lifted = numpy.dstack([corners, (corners**2).sum(axis=2)])
            assert all(numpy.linalg.det(lifted) < 1e-7), sites
