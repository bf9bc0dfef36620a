"""igraph, with each graph and its weights in memory beforehand."""

from pathlib import Path
from typing import Any

import igraph
import numpy

from bench.peers import methods_of, serve


class Queries:
    def __init__(self, inputs: Path) -> None:
        roads = numpy.loadtxt(inputs / "roads.csv", delimiter=",", skiprows=1)
        arcs = numpy.concatenate([roads[:, [1, 2, 3]], roads[:, [2, 1, 4]]])
        arcs = arcs[arcs[:, 2] >= 0]
        self.roads = igraph.Graph(edges=arcs[:, :2].astype(int).tolist(), directed=True)
        self.costs = arcs[:, 2].tolist()
        links = numpy.loadtxt(inputs / "links.csv", int, delimiter=",", skiprows=1)
        count = len((inputs / "pages.csv").read_text().splitlines()) - 1
        self.links = igraph.Graph(count, links.tolist(), directed=True)

    def route(self, source: int, target: int) -> Any:
        path = self.roads.get_shortest_path(source, target, self.costs, output="epath")
        return [sum(self.costs[arc] for arc in path)]

    def matrix(self, sources: str, targets: str) -> Any:
        ends = [[int(id) for id in each.strip("{}").split(",")] for each in (sources, targets)]
        costs = numpy.array(self.roads.distances(*ends, weights=self.costs))
        costs = costs[numpy.isfinite(costs) & numpy.not_equal.outer(*ends)]
        return [[len(costs), float(costs.sum())]]

    def pagerank(self) -> Any:
        return [max(self.links.pagerank())]

    def components(self, mode: str) -> Any:
        return [len(self.links.connected_components(mode))]

    def betweenness(self, count: str) -> Any:
        """From the sources that Graticule samples: see src/algorithms/betweenness.c."""
        samples = int(count)
        run = self.links.vcount() // samples
        sources = [i * run + ((i + 1) * 2654435769 % 2**32 * run >> 32) for i in range(samples)]
        return [run * max(self.links.betweenness(sources=sources))]


serve(igraph.__version__, methods_of(Queries), list)
