"""Where a peer contradicts the specification. docs/evidence/sparql-peers.md lists the same cases.

An excuse must show its cause in the shrunk case: the difference goes away when the construct is
rewritten, or the case has the fault's shape and the other peer gives our answer.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

from differential.sparql import rewrites
from differential.sparql.case import Case, Syntax
from differential.sparql.engines import PEERS, Answer, Engine, answer
from differential.sparql.rewrites import CLOSURES, Rewrite, paths_with, spell_out_paths


@dataclass(frozen=True)
class Difference:
    engines: dict[str, Engine]
    peer: str
    case: Case

    def answer_of(self, name: str, case: Case | None = None) -> Answer:
        return answer(self.engines[name], case or self.case)


@dataclass(frozen=True)
class Rewritten:
    """The peer gives our answer when it is asked the same thing in other words."""

    summary: str
    rewrite: Rewrite

    def explains(self, d: Difference) -> bool:
        other = self.rewrite(d.case)
        return other != d.case and d.answer_of(d.peer, other) == d.answer_of("ours")


@dataclass(frozen=True)
class Avoided:
    """We agree on a request that avoids the fault and nothing else, though it asks another thing."""

    summary: str
    rewrite: Rewrite

    def explains(self, d: Difference) -> bool:
        other = self.rewrite(d.case)
        ours = d.answer_of("ours", other)
        return other != d.case and not ours.is_refusal and d.answer_of(d.peer, other) == ours


@dataclass(frozen=True)
class Shaped:
    """Some piece of the request has the fault's shape, and the other peer gives our answer."""

    summary: str
    shape: Callable[[Syntax], bool]

    def explains(self, d: Difference) -> bool:
        [other] = PEERS - {d.peer}
        return (
            any(map(self.shape, d.case.request.walk()))
            and not d.answer_of(d.peer).is_refusal
            and confirms(d.engines, other, d.case)
        )


@dataclass(frozen=True)
class Refused:
    """The peer gives no answer, but this error, to a request with a piece of that shape."""

    summary: str
    error: str
    shape: Callable[[Syntax], bool]

    def fits(self, case: Case, found: Answer) -> bool:
        is_that_error = found.is_refusal and re.match(f"error: ({self.error})", found.lines[0])
        return bool(is_that_error) and any(map(self.shape, case.request.walk()))

    def explains(self, d: Difference) -> bool:
        return self.fits(d.case, d.answer_of(d.peer))


def is_closure(piece: Syntax) -> bool:
    return piece.form in CLOSURES


def is_graph_pattern(piece: Syntax) -> bool:
    return bool(re.fullmatch(r"GRAPH \S+ \$", piece.form))


def has_triple_term_pattern(piece: Syntax) -> bool:
    return piece.triple is not None and str(piece.triple[2]).startswith("<<( ?")


def has_minus_in_exists(piece: Syntax) -> bool:
    return piece.form in ("FILTER EXISTS $", "FILTER NOT EXISTS $") and piece.has("MINUS $")


def has_closure_in_graph(piece: Syntax) -> bool:
    return is_graph_pattern(piece) and piece.form.startswith("GRAPH ?") and piece.has(*CLOSURES)


def triples_in_scope(group: Syntax) -> Iterator[Syntax]:
    """Those that every solution of a group has matched in the group's own graph."""
    for piece in group.pieces:
        if piece.triple is not None:
            yield piece
        elif piece.form == "$UNION $":
            if all(any(triples_in_scope(branch)) for branch in piece.pieces):
                yield piece
        elif not re.match("OPTIONAL|MINUS|FILTER|GRAPH", piece.form):
            yield from triples_in_scope(piece)


def is_graph_without_triple(piece: Syntax) -> bool:
    return is_graph_pattern(piece) and not any(triples_in_scope(piece))


def joins_after_optional(piece: Syntax) -> bool:
    elements = [element for element in piece.pieces if element.parts]
    return piece.role == "elements" and any(
        element.form == "OPTIONAL $" and element.has("$UNION $") for element in elements[:-1]
    )


def joins_a_grouped_subquery(piece: Syntax) -> bool:
    return piece.role == "element?" and any(inner.role == "columns" for inner in piece.walk())


def joins_a_subquery_with_offset(piece: Syntax) -> bool:
    return is_join(piece) and any(p.role == "offset?" and p.form for p in piece.walk())


def groups_by_two_keys(piece: Syntax) -> bool:
    return bool(re.search(r"GROUP BY \?\w+ \?", piece.form)) and piece.has("$UNION $", "OPTIONAL $")


def merges_graphs_for_closure(piece: Syntax) -> bool:
    both = piece.has("FROM :g ", "USING :g ") and piece.has("FROM :h ", "USING :h ")
    return both and piece.has(*CLOSURES)


def is_template_with_variable(piece: Syntax) -> bool:
    return piece.role == "template" and "?" in str(piece)


def is_join(piece: Syntax) -> bool:
    return piece.role == "elements" and (
        len(piece.pieces) > 1 or piece.has("OPTIONAL $", "MINUS $")
    )


def hide_inner_nodes(case: Case) -> Case:
    return paths_with("($/$)")(case) if "DISTINCT *)" in case.text else case


SHARED_TRIPLE = Rewritten(
    "repeats a triple that two FROM graphs share", rewrites.merge_graphs_first
)
INNER_NODES = Rewritten("counts a path's inner nodes in DISTINCT *", hide_inner_nodes)
MISSING_SOURCE = Rewritten(
    "empties the target when the source graph is missing", rewrites.copy_only_what_exists
)

DEVIATIONS: dict[str, list[Rewritten | Avoided | Shaped | Refused]] = {
    "Oxigraph": [
        Refused("fails on a triple term pattern", ".*not a valid RDF 1.2", has_triple_term_pattern),
        Rewritten(
            "drops the duplicates of an alternative path", paths_with("($|$)", "(!(:q|^:r))")
        ),
        Rewritten("matches a negated set once between bound ends", paths_with("(!:p)")),
        Rewritten("needs a path's fixed end to be in the graph", paths_with("($*)", "($?)")),
        INNER_NODES,
        Rewritten("orders a term against itself", rewrites.order_only_values),
        Rewritten("leaves GRAPH ?g out of nested forms", rewrites.one_graph_at_a_time),
        SHARED_TRIPLE,
        MISSING_SOURCE,
        Shaped("mishandles MINUS inside EXISTS", has_minus_in_exists),
    ],
    "Comunica": [
        Refused("makes triples that RDF forbids", "Parser error", is_template_with_variable),
        Refused("refuses some joins", "RDF joining failed|Cannot read properties", is_join),
        Refused("refuses some paths over no data", ".*zero sources", is_closure),
        Refused(
            "never finishes some closures and unions",
            "never ends",
            lambda piece: is_closure(piece) or piece.form == "$UNION $",
        ),
        Refused(
            "leaves a variable in a path's triple term",
            "Invalid",
            lambda piece: has_triple_term_pattern(piece) and piece.has(*CLOSURES),
        ),
        Rewritten("divides a decimal by zero", rewrites.divide_only_floats_by_zero),
        Rewritten(
            "leaves reserved characters in ENCODE_FOR_URI", rewrites.encode_reserved_characters
        ),
        Rewritten("gives a triple term a string", rewrites.no_string_of_a_triple),
        Rewritten("casts an empty string to 0", rewrites.no_number_of_an_empty_string),
        Rewritten("drops the language of an empty string", rewrites.keep_the_language_when_empty),
        Rewritten("takes unlike literals as an error in =", rewrites.unlike_literals_differ),
        Rewritten(
            "takes no string with a direction for equal", rewrites.directed_strings_are_terms
        ),
        Rewritten("sums an unbound value as 0", rewrites.sum_only_bound_values),
        Rewritten(
            "misses a closure from a variable to itself",
            spell_out_paths(lambda start, path, end: start == end and path.has(*CLOSURES)),
        ),
        INNER_NODES,
        SHARED_TRIPLE,
        MISSING_SOURCE,
        Avoided("orders strings by locale", rewrites.compare_digests),
        Avoided("takes a failed BIND's variable as bound", rewrites.binds_never_fail),
        Shaped("repeats a path's ends for each graph in FROM", merges_graphs_for_closure),
        Shaped("substitutes into MINUS inside EXISTS", has_minus_in_exists),
        Shaped("starts a closure inside GRAPH ?g with no step", has_closure_in_graph),
        Shaped("joins before an OPTIONAL what follows it", joins_after_optional),
        Shaped("matches GRAPH without a triple in any graph", is_graph_without_triple),
        Shaped("merges groups whose keys are bound in turn", groups_by_two_keys),
        Shaped("empties a join with a subquery that has OFFSET", joins_a_subquery_with_offset),
        Shaped("loses solutions around grouping", joins_a_grouped_subquery),
    ],
}


def confirms(engines: dict[str, Engine], peer: str, case: Case) -> bool:
    """Whether a peer gives our answer, as asked or with its known faults steered round."""
    ours = answer(engines["ours"], case)
    steps = [known.rewrite for known in DEVIATIONS[peer] if isinstance(known, Rewritten)]
    forms = [case, reduce(lambda so_far, step: step(so_far), steps, case)]
    forms += [step(case) for step in steps]
    return not ours.is_refusal and any(
        answer(engines[peer], form) == ours for form in dict.fromkeys(forms)
    )


def known_refusal(name: str, case: Case, found: Answer) -> str | None:
    """An error tells its own cause, so the case need not be shrunk."""
    refusals = (known for known in DEVIATIONS.get(name, []) if isinstance(known, Refused))
    return next((known.summary for known in refusals if known.fits(case, found)), None)


def explanation(difference: Difference) -> str | None:
    deviations = DEVIATIONS.get(difference.peer, [])
    return next((known.summary for known in deviations if known.explains(difference)), None)
