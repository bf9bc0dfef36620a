"""Every SQL block of the README and docs/ runs, in page order, in a database of the page's own.

A page with the comment <!-- needs: air routes --> first gets what examples/load.sql makes.
"""

import re

import pytest

from support import CHECKOUT
from support.database import fresh_database, psql
from support.shared import load_example_data

PAGES = [*CHECKOUT.glob("README.md"), *sorted(CHECKOUT.glob("docs/**/*.md"))]


def sql_of(page):
    return "\n".join(re.findall(r"(?ms)^ *```sql\n(.*?)^ *```", page.read_text()))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if sql_of(page)], ids=lambda page: page.name
)
def test_sql_runs(page):
    script = sql_of(page)
    needs_data = "<!-- needs: air routes -->" in page.read_text()
    if needs_data:
        script = script.replace(
            "CREATE EXTENSION graticule", "CREATE EXTENSION IF NOT EXISTS graticule"
        )
    with fresh_database(graticule="CREATE EXTENSION graticule" not in script) as connection:
        if needs_data:
            load_example_data(connection)
        psql(connection, script)


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(
            r"\]\(([\w./-]+)[#)]", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
        )
        if not (page.parent / target).exists()
    ]
    assert broken == []
