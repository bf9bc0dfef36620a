"""The workloads: each generates its inputs from a seed, and says how each engine is asked."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy

SEED = 1


def skewed_edges(random: numpy.random.Generator, vertices: int, edges: int) -> tuple[Any, Any]:
    """Distinct directed edges without loops, in no order.

    The vertex of rank r has a degree proportional to 1/sqrt(r), in and out alike.
    """
    by_rank = random.permutation(vertices)
    source, target = by_rank[(vertices * random.random((2, edges * 5 // 4)) ** 2).astype(int)]
    pairs = numpy.unique((source * vertices + target)[source != target])
    return numpy.divmod(random.permutation(pairs)[:edges], vertices)


def formatted(pattern: str, *columns: Any) -> Iterable[str]:
    """A line for each row of equally long arrays."""
    step = 100_000
    for start in range(0, len(columns[0]), step):
        rows = zip(*(column[start : start + step].tolist() for column in columns), strict=True)
        yield "".join(map(pattern.__mod__, rows))


def write(path: Path, *parts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for part in parts:
            file.writelines(part)
