"""Generated passages in the README and docs: <!-- generated: NAME -->text<!-- end -->."""

import re
from pathlib import Path

from support import CHECKOUT


def refreshed_pages(passages: dict[str, str]) -> dict[Path, str]:
    """The new text of each page in which one of these passages is out of date."""

    def refresh(match: re.Match[str]) -> str:
        return f"<!-- generated: {match[1]} -->{passages.get(match[1], match[2])}<!-- end -->"

    pages = {}
    for page in [*CHECKOUT.glob("README.md"), *sorted(CHECKOUT.glob("docs/**/*.md"))]:
        old = page.read_text(encoding="utf-8")
        new = re.sub(r"<!-- generated: (.*?) -->(.*?)<!-- end -->", refresh, old, flags=re.DOTALL)
        if new != old:
            pages[page] = new
    return pages


def write_passages(passages: dict[str, str]) -> None:
    for page, text in refreshed_pages(passages).items():
        page.write_text(text, encoding="utf-8")


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    """A table with the blank lines that Markdown needs around it."""
    lines = [header, ["---"] * len(header), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells) + "\n"
