"""Measurements, and their Markdown."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

STARTED = time.monotonic()

# How each unit is scaled for print. Only a rate is better when it is higher.
UNITS = {"tps": 1.0, "s": 1.0, "ms": 1e-3, "µs": 1e-6, "MB": 1e6}


def progress(message: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - STARTED), 60)
    print(f"[{minutes:3}:{seconds:02}] {message}", file=sys.stderr, flush=True)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Result:
    """One kind of work, measured in rounds. Times are in seconds and sizes in bytes."""

    work: str
    unit: str
    baseline: Sequence[float]
    wide: Sequence[float]

    def gain(self, baseline: float, wide: float) -> float:
        """How many times better the wide table did."""
        return wide / baseline if self.unit == "tps" else baseline / wide

    @property
    def ratio(self) -> float:
        return self.gain(median(self.baseline), median(self.wide))

    @property
    def spread(self) -> tuple[float, float]:
        ratios = [self.gain(*turns) for turns in zip(self.baseline, self.wide, strict=True)]
        return min(ratios), max(ratios)

    def cells(self) -> list[str]:
        sides = [
            f"{figure(median(side) / UNITS[self.unit])} {self.unit}" for side in (self.baseline, self.wide)
        ]
        spread = "–".join(map(figure, self.spread)) if len(self.wide) > 1 else ""
        return [self.work, *sides, f"**{figure(self.ratio)}×**", spread]


def markdown_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows))


@dataclass
class Section:
    title: str
    baseline: str = "Heap"
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, result: Result) -> None:
        self.results.append(result)
        progress("  ".join(filter(None, result.cells())).replace("*", ""))

    def markdown(self) -> str:
        heading = ("Work", self.baseline, "Wide", "Gain", "Spread")
        table = [markdown_table(heading, [each.cells() for each in self.results])] if self.results else []
        return "\n\n".join([f"## {self.title}", *table, *self.notes])
