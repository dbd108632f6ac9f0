"""What the figures show, as numbers: a median over seeds with a band, in a few hundred points at most."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from experiments.measures import passing, returns
from experiments.measures.groups import Group

POINTS = 250
BAND = 0.1
"""The share of the seeds that may lie beyond each edge of a band."""


class Curve(NamedTuple):
    label: str
    steps: np.ndarray
    median: np.ndarray
    low: np.ndarray
    high: np.ndarray


def tasks_passed(group: Group) -> Curve:
    """A run that has ended stays at the number that it passed."""
    passes = [[row["passed_at"] for row in run.result["tasks"] if row["passed"]] for run in group.runs]
    return _staircase(_with_seeds(group), passes, max(run.result["steps"] for run in group.runs))


def floor(group: Group) -> Curve | None:
    """The player told the rules, on the group's tasks and seeds."""
    floors = [passing.floors(group, entry) for entry in passing.entries(group.runs)]
    if None in floors:
        return None
    passes = np.cumsum(np.array(floors), axis=0).T  # [seeds, tasks]
    return _staircase("a player told the rules", passes.tolist(), int(np.ceil(np.median(passes[:, -1]))))


def mean_return(group: Group, window: int) -> Curve | None:
    """From the step at which every seed has an episode. A run that has ended stays at its last mean."""
    curves = [returns.curve(run, window) for run in group.runs]
    curves = [(ends, means) for ends, means in curves if len(ends)]
    if not curves:
        return None
    steps = np.linspace(max(ends[0] for ends, _ in curves), max(ends[-1] for ends, _ in curves), POINTS)
    values = np.array([means[np.searchsorted(ends, steps, "right") - 1] for ends, means in curves])
    return Curve(_with_seeds(group, len(curves)), steps, *_spread(values))


def _staircase(label: str, passes: Sequence[Sequence[int]], end: int) -> Curve:
    times = np.full((len(passes), max(map(len, passes))), np.inf)  # [seeds, tasks]
    for row, each in zip(times, passes, strict=True):
        row[: len(each)] = sorted(each)
    middle, early, late = _spread(times)
    steps = np.unique(np.concatenate([[0, end], middle, early, late]))
    steps = steps[steps <= end]
    steps = steps[np.unique(np.linspace(0, len(steps) - 1, POINTS).round().astype(int))]
    return Curve(label, steps, *(np.searchsorted(each, steps, "right") for each in (middle, late, early)))


def _spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The median and the band's edges, over the first axis."""
    ranked = np.sort(values, axis=0)
    seeds = len(ranked)
    outside = int(BAND * (seeds - 1))
    return (ranked[(seeds - 1) // 2] + ranked[seeds // 2]) / 2, ranked[outside], ranked[-1 - outside]


def _with_seeds(group: Group, drawn: int | None = None) -> str:
    seeds = len(group.runs)
    part = "" if drawn in (None, seeds) else f"{drawn} of "
    return f"{group.label} ({part}{seeds} seed{'s' * (seeds != 1)})"
