"""What a search is asked, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from agents.synthesis.language.terms import Term


class Known(NamedTuple):
    """A term with its value in each row of a problem."""

    term: Term
    kind: str
    values: tuple[Any, ...]
    bits: float


class Found(NamedTuple):
    bits: float
    term: Term


Finds = dict[int, Found]
"""For each set of rows, a bit for each, the shortest term known to be right (or true) on just those."""


@dataclass(frozen=True)
class Problem:
    """Find a term over the `roots` that has the `targets` as its values. Each example is a row."""

    roots: tuple[Known, ...]
    kind: str
    targets: tuple[Any, ...]
    arguments: tuple[tuple[Any, ...], ...] = ()
    """For each row, what the roots were computed from. Inside a function there are none."""

    @property
    def everything(self) -> int:
        return (1 << len(self.targets)) - 1

    def only(self, rows: Sequence[int]) -> "Problem":
        def picked(values: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple([values[row] for row in rows]) if values else ()

        roots = tuple(root._replace(values=picked(root.values)) for root in self.roots)
        return replace(self, roots=roots, targets=picked(self.targets), arguments=picked(self.arguments))


def mask(flags: Any) -> int:
    """The rows whose flag is true, as a set."""
    return sum([1 << row for row, flag in enumerate(flags) if flag])


def record(finds: Finds, rows: int, bits: float, term: Term) -> None:
    if rows not in finds or bits < finds[rows].bits:
        finds[rows] = Found(bits, term)


def size(value: Any) -> int:
    return len(value) if isinstance(value, str | tuple) else 1
