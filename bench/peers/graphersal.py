"""Graphersal, with the same indexes as TinkerGraph."""

from importlib.metadata import version

import graphersal

from bench.peers import Ask, serve


def load(inputs: str) -> Ask:
    graph = graphersal.Graph.from_graphml(f"{inputs}/graph.graphml")
    graph.set_limits(unlimited=True)
    for key in ("name", "age", "score"):
        graph.create_index("person", key)
    return graph.execute


serve(version("graphersal"), load, list)
