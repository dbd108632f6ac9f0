"""A measured figure, and its line in the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiments.benchmark.bench import Finished

HEADING = "| Work | Measured | Ratio | Target |\n|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str
    ratio: float | None
    """None where the baseline is PyTorch's and was not run."""
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool | None:
        """None without a target, or without a ratio."""
        if self.ratio is None or (self.at_least is None and self.at_most is None):
            return None
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)

    def line(self) -> str:
        """A row of a Markdown table."""
        ratio = "no baseline" if self.ratio is None else f"{rounded(self.ratio)} {self.unit}"
        bounds = [("at least", self.at_least), ("at most", self.at_most)]
        target = " and ".join(f"{side} {bound:,g}" for side, bound in bounds if bound is not None)
        verdict = {None: "", True: ": met", False: ": MISSED"}[self.met]
        return f"| {self.work} | {self.measured} | {ratio} | {target}{verdict} |"


def rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def tenfold(work: str, small: float, large: float, note: str = "") -> Figure:
    """From the seconds that a job took, and those of one ten times as large."""
    measured = f"{rounded(small)} s, then {rounded(large)} s{note}"
    return Figure(work, measured, large / small, "times the time", at_most=11)


def growth(work: str, runs: Sequence[Finished]) -> Figure:
    """The same from two whole processes, with their memory."""
    small, large = runs
    return tenfold(
        work, small.seconds, large.seconds, f"; {small.megabytes:,.0f} MB, then {large.megabytes:,.0f} MB"
    )
