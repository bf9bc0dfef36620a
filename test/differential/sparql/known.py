"""Where a peer contradicts the specification. docs/sparql-peers.md lists the same cases.

A difference is explained only after it has been shrunk, so that what a pattern finds in the
request is something without which the difference goes away.
"""

import re
from dataclasses import dataclass

from differential.sparql.case import Case
from differential.sparql.engines import Answer


@dataclass(frozen=True)
class Deviation:
    """The two patterns are searched for in the request and in the peer's answer."""

    summary: str
    request: str
    answer: str = "^(?!error: )"


ALTERNATIVE = r"[\w)]\|[:(^]"
CLOSURE = r"[\w)][*+?]\)"

SHARED_TRIPLE = Deviation("repeats a triple that two FROM graphs share", r"(FROM|USING) :g \1 :h")
INNER_NODES = Deviation("counts a path's inner nodes in DISTINCT *", r"DISTINCT \*\).*/")
MISSING_SOURCE = Deviation("empties the target when the source graph is missing", "COPY|MOVE")

DEVIATIONS = {
    "Oxigraph": [
        SHARED_TRIPLE,
        INNER_NODES,
        Deviation("fails on a triple term pattern", r"<<\( \?", "^error: .*not a valid RDF 1.2"),
        Deviation("drops the duplicates of an alternative path", ALTERNATIVE),
        Deviation("mishandles MINUS inside GRAPH ?g or EXISTS", r"(GRAPH \?|EXISTS).*MINUS"),
        Deviation("leaves GRAPH ?g out of nested forms", r"GRAPH \?.*(SELECT|VALUES|GRAPH)"),
        Deviation("needs a path's fixed end to be in the graph", r"[\w)][*?]\)"),
        Deviation("matches a negated set once between bound ends", r"\(!:"),
        Deviation("orders a term against itself", r" [<>]=? "),
        MISSING_SOURCE,
    ],
    "Comunica": [
        Deviation("makes triples that RDF forbids", "CONSTRUCT|INSERT", "^error: Parser"),
        Deviation("refuses some joins", "", "^error: (RDF joining failed|Cannot read properties)"),
        Deviation("refuses some paths over no data", CLOSURE, "^error: .*zero sources"),
        Deviation(
            "never finishes some closures and unions", f"{CLOSURE}|UNION", "^error: never ends"
        ),
        Deviation("divides a decimal by zero", "/ 0", r"INF|NaN"),
        Deviation("leaves : and / alone in ENCODE_FOR_URI", "ENCODE_FOR_URI"),
        Deviation("gives a triple term a string", r"STR\(|xsd:string", "Quad: "),
        Deviation("casts an empty string to 0", r"xsd:(double|float)", '"0"'),
        Deviation("drops the language of an empty string", "STR(BEFORE|AFTER)"),
        Deviation("takes literals of unlike types as an error in =", r" (!?=|IN) "),
        Deviation("substitutes into MINUS inside EXISTS", "EXISTS.*MINUS"),
        Deviation(
            "leaves a variable in a path's triple term", rf"{CLOSURE}.*<<\( \?", "^error: Invalid"
        ),
        Deviation("starts a closure inside GRAPH ?g with no step", rf"GRAPH \?.*{CLOSURE}"),
        SHARED_TRIPLE,
        INNER_NODES,
        Deviation("joins before an OPTIONAL what follows it", r"OPTIONAL.*UNION.*BIND.*\} [:?]"),
        Deviation("orders strings by locale", " [<>]=? ", '"[^"]*[A-Za-z]"[ )]'),
        Deviation("sums an unbound value as 0", r"SUM\("),
        Deviation("misses a closure from a variable to itself", r"(\?\w+) \(\S*[*+?]\S* \1 "),
        Deviation("repeats a path's ends for each graph in FROM", f"(FROM|USING) .*{CLOSURE}"),
        Deviation(
            "matches GRAPH without a triple in any graph", r"GRAPH \S+ \{ (\}|VALUES|BIND|FILTER)"
        ),
        Deviation("takes a failed BIND's variable as bound", r"AS (\?v\d+)\).* \1 "),
        Deviation("loses solutions around grouping", r"GROUP BY|\{ SELECT .*(COUNT|AVG|MIN|MAX)\("),
        MISSING_SOURCE,
    ],
}


def explanation(name: str, case: Case, answer: Answer) -> str | None:
    request, lines = " ".join(str(case.request).split()), " ".join(answer.lines)
    for deviation in DEVIATIONS.get(name, []):
        if re.search(deviation.request, request) and re.search(deviation.answer, lines):
            return deviation.summary
    return None
