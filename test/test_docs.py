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


def without_code_blocks(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors_of(page):
    """As GitHub makes them: lower case, without punctuation, and with hyphens for spaces."""
    headings = re.findall(r"(?m)^#+ (.*)$", without_code_blocks(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_links_lead_somewhere():
    broken = [
        f"{page.relative_to(CHECKOUT)}: {link}"
        for page in PAGES
        for link in re.findall(
            r"\]\(([\w./#-]+)\)", re.sub(r"(?s)`.*?`", "", without_code_blocks(page))
        )
        if not leads_somewhere(page, link)
    ]
    assert broken == []
