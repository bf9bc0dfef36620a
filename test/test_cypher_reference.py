"""The reference of Cypher's functions names exactly those of the tables."""

import re

from support import CHECKOUT

FUNCTIONS = CHECKOUT / "src/cypher/functions"


def test_every_function_is_listed():
    files = set(FUNCTIONS.glob("*.c")) - {FUNCTIONS / "points.c", FUNCTIONS / "procedures.c"}
    code = "".join(path.read_text() for path in files)
    rows = re.findall(r'(?m)^    \{"([a-z][\w.]*)",|^    EACH\((\w+),', code)
    page = (CHECKOUT / "docs/reference/cypher-functions.md").read_text()
    listed = set(re.findall(r"`([a-z][\w.]*)\(", page))
    for last_cell in re.findall(r"(?m)^\|[^|]*\|[^|]*\|([^|]*)\|$", page):
        listed |= set(re.findall(r"`([a-z_]+)`", last_cell))
    assert listed == {first or second for first, second in rows}


def test_every_procedure_is_listed():
    files = [FUNCTIONS / "procedures.c", *(CHECKOUT / "src/cypher/algorithms").glob("*.c")]
    names = re.findall(r'"((?:db|graph)\.\w+)"', "".join(path.read_text() for path in files))
    page = (CHECKOUT / "docs/reference/cypher-procedures.md").read_text()
    assert set(re.findall(r"(?m)^\| `([\w.]+)\(", page)) == set(names)
