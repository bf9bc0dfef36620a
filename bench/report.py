"""Results as lines for the terminal, and as tables for the docs."""

import json
import statistics
from typing import Any

from bench.chart import Bar, draw_chart
from bench.model import BEST, NEO4J, OURS
from support import CHECKOUT
from support.figures import markdown_table, write_passages

RESULTS = CHECKOUT / "bench/results"
CHART = CHECKOUT / "docs/evidence/benchmarks.svg"

Record = dict[str, Any]


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def ratio_text(ratio: float) -> str:
    if ratio < 0.01:
        return f"1/{1 / ratio:,.0f}"
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.{1 if ratio >= 1.2 else 2}f}×"


def ratio(row: Record, peer: str) -> float | None:
    """How many times as fast as a peer we are, if both have a time."""
    if peer == BEST:
        leads = (ratio(row, name) for name in row["cells"] if name not in (OURS, NEO4J))
        return min(filter(None, leads), default=None)
    ours, theirs = (row["cells"].get(name, {}).get("seconds") for name in (OURS, peer))
    return theirs / ours if ours and theirs else None


def peers_of(table: Record) -> list[str]:
    names = dict.fromkeys(name for row in table["rows"] for name in row["cells"])
    return [name for name in names if name != OURS]


def rival_of(table: Record, row: Record) -> str:
    return str(row.get("rival") or peers_of(table)[0])


def common_rival(table: Record) -> str | None:
    rivals = {rival_of(table, row) for row in table["rows"]}
    return rivals.pop() if len(rivals) == 1 else None


def mean_ratio(table: Record, peer: str) -> float | None:
    ratios = [each for row in table["rows"] if (each := ratio(row, peer))]
    return statistics.geometric_mean(ratios) if ratios else None


def cell_text(row: Record, name: str) -> str:
    cell = row["cells"].get(name, {"status": "n/a"})
    if "status" in cell:
        return str(cell["status"])
    if not (lead := name != OURS and ratio(row, name)):
        return figure(1000 * cell["seconds"])
    verdict = ", lost" if lead < 0.9 else ", tie" if lead <= 1.1 else ""
    return f"{figure(1000 * cell['seconds'])} ({ratio_text(lead)}{verdict})"


def describe_row(row: Record) -> str:
    cells = "  ".join(f"{name} {cell_text(row, name):<9}" for name in row["cells"])
    details = (
        f"\n    {name}: {c['detail']}" for name, c in row["cells"].items() if c.get("detail")
    )
    return f"{row['name']:<34} ms: {cells}".rstrip() + "".join(details)


def megabytes(size: int | None) -> str:
    return figure(size / 1e6) if size else "n/a"


def describe_load(name: str, load: Record) -> str:
    if "status" in load:
        return f"{name}: {load['status']}: {load['detail']}"
    return f"{name} loaded in {figure(load['seconds'])} s; MB on disk: {megabytes(load['disk'])}"


def against_target(reached: float | None, target: float | None, peer: str = "") -> str:
    if not target:
        return ""
    return f"{target:g}× {peer}".strip() + ("" if reached and reached >= target else ", **missed**")


def query_table(table: Record) -> str:
    peers = peers_of(table)
    names = [OURS, *peers]
    header = ["ms a query", *names]
    rows = [[row["name"], *(cell_text(row, name) for name in names)] for row in table["rows"]]
    if any(row["target"] for row in table["rows"]):
        common = common_rival(table)
        header.append(f"aim against {common}" if common else "aim")
        for cells, row in zip(rows, table["rows"], strict=True):
            rival = rival_of(table, row)
            cells.append(against_target(ratio(row, rival), row["target"], "" if common else rival))
    else:
        means = {peer: mean_ratio(table, peer) for peer in peers}
        rows.append(
            ["**geometric mean**", "", *(ratio_text(m) if m else "" for m in means.values())]
        )
        aims = [against_target(means[peer], table["targets"].get(peer)) for peer in peers]
        if any(aims) or BEST not in table["targets"]:
            rows.append(["aim", "", *aims])
        if BEST in table["targets"] and (best := mean_ratio(table, BEST)):
            aim = against_target(best, table["targets"][BEST])
            rows.append(
                [f"**against {BEST}**", f"{ratio_text(best)}; aim {aim}", *[""] * len(peers)]
            )
    return f"\n\n{table['title']}:{markdown_table(header, rows)}".rstrip("\n")


def load_table(loads: Record) -> str:
    header = ["engine", "version", "load, s", "disk, MB", "peak memory, MB", "first query, ms"]
    rows = []
    for name, load in loads.items():
        if "status" in load:
            rows.append([name, load["status"], "", "", "", ""])
            continue
        first = figure(1000 * load["first query"]) if load.get("first query") else "n/a"
        sizes = megabytes(load["disk"]), megabytes(load["memory"])
        rows.append([name, load["version"], figure(load["seconds"]), *sizes, first])
    return markdown_table(header, rows)


def growth_table(comparisons: list[Record]) -> str:
    rows = []
    for each in comparisons:
        change = each["after"] / each["before"]
        met = each.get("least", 0) <= change <= each.get("most", change)
        aim = "".join(
            f"at {bound} {each[bound]:g}×" for bound in ("least", "most") if bound in each
        )
        figures = figure(each["before"]), figure(each["after"]), ratio_text(change)
        rows.append([each["name"], *figures, aim + ("" if met else ", **missed**")])
    return markdown_table(["measure", "before", "after", "change", "aim"], rows)


def stored_results() -> dict[str, Record]:
    return {path.stem: json.loads(path.read_text()) for path in sorted(RESULTS.glob("*.json"))}


def passages(results: dict[str, Record]) -> dict[str, str]:
    """'benchmark NAME' is a workload's tables, and 'NAME: PEER' or 'NAME: ROW' is one ratio.

    The ratios of a parallel table end in ', in parallel'.
    """
    texts = {}
    for name, result in results.items():
        text = f"\n\n{result['description']}\n\nMeasured on {result['machine']}."
        if "comparisons" in result:
            texts[f"benchmark {name}"] = text + growth_table(result["comparisons"])
            continue
        text += "".join(map(query_table, result["tables"])) + load_table(result["loads"])
        texts[f"benchmark {name}"] = text
        for table in result["tables"]:
            peers = peers_of(table)
            peers += [BEST] if len(peers) > 1 else []
            leads = {peer: mean_ratio(table, peer) for peer in peers}
            leads |= {row["name"]: ratio(row, rival_of(table, row)) for row in table["rows"]}
            way = ", in parallel" if table.get("parallel") else ""
            texts |= {
                f"{name}: {key}{way}": ratio_text(lead) for key, lead in leads.items() if lead
            }
    return texts


def bar(row: Record, rival: str, named: bool) -> Bar:
    if not (lead := ratio(row, rival)):
        return row["name"], None, f"{rival}: {cell_text(row, rival)}"
    return row["name"], lead, ratio_text(lead) + (f" {rival}" if named else "")


def chart(results: dict[str, Record]) -> str:
    """Every query against its rival."""
    panels = {}
    for table in (table for result in results.values() for table in result.get("tables", [])):
        common = common_rival(table)
        title = table["title"] + (f", against {common}" if common else "")
        panels[title] = [bar(row, rival_of(table, row), not common) for row in table["rows"]]
    return draw_chart(panels)


def write_docs() -> None:
    results = stored_results()
    write_passages(passages(results))
    CHART.write_text(chart(results), encoding="utf-8")
