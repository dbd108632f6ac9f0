"""Medians over seeds with bootstrap intervals, where some values are only known to lie in a range.

A run that stopped before it passed took more steps than it was given, so its value is a range with no upper
end. A median only rises with its values: the medians of the lower and of the upper ends enclose the true one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

RESAMPLES = 2_000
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


@dataclass(frozen=True)
class Median:
    """The median lies between `least` and `most`. The interval is None where it is open, or for one seed."""

    least: float
    most: float
    low: float | None
    high: float | None

    @property
    def censored(self) -> bool:
        """Too few seeds finished for the median to have an upper bound."""
        return math.isinf(self.most)

    @property
    def value(self) -> float:
        """The median with unfinished seeds ranked last, or its lower bound when it is censored."""
        return self.least if self.censored else self.most

    def text(self, spec: str = ",.0f") -> str:
        if self.censored:
            return f"> {self.least:{spec}}" if self.least else "-"
        return f"{self.most:{spec}}"

    def interval_text(self, spec: str = ",.0f") -> str:
        if self.low is None or self.censored:
            return ""
        return f"{self.low:{spec}} to {'∞' if self.high is None else format(self.high, spec)}"

    def fields(self, name: str) -> dict[str, float | bool | None]:
        """The columns of CSV and JSON."""
        return {
            name: self.value,
            f"{name}_censored": self.censored,
            f"{name}_low": self.low,
            f"{name}_high": self.high,
        }


def median(values: Sequence[Bounds]) -> Median:
    """The median with a percentile bootstrap interval. The same values, in any order, give the same one."""
    bounds = np.array(sorted(values), dtype=float)  # [seeds, 2]
    least, most = np.median(bounds, axis=0).tolist()
    if len(bounds) == 1:
        return Median(least, most, None, None)
    # scipy.stats.bootstrap interpolates between resamples, which turns an open end into NaN.
    draws = np.random.default_rng(0).integers(len(bounds), size=(RESAMPLES, len(bounds)))
    medians = np.sort(np.median(bounds[draws], axis=1), axis=0)  # [resamples, 2]
    tail = int(RESAMPLES * (1 - CONFIDENCE) / 2)
    low, high = float(medians[tail, 0]), float(medians[-1 - tail, 1])
    return Median(least, most, low, None if math.isinf(high) else high)
