"""The gains as an SVG chart: bars on a logarithmic scale, either side of parity."""

import math
from collections.abc import Sequence
from html import escape

from bench.report import Result, figure

WIDTH, LEFT, RIGHT, TOP, ROW = 820, 340, 750, 48, 28
WIN, LOSS, INK, GRID = "#2f6f9f", "#c8553d", "#222222", "#dddddd"
FONT = f'font-family="sans-serif" font-size="13" fill="{INK}"'


def text(x: float, y: float, content: str, anchor: str = "start", weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(content)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    ends = f'x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'


def draw(results: Sequence[Result]) -> str:
    lowest = math.floor(math.log2(min(1, *(each.spread[0] for each in results))))
    highest = math.ceil(math.log2(max(2, *(each.spread[1] for each in results))))
    bottom = TOP + ROW * len(results)

    def x(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - lowest) / (highest - lowest)

    shapes = [text(16, 28, "Times faster or smaller than a heap with a primary key", weight="bold")]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        shapes.append(line(x(tick), TOP, x(tick), bottom, INK if tick == 1 else GRID))
        shapes.append(text(x(tick), bottom + 18, f"{tick:g}×", "middle"))
    for index, result in enumerate(results):
        y = TOP + ROW * (index + 0.5)
        low, high = result.spread
        shapes += [
            text(LEFT - 12, y + 4, result.work.replace("`", ""), "end"),
            line(x(1), y, x(result.ratio), y, WIN if result.ratio >= 1 else LOSS, 16),
            line(x(low), y, x(high), y, INK, 1.5),
            text(x(max(1, high)) + 6, y + 4, f"{figure(result.ratio)}×", weight="bold"),
        ]
    size = f'width="{WIDTH}" height="{bottom + 32}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {FONT}>',
            f'<rect {size} fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
