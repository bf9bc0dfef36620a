"""docs/gremlin-steps.md lists exactly the steps that there are, as the parser takes them."""

import re

from support import CHECKOUT


def test_the_reference_matches_the_step_tables(database):
    page = (CHECKOUT / "docs/gremlin-steps.md").read_text().split("## Outside the chain")[0]
    rows = re.findall(r"(?m)^\| (`.*`) \|([a-z ]*)\| \w.* \|$", page)
    documented = [(forms.replace("`", ""), modulators.strip()) for forms, modulators in rows]
    defined = database.execute("SELECT forms, modulators FROM gremlin_steps()").fetchall()
    assert sorted(documented) == sorted(defined)
