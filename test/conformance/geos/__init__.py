"""GEOS's XML test corpus, through plain SQL that PostGIS runs too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import psycopg
import shapely

from conformance.geos.operations import GEOMETRY_RULES, OPERATIONS, Operation, read
from support.conformance import Case, NonPass, Suite, Verdict, is_refusal
from support.database import Connection, column, value
from support.shared import shared_path

# The first row meets a predicate's operands cold, and the later ones meet them cached.
PREDICATE_ROWS = 3


@dataclass(frozen=True)
class Check:
    operation: Operation
    expression: str
    operands: tuple[str | None, str | None]
    srid: int  # this check's alone, so that no earlier check has cached the same values
    distance: float
    expected: str

    def results(self, connection: Connection) -> list[object]:
        rows = PREDICATE_ROWS if self.operation.group == "predicates" else 1
        cast = "::text" if self.operation.rule in GEOMETRY_RULES else ""
        return column(
            connection,
            f"""SELECT ({self.expression}){cast}
                FROM (SELECT ST_SetSRID(%s::text::geometry, {self.srid}) AS a,
                             ST_SetSRID(%s::text::geometry, {self.srid}) AS b
                      FROM generate_series(1, {rows}) OFFSET 0) AS operands""",
            *self.operands,
        )

    def __call__(self, connection: Connection) -> None:
        try:
            actual, *cached = self.results(connection)
        except psycopg.Error as error:
            if self.expected == "exception" and is_refusal(error):
                return
            raise
        if any(result != actual for result in cached):
            raise NonPass(Verdict.WRONG, "the answer changes once cached", str([actual, *cached]))
        function = self.expression.split("(")[0] or "the areas"
        expectation = f"expected {self.expected[:900]}"
        if actual is None:
            raise NonPass(Verdict.WRONG, f"{function} gives NULL", expectation)
        try:
            if self.expected == "exception":
                raise NonPass(Verdict.WRONG, f"{function} gives an answer, not an error")
            if self.operation.rule(actual, self.expected, self.distance):
                return
            shown = read(str(actual)).wkt if self.operation.rule in GEOMETRY_RULES else actual
        except shapely.errors.GEOSException as error:
            shown = f"what cannot be compared ({error})"
        raise NonPass(Verdict.WRONG, f"{function} differs", f"{expectation}\n     got {shown}")


def text_of(element: Element | None) -> str | None:
    """An element's text. SQL has no type for a bare ring, so one becomes a closed line."""
    if element is None:
        return None
    return re.sub("(?i)LINEARRING", "LINESTRING", " ".join((element.text or "").split()))


def make_check(op: Element, case: Element, grid: str, srid: int) -> Check:
    arguments = {"arg2": "0"} | {name: text.strip() for name, text in op.attrib.items()}
    a, b = text_of(case.find("a")), text_of(case.find("b"))
    if arguments.get("arg1", "A").upper() == "B":
        a, b = b, a
    name = arguments["name"].lower()
    operation = OPERATIONS["unaryunion" if name == "union" and b is None else name]
    expression = operation.sql.format(
        **arguments,
        grid=grid,
        scale=arguments.get("arg3", 1),
        segments=arguments.get("arg3", 8),
        side=-1 if arguments.get("arg4") == "right" else 1,
    )
    distance = float(arguments["arg2"]) if operation.group == "buffers" else 0
    return Check(operation, expression, (a, b), srid, distance, text_of(op) or "")


def operations_of(path: Path) -> Iterator[tuple[str, Element, Element, str]]:
    """Each operation's place in a file, its element, its case's, and the file's grid argument."""
    run = ElementTree.parse(path).getroot()
    model = run.find("precisionModel[@scale]")
    grid = "" if model is None else f", 1.0 / {model.get('scale')}"
    for case_number, case in enumerate(run.iter("case"), 1):
        for op_number, op in enumerate(case.iter("op"), 1):
            yield f"{case_number}.{op_number}:{op.attrib['name'].lower()}", op, case, grid


def cases() -> Iterator[Case]:
    folder = shared_path("suites/geos")
    srid = 100_000
    for path in sorted(folder.rglob("*.xml")):
        for place, op, case, grid in operations_of(path):
            srid += 1
            check = make_check(op, case, grid, srid)
            a, b = (text and text[:400] for text in check.operands)
            yield Case(
                f"{path.relative_to(folder).with_suffix('')}:{place}",
                check,
                check.operation.group,
                f"{check.expression}\na = {a}\nb = {b}",
            )


def minor_version(version: str) -> str:
    return ".".join(version.split(".")[:2])


def geos_version(connection: Connection) -> str:
    return minor_version(value(connection, "SELECT geos_version()"))


SUITE = Suite("geos", cases, variant=geos_version)
