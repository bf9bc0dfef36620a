"""Shapely, as its manual advises: arrays, prepared geometries and an STRtree, all in memory."""

from pathlib import Path
from typing import Any

import numpy
import shapely

from bench.peers import methods_of, serve


def totals(keys: Any, weights: Any = None) -> list[list[float]]:
    sums = numpy.bincount(keys, weights)
    return [[int(key), float(sums[key])] for key in numpy.unique(keys)]


class Queries:
    def __init__(self, inputs: Path) -> None:
        def cells(name: str, column: int) -> Any:
            lines = (inputs / f"{name}.tsv").read_text().splitlines()
            return numpy.array([line.split("\t")[column] for line in lines], dtype=object)

        tables = ("countries", "points", "places", "discs", "grid", "counties", "broken", "rivers")
        self.tables = {name: shapely.from_wkb(cells(name, -1)) for name in tables}
        self.trees = {name: shapely.STRtree(table) for name, table in self.tables.items()}
        self.countries, self.counties = self.tables["countries"], self.tables["counties"]
        self.states = cells("counties", 1).astype(int)
        self.wkt, self.geojson = cells("texts", 0), cells("texts", 1)
        shapely.prepare(self.countries)

    def points_per_country(self) -> Any:
        return totals(self.trees["points"].query(self.countries, "contains")[0])

    def country_of_each_point(self, count: int) -> Any:
        points = self.tables["points"][:count]
        point, country = self.trees["countries"].query(points)
        inside = shapely.intersects(self.countries[country], points[point])
        found = dict(zip(point[inside].tolist(), country[inside].tolist(), strict=True))
        return [[number, found.get(number)] for number in range(len(points))]

    def clipped_areas(self, table: str) -> Any:
        country, shape = self.trees[table].query(self.countries, "intersects")
        pieces = shapely.intersection(self.countries[country], self.tables[table][shape])
        return totals(country, shapely.area(pieces))

    def read_geojson(self) -> Any:
        return [int(shapely.get_num_coordinates(shapely.from_geojson(self.geojson)).sum())]

    def read_wkt(self) -> Any:
        return [int(shapely.get_num_coordinates(shapely.from_wkt(self.wkt)).sum())]

    def nearest(self) -> Any:
        return self.trees["points"].nearest(self.tables["places"]).tolist()

    def build_index(self) -> Any:
        shapely.STRtree(self.tables["points"])
        return []

    def touches(self) -> Any:
        one, other = self.trees["counties"].query(self.counties)
        one, other = one[one < other], other[one < other]
        return [int(shapely.touches(self.counties[one], self.counties[other]).sum())]

    def union(self) -> Any:
        return [
            [int(state), shapely.union_all(self.counties[self.states == state]).area]
            for state in numpy.unique(self.states)
        ]

    def validity(self) -> Any:
        return [int(shapely.is_valid(self.countries).sum())]

    def repair(self) -> Any:
        return [float(shapely.area(shapely.make_valid(self.tables["broken"])).sum())]

    def buffer(self) -> Any:
        return [float(shapely.area(shapely.buffer(self.tables["rivers"], 0.1, quad_segs=8)).sum())]


serve(f"{shapely.__version__}, GEOS {shapely.geos_version_string}", methods_of(Queries), list)
