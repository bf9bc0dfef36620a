"""docs/reference/gremlin-steps.md lists exactly the parser's steps, as it takes them."""

import re

from support import CHECKOUT


def test_the_reference_matches_the_step_tables(database):
    manual = (CHECKOUT / "docs/reference/gremlin-steps.md").read_text()
    page = manual.split("## Outside the chain")[0]
    rows = re.findall(r"(?m)^\| (`.*`) \|([a-z ]*)\| \w.* \|$", page)
    documented = [(forms.replace("`", ""), modulators.strip()) for forms, modulators in rows]
    defined = database.execute("SELECT forms, modulators FROM gremlin_steps()").fetchall()
    assert sorted(documented) == sorted(defined)
