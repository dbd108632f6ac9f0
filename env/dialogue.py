"""A stretch of the stream as text."""

import itertools
import unicodedata
from collections.abc import Iterable


def printable(stream: Iterable[int]) -> str:
    """The bytes read as UTF-8, with a middle dot for each other byte and each character that has no look."""
    text = bytes(iter(stream)).decode(errors="surrogateescape")
    return "".join(each if each.isprintable() else "·" for each in text)


def format_dialogue(teacher: Iterable[int], learner: Iterable[int], rewards: Iterable[int]) -> str:
    """Three aligned lines: each reply stands under the byte it answers, and its reward under it.

    Steps with bytes beyond ASCII are shown together, so that their characters read as text.
    """
    rows = bytes(iter(teacher)), bytes(iter(learner)), bytes(b" +-"[reward] for reward in rewards)
    lines, start = ["teacher |", "learner |", "reward  |"], 0
    for plain, steps in itertools.groupby(
        max(step) < 128 for step in itertools.zip_longest(*rows, fillvalue=0)
    ):
        stop = start + len(list(steps))
        cells = [printable(row[start:stop]) for row in rows]
        if not plain:
            cells = [cell.rstrip(" ") for cell in cells]
            width = max(map(_width, cells))
            cells = [cell + " " * (width - _width(cell)) for cell in cells]
        lines, start = [line + cell for line, cell in zip(lines, cells, strict=True)], stop
    return "\n".join(lines) + "\n"


def _width(text: str) -> int:
    """In a terminal's columns."""
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me"))
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in shown)
