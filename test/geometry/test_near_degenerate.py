"""Overlays are right where vertices miss each other by a float, which can mislead GEOS.

Shapes are made of the cells of a lattice, so their answers are counts of cells. The lattice is then
sheared onto decimals, and each shape's copy of a vertex is moved by a float or two of its own.
"""

import math
from dataclasses import dataclass
from itertools import pairwise, product
from random import Random

import pytest
import shapely

from support.database import value

LEFT = "POLYGON((5.4 0.8,5 3.3,-9 3.3,-9 0.8,5.4 0.8))"
RIGHT = "POLYGON((5.4 0.8,19 0.8,19 3.3,5 3.3000000000000003,5.4 0.8))"
OVERLAYS = {
    "Union": set.union,
    "Intersection": set.intersection,
    "Difference": set.difference,
    "SymDifference": set.symmetric_difference,
}


@dataclass
class Lattice:
    random: Random
    size: int

    def __post_init__(self):
        def decimal(low, high):
            return round(self.random.uniform(low, high), 1)

        self.origin = decimal(-9, 3), decimal(-9, 3)
        self.across = decimal(2, 9), self.random.choice([0, decimal(-1, 1)])
        self.up = decimal(-1, 1), decimal(2, 9)
        self.cell_area = self.across[0] * self.up[1] - self.across[1] * self.up[0]
        self.cells = list(product(range(self.size), repeat=2))

    def place(self, i, j):
        return [
            o + i * a + j * u for o, a, u in zip(self.origin, self.across, self.up, strict=True)
        ]

    def nudge(self, ordinate):
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            ordinate = math.nextafter(ordinate, self.random.choice([-math.inf, math.inf]))
        return ordinate

    def draw(self, shape):
        """A shape with whole coordinates, on its own copy of the lattice."""
        vertices = {tuple(at) for at in shapely.get_coordinates(shape).tolist()}
        places = {at: [self.nudge(o) for o in self.place(*at)] for at in sorted(vertices)}
        return shapely.transform(shape, lambda xy: xy * 0 + [places[tuple(at)] for at in xy])

    def choose(self):
        return set(self.random.sample(self.cells, self.random.randint(1, len(self.cells) - 1)))

    def region(self, cells):
        return self.draw(shapely.union_all([shapely.box(i, j, i + 1, j + 1) for i, j in cells]))

    def apart(self, cells):
        return shapely.GeometryCollection([self.region([cell]) for cell in sorted(cells)])


@pytest.fixture
def lattices(long):
    random = Random(1)
    return [Lattice(random, random.choice([2, 2, 3, 5])) for _ in range(20_000 if long else 300)]


def evaluate(connection, select, firsts, seconds=None):
    """A row for each pair of shapes, which the select list knows as a and b."""
    query = f"""SELECT {select} FROM (
        SELECT n, x::geometry AS a, y::geometry AS b
        FROM unnest(%s::bytea[], %s::bytea[]) WITH ORDINALITY AS t(x, y, n)) AS t ORDER BY n"""
    shapes = [list(shapely.to_wkb(each)) for each in (firsts, seconds or firsts)]
    return connection.execute(query, shapes).fetchall()


def assert_areas(connection, call, expected, firsts, seconds=None):
    rows = evaluate(connection, f"ST_Area({call}), ST_IsValid({call}, 0)", firsts, seconds)
    assert [area for area, _ in rows] == pytest.approx(expected, abs=1e-8)
    assert all(is_valid for _, is_valid in rows)


def test_neighbours_with_a_corner_one_float_apart(module_database):
    for name, area in {"Union": 70, "Intersection": 0, "Difference": 35.5}.items():
        query = f"SELECT ST_Area(ST_{name}(%s::geometry, %s::geometry))"
        assert value(module_database, query, LEFT, RIGHT) == pytest.approx(area, abs=1e-12)


def test_other_vertices_stay_as_they_are(module_database):
    left = LEFT.replace("-9 3.3", f"{-3 * math.pi} 3.3")
    query = "SELECT ST_XMin(ST_Union(%s::geometry, %s::geometry))"
    assert value(module_database, query, left, RIGHT) == -3 * math.pi


def test_corners_one_float_from_zero(module_database):
    a = "POLYGON((-5.1 -2.4,-5.9 -5e-324,-3.3 0,-2.5 -2.4,-5.1 -2.4))"
    b = "POLYGON((-5.9 5e-324,-5.03 0,-4.17 0,-3.3000000000000003 0,-3.3 2,-5.9 2,-5.9 5e-324))"
    query = "SELECT ST_Area(ST_Union(%s::geometry, %s::geometry))"
    assert value(module_database, query, a, b) == pytest.approx(2.6 * 4.4, abs=1e-12)
    below = "SELECT ST_Intersects('POLYGON((0 0,0.3 0,0 -1,0 0))', ST_Point(0.1, 5e-324))"
    assert not value(module_database, below)
    inside = "SELECT ST_Contains('POLYGON((0 0,0.3 0,0 1,0 0))', ST_Point(0.1, 5e-324))"
    assert value(module_database, inside)


def test_sparql_overlays_are_checked(module_database):
    module_database.execute("SELECT graph_create('r', 'rdf')")
    literals = ", ".join(f'"{wkt}"^^geo:wktLiteral' for wkt in (LEFT, RIGHT))
    for name, area in {"union": 70, "intersection": 0, "symDifference": 70}.items():
        text = f"""PREFIX geo: <http://www.opengis.net/ont/geosparql#>
            PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
            SELECT (STR(geof:{name}({literals})) AS ?g) {{}}"""
        query = "SELECT ST_Area(g::geometry) FROM sparql_rows('r', %s) AS t(g text)"
        assert value(module_database, query, text) == pytest.approx(area, abs=1e-12)


@pytest.mark.parametrize("name", OVERLAYS)
@pytest.mark.parametrize(
    ("draw", "grid"),
    [
        (Lattice.region, ""),
        (Lattice.region, ", 0"),
        (Lattice.region, ", 1e-16"),
        (Lattice.apart, ""),
    ],
)
def test_overlays_of_regions(module_database, lattices, name, draw, grid):
    firsts, seconds, areas = [], [], []
    for lattice in lattices[:: 1 if draw is Lattice.region else 4]:
        a, b = lattice.choose(), lattice.choose()
        firsts.append(draw(lattice, a))
        seconds.append(draw(lattice, b))
        areas.append(len(OVERLAYS[name](a, b)) * lattice.cell_area)
    assert_areas(module_database, f"ST_{name}(a, b{grid})", areas, firsts, seconds)


@pytest.mark.parametrize(
    "call",
    [
        "ST_UnaryUnion(a)",
        "ST_UnaryUnion(ST_Collect(a, 'LINESTRING(-99 -99,99 98)'::geometry))",
        "(SELECT ST_Union(geom) FROM ST_Dump(a))",
        "ST_Union(ARRAY(SELECT geom FROM ST_Dump(a)))",
        "ST_ClipByBox2D(a, 'BOX(-99 -99,99 99)'::box2d)",
        "ST_MakeValid(ST_CollectionExtract(a), 'method=structure')",
        "ST_BuildArea(ST_Boundary(ST_UnaryUnion(a)))",
        "ST_ReducePrecision(ST_UnaryUnion(a), 1e-13)",
        "ST_Buffer(a, 0)",
    ],
)
def test_unions_of_cells(module_database, lattices, call):
    chosen = [(lattice, lattice.choose()) for lattice in lattices]
    areas = [len(cells) * lattice.cell_area for lattice, cells in chosen]
    assert_areas(module_database, call, areas, [lattice.apart(cells) for lattice, cells in chosen])


def test_subdivided_pieces_add_up(module_database, lattices):
    chosen = [(lattice, lattice.choose()) for lattice in lattices]
    total = "(SELECT sum(ST_Area(piece)) FROM ST_Subdivide(a, 5) AS piece)"
    rows = evaluate(module_database, total, [lattice.region(cells) for lattice, cells in chosen])
    areas = [len(cells) * lattice.cell_area for lattice, cells in chosen]
    assert [area for (area,) in rows] == pytest.approx(areas, abs=1e-8)


def test_short_cuts_with_large_polygons(module_database, lattices):
    firsts, seconds, areas = [], [], []
    for lattice in (Lattice(each.random, 9) for each in lattices[::4]):
        cells = lattice.choose()
        cell = lattice.random.choice(lattice.cells)
        firsts.append(lattice.region(cells))
        seconds.append(lattice.region([cell]))
        areas.append((cell in cells) * lattice.cell_area)
    assert_areas(module_database, "ST_Intersection(a, b)", areas, firsts, seconds)


def wander(lattice):
    """A line from vertex to vertex that never goes back to the left, nor down a column again."""
    path = [(-1, lattice.random.randint(0, lattice.size))]
    while path[-1][0] <= lattice.size:
        (i, j), rise = path[-1], lattice.random.choice([-1, 0, 1])
        may_climb = rise != 0 and (len(path) < 2 or path[-2][0] != i)
        path.append((i + (lattice.random.random() < 0.6 if may_climb else 1), j + rise))
    return path


@pytest.mark.parametrize("name", OVERLAYS)
def test_lines_keep_their_side(module_database, lattices, name):
    """A stretch along an edge of the region may be kept or not."""
    lines, regions, bounds = [], [], []
    for lattice in lattices:
        cells, path = lattice.choose(), wander(lattice)
        surely = possibly = 0.0
        for start, end in pairwise(path):
            middle = [(s + e) / 2 for s, e in zip(start, end, strict=True)]
            beside = product(*({math.floor(m - 0.1), math.floor(m + 0.1)} for m in middle))
            kept = [(cell in cells) == (name == "Intersection") for cell in beside]
            length = math.dist(lattice.place(*start), lattice.place(*end))
            surely += all(kept) * length
            possibly += any(kept) * length
        lines.append(lattice.draw(shapely.LineString(path)))
        regions.append(lattice.region(cells))
        bounds.append((surely - 1e-8, possibly + 1e-8))
    rows = evaluate(module_database, f"ST_Length(ST_{name}(a, b))", lines, regions)
    wrong = [n for n, (low, high) in enumerate(bounds) if not low <= rows[n][0] <= high]
    assert wrong == []
