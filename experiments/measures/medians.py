"""Medians over seeds with confidence intervals, where some values are only known to lie in a range.

A run that stopped before it passed took more steps than it was given, so its value is a range with no upper
end. A median only rises with its values: the medians of the lower and of the upper ends enclose the true one.
"""

import functools
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

TAIL = 40
"""Each end of an interval misses the true median at most one time in so many, which gives 95%."""


class Bounds(NamedTuple):
    """What is known of one seed's value."""

    least: float
    most: float

    def over(self, other: "Bounds") -> "Bounds":
        """The bounds of this value divided by the other."""
        return Bounds(self.least / other.most, self.most / other.least if other.least else math.inf)


def observed(value: float, reached: bool = True) -> Bounds:
    """An exact value, or one censored at `value` because the run stopped before it `reached` its goal."""
    return Bounds(value, value if reached else math.inf)


def total(values: Sequence[Bounds]) -> Bounds:
    return Bounds(sum(each.least for each in values), sum(each.most for each in values))


@dataclass(frozen=True)
class Median:
    """The median lies between `least` and `most`. An end of the interval is None where it is open."""

    least: float
    most: float
    low: float | None
    high: float | None

    @property
    def bound(self) -> Literal["exact", "at most", "at least", "unknown"]:
        """What `value` is."""
        if self.least == self.most:
            return "exact"
        if math.isfinite(self.most):
            return "at most"
        return "at least" if self.least and math.isfinite(self.least) else "unknown"

    @property
    def value(self) -> float | None:
        """The median with the unfinished seeds ranked last or, if that has no end, its lower bound."""
        return {"at least": self.least, "unknown": None}.get(self.bound, self.most)

    def text(self, spec: str = ",.0f") -> str:
        mark = {"at most": "≤ ", "at least": "> "}.get(self.bound, "")
        return "-" if self.value is None else f"{mark}{self.value:{spec}}"

    def interval_text(self, spec: str = ",.0f") -> str:
        if self.low is None or math.isinf(self.most) or (self.low, self.high) == (0, None):
            return ""
        return f"{self.low:{spec}} to {'∞' if self.high is None else format(self.high, spec)}"

    def fields(self, name: str) -> dict[str, float | str | None]:
        """The columns of CSV and JSON."""
        return {
            name: self.value,
            f"{name}_bound": self.bound,
            f"{name}_low": self.low,
            f"{name}_high": self.high,
        }


def median(values: Sequence[Bounds]) -> Median:
    """The median, with the interval between two order statistics that holds for any distribution."""
    lower, upper = (sorted(map(float, ends)) for ends in zip(*values, strict=True))
    rank = interval_rank(len(values))
    ends = (lower[rank - 1], upper[-rank]) if rank else (-math.inf, math.inf)
    low, high = (end if math.isfinite(end) else None for end in ends)
    return Median(statistics.median(lower), statistics.median(upper), low, high)


def interval_notes(seeds: Iterable[int]) -> list[str]:
    """For a table whose rows have these numbers of seeds."""
    too_few = any(count > 1 and not interval_rank(count) for count in seeds)
    return ["A 95% interval needs six seeds or more."] if too_few else []


@functools.cache
def interval_rank(seeds: int) -> int:
    """The interval runs from the kth smallest value to the kth largest. This is k; 0 for under six seeds.

    The kth smallest lies above the median if fewer than k values fall below it, as fair coins would.
    """
    rank, ways, fewer = 0, 1, 1  # The ways for exactly `rank` coins to fall so, and for at most that many.
    while fewer * TAIL <= 1 << seeds:
        rank += 1
        ways = ways * (seeds - rank + 1) // rank
        fewer += ways
    return rank
