"""Runs outside suites on the private server, and reports what does not pass by cause."""

import argparse
import sys
from textwrap import indent

from conformance import PEER_NAMES, SUITE_NAMES, load_suite
from support import Missing, baseline
from support.conformance import Run, Verdict, run_suite
from support.figures import write_passages


def print_details(run: Run, limit: int) -> None:
    failures = [outcome for outcome in run.outcomes if outcome.verdict is not Verdict.PASS]
    for outcome in failures[:limit]:
        print(f"{outcome.case.name}: {outcome.verdict.value}: {outcome.reason}")
        for text in filter(None, (outcome.case.source, outcome.detail)):
            print(indent(text.strip()[:2000], "    "))


def print_causes(run: Run) -> None:
    for (verdict, cause), names in baseline.causes(run):
        print(f"{len(names):6} {verdict}: {cause}")
        print(f"         {', '.join(names[:3])}{', ...' if len(names) > 3 else ''}")
    print(f"{run.name}: {baseline.score(run)} pass")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/conformance", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=", ".join(SUITE_NAMES + PEER_NAMES)
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("-k", dest="pattern", default="", help="run only names matching this regex")
    mode.add_argument("--update", action="store_true", help="rewrite baselines and docs' figures")
    parser.add_argument("--details", type=int, metavar="N", help="show N non-passes in full")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - {*SUITE_NAMES, *PEER_NAMES}:
        parser.error(f"no such suite: {', '.join(unknown)}")
    details = arguments.details
    if details is None:
        details = 10 if arguments.pattern else 0

    status = 0
    for name in arguments.suites or SUITE_NAMES:
        run = run_suite(load_suite(name), arguments.pattern)
        print_details(run, details)
        print_causes(run)
        if name in PEER_NAMES:
            write_passages(baseline.passages(run) if arguments.update else {})
        elif arguments.update:
            baseline.record(run)
        elif not arguments.pattern and (departures := baseline.departures(run)):
            print(f"{len(departures)} departures from the baseline:", *departures[:10], sep="\n  ")
            status = 1
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Missing as missing:
        sys.exit(str(missing))
