"""Seeded random geometries, as EWKT: every type, with Z and M, empty, degenerate and invalid."""

import math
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


def random_pairs(seed: int, count: int) -> list[tuple[str, str]]:
    """Pairs with one SRID and the same axes. One in four may have empty parts."""
    random = Random(seed)
    pairs = []
    for _ in range(count):
        generator = Generator(
            random,
            axes=random.choice(("", "", "", "Z", "M", "ZM")),
            lattice=random.random() < 0.5,
            empties=random.choice((0, 0, 0, 0.3)),
        )
        prefix = random.choice(("", "SRID=4326;"))
        pairs.append((prefix + generator.geometry(), prefix + generator.geometry()))
    return pairs
