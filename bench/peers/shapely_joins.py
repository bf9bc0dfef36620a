"""Joins in Shapely: an STRtree is built over one array, and queried with the other."""

from pathlib import Path
from typing import Any

import numpy
import shapely

from bench.peers import methods_of, serve


class Joins:
    def __init__(self, inputs: Path) -> None:
        self.tables = {
            path.stem: shapely.from_wkb(path.read_text().split()[1::2])
            for path in inputs.glob("*.tsv")
        }

    def join(self, left: str, predicate: str, right: str, distance: str = "") -> Any:
        """The query prepares each geometry of the left, so the larger shapes go there."""
        tree = shapely.STRtree(self.tables[right])
        return tree.query(self.tables[left], predicate, float(distance) if distance else None)

    def pairs(self, *words: str) -> Any:
        return [self.join(*words).shape[1]]

    def counts(self, *words: str) -> Any:
        counts = numpy.bincount(self.join(*words)[0]).tolist()
        return [[id, count] for id, count in enumerate(counts) if count]

    def unmatched(self, left: str, predicate: str, right: str) -> Any:
        matched = numpy.zeros(len(self.tables[right]), bool)
        matched[self.join(left, predicate, right)[1]] = True
        return [int((~matched).sum())]

    def nearest(self, sources: str, targets: str) -> Any:
        one, other = self.tables[sources], self.tables[targets]
        return [float(shapely.distance(one, other[shapely.STRtree(other).nearest(one)]).sum())]


serve(f"{shapely.__version__}, GEOS {shapely.geos_version_string}", methods_of(Joins), list)
