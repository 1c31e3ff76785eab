"""Putting results into a Markdown page, in place of the earlier ones."""

from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path

from bench.report import Section

# New sections go before this one.
FIRST_WITHOUT_FIGURES = "## When to keep an ordinary table"


def is_generated(paragraph: str) -> bool:
    """A section starts with a caption in italics and its tables. What follows them is somebody's prose."""
    return paragraph.startswith(("|", "_"))


def update(page: Path, sections: Iterable[Section], caption: str) -> None:
    paragraphs = page.read_text().strip().split("\n\n")
    for section in sections:
        heading, *figures = section.markdown().split("\n\n")
        if heading not in paragraphs:
            found = FIRST_WITHOUT_FIGURES in paragraphs
            paragraphs.insert(paragraphs.index(FIRST_WITHOUT_FIGURES) if found else len(paragraphs), heading)
        start = paragraphs.index(heading) + 1
        rest = list(dropwhile(is_generated, paragraphs[start:]))
        paragraphs[start:] = [f"_{caption}_", *filter(is_generated, figures), *rest]
    page.write_text("\n\n".join(paragraphs) + "\n")
