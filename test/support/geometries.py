"""Seeded random geometries, as EWKT: every type, with Z and M, empty, degenerate and invalid."""

import math
from collections.abc import Callable
from random import Random

Point = tuple[float, float]

SINGLE_TYPES = ("POINT", "LINESTRING", "POLYGON")
TYPES = (*SINGLE_TYPES, *(f"MULTI{name}" for name in SINGLE_TYPES), "GEOMETRYCOLLECTION")


class Generator:
    """On a lattice, vertices often coincide or lie exactly on edges."""

    def __init__(self, random: Random, *, axes: str, lattice: bool, empties: float) -> None:
        self.random = random
        self.axes = axes
        self.lattice = lattice
        self.empties = empties

    def number(self) -> float:
        return self.random.randint(0, 8) if self.lattice else round(self.random.uniform(0, 8), 3)

    def points(self, count: int) -> list[Point]:
        return [(self.number(), self.number()) for _ in range(count)]

    def star(self, centre: Point, radius: float, count: int) -> list[Point]:
        """A ring around a centre, which is simple unless rounding spoils it."""
        ring = []
        for index in range(count):
            angle = 2 * math.pi * (index + self.random.uniform(0, 0.5)) / count
            reach = radius * self.random.uniform(0.6, 1)
            x, y = centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)
            ring.append((round(x), round(y)) if self.lattice else (round(x, 3), round(y, 3)))
        return ring[:: self.random.choice((1, -1))]

    def path(self, points: list[Point], *, closed: bool = False) -> str:
        texts = [
            " ".join(f"{value:g}" for value in (*point, *(self.number() for _ in self.axes)))
            for point in points
        ]
        return f"({','.join(texts + texts[:1] if closed else texts)})"

    def line(self) -> str:
        points = self.points(self.random.randint(2, 7))
        if self.random.random() < 0.15:
            points = [points[0], *points[: self.random.choice((1, len(points)))]]
        return self.path(points, closed=self.random.random() < 0.2)

    def polygon(self) -> str:
        [centre] = self.points(1)
        style = self.random.random()
        if style < 0.12:
            rings = [self.points(self.random.randint(3, 6))]
        elif style < 0.4:
            rings = [self.star(centre, 5, 8), self.star(centre, 1.5, 4)]
        else:
            rings = [self.star(centre, self.random.uniform(2, 4), self.random.randint(3, 9))]
        return f"({','.join(self.path(ring, closed=True) for ring in rings)})"

    def body(self, kind: str, depth: int) -> str:
        if self.random.random() < self.empties:
            return "EMPTY"
        if kind == "POINT":
            return self.path(self.points(1))
        if kind in SINGLE_TYPES:
            return self.line() if kind == "LINESTRING" else self.polygon()
        count = self.random.randint(1, 3)
        if kind == "GEOMETRYCOLLECTION":
            members = [self.geometry(depth=depth + 1) for _ in range(count)]
        else:
            members = [self.body(kind.removeprefix("MULTI"), depth) for _ in range(count)]
        return f"({','.join(members)})"

    def geometry(self, kind: str | None = None, depth: int = 0) -> str:
        kind = kind or self.random.choice(TYPES if depth < 2 else SINGLE_TYPES)
        return f"{kind} {self.axes} {self.body(kind, depth)}"


CURVED_TYPES = (
    *("CIRCULARSTRING", "COMPOUNDCURVE", "CURVEPOLYGON", "MULTICURVE", "MULTISURFACE"),
    *("TRIANGLE", "TIN", "POLYHEDRALSURFACE"),
)


class CurveGenerator(Generator):
    """Mostly curves and surfaces, and collections that hold them."""

    def pieces(self, points: list[Point]) -> str:
        """An odd number of points as the body of a compound curve."""
        texts = self.path(points, closed=False)[1:-1].split(",")
        texts[-1] = texts[0] if points[0] == points[-1] else texts[-1]
        kinds = ("", f"CIRCULARSTRING {self.axes} ")
        starts = range(0, len(texts) - 1, 2)
        return f"({','.join(self.random.choice(kinds) + '(' + ','.join(texts[i : i + 3]) + ')' for i in starts)})"

    def curved_ring(self, centre: Point, radius: float) -> str:
        points = self.star(centre, radius, self.random.choice((4, 6)))
        return self.random.choice(
            (
                self.path(points, closed=True),
                f"CIRCULARSTRING {self.axes} {self.path(points, closed=True)}",
                f"COMPOUNDCURVE {self.axes} {self.pieces([*points, points[0]])}",
            )
        )

    def members(self, bare: str, *tagged: str) -> str:
        kinds = self.random.choices((bare, *tagged), k=self.random.randint(1, 3))
        plain = CurveGenerator(self.random, axes=self.axes, lattice=self.lattice, empties=0)
        return f"({','.join(plain.body(k, 2) if k == bare else plain.geometry(k) for k in kinds)})"

    def body(self, kind: str, depth: int) -> str:
        if kind not in CURVED_TYPES or self.random.random() < self.empties:
            return "EMPTY" if kind in CURVED_TYPES else super().body(kind, depth)
        points = self.points(self.random.choice((3, 5, 7)))
        radii = (5, 1.5)[: self.random.randint(1, 2)]
        bodies: dict[str, Callable[[], str]] = {
            "CIRCULARSTRING": lambda: self.path(points),
            "COMPOUNDCURVE": lambda: self.pieces(points),
            "CURVEPOLYGON": lambda: f"({','.join(self.curved_ring(points[0], r) for r in radii)})",
            "MULTICURVE": lambda: self.members("LINESTRING", "CIRCULARSTRING", "COMPOUNDCURVE"),
            "MULTISURFACE": lambda: self.members("POLYGON", "CURVEPOLYGON"),
            "TRIANGLE": lambda: f"({self.path(points[:3], closed=True)})",
            "TIN": lambda: self.members("TRIANGLE"),
            "POLYHEDRALSURFACE": lambda: self.members("POLYGON"),
        }
        return bodies[kind]()

    def geometry(self, kind: str | None = None, depth: int = 0) -> str:
        kinds = (*CURVED_TYPES, *SINGLE_TYPES, *(("GEOMETRYCOLLECTION",) if depth == 0 else ()))
        return super().geometry(kind or self.random.choice(kinds), depth)


def curved_pairs(seed: int, count: int) -> list[tuple[str, str]]:
    return random_pairs(seed, count, CurveGenerator)


def random_pairs(seed: int, count: int, kind: type[Generator] = Generator) -> list[tuple[str, str]]:
    """Pairs with one SRID and the same axes. One in four may have empty parts."""
    random = Random(seed)
    pairs = []
    for _ in range(count):
        generator = kind(
            random,
            axes=random.choice(("", "", "", "Z", "M", "ZM")),
            lattice=random.random() < 0.5,
            empties=random.choice((0, 0, 0, 0.3)),
        )
        prefix = random.choice(("", "SRID=4326;"))
        pairs.append((prefix + generator.geometry(), prefix + generator.geometry()))
    return pairs
