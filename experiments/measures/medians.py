"""Medians over seeds with bootstrap intervals, where some values are only known to lie in a range.

A run that stopped before it passed took more steps than it was given, so its value is a range with no upper
end. A median only rises with its values: the medians of the lower and of the upper ends enclose the true one.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

RESAMPLES = 4_000
CONFIDENCE = 0.95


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
    """The median with a percentile bootstrap interval. The same values, in any order, give the same one."""
    ends = np.sort(np.array(values, dtype=float), axis=0)  # [seeds, 2]
    least, most = np.median(ends, axis=0).tolist()
    if len(ends) == 1:
        return Median(least, most, None, None)
    # scipy.stats.bootstrap interpolates between resamples, which turns an open end into NaN.
    medians = np.sort(ends[_middle_ranks(len(ends))].mean(axis=1), axis=0)  # [resamples, 2]
    tail = int(RESAMPLES * (1 - CONFIDENCE) / 2)
    low, high = float(medians[tail, 0]), float(medians[-1 - tail, 1])
    return Median(least, most, low if math.isfinite(low) else None, high if math.isfinite(high) else None)


@functools.cache
def _middle_ranks(seeds: int) -> np.ndarray:
    """For each resample, the ranks of the two values whose mean is its median: [resamples, 2]."""
    generator = np.random.RandomState(0)  # Its stream is the same in every release of NumPy.
    middle = [(seeds - 1) // 2, seeds // 2]
    return np.array([np.sort(generator.randint(seeds, size=seeds))[middle] for _ in range(RESAMPLES)])
