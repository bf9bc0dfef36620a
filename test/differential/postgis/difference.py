"""When two answers count as the same, and what can be asked about two that do not."""

import math
import re
from dataclasses import dataclass

from support.database import Connection
from support.geometry_calls import ERROR, run_call

NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")
EMPTY_MEMBER = r"(?:[A-Z]+ +(?:ZM |Z |M )?)?EMPTY"


def agree(call: str, ours: str, theirs: str, tolerance: float = 1e-9) -> bool:
    """Writers must match to the byte, computed numbers to nine digits, and errors in being one."""
    if ours.startswith(ERROR) or theirs.startswith(ERROR):
        return ours.startswith(ERROR) and theirs.startswith(ERROR)
    if ours == theirs or call.startswith("ST_As"):
        return ours == theirs
    left, right = NUMBER.split(ours), NUMBER.split(theirs)
    return left[::2] == right[::2] and all(
        math.isclose(float(a), float(b), rel_tol=tolerance, abs_tol=1e-8)
        for a, b in zip(left[1::2], right[1::2], strict=True)
    )


def without_empty_members(text: str) -> str:
    while True:
        shorter = re.sub(rf"(?<=[(,]){EMPTY_MEMBER},|,{EMPTY_MEMBER}(?=\))", "", text)
        shorter = re.sub(rf" ?\({EMPTY_MEMBER}\)", " EMPTY", shorter)
        if shorter == text:
            return text
        text = shorter


@dataclass
class Difference:
    """The connection has PostGIS on its search path."""

    connection: Connection
    call: str
    a: str
    b: str
    ours: str
    theirs: str

    def inputs(self) -> list[str]:
        return [self.a, self.b] if re.search(r"\bb\b", self.call) else [self.a]

    def __str__(self) -> str:
        lines = [*zip("ab", self.inputs(), strict=False), ("<", self.ours), (">", self.theirs)]
        return "\n".join(f"  {mark} {text[:600]}" for mark, text in lines)

    def holds(self, condition: str) -> bool:
        """Asks PostGIS about the geometries a and b, and the texts ours and theirs."""
        ours, theirs = without_empty_members(self.ours), without_empty_members(self.theirs)
        texts = f"(VALUES ($text${ours}$text$, $text${theirs}$text$)) AS v(ours, theirs)"
        call = f"(SELECT {condition} FROM {texts})"
        return run_call(self.connection, call, [(self.a, self.b)]) == ["true"]

    def any_input(self, condition: str) -> bool:
        """The same about each geometry g that the call uses."""
        names = ", ".join("ab"[: len(self.inputs())])
        return self.holds(f"(SELECT bool_or({condition}) FROM unnest(ARRAY[{names}]) g)")

    def is_due_to_empty_members(self) -> bool:
        """PostGIS agrees once they are taken out."""
        pair = without_empty_members(self.a), without_empty_members(self.b)
        if pair == (self.a, self.b):
            return False
        [theirs] = run_call(self.connection, self.call, [pair])
        return agree(self.call, without_empty_members(self.ours), without_empty_members(theirs))
