"""Oxigraph, in memory or, given a folder, on disk."""

import pyoxigraph

from bench.peers import Ask, serve


def load(inputs: str, folder: str | None = None) -> Ask:
    store = pyoxigraph.Store(folder)
    store.bulk_load(path=f"{inputs}/graph.nt")
    if folder:
        store.optimize()

    def ask(text: str, _: object) -> bytes | None:
        solutions = store.query(text)
        assert isinstance(solutions, pyoxigraph.QuerySolutions)
        return solutions.serialize(format=pyoxigraph.QueryResultsFormat.JSON)

    return ask


serve(pyoxigraph.__version__, load, bytes.decode)
