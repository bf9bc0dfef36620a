"""A peer's known fault is excused, and a fault of ours in the same construct is not."""

from contextlib import closing
from dataclasses import dataclass, replace

import pytest

from differential.sparql.case import Case, syntax
from differential.sparql.engines import Comunica, Engine, Graticule, Oxigraph
from differential.sparql.known import Difference, confirms, explanation

DATA = (":a :p 1 .", ":a :q 2 .", ":b :p 1 .")
P, Q = syntax("path", ":p"), syntax("path", ":q")


@dataclass
class Faulty:
    """Answers as if one piece of the request said something else."""

    engine: Engine
    old: str
    new: str

    def document(self, case):
        text = str(case.request).replace(self.old, self.new)
        return self.engine.document(replace(case, request=syntax(case.request.role, text)))


def along(path, end="?o"):
    return syntax("select", "SELECT ?s { $}", syntax("element?", "$ $ $ . ", "?s", path, end))


def computing(form, *arguments):
    value = syntax("expression", form, *(syntax("expression", text) for text in arguments))
    return syntax("select", "SELECT ($ AS ?v) { ?s ?p ?o }", value)


def summing(variable):
    return syntax("select", "SELECT ${ ?s ?p ?o }", syntax("column?", f"(SUM({variable}) AS ?v) "))


# A peer, a request that it gets wrong, one that it gets right, and a fault of ours in that one.
CASES = [
    ("Oxigraph", along(syntax("path", "($|$)", P, P)), along(syntax("path", "($|$)", P, Q)), ("|", "/")),
    ("Oxigraph", along(syntax("path", "($*)", P), "7"), along(syntax("path", "($*)", P), "1"), ("*", "+")),
    ("Oxigraph", computing("($ <= $)", "?s", "?s"), computing("($ <= $)", "?o", "1"), ("<=", "<")),
    ("Comunica", computing("($ = $)", "?o", "true"), computing("($ = $)", "?o", "1"), (" = ", " != ")),
    ("Comunica", summing("?x"), summing("?o"), ("SUM(", "SUM(DISTINCT ")),
]  # fmt: skip


@pytest.fixture(scope="module")
def engines(module_database):
    with closing(Comunica()) as comunica:
        ours = Graticule(module_database, optimize=True)
        yield {"ours": ours, "Oxigraph": Oxigraph(), "Comunica": comunica}


@pytest.mark.parametrize("peer, wrong, right, fault", CASES)
def test_an_excuse_needs_its_cause(engines, peer, wrong, right, fault):
    known = Difference(engines, peer, Case(wrong, DATA))
    assert known.answer_of(peer) != known.answer_of("ours")
    assert explanation(known) and confirms(engines, peer, known.case)

    faulty = engines | {"ours": Faulty(engines["ours"], *fault)}
    assert not explanation(Difference(faulty, peer, Case(right, DATA)))
    assert not confirms(faulty, peer, Case(right, DATA))
