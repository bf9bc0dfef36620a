"""What is known not to pass in each suite, and the figures that the docs give for it.

A baseline has a line for each non-pass: case, class, reason and note, between tabs. A run writes
the first three. The note explains the cause where the reason does not; it is written by hand, and
kept for as long as the case stays in its class.
"""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from support import CHECKOUT, Missing
from support.conformance import Outcome, Run, Verdict
from support.figures import markdown_table, refreshed_pages, write_passages


class Entry(NamedTuple):
    verdict: str
    reason: str
    note: str = ""


def baseline_path(run: Run) -> Path:
    return CHECKOUT / "test/conformance/baselines" / f"{run.name}.tsv"


def recorded(run: Run) -> dict[str, Entry]:
    path = baseline_path(run)
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {name: Entry(*rest) for name, *rest in (line.split("\t") for line in lines)}


def observed(run: Run) -> dict[str, Entry]:
    known = recorded(run)
    entries = {}
    for outcome in run.outcomes:
        if outcome.verdict is not Verdict.PASS:
            old = known.get(outcome.case.name)
            note = old.note if old and old.verdict == outcome.verdict else ""
            entries[outcome.case.name] = Entry(outcome.verdict.value, outcome.reason, note)
    return entries


def score(run: Run) -> str:
    passed = sum(outcome.verdict is Verdict.PASS for outcome in run.outcomes)
    return f"{passed:,} of {len(run.outcomes):,}"


def passages(run: Run) -> dict[str, str]:
    """The docs may hold 'NAME score', 'NAME table' and 'NAME causes'."""
    groups: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in run.outcomes:
        groups[outcome.case.group].append(outcome)
    if len(groups) > 1:
        groups["**all**"] = run.outcomes
    seen = [each for each in Verdict if any(outcome.verdict is each for outcome in run.outcomes)]
    rows = []
    for group, outcomes in groups.items():
        counts = Counter(outcome.verdict for outcome in outcomes)
        rows.append([group, f"{len(outcomes):,}", *(f"{counts[each]:,}" for each in seen)])
    return {
        f"{run.name} score": score(run),
        f"{run.name} table": markdown_table(["part", "cases", *(v.value for v in seen)], rows),
        f"{run.name} causes": markdown_table(
            ["cases", "class", "cause"],
            [[str(len(names)), verdict, cause] for (verdict, cause), names in causes(run)],
        ),
    }


def causes(run: Run) -> list[tuple[tuple[str, str], list[str]]]:
    """The names of the non-passes by class and cause, the commonest cause first."""
    groups = defaultdict(list)
    for name, entry in observed(run).items():
        groups[entry.verdict, entry.note or entry.reason].append(name)
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def departures(run: Run) -> list[str]:
    """How a whole run differs from its baseline and from the figures in the docs."""
    if not baseline_path(run).exists():
        raise Missing(f"no baseline is recorded for {run.name}, which scores {score(run)} here")
    old, new = recorded(run), observed(run)
    found = [f"stale entry: {name}" for name in old if name not in new]
    for name, entry in new.items():
        was = old[name].verdict if name in old else Verdict.PASS.value
        if was != entry.verdict:
            found.append(f"was {was}, now {entry.verdict}: {name}: {entry.reason}")
    stale_pages = refreshed_pages(passages(run))
    return found + [f"stale figures: {page.relative_to(CHECKOUT)}" for page in stale_pages]


def record(run: Run) -> None:
    """Rewrites the baseline and the figures in the docs from a whole run."""
    lines = ["\t".join([name, *entry]).rstrip() + "\n" for name, entry in observed(run).items()]
    baseline_path(run).parent.mkdir(exist_ok=True)
    baseline_path(run).write_text("".join(lines), encoding="utf-8")
    write_passages(passages(run))
