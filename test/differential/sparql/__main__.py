"""Compares our answers to random SPARQL with our own unoptimised ones and with two peers'."""

import argparse
import sys
from collections import Counter
from contextlib import closing

from differential.sparql.case import Case
from differential.sparql.engines import PEERS, Answer, Comunica, Engine, Graticule, Oxigraph, answer
from differential.sparql.generate import Generator
from differential.sparql.known import Difference, confirms, explanation, known_refusal
from support.database import fresh_database


def answers(engines: dict[str, Engine], case: Case) -> dict[str, Answer]:
    return {name: answer(engine, case) for name, engine in engines.items()}


def dissenters(found: dict[str, Answer]) -> set[str]:
    """Every generated request is valid, so to agree with our refusal counts for nothing."""
    ours = found["ours"]
    return set(found) if ours.is_refusal else {name for name in found if found[name] != ours}


def smallest_difference(engines: dict[str, Engine], case: Case, name: str, alone: bool) -> Case:
    """If the engine was alone in differing it must stay so, or the cause could change."""

    def still_differs(smaller: Case) -> bool:
        found = answers({"ours": engines["ours"], name: engines[name]}, smaller)
        if name == "ours":
            return found["ours"].is_refusal and not answer(engines["Oxigraph"], smaller).is_refusal
        if found["ours"].is_refusal or found[name] == found["ours"]:
            return False
        others = (engines[peer] for peer in PEERS - {name} if alone)
        return all(answer(other, smaller) == found["ours"] for other in others)

    return case.shrink(still_differs)


def report(title: str, engines: dict[str, Engine], case: Case) -> None:
    print(f"\n{title}\n{case}")
    for name, found in answers(engines, case).items():
        print(f"  {name}: {' '.join(' '.join(found.lines).split())[:300]}", flush=True)


def fruitful_case(seed: str) -> Case:
    """Most random patterns match nothing, so such a case is drawn again, a few times."""
    for attempt in range(5):
        case = Generator(f"{seed}/{attempt}").case()
        if answer(Oxigraph(), case).lines:
            break
    return case


def is_confirmed(engines: dict[str, Engine], case: Case) -> bool:
    return any(confirms(engines, peer, case) for peer in sorted(PEERS, reverse=True))


def compare(engines: dict[str, Engine], seed: str, case: Case) -> list[str]:
    """What came of a case, as lines of the summary."""
    found = answers(engines, case)
    differing = dissenters(found)
    outcomes = [f"cases in which {len(PEERS - differing)} peers agree with us"]

    # Shrinking may lead from a fault of ours to a peer's, so a peer must vouch for the whole case.
    if differing >= PEERS and "ours" not in differing and not is_confirmed(engines, case):
        small = case.shrink(lambda smaller: not is_confirmed(engines, smaller))
        report(f"Case {seed}: no peer gives our answer, however it is asked", engines, small)
        return [*outcomes, "unexplained differences"]
    for name in ["ours"] if "ours" in differing else sorted(differing):
        reason = known_refusal(name, case, found[name])
        if not reason:
            small = smallest_difference(engines, case, name, alone=differing == {name})
            reason = explanation(Difference(engines, name, small))
            if not reason:
                report(f"Case {seed} differs in {name}", engines, small)
        outcomes.append(f"{name}: {reason}" if reason else "unexplained differences")
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--start", type=int, default=0, help="the number of the first case")
    options = parser.parse_args()
    tally = Counter({"unexplained differences": 0})
    with fresh_database() as connection, closing(Comunica()) as comunica:
        engines: dict[str, Engine] = {
            "ours": Graticule(connection, optimize=True),
            "ours unoptimised": Graticule(connection, optimize=False),
            "Oxigraph": Oxigraph(),
            "Comunica": comunica,
        }
        for number in range(options.start, options.start + options.cases):
            seed = f"{options.seed}/{number}"
            tally.update(compare(engines, seed, fruitful_case(seed)))
    print(*(f"{count:7,} {outcome}" for outcome, count in sorted(tally.items())), sep="\n")
    return 1 if tally["unexplained differences"] else 0


sys.exit(main())
