"""Draws ratios as SVG bars on a logarithmic axis."""

from math import log10
from xml.sax.saxutils import escape

WIDTH = 760
LINE = 17
LABEL_END = 250
PARITY = 370  # where a ratio of 1 lies
DECADE = 105
TICKS = (0.1, 1, 10, 100, 1000)

Bar = tuple[str, float | None, str]  # label, ratio, and the text beside the bar


def position(ratio: float) -> float:
    return round(PARITY + DECADE * log10(min(max(ratio, TICKS[0]), TICKS[-1])), 1)


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{attributes}>{escape(content)}</text>'


def draw_bar(y: int, label: str, ratio: float | None, note: str) -> list[str]:
    lead = ratio or 1
    colour = "#c2410c" if lead < 0.9 else "#9ca3af" if lead <= 1.1 else "#1d6fb8"
    left, right = sorted((PARITY, position(lead)))
    return [
        text(LABEL_END, y, label, ' text-anchor="end"'),
        f'<rect x="{left:g}" y="{y - 10}" width="{right - left:.1f}" height="12" fill="{colour}"/>',
        text(right + 5, y, note),
    ]


def draw_chart(panels: dict[str, list[Bar]]) -> str:
    shapes = [text(PARITY, 18, "times as fast as the peer", ' text-anchor="middle"')]
    shapes += [text(position(tick), 36, f"{tick:g}×", ' text-anchor="middle"') for tick in TICKS]
    y = 36
    for title, bars in panels.items():
        y += LINE + 8
        shapes.append(text(10, y, title, ' font-weight="bold"'))
        for tick in TICKS:
            line = f"M{position(tick):g} {y + 5}v{LINE * len(bars)}"
            shapes.append(f'<path d="{line}" stroke="{"#444" if tick == 1 else "#e5e7eb"}"/>')
        for bar in bars:
            y += LINE
            shapes += draw_bar(y, *bar)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + LINE}" '
            'font-family="sans-serif" font-size="12" fill="#222">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
